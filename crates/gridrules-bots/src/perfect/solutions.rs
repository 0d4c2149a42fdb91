//! Finds the clears of one queue, as placements.

use std::array::from_fn;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gridrules::tetris::{GuidelinePlacements, GuidelinePosition, Piece, Placement};
use gridrules::{Board, Position, interrupt};
use rustc_hash::FxHashSet;

use super::building::Builder;
use super::field::{COLS, Field, MAX_ROWS, Turn, covered, tiles_of};
use super::hands::Hands;
use super::schedule::Schedule;
use super::set::Set;
use super::stacking::Stacker;
use super::{PerfectClear, Settings};
use crate::tetris::is_known;
use crate::{Result, parallel};

/// A search from one position.
pub(super) struct Solver<'a> {
    position: &'a GuidelinePosition,
    settings: &'a Settings,
    /// The known pieces, after any held one that can be used.
    queue: Vec<Piece>,
    /// The falling piece may have left its spawn, and hold may be used up.
    first_moves: Vec<Turn>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        position: &'a GuidelinePosition,
        previews: usize,
        settings: &'a Settings,
    ) -> Self {
        let (held, falling) = (settings.held(position), position.falling());
        let later = upcoming(position);
        let queue = held
            .into_iter()
            .chain(falling.map(|own| own.piece))
            .chain(later.take(previews));
        let (own, swapped) = (position.placements(), position.hold_placements());
        let swapped = swapped
            .iter()
            .filter(|own| settings.hold && is_known(position, own, previews));
        let first_moves = own
            .iter()
            .chain(swapped)
            .filter_map(|own| Some((own.piece(), covered(&own)?)));
        Self {
            position,
            settings,
            queue: queue.collect(),
            first_moves: first_moves.collect(),
        }
    }

    /// The first clears of a field, whatever the number of threads.
    pub(super) fn clears(&self, field: &Field, limit: usize) -> Result<Vec<PerfectClear>> {
        let used = field.pieces() + usize::from(self.settings.hold);
        let queue = &self.queue[..self.queue.len().min(used)];
        let lines = match field.is_tiled() {
            _ if queue.len() < field.pieces() => Vec::new(),
            true => self.tile(field, queue, limit)?,
            false => Stacker::new(field, self.hands(field), Set::first(1))
                .lines(&self.first_moves, limit)?,
        };
        let clear = |line: &Vec<Turn>| {
            interrupt::check()?;
            Ok(PerfectClear {
                placements: self.placements(field, line)?,
                board: self.picture(field, line),
            })
        };
        lines.iter().map(clear).collect()
    }

    fn hands(&self, field: &Field) -> Hands<1> {
        Hands::new(
            [self.queue.iter().copied()].into_iter(),
            field.pieces(),
            self.settings.hold,
        )
    }

    fn tile(&self, field: &Field, queue: &[Piece], limit: usize) -> Result<Vec<Vec<Turn>>> {
        let (pieces, schedule) = (
            queue.iter().copied().collect(),
            Schedule::new(queue, self.settings.hold, field.empty),
        );
        let (openings, last_needed) = (
            Vec::from_iter(field.openings(pieces)),
            AtomicUsize::new(usize::MAX),
        );
        let found = parallel::map(openings.len(), self.settings.threads, |job| {
            let (mut builder, mut seen, mut lines) = (None, FxHashSet::default(), Vec::new());
            let is_needed = || job < last_needed.load(Relaxed);
            let new_builder = || {
                Builder::new(
                    field,
                    self.hands(field),
                    Set::first(1),
                    Some(&self.first_moves),
                )
            };
            if is_needed() {
                field.tile(openings[job], pieces, schedule.clone(), |tiles| {
                    let line = builder.get_or_insert_with(new_builder).line(tiles);
                    // Where a piece comes twice, a tiling is met with each copy in each place.
                    lines.extend(line.filter(|line| seen.insert(tiles_of(line))));
                    if lines.len() == limit {
                        last_needed.fetch_min(job, Relaxed);
                    }
                    match is_needed() {
                        true => ControlFlow::Continue(()),
                        false => ControlFlow::Break(()),
                    }
                })?;
            }
            Ok(lines)
        })?;
        Ok(found.into_iter().flatten().take(limit).collect())
    }

    /// Each holds only if it must, and has the best spin of its place, as the preset `placements` does.
    fn placements(&self, field: &Field, line: &[Turn]) -> Result<Vec<Placement>> {
        let (mut position, mut empty) = (*self.position, field.empty);
        let turn = |&(piece, cells): &Turn| {
            let wanted = Some(field.on_board(cells, empty));
            let find = |all: GuidelinePlacements| {
                all.iter()
                    .filter(|own| covered(own) == wanted)
                    .max_by_key(|own| own.spin() as u8)
            };
            let own = position.falling().filter(|own| own.piece == piece);
            let placement = own
                .and_then(|_| find(position.placements()))
                .or_else(|| find(position.hold_placements()));
            let placement = placement.expect("the search found that it can lock");
            (position, empty) = (placed(&position, &placement)?, empty ^ cells);
            Ok(placement)
        };
        line.iter().map(turn).collect()
    }

    fn picture(&self, field: &Field, line: &[Turn]) -> Board {
        let start = self.position.board();
        let mut cells = start.cells()[(start.rows() - field.height) * COLS..].to_vec();
        for &(piece, mut rest) in line {
            while let Some(bit) = rest.checked_ilog2().map(|bit| bit as usize) {
                cells[(field.height - 1 - bit % MAX_ROWS) * COLS + bit / MAX_ROWS] =
                    piece as u8 + 1;
                rest ^= 1 << bit;
            }
        }
        Board::new(field.height, COLS, &cells).expect("a field is no larger than its board")
    }
}

/// The pieces after the falling one that are on show or given.
fn upcoming(position: &GuidelinePosition) -> impl Iterator<Item = Piece> + use<> {
    position.queue().into_iter().chain(position.given_pieces())
}

/// The position after a placement, with stand-ins for the pieces that are not known.
pub(super) fn placed(
    position: &GuidelinePosition,
    placement: &Placement,
) -> Result<GuidelinePosition> {
    const STAND_IN: Piece = Piece::I;
    let takes_two = placement.holds() && position.held().is_none();
    let mut pieces = upcoming(position).skip(takes_two.into());
    let queue: [Piece; 6] = from_fn(|_| pieces.next().unwrap_or(STAND_IN));
    position.place(placement, STAND_IN)?.0.with_queue(&queue)
}
