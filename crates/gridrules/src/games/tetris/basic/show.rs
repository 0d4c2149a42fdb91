//! What agents and people see.

use super::clock::Gathered;
use super::pose::Pose;
use super::rules::{BasicPosition, BasicRules, CELLS, COLS, ROWS};
use crate::base::{LastStep, Tile, Value};
use crate::games::tetris::shown::{self, NO_PIECE};
use crate::games::tetris::{self, Piece};
use crate::traits::Show;

/// The state that goes with an observation. `next` is a piece's number.
#[inline(always)]
pub(super) fn state(pose: Pose, next: u8, is_over: bool) -> [u8; 5] {
    let piece = if is_over {
        NO_PIECE
    } else {
        pose.piece() as u8
    };
    [piece, pose.turns(), pose.row(), pose.col(), next]
}

impl Show for BasicRules {
    const TITLE: &'static str = tetris::TITLE;
    const STATE_MAX: &'static [u8] = &[NO_PIECE, 3, ROWS - 1, COLS - 1, Piece::O as u8];
    const DRAWS_LABELS: bool = false;
    const PANEL: &'static [(usize, &'static str)] = &[(0, "NEXT")];

    #[inline(always)]
    fn observe(position: &BasicPosition, cells: &mut [u8], state: &mut [u8]) {
        let (pose, cells) = (position.pose, &mut cells[..CELLS]);
        position.matrix.write(cells);
        if !position.is_over {
            pose.show(cells);
        }
        state.copy_from_slice(&self::state(pose, position.next as u8, position.is_over));
    }

    fn max_cell(&self, highest_given: u8) -> u8 {
        shown::max_cell(highest_given)
    }

    #[inline]
    fn write_looks(position: &BasicPosition, looks: &mut [u8]) {
        position.matrix.write(looks);
        shown::overlay(position.falling(), COLS.into(), looks);
    }

    fn paint_panel(position: &BasicPosition, paint: impl FnMut(usize, usize, u8)) {
        shown::paint_pieces([(1, position.next)], paint);
    }

    fn tile(look: u8) -> Tile {
        shown::tile(look)
    }

    fn values(&self, position: &BasicPosition, _: &Gathered) -> Vec<(&'static str, Value)> {
        let mut values = shown::values(position.falling());
        values.push(("next_piece", Value::number(position.next)));
        let spawned = Pose::spawn(position.next).placed();
        values.push(("next_piece_cells", shown::preview(spawned.cells())));
        values
    }

    fn spell(name: &str, number: i64) -> Option<String> {
        shown::word(name, number)
    }

    fn action_name(_: &BasicPosition, action: usize) -> String {
        shown::key_name(action)
    }

    fn describe(position: &BasicPosition, _after: Option<&BasicPosition>, step: &mut LastStep) {
        if position.locks(step.action) {
            position.matrix.describe_lock(
                position.pose.piece(),
                position.matrix.landing(position.pose.placed()),
                step,
            );
        }
    }
}
