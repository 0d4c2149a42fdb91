//! What agents and people see.

use super::position::ResearchPosition;
use super::rules::ResearchRules;
use crate::base::{LastStep, Tile, Value};
use crate::games::tetris::shown;
use crate::games::tetris::{self, Piece, piece::Placed};
use crate::traits::{Rules, Show};

impl Show for ResearchRules {
    const TITLE: &'static str = tetris::TITLE;
    const STATE_MAX: &'static [u8] = &[Piece::O as u8];
    const DRAWS_LABELS: bool = false;
    const PANEL: &'static [(usize, &'static str)] = &[(0, "PIECE")];

    #[inline(always)]
    fn observe(position: &ResearchPosition, cells: &mut [u8], state: &mut [u8]) {
        position.matrix.write(cells);
        state[0] = position.piece as u8;
    }

    fn max_cell(&self, highest_given: u8) -> u8 {
        // No piece is ever seen falling, but all presets have the same bounds.
        shown::max_cell(highest_given)
    }

    fn paint_panel(position: &ResearchPosition, paint: impl FnMut(usize, usize, u8)) {
        shown::paint_pieces([(1, position.piece)], paint);
    }

    fn tile(look: u8) -> Tile {
        shown::tile(look)
    }

    fn values(&self, position: &ResearchPosition, _: &()) -> Vec<(&'static str, Value)> {
        let piece = position.piece;
        let cells = Placed {
            shape: piece.pivoted(0),
            row: 0,
            col: 0,
        }
        .cells();
        vec![
            ("piece", Value::number(piece)),
            ("piece_shape", shown::preview(cells)),
        ]
    }

    fn spell(name: &str, number: i64) -> Option<String> {
        shown::word(name, number)
    }

    fn action_name(position: &ResearchPosition, action: usize) -> String {
        let (_, cols) = Self::size(position);
        let column = (action % cols + 1).to_string();
        [shown::ANTICLOCKWISE[action / cols], ", column ", &column].concat()
    }

    fn describe(
        position: &ResearchPosition,
        _after: Option<&ResearchPosition>,
        step: &mut LastStep,
    ) {
        position
            .matrix
            .describe_lock(position.piece, position.resting(step.action), step);
    }
}
