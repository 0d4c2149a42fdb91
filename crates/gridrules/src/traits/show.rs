//! What agents and people see of a game.

use super::Rules;
use crate::base::board::highest;
use crate::base::words::{either, sides};
use crate::base::{Board, LastStep, Tile, Value, Words, answer};

/// How a game is observed and shown. The defaults show the board's numbers.
#[allow(
    unused_variables,
    reason = "the names document the defaults' arguments"
)]
pub trait Show: Rules {
    /// The name in Gymnasium ids and headings.
    const TITLE: &'static str = Self::NAME;
    /// The highest value of each entry that [`Self::observe`] writes to `state`.
    const STATE_MAX: &'static [u8] = &[];
    /// The least width of a cell in the text picture.
    const CELL_WIDTH: usize = 2;
    /// The rows at the top that pictures leave out.
    const HIDDEN_ROWS: usize = 0;
    /// Whether the labelled text counts rows from the floor, and not from the top.
    const COUNTS_FROM_FLOOR: bool = false;
    /// Whether pixels show the tiles' labels as well as their colours.
    const DRAWS_LABELS: bool = true;
    /// The captions of a panel beside the board, each with its row. With none, there is no panel.
    const PANEL: &'static [(usize, &'static str)] = &[];

    /// [`Self::STATE_MAX`], for a game whose options can change that.
    fn state_max(&self) -> &'static [u8] {
        Self::STATE_MAX
    }

    /// A copy of the board.
    fn board(position: &Self::Position) -> Board {
        let (rows, cols) = Self::size(position);
        Board::written(rows, cols, |cells| Self::write_board(position, cells))
    }

    /// Writes what an agent sees: the cells, and the rest of the position.
    #[inline(always)]
    fn observe(position: &Self::Position, cells: &mut [u8], state: &mut [u8]) {
        Self::write_board(position, cells);
    }

    /// The highest value that [`Self::observe`] can write to `cells`, after a given board that
    /// goes up to `highest_given`.
    fn max_cell(&self, highest_given: u8) -> u8 {
        u8::MAX
    }

    /// The highest value that the board can come to hold in play from here. A batch takes a
    /// position only if that is within its bounds.
    fn highest_ahead(position: &Self::Position) -> u8 {
        highest(Self::board(position).cells())
    }

    /// Writes each cell's look, which is a number for [`Self::tile`].
    #[inline]
    fn write_looks(position: &Self::Position, looks: &mut [u8]) {
        Self::write_board(position, looks);
    }

    /// Gives `paint` the row, the column from 0 to 3, and the look of each cell in the panel.
    fn paint_panel(position: &Self::Position, paint: impl FnMut(usize, usize, u8)) {}

    /// How a cell with this look is drawn.
    fn tile(look: u8) -> Tile {
        Tile::numbered(look)
    }

    /// The game's own values, by name.
    fn values(&self, position: &Self::Position, clock: &Self::Clock) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// How the text picture writes a number of one of those values, if it does.
    fn spell(name: &str, number: i64) -> Option<String> {
        Some(number.to_string())
    }

    /// What people call an action, which is in range.
    fn action_name(position: &Self::Position, action: usize) -> String {
        format!("action {action}")
    }

    /// The rules under these options, for a prompt. They say nothing of this position but its size.
    fn rules_text(&self, position: &Self::Position) -> String {
        let (title, sides) = (Self::TITLE, sides(Self::size(position)));
        format!("The game is {title}, on a board of {sides}. It is over when no move is legal.")
    }

    /// How a move is written, to follow "expected", and an action that makes a good example.
    fn answer_form(position: &Self::Position) -> (String, usize) {
        let name = |action| Self::action_name(position, action);
        let form = match Self::num_actions(position) {
            count @ ..=12 => either((0..count).map(name)),
            count => format!("a name from \"{}\" to \"{}\"", name(0), name(count - 1)),
        };
        (form, 0)
    }

    /// A reader that takes a move off the start of some words, and gives its action. For words that have
    /// the form of a move and are none, it gives a number out of range.
    ///
    /// The default knows each [name](Self::action_name). [`Words::name`] and [`Words::cell`] are quicker.
    fn action_reader(position: &Self::Position) -> impl Fn(&mut Words<'_>) -> Option<usize> {
        let name = |action| Self::action_name(position, action);
        answer::reader_of((0..Self::num_actions(position)).map(name).collect())
    }

    /// A sentence on why an action in range is not legal, in a game that is not over.
    fn why_illegal(position: &Self::Position, action: usize) -> String {
        let name = Self::action_name(position, action);
        format!("The move \"{name}\" is not legal here.")
    }

    /// Adds whole lines under the labelled board, for what else a player needs to see.
    fn write_legend(position: &Self::Position, text: &mut String) {}

    /// Fills in what the step's action, which is legal, does here. `after` is where it led.
    fn describe(position: &Self::Position, after: Option<&Self::Position>, step: &mut LastStep) {}
}
