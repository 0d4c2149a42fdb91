//! How cells look, and the text picture of a game.

use std::fmt;

use crate::{Game, GameOf, Position, Value};

/// How to draw one cell.
///
/// ```
/// use gridrules::{Board, Game, Game2048, Options};
///
/// let game = Game2048::new(&Options::new().board(Board::from_rows([[11, 0], [0, 1]])?))?;
/// let labels: Vec<String> = game.tiles().into_iter().map(|tile| tile.label).collect();
/// assert_eq!(labels, ["2048", "", "", "2"]);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// ASCII that tells the tile apart without colour. An empty cell has none.
    pub label: String,
    /// The background, as red, green and blue.
    pub fill: [u8; 3],
    /// The label's colour.
    pub ink: [u8; 3],
}

const EMPTY: u32 = 0x252a36;

/// A fill for each colour of SameGame and Cross Clear.
const COLORS: [u32; 16] = [
    0xe5484d, 0x3e8ef7, 0xf7ce46, 0x3dbb6c, 0xa56eff, 0xff8f3f, 0x3fd4e0, 0xff8fcf, 0xb5e04a,
    0x9c6b45, 0xe8eaf0, 0x14837b, 0x3f47b8, 0x9e1f54, 0x7d8699, 0x7d7d1f,
];

impl Tile {
    pub(crate) fn new(label: impl ToString, fill: u32) -> Self {
        let [_, red, green, blue] = fill.to_be_bytes();
        let luma = 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue);
        let ink = if luma > 1500 {
            [0x22, 0x25, 0x2e]
        } else {
            [0xff; 3]
        };
        Self {
            label: label.to_string(),
            fill: [red, green, blue],
            ink,
        }
    }

    pub(crate) fn empty() -> Self {
        Self::new("", EMPTY)
    }

    /// A cell of SameGame or Cross Clear, lettered from A.
    pub(crate) fn of_color(color: u8) -> Self {
        match color.checked_sub(1) {
            Some(index) => Self::new(char::from(b'A' + index), COLORS[usize::from(index)]),
            None => Self::empty(),
        }
    }
}

/// Writes the board and a line of figures, in 24-bit colour if the format is `{:#}`.
pub(crate) fn write_text<P: Position>(f: &mut fmt::Formatter<'_>, game: &GameOf<P>) -> fmt::Result {
    let tiles = game.tiles();
    let width = tiles
        .iter()
        .map(|tile| tile.label.len() + 1)
        .fold(P::CELL_WIDTH, usize::max);
    for row in tiles.chunks(game.cols()).skip(P::HIDDEN_ROWS) {
        for Tile {
            label,
            fill: [r, g, b],
            ink: [ink_r, ink_g, ink_b],
        } in row
        {
            if f.alternate() {
                write!(
                    f,
                    "\x1b[48;2;{r};{g};{b}m\x1b[38;2;{ink_r};{ink_g};{ink_b}m{label:^width$}"
                )?;
            } else {
                write!(f, "{:>width$}", if label.is_empty() { "." } else { label })?;
            }
        }
        f.write_str(if f.alternate() { "\x1b[0m\n" } else { "\n" })?;
    }
    write!(f, "score {}, moves {}", game.score(), game.moves())?;
    for (name, value) in game.values() {
        let words = name.trim_end_matches("_ms").replace('_', " ");
        match value {
            Value::Number(ms) if name.ends_with("_ms") => {
                write!(f, ", {words} {:.1} s", ms as f64 / 1e3)?
            }
            Value::Number(number) => {
                if let Some(word) = P::word(name, number) {
                    write!(f, ", {words} {word}")?;
                }
            }
            Value::List(numbers) => {
                let list: Vec<String> = numbers
                    .into_iter()
                    .filter_map(|number| P::word(name, number))
                    .collect();
                write!(f, ", {words} {}", list.join(" "))?;
            }
            Value::None | Value::Cells(_) => {}
        }
    }
    if game.is_won() {
        f.write_str(", won")?;
    }
    if game.is_over() {
        f.write_str(", game over")?;
    }
    Ok(())
}
