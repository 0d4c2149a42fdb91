//! Trains the network of the [endgame](super::super::endgame).

use gridrules::{Game2048, Options, Rng, ensure, interrupt};

use super::super::packed::Packed;
use super::super::search::Evaluator;
use super::super::view::downgraded;
use super::super::{Compact, Spawns, built_in, endgame};
use super::{Coherence, Settings};
use crate::strategy::best;
use crate::train::FIRST_EPISODE;
use crate::{Result, parallel};

const SETTINGS: Settings = Settings {
    decay: 0.25,
    forgetting: 0.0,
    retry: 0.0,
    restart: 0.6,
    spawns: Spawns::USUAL,
};
/// The teacher plays one game for so many.
const GENERATIONS_A_GAME: u64 = 10;
/// Only every so many of the teacher's boards are kept.
const MOVES_A_START: u64 = 8;
/// One start in so many is [`muddled`].
const STARTS_A_MUDDLE: u32 = 3;
const SWAPS: usize = 6;
/// The tiles of an endgame add up to at least this.
const LEAST_SUM: u32 = 30 * 1024;
const SUM_A_STAGE: u32 = 128;
const STAGES: usize = 16;

/// The file of the built-in network for 2048's endgame, with its `count` most used weights after so many
/// generations. `teacher` comes from [`Trainer::compact_weights`](crate::Trainer::compact_weights).
///
/// Episodes start all along the teacher's games. From the start of an endgame alone, a new network
/// would never see a win.
pub fn train_endgame(
    teacher: &[u8],
    generations: u64,
    count: usize,
    threads: usize,
) -> Result<Vec<u8>> {
    let threads = parallel::checked(threads)?;
    let drill = Drill::new(&Compact::unpack(teacher)?, generations / GENERATIONS_A_GAME)?;
    let mut learner = Coherence::with(0, SETTINGS, Some(drill))?;
    for _ in 0..generations {
        learner.learn(threads);
        interrupt::check()?;
    }
    learner.compact(count)
}

/// The boards that episodes start from, in stages by the sum of their tiles. Each stage is as likely,
/// however few games got so far, as in Jaśkowski's carousel shaping.
pub(super) struct Drill(Vec<Vec<Packed>>);

impl Drill {
    fn new(teacher: &Compact, games: u64) -> Result<Self> {
        let mut stages = vec![Vec::new(); STAGES];
        for episode in 0..games {
            let mut game = Game2048::new(&Options::new().episode(FIRST_EPISODE + episode))?;
            while !game.is_over() {
                if game.moves().is_multiple_of(MOVES_A_START)
                    && let Some(shown) = endgame::shown(game.position())
                {
                    let sum: u32 = shown.cells().iter().map(|&cell| 1 << cell & !1).sum();
                    let stage = (sum.saturating_sub(LEAST_SUM) / SUM_A_STAGE) as usize;
                    stages[stage.min(STAGES - 1)].push(Packed::of_cells(shown.cells()));
                }
                let shown = downgraded(game.position(), built_in::HIGHEST);
                game.step(greedy(teacher, Packed::of_cells(shown.cells())))?;
            }
            interrupt::check()?;
        }
        stages.retain(|boards| !boards.is_empty());
        ensure!(
            !stages.is_empty(),
            Spec,
            "the teacher reached no endgame in {games} games: train for more generations"
        );
        Ok(Self(stages))
    }

    pub(super) fn start(&self, rng: &mut Rng) -> Packed {
        let stage = &self.0[rng.below(self.0.len() as u32) as usize];
        let board = stage[rng.below(stage.len() as u32) as usize];
        match rng.below(STARTS_A_MUDDLE) {
            0 => muddled(board, rng),
            _ => board,
        }
    }
}

/// Swaps some cells that are off the edge with the largest tiles. People bring boards that no bot would make.
fn muddled(board: Packed, rng: &mut Rng) -> Packed {
    (0..SWAPS).fold(board.upright(), |board, _| {
        let [from, to] = [rng.below(12), rng.below(12)].map(|cell| 4 * cell);
        board.swap(15 << from.min(to), from.abs_diff(to))
    })
}

fn greedy(network: &Compact, board: Packed) -> usize {
    let legal = (0..)
        .zip(board.slides())
        .filter(|(_, (slid, _))| *slid != board);
    best(legal.map(|(action, (slid, points))| (action, points + network.evaluate(slid))))
}

#[cfg(test)]
mod tests {
    use super::super::super::endgame::{Endgame, PRIZE};
    use super::*;

    #[test]
    fn a_drill_learns_that_the_last_merges_win() {
        let start = Packed(0xedcc_0000_0000_0001);
        let drill = Drill(vec![vec![start]]);
        let settings = Settings {
            restart: 0.0,
            ..SETTINGS
        };
        let mut learner = Coherence::with(0, settings, Some(drill)).unwrap();
        for _ in 0..100 {
            learner.learn(1);
        }
        let network = Endgame(&learner.network);
        let values = (start.slides()).map(|(slid, points)| points + network.evaluate(slid));
        let most = values.into_iter().fold(0.0, f32::max);
        // Three merges are left, and the board has room.
        let wanted = 8192.0 + 16_384.0 + 32_768.0 + PRIZE;
        assert!((most / wanted - 1.0).abs() < 0.1, "{most}");
    }

    #[test]
    fn a_teacher_must_be_a_network_that_reaches_an_endgame() {
        let message = |teacher, generations| {
            let refused = train_endgame(teacher, generations, 10, 1).unwrap_err();
            refused.to_string()
        };
        assert!(message(b"weights", 100).contains("not the file"));
        assert!(message(include_bytes!("../built_in.weights"), 0).contains("no endgame"));
    }
}
