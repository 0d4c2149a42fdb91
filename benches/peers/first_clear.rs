//! Times a first clear from an empty board beside pcf's. `perfect.py` builds it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use gridrules::Rng;
use gridrules::tetris::{GuidelineOptions, Piece};
use gridrules_bots::perfect::{Settings, perfect_clears};

const QUEUES: usize = 5000;

fn bag(rng: &mut Rng) -> [Piece; 7] {
    let mut bag = Piece::ALL;
    (1..7).for_each(|last| bag.swap(last, rng.below(last as u32 + 1) as usize));
    bag
}

fn theirs(piece: Piece) -> pcf::Piece {
    use pcf::Piece::*;
    [I, L, J, T, Z, S, O][piece as usize]
}

/// The microseconds of a search, which must find a clear.
fn timed(search: impl FnOnce() -> bool) -> f64 {
    let start = Instant::now();
    assert!(search());
    start.elapsed().as_secs_f64() * 1e6
}

fn main() -> gridrules::Result<()> {
    let (rng, mut times) = (&mut Rng::new(2027, 0), [Vec::new(), Vec::new()]);
    for _ in 0..QUEUES {
        let queue = [&bag(rng)[..], &bag(rng)[..4]].concat();
        let game = GuidelineOptions::new().queue(&queue).start()?;
        times[0].push(timed(|| {
            perfect_clears(&game, Some(1), &Settings::default()).is_ok_and(|all| all.len() == 1)
        }));
        let (queue, done) = (
            Vec::from_iter(queue.into_iter().map(theirs)),
            AtomicBool::new(false),
        );
        times[1].push(timed(|| {
            let (judge, stop) = (pcf::placeability::simple_srs_spins, |_: &[_]| {
                done.store(true, Ordering::Release)
            });
            pcf::solve_pc(&queue, pcf::BitBoard(0), true, true, &done, judge, stop);
            done.load(Ordering::Acquire)
        }));
    }
    for (name, mut times) in ["ours", "pcf"].into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        let (mean, median) = (times.iter().sum::<f64>() / QUEUES as f64, times[QUEUES / 2]);
        println!("{name}: a mean of {mean:.1} µs, and a median of {median:.1}");
    }
    Ok(())
}
