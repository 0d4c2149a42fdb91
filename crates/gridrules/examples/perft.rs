//! Counts the sequences of placements of each queue on an empty `guideline` board, by cells alone.
//!
//! `cargo run --release -p gridrules --example perft -- [--srs+] IOLJSZT`
//!
//! `--srs+` takes the kicks of SRS+, and half turns.

use std::error::Error;
use std::time::Instant;

use gridrules::kernel::vectorise;
use gridrules::tetris::{Bitboard, Kicks, Piece, Rotation};

fn perft(board: &Bitboard, queue: &[Piece]) -> u64 {
    let placements = board.placements_ignoring_spin(queue[0]);
    if queue.len() == 1 {
        return placements.len() as u64;
    }
    vectorise(
        #[inline(always)]
        || {
            let mut leaves = 0;
            for placement in placements.iter() {
                if placement.is_out_of_sight() {
                    continue;
                }
                let mut next = *board;
                next.place(&placement);
                leaves += match queue[1..] {
                    [last] => next.placements_ignoring_spin(last).len() as u64,
                    _ => perft(&next, &queue[1..]),
                };
            }
            leaves
        },
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, queues): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word == "--srs+");
    if queues.is_empty() || queues.iter().any(|letters| letters.trim().is_empty()) {
        return Err("give one or more queues, such as IOLJSZ".into());
    }
    let rotation = match flags.is_empty() {
        true => Rotation::default(),
        false => Rotation::new(Kicks::SrsPlus, true),
    };
    for letters in queues {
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
        let leaves = perft(&Bitboard::empty(rotation), &queue);
        let seconds = start.elapsed().as_secs_f64();
        println!(
            "{letters}: {leaves} in {seconds:.2} s, {:.0} million a second",
            leaves as f64 / seconds / 1e6
        );
    }
    Ok(())
}
