//! What agents and people see.

use super::rules::{PlacementPosition, PlacementRules};
use crate::base::{LastStep, Tile, Value};
use crate::games::tetris::guideline::GuidelineRules;
use crate::games::tetris::guideline::field::ROWS;
use crate::games::tetris::guideline::show::{HOLD_ROW, NEXT_ROW, trays, values, write_state};
use crate::games::tetris::placement::parts_of_action;
use crate::games::tetris::{self, shown};
use crate::traits::Show;

/// No piece falls, so the panel has the one to place.
const PIECE_ROW: usize = 0;

impl Show for PlacementRules {
    const TITLE: &'static str = tetris::TITLE;
    const STATE_MAX: &'static [u8] = GuidelineRules::STATE_MAX;
    const HIDDEN_ROWS: usize = GuidelineRules::HIDDEN_ROWS;
    const DRAWS_LABELS: bool = false;
    const PANEL: &'static [(usize, &'static str)] =
        &[(PIECE_ROW, "PIECE"), (NEXT_ROW, "NEXT"), (HOLD_ROW, "HOLD")];

    fn state_max(&self) -> &'static [u8] {
        self.keyed.state_max()
    }

    #[inline]
    fn observe(position: &PlacementPosition, cells: &mut [u8], state: &mut [u8]) {
        position.keyed.matrix.write(cells);
        write_state(&position.keyed.play, state);
    }

    fn max_cell(&self, highest_given: u8) -> u8 {
        shown::max_cell(highest_given)
    }

    fn paint_panel(position: &PlacementPosition, paint: impl FnMut(usize, usize, u8)) {
        let keyed = &position.keyed;
        let to_place = keyed.play.falling().map(|pose| (PIECE_ROW + 1, pose.piece));
        shown::paint_pieces(trays(keyed).chain(to_place), paint);
    }

    fn tile(look: u8) -> Tile {
        shown::tile(look)
    }

    fn values(&self, position: &PlacementPosition, _: &()) -> Vec<(&'static str, Value)> {
        values(&position.keyed)
    }

    fn spell(name: &str, number: i64) -> Option<String> {
        GuidelineRules::spell(name, number)
    }

    fn action_name(_: &PlacementPosition, action: usize) -> String {
        let (hold, turns, (row, col)) = parts_of_action(action);
        let hold = if hold { "hold, " } else { "" };
        let turns = shown::CLOCKWISE[turns];
        // Players count from the floor, where the stack stands.
        let [row, col] = [usize::from(ROWS) - row, col + 1].map(|number| number.to_string());
        [hold, turns, ", row ", &row, ", column ", &col].concat()
    }

    fn describe(position: &PlacementPosition, _: Option<&PlacementPosition>, step: &mut LastStep) {
        if let Some(placement) = position.placement(step.action) {
            let (piece, at) = (placement.piece(), placement.placed());
            position.keyed.matrix.describe_lock(piece, at, step);
        }
    }
}
