//! Takes a text apart into lines of cells, without comments and colours.

use std::borrow::Cow;

use super::{Mark, Place, Reader};
use crate::base::board_text::{characters, fields, is_sparse_table, parts_cells, uncommented};

/// Each cell of a picture in colour starts with this.
const BACKGROUND: &str = "\x1b[48;";

pub(super) struct Line<'a> {
    pub(super) place: Place,
    pub(super) text: &'a str,
    pub(super) cells: Vec<&'a str>,
}

/// What a line is, as far as it can say by itself.
pub(super) enum Item<'a> {
    Blank,
    Comment,
    /// The figures under a picture.
    Status,
    /// A word that another program's code may be in.
    Code(Place, &'a str),
    /// A row, or a heading.
    Line(Line<'a>),
}

/// The lines, whichever system ended them.
pub(super) fn split(text: &str) -> impl Iterator<Item = &str> {
    (text.split('\n')).flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

pub(super) fn is_status(line: &str) -> bool {
    let figures = line.trim_start().strip_prefix("score ");
    figures.is_some_and(|figures| figures.contains(", moves "))
}

/// Whether two letters stand together, or one is not ASCII.
pub(super) fn has_word(text: &str) -> bool {
    let is_word = |word: &str| word.len() > 1 && word.parse::<f64>().is_err();
    text.split(|letter: char| !letter.is_alphabetic())
        .any(is_word)
}

impl Reader<'_> {
    /// The lines, in which each picture in colour has become a plain one.
    pub(super) fn plain_lines<'a>(&self, text: &'a str) -> Vec<Cow<'a, str>> {
        let mut lines: Vec<Cow<str>> = Vec::new();
        for line in split(text) {
            if is_status(line) {
                self.fill_in_copied_picture(&mut lines);
            }
            lines.push(match line.split_once(BACKGROUND) {
                Some((_, cells)) => dotted(cells.split(BACKGROUND).map(label)).into(),
                None => line.into(),
            });
        }
        lines
    }

    /// A picture in colour that is copied from a terminal has only spaces for its empty cells.
    fn fill_in_copied_picture(&self, lines: &mut [Cow<str>]) {
        let length = lines.last().map_or(0, |line| line.len());
        let is_row = |line: &&Cow<str>| {
            line.len() == length && line.is_ascii() && line.ends_with(' ') && !is_status(line)
        };
        let first = lines.len() - lines.iter().rev().take_while(is_row).count();
        let rows = &mut lines[first..];
        let labels = rows.iter().flat_map(|row| row.split_whitespace());
        let width = (labels.map(|label| label.len() + 1)).fold(self.cell_width, usize::max);
        if length.is_multiple_of(width) {
            for row in rows {
                *row = dotted((0..length).step_by(width).map(|at| &row[at..at + width])).into();
            }
        }
    }

    pub(super) fn items<'a>(&self, lines: &'a [Cow<str>]) -> Vec<Item<'a>> {
        let hashes = self.hash_rows(lines);
        let item = |(line, number): (&'a Cow<str>, usize)| {
            let place = Place::Line(number);
            let mut words = line
                .split_whitespace()
                .take_while(|word| !word.starts_with('#'));
            if let Some(code) = words.find(|word| (self.notation.code)(word, place).is_some()) {
                return Item::Code(place, code);
            }
            let text = hashes.and_then(|hashes| self.hash_row(line, hashes));
            let text = text.unwrap_or_else(|| uncommented(line));
            match text.trim() {
                _ if is_status(text) => Item::Status,
                "" | "\"" if line.contains('#') => Item::Comment,
                "" if !text.contains('\t') => Item::Blank,
                _ => Item::Line(Line {
                    place,
                    text,
                    cells: Vec::new(),
                }),
            }
        };
        let mut items: Vec<_> = lines.iter().zip(1..).map(item).collect();
        let texts = items.iter().filter_map(|item| match item {
            Item::Line(line) => Some(line.text),
            _ => None,
        });
        let is_parted = self.is_parted(&texts.collect::<Vec<_>>());
        for item in &mut items {
            if let Item::Line(line) = item {
                line.cells = self.cells(line.text, is_parted);
                if line.cells.is_empty() {
                    *item = Item::Blank;
                }
            }
        }
        items
    }

    fn cells<'a>(&self, text: &'a str, is_parted: bool) -> Vec<&'a str> {
        let whole = text;
        let text = without_last_comma(text);
        if is_parted {
            let has_only_spaces = text.contains(' ') && !text.contains([',', ';', '\t']);
            return fields(if has_only_spaces { text } else { whole });
        }
        let digits = text
            .strip_prefix("0x")
            .filter(|_| self.notation.may_be_flat);
        characters(digits.unwrap_or(text))
    }

    /// Whether delimiters part the cells. Headings have their own, so the last row decides.
    fn is_parted(&self, texts: &[&str]) -> bool {
        let is_cells = |word: &&str| self.is_cell(word) || self.are_cells(&characters(word));
        let rows = (texts.iter().copied()).filter(|text| fields(text).iter().all(is_cells));
        let mut written = rows.clone().filter(|row| !row.trim().is_empty());
        let Some(last) = written.next_back().or(texts.last().copied()) else {
            return false;
        };
        let cells = without_last_comma(last);
        let has_tabs = || rows.clone().any(|row| row.trim().contains('\t'));
        cells.contains(parts_cells)
            || cells.len() < 2 && last.contains([',', ';'])
            || last.contains('\t') && has_tabs()
            || is_sparse_table(rows.clone().filter(|row| row.contains('\t')))
    }

    pub(super) fn is_cell(&self, cell: &str) -> bool {
        Mark::read(cell, self.notation).is_some()
    }

    /// Whether these could be a row, which has letters of one case.
    pub(super) fn are_cells(&self, cells: &[&str]) -> bool {
        let has = |case: fn(&u8) -> bool| {
            (cells.iter()).any(|cell| matches!(cell.as_bytes(), [letter] if case(letter)))
        };
        cells.iter().all(|cell| self.is_cell(cell))
            && !(has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase))
    }

    /// In a game that has `#` as a cell, what tells such rows from comments.
    fn hash_rows(&self, lines: &[Cow<str>]) -> Option<HashRows> {
        if !(self.notation.is_symbol)('#') {
            return None;
        }
        let rows = lines.iter().filter_map(|line| self.row_cells(line));
        let plain = rows.clone().filter(|cells| !cells.contains(&"#"));
        let has_digit = |cell: &&str| cell.starts_with(|letter: char| letter.is_ascii_digit());
        let commented = lines.iter().map(|line| uncommented(line));
        let is_numeric = (commented.filter_map(|line| self.row_cells(line)))
            .any(|cells| cells.iter().any(has_digit));
        let last = plain
            .clone()
            .next_back()
            .or_else(|| rows.clone().next_back());
        Some(HashRows {
            width: last.map_or(self.size.1, |cells| cells.len()),
            is_numeric,
        })
    }

    /// The cells of a line that has nothing else, and enough for a row.
    fn row_cells<'a>(&self, line: &'a str) -> Option<Vec<&'a str>> {
        let line = without_last_comma(line);
        let cells = self.cells(line, line.contains(parts_cells));
        let is_cell = |cell: &&str| *cell != "8" && self.is_cell(cell);
        (cells.len() >= HashRows::NARROWEST && cells.iter().all(is_cell)).then_some(cells)
    }

    /// The row that a line with `#` cells holds, without any comment after it.
    fn hash_row<'a>(&self, line: &'a str, rows: HashRows) -> Option<&'a str> {
        let is_row = |text: &&str| {
            self.row_cells(text).is_some_and(|cells| {
                let has_gap = cells.iter().any(|cell| [".", "_"].contains(cell));
                let is_banner = cells.iter().all(|&cell| cell == "#");
                match rows.is_numeric {
                    true => cells.len() == rows.width && !is_banner,
                    // One of the wrong width is a slip, which deserves an error.
                    false => cells.len() == rows.width || has_gap,
                }
            })
        };
        let comments = line.match_indices(" #").take(2 * HashRows::WIDEST);
        let ends: Vec<_> = comments.map(|(at, _)| at).chain([line.len()]).collect();
        let texts = ends.iter().rev().map(|&end| &line[..end]);
        let is_full = |text: &&str| {
            self.row_cells(text)
                .is_some_and(|row| row.len() == rows.width)
        };
        let mut texts = texts.filter(is_row);
        let drawn = line.matches(['#', '.', '_']).count();
        let has_slip = !rows.is_numeric && line.len() == rows.width && 4 * drawn >= 3 * line.len();
        let row = texts.clone().find(is_full).or_else(|| texts.next());
        row.or(has_slip.then_some(line))
    }
}

#[derive(Clone, Copy)]
struct HashRows {
    width: usize,
    /// Whether the board is written in digits, where `#` is first of all a comment.
    is_numeric: bool,
}

impl HashRows {
    const NARROWEST: usize = 4;
    const WIDEST: usize = 16;
}

fn without_last_comma(text: &str) -> &str {
    let text = text.trim();
    text.strip_suffix([',', ';']).unwrap_or(text)
}

/// What a cell in colour shows between its codes, of which the first has lost its start.
fn label(cell: &str) -> &str {
    let runs = cell.split('\x1b').filter_map(|run| run.split_once('m'));
    let mut texts = runs.map(|(_, text)| text.trim());
    texts.find(|text| !text.is_empty()).unwrap_or("")
}

fn dotted<'a>(labels: impl Iterator<Item = &'a str>) -> String {
    let cells = labels.map(|label| match label.trim() {
        "" => ".",
        label => label,
    });
    cells.collect::<Vec<_>>().join(" ")
}
