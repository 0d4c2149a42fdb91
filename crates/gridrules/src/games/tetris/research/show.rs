//! What agents and people see.

use super::position::ResearchPosition;
use super::rules::ResearchRules;
use crate::base::answer::NO_ACTION;
use crate::base::words::either;
use crate::base::{LastStep, Tile, Value, Words};
use crate::games::tetris::shown;
use crate::games::tetris::text::{self, ANTICLOCKWISE};
use crate::games::tetris::{self, Piece, ROTATE, piece::Placed};
use crate::traits::{Rules, Show};

impl Show for ResearchRules {
    const TITLE: &'static str = tetris::TITLE;
    const STATE_MAX: &'static [u8] = &[Piece::O as u8];
    const COUNTS_FROM_FLOOR: bool = true;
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
        [ANTICLOCKWISE[action / cols], ", column ", &column].concat()
    }

    fn rules_text(&self, position: &ResearchPosition) -> String {
        format!(
            "{} {} There is no preview.\n\
            A move places the whole piece. It names the piece's quarter turns, and the column of its leftmost \
            cell once it is turned. The piece then falls straight down until it meets something. Its different \
            shapes are drawn under the board, and only those turns are legal. All four cells must come to rest \
            on the board.\n\
            Each cleared row scores 1. The game is over when the piece has no legal move.",
            text::board_text(Self::size(position), self.queue),
            text::RANDOM_TEXT
        )
    }

    fn answer_form(position: &ResearchPosition) -> (String, usize) {
        let (turns, cols) = (
            either(ANTICLOCKWISE.map(String::from)),
            Self::size(position).1,
        );
        (
            format!("\"TURNS, column C\", with C from 1 to {cols}, where TURNS is {turns}"),
            cols + 1,
        )
    }

    fn action_reader(position: &ResearchPosition) -> impl Fn(&mut Words<'_>) -> Option<usize> {
        let (_, cols) = Self::size(position);
        move |words| {
            let [turns, col] =
                words.parts([|words| text::read_turns(words, ROTATE), Words::column]);
            Some(match (turns?, col?) {
                (turns @ ..4, col @ 1..) if col <= cols => turns * cols + col - 1,
                _ => NO_ACTION,
            })
        }
    }

    fn why_illegal(position: &ResearchPosition, action: usize) -> String {
        let (piece, (_, cols)) = (position.piece, Self::size(position));
        let (turns, col) = (action / cols, action % cols);
        let shape = piece.pivoted(turns as u8);
        text::why_misshapen(piece, (turns, ANTICLOCKWISE), shape, (col, cols)).unwrap_or_else(
            || {
                format!(
                    "The {} would stick out above the top of the board there.",
                    piece.letter()
                )
            },
        )
    }

    fn write_legend(position: &ResearchPosition, lines: &mut String) {
        let shape = |turns| position.piece.pivoted(turns as u8);
        text::write_shapes(lines, position.piece, "", ANTICLOCKWISE, shape);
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
