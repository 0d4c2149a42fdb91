//! What agents and people see.

use super::rules::{PlacementPosition, PlacementRules};
use super::text;
use crate::base::{LastStep, Tile, Value, Words};
use crate::games::tetris::guideline::GuidelineRules;
use crate::games::tetris::guideline::show::{HOLD_ROW, NEXT_ROW, trays, values, write_state};
use crate::games::tetris::{self, shown};
use crate::traits::Show;

/// No piece falls, so the panel has the one to place.
const PIECE_ROW: usize = 0;

impl Show for PlacementRules {
    const TITLE: &'static str = tetris::TITLE;
    const STATE_MAX: &'static [u8] = GuidelineRules::STATE_MAX;
    const HIDDEN_ROWS: usize = GuidelineRules::HIDDEN_ROWS;
    const COUNTS_FROM_FLOOR: bool = true;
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
        text::name(action)
    }

    fn rules_text(&self, _: &PlacementPosition) -> String {
        self.keyed.placing_text(self.reward)
    }

    fn answer_form(_: &PlacementPosition) -> (String, usize) {
        text::form()
    }

    fn action_reader(_: &PlacementPosition) -> impl Fn(&mut Words<'_>) -> Option<usize> {
        text::read
    }

    fn why_illegal(position: &PlacementPosition, action: usize) -> String {
        text::why_illegal(&position.keyed, action)
    }

    fn write_legend(position: &PlacementPosition, lines: &mut String) {
        text::write_legend(&position.keyed, lines);
    }

    fn describe(position: &PlacementPosition, _: Option<&PlacementPosition>, step: &mut LastStep) {
        if let Some(placement) = position.placement(step.action) {
            let (piece, at) = (placement.piece(), placement.placed());
            position.keyed.matrix.describe_lock(piece, at, step);
        }
    }
}
