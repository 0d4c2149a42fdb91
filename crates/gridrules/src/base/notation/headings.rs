//! Tells a title or a size from the rows below it.

use super::lines::{Line, has_word};
use super::{Mark, Reader};
use crate::base::board_text::characters;

const CAPITALS: u128 = 0x3ff_ffff << b'A';
const LETTERS: u128 = CAPITALS | CAPITALS << (b'a' - b'A');
/// Above rows of this many cells, a lone number is no row cut short.
const WIDE: usize = 5;

/// Rows with nothing between them.
#[derive(Default)]
pub(super) struct Block<'a> {
    /// From the lowest, until the layout turns them round.
    pub(super) rows: Vec<Line<'a>>,
    /// A bit for each ASCII character that is a cell in them.
    symbols: u128,
    pub(super) has_heading: bool,
    pub(super) has_height: bool,
    pub(super) is_picture: bool,
}

impl<'a> Block<'a> {
    pub(super) fn width(&self) -> usize {
        self.rows[0].cells.len()
    }

    pub(super) fn add_above(&mut self, line: Line<'a>) {
        self.symbols |= symbols(&line);
        self.rows.push(line);
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.symbols >> b'1' & 0x1ff != 0
    }
}

fn symbols(line: &Line) -> u128 {
    (line.cells.iter()).fold(0, |all, cell| all | symbol(cell))
}

fn symbol(cell: &str) -> u128 {
    match cell.as_bytes() {
        &[byte] => 1 << byte,
        _ => 0,
    }
}

impl Reader<'_> {
    /// Whether a line above a code or a list is its title, and no row.
    pub(super) fn is_caption(&self, text: &str) -> bool {
        let text = text.trim();
        has_word(text) && !self.are_cells(&characters(text))
            || text == self.name
            || is_rule(text)
            || sizes(text).is_some()
    }

    /// Whether the line gives the block's rows and columns in either order, or numbers the boards.
    pub(super) fn is_size(&self, line: &Line, gaps: (bool, bool), below: &Block) -> bool {
        let (rows, cols) = (below.rows.len(), below.width());
        let could_be_row = line.cells.len() == cols && self.are_cells(&line.cells);
        match sizes(line.text).as_deref().filter(|_| !could_be_row) {
            Some(&[number]) => {
                let is_apart = gaps.0 && (gaps.1 || cols >= WIDE);
                self.notation.has_floor || (number, number) == (rows, cols) || is_apart
            }
            Some(sizes) => {
                let (usual_rows, usual_cols) = self.size;
                let is_flat = (rows, cols) == (1, usual_rows * usual_cols);
                fit(sizes, rows, cols)
                    || is_flat && fit(sizes, usual_rows, usual_cols)
                    || self.notation.has_floor && sizes.iter().take(2).any(|&size| size == cols)
            }
            None => false,
        }
    }

    /// A row with a slip in it must not pass for a title, so this goes by how unlike the rows it is.
    pub(super) fn is_title(
        &self,
        line: &Line,
        (gap_above, gap_below): (bool, bool),
        below: &Block,
    ) -> bool {
        let (text, width) = (line.text.trim(), below.width());
        let written = || line.cells.iter().filter(|cell| !cell.is_empty());
        if text.trim_matches([',', ';', '"']) == self.name {
            // Four digits are also a compact row of 2048.
            let completes_board = (below.rows.len() + 1, width) == self.size;
            let is_double_spaced = gap_below && below.rows.len() == 1;
            let could_be_row = written().count() == width && width > 1;
            return gap_above && !(could_be_row && (completes_board || is_double_spaced));
        }
        if self.is_row_with_spaces(line, width) {
            return false;
        }
        let is_header = line.cells[0].is_empty() && written().count() + 1 == width;
        if !has_word(text) || is_header {
            let is_name_and_size = || text.strip_prefix(self.name).and_then(sizes).is_some();
            return is_rule(text) || is_date(text) || text.contains('x') && is_name_and_size();
        }
        let is_familiar = |cell: &&&str| match Mark::read(cell, self.notation) {
            Some(Mark::Symbol(_)) => below.symbols & symbol(cell) != 0,
            mark => mark.is_some(),
        };
        let (count, familiar) = (written().count(), written().filter(is_familiar).count());
        let looks_familiar = 2 * familiar > count;
        if !self.are_cells(&line.cells) {
            let is_nearly_row = looks_familiar && count >= width && familiar + 1 >= width;
            return !(is_nearly_row
                || count == width && width > 2 && familiar > 0 && self.has_one_slip(line));
        }
        // Where any letter is a colour, a word in capitals is made of cells.
        let [is_capital, are_capitals] =
            [symbols(line), below.symbols].map(|own| own & CAPITALS != 0);
        let stands_out = count != width
            || gap_below
            || below.has_numbers()
            || is_capital != are_capitals && below.symbols & LETTERS != 0;
        let is_word = self.takes_any_letter() && is_varied(line) && !looks_familiar;
        is_word && stands_out && gap_above && below.rows.len() > 1
    }

    /// A warning about a first row that may be a heading. The rows go from the top.
    pub(super) fn doubt_about_top(&self, rows: &[Line]) -> Option<String> {
        let [top, rest @ ..] = rows else { return None };
        let below = rest.iter().fold(0, |all, line| all | symbols(line));
        let unseen_letters = (symbols(top) & !below & LETTERS).count_ones();
        let is_word = self.takes_any_letter() && unseen_letters > 2 && is_varied(top);
        let is_size = sizes(top.text).is_some_and(|sizes| fit(&sizes, rest.len(), top.cells.len()));
        let place = top.place;
        (rest.len() > 1 && (is_word || is_size)).then(|| {
            format!("{place}: read this line as a row; if it is a heading, start it with #")
        })
    }

    /// Whether the line is a compact row but for spaces, which its writer meant for empty cells.
    fn is_row_with_spaces(&self, line: &Line, width: usize) -> bool {
        let (text, written) = (line.text, line.text.replace(' ', ""));
        let is_unlike_words = text.starts_with(' ') || text.contains("  ");
        text.len() == width
            && written.len() < width
            && (is_unlike_words || !self.takes_any_letter())
            && self.are_cells(&characters(&written))
    }

    fn takes_any_letter(&self) -> bool {
        (self.notation.is_symbol)('Q')
    }

    /// Whether the line is cells and one foreign mark, as a row with an unknown sign for empty is.
    fn has_one_slip(&self, line: &Line) -> bool {
        let (cells, foreign): (Vec<_>, Vec<_>) =
            line.cells.iter().partition(|cell| self.is_cell(cell));
        let has_gap = cells.iter().any(|cell| [".", "_"].contains(cell));
        foreign.windows(2).all(|two| two[0] == two[1]) && (has_gap || self.are_cells(&cells))
    }
}

/// Whether the line repeats its letters as little as a word does.
fn is_varied(line: &Line) -> bool {
    2 * symbols(line).count_ones() as usize > line.cells.len()
}

/// Whether the numbers start with these rows and columns, in either order.
fn fit(sizes: &[usize], rows: usize, cols: usize) -> bool {
    sizes.starts_with(&[rows, cols]) || sizes.starts_with(&[cols, rows])
}

fn is_date(text: &str) -> bool {
    let digits = text
        .split('-')
        .map(|part| part.parse::<u16>().map(|_| part.len()));
    digits.eq([Ok(4), Ok(2), Ok(2)])
}

/// Whether the line underlines a title.
fn is_rule(text: &str) -> bool {
    text.len() > 2 && text.chars().all(|letter| "-=*~".contains(letter))
}

/// The one to three small numbers of a line such as `15`, `3 x 4` or `15 15 5`.
fn sizes(text: &str) -> Option<Vec<usize>> {
    let text = text.trim_end().trim_end_matches([':', ')']);
    let words = text.split([' ', '\t', ',', ';', 'x', 'X', '×', '"']);
    let words = words.filter(|word| !word.is_empty()).take(4);
    let number = |word: &str| word.parse().ok().filter(|_| word.len() <= 2);
    let numbers: Vec<_> = words.map(number).collect::<Option<_>>()?;
    let starts_with_one = text
        .trim_start_matches([' ', '\t', '"'])
        .starts_with(|letter: char| letter.is_ascii_digit());
    (starts_with_one && numbers.len() <= 3).then_some(numbers)
}
