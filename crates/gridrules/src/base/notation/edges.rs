//! Takes off the edges of a block that are no cells: a title, a header, an index, blank margins.

use std::collections::BTreeSet;

use super::lines::{Gap, Line, distinct};
use super::{Mark, Reader, Row, Table};
use crate::base::{Board, Result};

const BLANK_EDGE: &str = "a row or column at the board's edge is all blank: remove it with its \
    delimiters or, if it is part of the board, write 0 in the blank cells";
const LABELLED: &str = "this may be a note or a row: remove the line, or its label";
const WORD: &str = "this may be a word or a row: start a title with #, or put spaces between cells";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Top,
    Left,
    Bottom,
    Right,
}

impl Reader<'_> {
    pub(super) fn table(&self, lines: &[Line]) -> Result<Table> {
        let mut lines = unpadded(lines);
        if self.has_header_and_index(&lines) {
            (lines, _) = cut(&cut(&lines, Edge::Top).0, Edge::Left);
        }
        for edge in [Edge::Top, Edge::Left, Edge::Bottom, Edge::Right, Edge::Top] {
            // A larger block is refused whatever its edges are.
            while size(&lines).0.max(size(&lines).1) < 2 * Board::MAX_SIDE {
                match cut(&lines, edge) {
                    (rest, cells) if self.is_extra(edge, &cells, &lines, &rest)? => lines = rest,
                    _ => break,
                }
            }
        }
        let row = |line: &Line| match line.is_compact == lines[0].is_compact {
            true if line.is_labelled && !line.is_announced => Err(line.place.error(LABELLED)),
            true => Row::read(line.place, &line.cells, self.notation),
            false => Err(line.place.error("the cells are not parted as above")),
        };
        Table::new(lines.iter().map(row).collect::<Result<_>>()?)
    }

    /// Pandas and Markdown leave the corner blank or out, or give it a name.
    fn has_header_and_index(&self, lines: &[Line]) -> bool {
        let (header, (rows, cols)) = (&lines[0].cells, (lines.len(), size(&lines[1..]).1));
        let (corner, names) = header.split_at(usize::from(header.len() == cols));
        let (_, index) = cut(&lines[1..], Edge::Left);
        let are_names = match first_label(names) {
            Some('1') => cols > 3 && (rows, cols) != self.size,
            first => first.is_some() || !names.iter().any(|name| self.is_cell(name)),
        };
        let has_corner = !corner.iter().any(|&at| !at.is_empty() && self.is_cell(at));
        let is_indexed = rows.min(cols) > 2 && first_label(&index).is_some();
        is_indexed && are_names && has_corner && names.len() + 1 == cols
    }

    /// Whether the `cells` at an edge of the `whole` are no part of the board, which is the `rest`.
    fn is_extra(&self, edge: Edge, cells: &[&str], whole: &[Line], rest: &[Line]) -> Result<bool> {
        let ((rows, cols), inner) = (size(whole), size(rest));
        let line = &whole[if edge == Edge::Bottom { rows - 1 } else { 0 }];
        let seen = distinct(rest.iter().flat_map(|line| line.cells.iter().copied()));
        let marks = seen.iter().filter(|cell| !cell.is_empty());
        let marks = Vec::from_iter(marks.filter_map(|cell| Mark::read(cell, self.notation)));
        let is_unusual = !self.is_usual(rows, cols);
        if inner.0 * inner.1 == 0 || cells.is_empty() {
            return Ok(false);
        }
        let has_gaps = marks.iter().any(|mark| mark.is_empty());
        if cells.iter().all(|cell| cell.is_empty()) {
            let writes_gaps = has_gaps || seen.contains("-1");
            let ends_in_commas = edge == Edge::Right && !line.is_barred && !seen.contains("");
            return match (rows, cols) == self.size {
                false if ends_in_commas || inner == self.size => Ok(true),
                false if !writes_gaps && !line.is_barred => Err(line.place.error(BLANK_EDGE)),
                true if writes_gaps && !(line.is_barred && edge == Edge::Top) => {
                    Err(line.place.error(BLANK_EDGE))
                }
                _ => Ok(writes_gaps),
            };
        }
        let spoils_size = is_unusual && self.is_usual(inner.0, inner.1);
        if edge == Edge::Left && !line.is_compact && cells.iter().all(|&cell| cell == "-") {
            // These are the bullets of a list, unless the board writes its empty cells so.
            let is_likely = !seen.contains("-") && is_unusual && (spoils_size || has_gaps);
            return Ok(is_likely || inner == self.size);
        }

        // Where any letter is a colour, a word is told by letters that the board lacks.
        let is_row = [Edge::Top, Edge::Bottom].contains(&edge);
        let new = BTreeSet::from_iter(cells.iter().filter(|&cell| !seen.contains(cell)));
        let is_word = self.takes_any_letter()
            && line.is_compact
            && cells.concat().chars().all(char::is_alphabetic);
        if is_row && is_word && rows > 2 && cols > 3 && 2 * new.len() > cols {
            let case = |cell: &str| cell.chars().next().map(|letter| u32::from(letter) / 32);
            let below = if edge == Edge::Top { &rest[0] } else { line };
            let is_alike = seen.iter().any(|cell| case(cell) == case(cells[0]));
            return match below.gap == Gap::None && is_alike {
                true => Err(line.place.error(WORD)),
                false => Ok(true),
            };
        }
        let Some(first) = first_label(cells).filter(|_| cells.len() > 2) else {
            let is_name = line.text.trim_matches([' ', '\t', ',', ';', '"']) == self.name;
            return Ok(edge == Edge::Top && is_name && is_unusual);
        };

        // Labels are of another kind than the cells, or spoil the board's size.
        let has_letters = marks.iter().any(|mark| matches!(mark, Mark::Symbol(_)));
        let has_numbers = marks.iter().any(|mark| matches!(mark, Mark::Number(1..)));
        if (has_letters, has_numbers) == (first.is_ascii_digit(), first.is_alphabetic()) {
            return Ok(true);
        }
        let is_tile = |mark: &Mark| {
            mark.is_empty() || matches!(mark, Mark::Number(tile @ 2..) if tile.count_ones() == 1)
        };
        let leads = [Edge::Top, Edge::Left].contains(&edge) && cells[0].starts_with(first);
        let is_likely = leads && (first == '0' || inner == self.size) || marks.iter().all(is_tile);
        let is_sure = first.is_ascii_digit() && cells.len() > 5 || spoils_size && is_likely;
        let may_be_label = is_unusual && !line.is_compact;
        if may_be_label && !is_sure && cells.len() > 3 && (spoils_size || leads && first == '0') {
            let choice = format!("remove labels, or give rows={rows},cols={cols} in the spec");
            let doubt = format!("{} may be labels or cells: {choice}", cells.join(", "));
            return Err(line.place.error(doubt));
        }
        Ok(may_be_label && is_sure)
    }
}

fn size(lines: &[Line]) -> (usize, usize) {
    let widths = lines.iter().map(|line| line.cells.len());
    (lines.len(), widths.max().unwrap_or(0))
}

/// The lines without an edge, and its cells.
fn cut<'a>(lines: &[Line<'a>], edge: Edge) -> (Vec<Line<'a>>, Vec<&'a str>) {
    let (mut rest, (rows, cols)) = (lines.to_vec(), size(lines));
    let col = if edge == Edge::Right { cols - 1 } else { 0 };
    let take = |line: &mut Line<'a>| (col < line.cells.len()).then(|| line.cells.remove(col));
    let cells = match edge {
        Edge::Top => rest.remove(0).cells,
        Edge::Bottom => rest.remove(rows - 1).cells,
        Edge::Left | Edge::Right => rest.iter_mut().filter_map(take).collect(),
    };
    (rest, cells)
}

/// A ruled grid may draw each row several lines high.
fn unpadded<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let rows = Vec::from_iter(lines.chunk_by(|_, line| line.gap == Gap::None));
    let written = |row: &&[Line<'a>]| {
        let mut written = row.iter().filter(|line| line.is_written());
        let line = written.next().unwrap_or(&row[0]).clone();
        (rows.len() > 1 && row.len() == rows[0].len() && written.next().is_none()).then_some(line)
    };
    let unpadded: Option<_> = rows.iter().map(written).collect();
    unpadded.unwrap_or_else(|| lines.to_vec())
}

/// The least of labels that count from 0, 1 or A. Numbers may count down, or show their last digit.
fn first_label(labels: &[&str]) -> Option<char> {
    let counts = |first: char, step: u32, label: &str| match (first.to_digit(10), label.parse()) {
        (Some(first), Ok(number)) => [(first + step) % 99, (first + step) % 10].contains(&number),
        (digit, _) => digit.is_none() && label.as_bytes() == [(first as u32 + step) as u8],
    };
    let up = |&first: &char| (labels.iter().zip(0..)).all(|(label, at)| counts(first, at, label));
    let down =
        |&last: &char| (labels.iter().rev().zip(0..)).all(|(label, at)| counts(last, at, label));
    "01Aa".chars().find(up).or("01".chars().find(down))
}
