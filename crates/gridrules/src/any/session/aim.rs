//! Aims a piece among its resting places, in the presets of Tetris where none falls.

use super::Control;
use crate::any::{AnyGame, Game};
use crate::games::tetris::{Placement, ascending};

/// Cells from their top left corner, in ascending order.
type Shape = [(i32, i32); 4];

#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) action: usize,
    pub(super) placement: Placement,
    shape: Shape,
    top: i32,
    left: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Aim {
    choices: Vec<Choice>,
    pub(super) chosen: Choice,
}

impl Aim {
    /// Unturned and in the middle. A game that is over has none.
    pub(super) fn new(game: &AnyGame) -> Option<Self> {
        let routes = game.any_position().tetris().ok()?.routes(true);
        let choice = |(placement, actions): (Placement, Vec<usize>)| {
            let (shape, (top, left)) = cornered(placement.cells());
            let action = actions[0];
            Choice {
                action,
                placement,
                shape,
                top,
                left,
            }
        };
        let choices = Vec::from_iter(routes.into_iter().map(choice));
        let first = *choices.iter().min_by_key(|choice| choice.action)?;
        let mut aim = Self {
            choices,
            chosen: first,
        };
        aim.settle((game.cols() as i32 - 3) / 2, |other| other.is_like(&first));
        Some(aim)
    }

    pub(super) fn point_at(&mut self, action: usize) {
        let found = self.choices.iter().find(|choice| choice.action == action);
        self.chosen = *found.unwrap_or(&self.chosen);
    }

    pub(super) fn steer(&mut self, control: Control) {
        let now = self.chosen;
        let in_columns = |other: &Choice| other.is_like(&now) && other.left == now.left;
        match control {
            Control::Left => self.settle(now.left, |other| {
                other.is_like(&now) && other.left < now.left
            }),
            Control::Right => self.settle(now.left, |other| {
                other.is_like(&now) && other.left > now.left
            }),
            Control::Up => self.turn(1),
            Control::Back => self.turn(3),
            // From the lowest place in these columns it goes back to the top.
            Control::Down => {
                self.settle(now.left, |other| {
                    in_columns(other) && other.depth() > now.depth()
                }) || self.settle(now.left, in_columns)
            }
            Control::Hold => {
                let is_other = |other: &&Choice| other.placement.holds() != now.placement.holds();
                let first = self
                    .choices
                    .iter()
                    .filter(is_other)
                    .min_by_key(|other| other.action)
                    .copied();
                first.is_some_and(|first| self.settle(now.left, |other| other.is_like(&first)))
            }
            Control::Go | Control::Half => false,
        };
    }

    /// Turns by so many quarters clockwise, and by as many again while the result has no place.
    fn turn(&mut self, quarters: usize) -> bool {
        let mut wanted = self.chosen;
        (0..3).any(|_| {
            for _ in 0..quarters {
                (wanted.shape, _) = cornered(wanted.shape.map(|(row, col)| (col, -row)));
            }
            self.settle(wanted.left, |other| other.is_like(&wanted))
        })
    }

    /// Goes to the highest of the suitable choices that are nearest to a column, if any suits.
    fn settle(&mut self, left: i32, suits: impl Fn(&Choice) -> bool) -> bool {
        let suitable = self.choices.iter().copied().filter(suits);
        let nearest = suitable.min_by_key(|choice| (choice.left.abs_diff(left), choice.depth()));
        nearest.map(|choice| self.chosen = choice).is_some()
    }
}

impl Choice {
    /// The action tells apart two that differ only by a spin.
    fn depth(&self) -> (i32, usize) {
        (self.top, self.action)
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.shape, self.placement.holds()) == (other.shape, other.placement.holds())
    }
}

/// The shape of some cells, and their top left corner.
fn cornered(cells: Shape) -> (Shape, (i32, i32)) {
    let cells = ascending(cells);
    let (top, left) = (
        cells[0].0,
        cells.iter().fold(i32::MAX, |left, cell| left.min(cell.1)),
    );
    (cells.map(|(row, col)| (row - top, col - left)), (top, left))
}
