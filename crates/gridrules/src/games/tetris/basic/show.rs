//! What agents and people see.

use super::clock::{Gathered, TICK_MS};
use super::pose::Pose;
use super::rules::{BasicPosition, BasicRules, CELLS, CLEAR_ROWS, COLS, ROW_POINTS, ROWS};
use crate::base::{LastStep, Tile, Value, Words};
use crate::games::tetris::shown::{self, NO_PIECE};
use crate::games::tetris::{self, Piece, ROTATE, text};
use crate::traits::{Rules, Show};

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
    const COUNTS_FROM_FLOOR: bool = true;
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
        text::key_name(action)
    }

    fn rules_text(&self, position: &BasicPosition) -> String {
        format!(
            "{} {} The next one is shown.\n\
            {} The moves \"left\" and \"right\" shift it by a column, and \"rotate anticlockwise\" gives it a \
            quarter turn, each only if it fits there. \"tick\" moves it down a row, or locks it if it cannot \
            move down. \"drop\" moves it all the way down and locks it. While the clock runs, there is a tick \
            every {TICK_MS} ms.\n\
            Each cleared row scores {ROW_POINTS}. The game is over when a lock leaves a filled cell in the \
            top {CLEAR_ROWS} rows.",
            text::board_text(Self::size(position), self.queue),
            text::RANDOM_TEXT,
            text::FALLING_TEXT
        )
    }

    fn action_reader(_: &BasicPosition) -> impl Fn(&mut Words<'_>) -> Option<usize> {
        |words| text::read_key(words, ROTATE)
    }

    fn why_illegal(position: &BasicPosition, action: usize) -> String {
        text::why_blocked(position.falling(), Self::size(position), action)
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
