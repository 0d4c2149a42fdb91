//! Counts the sequences of placements of each queue on an empty `guideline` board, by cells alone.
//!
//! `cargo run --release -p gridrules --example perft -- IOLJSZT`

use std::error::Error;
use std::time::Instant;

use gridrules::Options;
use gridrules::tetris::{GuidelinePosition, GuidelineTetris, Piece};

/// The position's falling piece and previews are the start of `queue`.
fn perft(position: &GuidelinePosition, queue: &[Piece]) -> gridrules::Result<u64> {
    let placements = position.placements().ignoring_spin();
    if queue.len() == 1 {
        return Ok(placements.len() as u64);
    }
    let next = queue.get(6).copied().unwrap_or(Piece::I);
    placements
        .iter()
        .map(|placement| perft(&position.place(&placement, next)?.0, &queue[1..]))
        .sum()
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = GuidelineTetris::new(&Options::new())?;
    if std::env::args().len() < 2 {
        return Err("give one or more queues, such as IOLJSZ".into());
    }
    for letters in std::env::args().skip(1) {
        let piece = |letter: char| {
            let piece = Piece::ALL
                .into_iter()
                .find(|piece| piece.letter().eq_ignore_ascii_case(&letter));
            piece.ok_or(format!("{letter} is not one of the pieces ILJTZSO"))
        };
        let queue: Vec<Piece> = letters
            .trim()
            .chars()
            .map(piece)
            .collect::<Result<_, _>>()?;
        let start = Instant::now();
        let leaves = perft(
            &game.position().with_queue(&queue[..queue.len().min(6)])?,
            &queue,
        )?;
        let seconds = start.elapsed().as_secs_f64();
        println!(
            "{letters}: {leaves} in {seconds:.2} s, {:.0} million a second",
            leaves as f64 / seconds / 1e6
        );
    }
    Ok(())
}
