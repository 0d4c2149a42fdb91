//! What agents and people see.

use super::plane::Spot;
use super::position::SameGamePosition;
use super::rules::SameGameRules;
use crate::base::{LastStep, Tile};
use crate::games::colors::cell_name;
use crate::traits::Show;

impl Show for SameGameRules {
    const TITLE: &'static str = "SameGame";

    fn max_cell(&self, highest_given: u8) -> u8 {
        self.colors.max(highest_given)
    }

    fn tile(color: u8) -> Tile {
        Tile::of_color(color)
    }

    fn action_name(position: &SameGamePosition, action: usize) -> String {
        cell_name(action, position.cols())
    }

    fn describe(
        position: &SameGamePosition,
        _after: Option<&SameGamePosition>,
        step: &mut LastStep,
    ) {
        let spot = position.spot(step.action);
        let Some(removed) = spot.and_then(|spot| position.cells_of_group(spot)) else {
            return;
        };
        step.cleared_cells.extend(removed);
        // The tiles that stay keep their order, within a column and across columns.
        let mut to = Spot { col: 0, height: 0 };
        for col in 0..position.cols() {
            let column = (0..position.rows()).map(|height| Spot { col, height });
            for from in column.filter(|&from| {
                position.planes.color(from) != 0 && !removed.contains(position.cell(from))
            }) {
                step.moved
                    .extend((from != to).then(|| (position.cell(from), position.cell(to))));
                to.height += 1;
            }
            to = Spot {
                col: to.col + usize::from(to.height > 0),
                height: 0,
            };
        }
    }
}
