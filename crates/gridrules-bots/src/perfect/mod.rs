//! Perfect clears in modern Tetris: ways to empty the board, and the share of queues that can.
//!
//! ```
//! use gridrules::tetris::GuidelineOptions;
//! use gridrules::{Board, Game};
//! use gridrules_bots::perfect::{Settings, perfect_clear_chance, perfect_clears};
//! use gridrules::tetris::Piece::*;
//!
//! let well = Board::from_rows([[0, 0, 0, 0, 9, 9, 9, 9, 9, 9]; 2])?;
//! let mut game = GuidelineOptions::new().board(well).queue(&[L, T, L]).start()?;
//! let chance = perfect_clear_chance(&game, &"[LJO],L".parse()?, &Settings::default(), |_| ())?;
//! assert_eq!((chance.solved, chance.total), (1, 3));
//!
//! for placement in &perfect_clears(&game, Some(1), &Settings::default())?[0].placements {
//!     game.place(placement)?;
//! }
//! assert!(game.position().last_lock().unwrap().perfect);
//! # Ok::<(), gridrules::Error>(())
//! ```
//!
//! Both calls stop under [`gridrules::interrupt`].

// In a low `field`, `tiling` lists the ways to fill it, and `building` finds the queues that can lock each.
// For a single queue, `schedule` cuts most tilings short. A high one is searched by `stacking`.
mod building;
mod chance;
mod field;
mod hands;
mod pattern;
mod schedule;
mod set;
mod solutions;
mod stacking;
mod tiling;

use std::sync::Mutex;

use gridrules::tetris::{GuidelinePosition, Piece, Placement, PlacementPosition, Reward};
use gridrules::{AnyPosition, Board, Situation, bail, ensure};

use self::chance::Count;
use self::field::Field;
pub use self::field::MAX_ROWS;
pub use self::pattern::{Pattern, Queue};
use self::solutions::{Solver, placed};
use crate::strategy::Knowledge;
use crate::{Result, parallel};

/// What counts as a clear, and how it is sought.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The most rows that clear on the way, up to [`MAX_ROWS`]. The default is 4.
    pub rows: usize,
    /// Whether hold may be used. The default is yes.
    pub hold: bool,
    /// The most threads, which change no result. The default is 1.
    pub threads: usize,
    /// How many pieces [`perfect_clears`] may use, counting the falling one and not the held one. The
    /// default is all that are given or on show.
    pub known_pieces: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rows: 4,
            hold: true,
            threads: 1,
            known_pieces: None,
        }
    }
}

impl Settings {
    /// The held piece, if it may be used.
    fn held(&self, position: &GuidelinePosition) -> Option<Piece> {
        position.held().filter(|_| self.hold)
    }

    /// The position to search, once all is checked.
    fn checked<'a>(&self, position: &'a AnyPosition) -> Result<&'a GuidelinePosition> {
        let rows = self.rows;
        ensure!(
            (1..=MAX_ROWS).contains(&rows),
            Spec,
            "rows must be from 1 to {MAX_ROWS}, not {rows}"
        );
        parallel::checked(self.threads)?;
        match position.guideline() {
            Some(own) => Ok(own),
            None => bail!(
                Game,
                "perfect clears are for Tetris with the presets guideline and placements, not {}",
                position.model_spec()
            ),
        }
    }
}

/// One way to empty a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerfectClear {
    /// What to [place](gridrules::AnyGame::place), in turn.
    pub placements: Vec<Placement>,
    /// The rows that clear, as if none had gone, with each piece in its place.
    pub board: Board,
}

impl PerfectClear {
    /// The position before each placement, from the one that it was found for. Previews that were not
    /// known there are stand-ins.
    pub fn positions(&self, start: &AnyPosition) -> impl Iterator<Item = AnyPosition> {
        self.placements.iter().scan(*start, |position, placement| {
            let next = placed(position.guideline()?, placement).ok()?;
            let next = match position {
                AnyPosition::PlacementTetris(_) => {
                    PlacementPosition::new(&next, Reward::Points).into()
                }
                _ => next.into(),
            };
            Some(std::mem::replace(position, next))
        })
    }
}

/// What [`perfect_clear_chance`] counts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chance {
    /// The queues that can clear the board.
    pub solved: usize,
    /// All of the pattern's.
    pub total: usize,
    /// The others, in the pattern's order.
    pub failures: Vec<Queue>,
}

/// The ways to empty the board, up to a limit, with those of the fewest rows first. No two have the
/// same pieces in the same cells.
///
/// They use the falling piece, hold, the previews and what is left of the option `queue`, and so nothing
/// that the seed is yet to deal. A stack that is too high, or too few pieces, gives none.
pub fn perfect_clears(
    game: impl Into<Situation>,
    limit: Option<usize>,
    settings: &Settings,
) -> Result<Vec<PerfectClear>> {
    let Situation { position, is_over } = &game.into();
    let (position, limit) = (settings.checked(position)?, limit.unwrap_or(usize::MAX));
    let Knowledge { previews, .. } = Knowledge::of_pieces(settings.known_pieces)?;
    ensure!(limit > 0, Spec, "limit must be at least 1, not 0");
    let (solver, mut clears) = (Solver::new(position, previews, settings), Vec::new());
    for field in Field::all(position.bitboard(), settings.rows) {
        if !is_over && clears.len() < limit {
            clears.extend(solver.clears(&field, limit - clears.len())?);
        }
    }
    Ok(clears)
}

/// Counts the queues of a pattern that can empty the board, for a player who sees the whole queue.
///
/// A queue takes the place of the falling piece and all after it, with hold unused, and a held piece stays.
/// `progress` is
/// told the share of the work that is done, from any thread.
pub fn perfect_clear_chance(
    game: impl Into<Situation>,
    pattern: &Pattern,
    settings: &Settings,
    progress: impl Fn(f64) + Sync,
) -> Result<Chance> {
    let situation = game.into();
    let position = settings.checked(&situation.position)?;
    let (hold, threads, mut failures) = (settings.hold, settings.threads, pattern.queues()?);
    let (held, total) = (settings.held(position), failures.len());
    let pieces = pattern.pieces() + usize::from(held.is_some());
    let fields = Field::all(position.bitboard(), settings.rows);
    let fields = Vec::from_iter(fields.filter(|field| field.pieces() <= pieces));
    let done = Mutex::new(0.0);
    for (field, later) in fields.iter().zip((0..fields.len()).rev()) {
        // Nearly all the work is in the highest field.
        let progress = &|share: f64| {
            let mut done = done.lock().expect("no job panicked");
            *done = f64::min(*done + if later == 0 { share } else { 0.0 }, 1.0);
            progress(*done);
        };
        Count {
            field,
            hold,
            held,
            threads,
            progress,
        }
        .sift(&mut failures)?;
    }
    Ok(Chance {
        solved: total - failures.len(),
        total,
        failures,
    })
}

/// A sentence that says why no queue of so many pieces could empty the board, if that is plain.
///
/// ```
/// use gridrules_bots::perfect::{Settings, why_no_clear};
///
/// let game = gridrules::tetris::GuidelineOptions::new().start()?;
/// assert!(why_no_clear(&game, 4, &Settings::default())?.unwrap().contains("5 pieces"));
/// assert_eq!(why_no_clear(&game, 5, &Settings::default())?, None);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn why_no_clear(
    game: impl Into<Situation>,
    pieces: usize,
    settings: &Settings,
) -> Result<Option<String>> {
    let situation = game.into();
    let position = settings.checked(&situation.position)?;
    let (board, rows) = (position.bitboard(), settings.rows);
    let pieces = pieces.saturating_add(settings.held(position).is_some().into());
    let cells: u32 = board
        .columns()
        .iter()
        .map(|column| column.count_ones())
        .sum();
    Ok(Some(match Field::all(board, MAX_ROWS).next() {
        _ if cells % 2 == 1 => {
            "The board has an odd number of cells, so no pieces can fill its rows.".into()
        }
        None => {
            format!("A clear takes more than {MAX_ROWS} rows, which is the most that are searched.")
        }
        Some(field) if field.height > rows => {
            format!("A clear takes at least {} rows, not {rows}.", field.height)
        }
        Some(field) if field.pieces() > pieces => format!(
            "A clear takes at least {} pieces, not {pieces}.",
            field.pieces()
        ),
        Some(_) => return Ok(None),
    }))
}
