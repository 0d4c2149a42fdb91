//! What agents and people see.

use super::plane::Spot;
use super::position::SameGamePosition;
use super::rules::SameGameRules;
use crate::base::{LastStep, Tile, Words};
use crate::games::colors::{board_text, cell_form, cell_name};
use crate::traits::{Rules, Show};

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

    fn rules_text(&self, position: &SameGamePosition) -> String {
        format!(
            "{}\n\
            A move names a tile that shares an edge with another of its colour, and removes their whole \
            connected group. The tiles above fall, and then columns move left to close any empty ones.\n\
            {}\n\
            The game is over when no group of two or more is left. An empty board is a win.",
            board_text(Self::TITLE, Self::size(position), self.colors),
            self.scoring.text()
        )
    }

    fn answer_form(position: &SameGamePosition) -> (String, usize) {
        cell_form(Self::size(position))
    }

    fn action_reader(position: &SameGamePosition) -> impl Fn(&mut Words<'_>) -> Option<usize> {
        |words| words.cell(Self::size(position))
    }

    fn why_illegal(position: &SameGamePosition, action: usize) -> String {
        let cell = Self::action_name(position, action);
        match Self::tile(Self::board(position).cells()[action])
            .label
            .as_str()
        {
            "" => format!("The cell at {cell} is empty."),
            color => format!("The {color} at {cell} shares no edge with another {color}."),
        }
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
