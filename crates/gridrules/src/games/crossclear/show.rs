//! What agents and people see.

use super::position::CrossClearPosition;
use super::rules::{CrossClearRules, TimeLeft};
use crate::base::{LastStep, Tile, Value, Words};
use crate::games::colors::{board_text, cell_form, cell_name};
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

    fn rules_text(&self, position: &CrossClearPosition) -> String {
        format!(
            "{}\n\
            A move names an empty cell. That cell sees the nearest tile above, below, to the left and to the \
            right, across any empty cells. The move is legal if two or more of those tiles have the same \
            colour. Each of them that matches another is removed, for 1 point. No other tile moves.\n\
            You win by removing nine tenths of the tiles that the board began with. The game is over then, \
            or when no move is legal, or when the {} seconds on its clock have run out.",
            board_text("Cross Clear", Self::size(position), self.colors),
            self.time_limit_ms() / 1000
        )
    }

    fn answer_form(position: &CrossClearPosition) -> (String, usize) {
        cell_form(Self::size(position))
    }

    fn action_reader(position: &CrossClearPosition) -> impl Fn(&mut Words<'_>) -> Option<usize> {
        |words| words.cell(Self::size(position))
    }

    fn why_illegal(position: &CrossClearPosition, action: usize) -> String {
        let (cell, cells) = (Self::action_name(position, action), position.cells());
        let label = |cell: usize| Self::tile(cells[cell]).label;
        if cells[action] != 0 {
            return format!(
                "The cell at {cell} is not empty: it holds the tile {}.",
                label(action)
            );
        }
        let ways = ["above", "to the left", "to the right", "below"];
        let seen = position.ray_ends(action).into_iter().zip(ways);
        let seen = seen.filter(|&(end, _)| end != action);
        let seen = Vec::from_iter(seen.map(|(end, way)| format!("{} {way}", label(end))));
        match &seen[..] {
            [] => format!("The cell at {cell} sees no tile."),
            [one] => format!("The cell at {cell} sees only one tile: {one}."),
            _ => format!(
                "The cell at {cell} sees no two tiles of one colour: {}.",
                seen.join(", ")
            ),
        }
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
