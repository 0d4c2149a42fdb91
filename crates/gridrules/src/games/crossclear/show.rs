//! What agents and people see.

use super::position::CrossClearPosition;
use super::rules::{CrossClearRules, TimeLeft};
use crate::base::{LastStep, Tile, Value};
use crate::games::colors::cell_name;
use crate::traits::{Rules, Show};

impl Show for CrossClearRules {
    const TITLE: &'static str = "CrossClear";

    fn max_cell(&self, highest_given: u8) -> u8 {
        self.colors.max(highest_given)
    }

    fn tile(color: u8) -> Tile {
        Tile::of_color(color)
    }

    fn values(
        &self,
        position: &CrossClearPosition,
        clock: &TimeLeft,
    ) -> Vec<(&'static str, Value)> {
        vec![
            ("level", Value::number(self.level)),
            ("winning_score", Value::number(position.winning_score())),
            ("time_left_ms", Value::number(clock.0)),
            ("time_limit_ms", Value::number(self.time_limit_ms())),
        ]
    }

    fn action_name(position: &CrossClearPosition, action: usize) -> String {
        cell_name(action, Self::size(position).1)
    }

    fn describe(
        position: &CrossClearPosition,
        _after: Option<&CrossClearPosition>,
        step: &mut LastStep,
    ) {
        step.cleared_cells.extend(
            position
                .matches(step.action)
                .into_iter()
                .filter(|&tile| tile != step.action),
        );
    }
}
