//! A game as text: its picture and its figures.

use std::fmt;

use super::Game;
use crate::base::words::grouped;
use crate::base::{Tile, Value};
use crate::traits::Show;

impl<R: Show> Game<R> {
    /// The figures that a player watches, each with its caption.
    ///
    /// ```
    /// let game = gridrules::CrossClear::new(&gridrules::Options::new())?;
    /// assert_eq!(game.figures()[0], ("Score", "0".into()));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let mut figures = vec![
            ("Score", grouped(self.score())),
            ("Moves", grouped(self.moves())),
        ];
        let values = self.values();
        let number = |wanted| match values.iter().find(|(name, _)| *name == wanted)? {
            &(_, Value::Number(number)) => Some(number),
            _ => None,
        };
        for (caption, name) in [
            ("Goal", "winning_score"),
            ("Lines", "lines"),
            ("Level", "level"),
        ] {
            figures.extend(number(name).map(|number| (caption, grouped(number))));
        }
        if let Some(ms) = number("time_left_ms") {
            let seconds = ms.cast_unsigned().div_ceil(1000);
            figures.push(("Time", format!("{}:{:02}", seconds / 60, seconds % 60)));
        }
        figures
    }

    /// The rows at the top that text leaves out. A stack that reaches the hidden rows is shown whole.
    pub(crate) fn rows_left_out(&self) -> usize {
        let (board, is_empty) = (self.board(), |row: &&[u8]| {
            row.iter().all(|&cell| cell == 0)
        });
        let hidden = board.iter_rows().take(R::HIDDEN_ROWS);
        hidden.take_while(is_empty).count()
    }
}

/// Writes tiles of `width` letters each, in colour if the format is `{:#}`.
pub(crate) fn write_row(f: &mut fmt::Formatter<'_>, row: &[Tile], width: usize) -> fmt::Result {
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
    f.write_str(if f.alternate() { "\x1b[0m" } else { "" })
}

/// The board and a line of figures, in 24-bit colour if the format is `{:#}`.
impl<R: Show> fmt::Display for Game<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tiles = self.tiles();
        let width = tiles
            .iter()
            .map(|tile| tile.label.len() + 1)
            .fold(R::CELL_WIDTH, usize::max);
        for row in tiles.chunks(self.cols()).skip(self.rows_left_out()) {
            write_row(f, row, width)?;
            f.write_str("\n")?;
        }
        self.write_status(f)
    }
}

impl<R: Show> Game<R> {
    /// The line of figures under the board.
    pub(super) fn write_status(&self, f: &mut dyn fmt::Write) -> fmt::Result {
        write!(f, "score {}, moves {}", self.score(), self.moves())?;
        for (name, value) in self.values() {
            let words = name.trim_end_matches("_ms").replace('_', " ");
            match value {
                Value::Number(ms) if name.ends_with("_ms") => {
                    write!(f, ", {words} {:.1} s", ms as f64 / 1e3)?
                }
                Value::Number(number) => {
                    if let Some(word) = R::spell(name, number) {
                        write!(f, ", {words} {word}")?;
                    }
                }
                Value::List(numbers) => {
                    let list: Vec<String> = numbers
                        .into_iter()
                        .filter_map(|number| R::spell(name, number))
                        .collect();
                    write!(f, ", {words} {}", list.join(" "))?;
                }
                Value::None | Value::Cells(_) => {}
            }
        }
        if self.is_won() {
            f.write_str(", won")?;
        }
        if self.is_over() {
            f.write_str(", game over")?;
        }
        Ok(())
    }
}
