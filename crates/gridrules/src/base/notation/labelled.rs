//! Our picture with numbered rows and columns. Its labels leave nothing to work out about its layout.

use std::fmt::Write;

use super::lines::is_status;
use super::{Coded, Note, Origin, Place, Reader, Row, Table};
use crate::base::{Board, Result};

const HEADER: &str = "column |";
/// The most lines between the board and its figures.
const MAX_LEGEND: usize = 48;

/// The lines of a board of `looks`, without its first rows. Each look's `label` is asked for once.
pub(crate) fn write(
    looks: &[u8],
    cols: usize,
    left_out: usize,
    counts_from_floor: bool,
    label: &dyn Fn(u8) -> String,
) -> String {
    let (mut labels, mut places) = (Vec::with_capacity(16), [None::<u8>; 256]);
    for &look in looks {
        places[usize::from(look)].get_or_insert_with(|| {
            labels.push(label(look));
            (labels.len() - 1) as u8
        });
    }
    let widest = labels.iter().map(String::len);
    let width = 1 + widest.fold(1 + usize::from(cols > 9), usize::max);
    let pad = |text: &mut String, length| text.extend(std::iter::repeat_n(' ', width - length));
    let rows = looks.len() / cols;

    let mut text = String::with_capacity((rows + 1) * (HEADER.len() + cols * width + 1) + 64);
    text += HEADER;
    for col in 1..=cols {
        pad(&mut text, 1 + usize::from(col > 9));
        write!(text, "{col}").expect("a string takes any text");
    }
    for (row, looks) in looks.chunks(cols).enumerate().skip(left_out) {
        let number = if counts_from_floor {
            rows - row
        } else {
            row + 1
        };
        write!(text, "\nrow {number:<2} |").expect("a string takes any text");
        for place in looks.iter().filter_map(|&look| places[usize::from(look)]) {
            let label = &labels[usize::from(place)];
            let label = if label.is_empty() { "." } else { label };
            pad(&mut text, label.len());
            text += label;
        }
    }
    text + "\n"
}

impl Reader<'_> {
    /// The picture that starts a text, at the line of this number.
    pub(super) fn labelled(&self, text: &str, number: usize) -> Coded {
        let mut lines = text.lines().map(str::trim).zip(number..);
        let header = lines.next()?.0.strip_prefix(HEADER)?.split_whitespace();
        let is_counted = header
            .clone()
            .zip(1..)
            .all(|(label, col)| label.parse() == Ok(col));
        let rows = lines.clone().map_while(|(line, number)| {
            let (label, cells) = line.strip_prefix("row ")?.split_once('|')?;
            Some((Place::Line(number), label.trim().parse().ok()?, cells))
        });
        let rows = Vec::from_iter(rows.take(Board::MAX_SIDE + 1));
        if !is_counted || rows.is_empty() {
            return None;
        }
        let below = lines.skip(rows.len()).take(MAX_LEGEND);
        let below = below.take_while(|(line, _)| !line.is_empty() && !line.starts_with(HEADER));
        let length = below.clone().position(|(line, _)| is_status(line));
        let length = length.map_or(0, |status| status + 1);
        // The shapes of pieces and their headings say nothing that the figures do not.
        let notes = below
            .take(length)
            .filter(|(line, _)| !line.contains('@') && !line.ends_with(':'));
        let notes = notes.map(|(line, number)| (Place::Line(number), line.to_owned()));
        let table = self.numbered(&rows, header.count(), notes.collect());
        Some(table.map(|table| (table, 1 + rows.len() + length)))
    }

    fn numbered(
        &self,
        rows: &[(Place, usize, &str)],
        cols: usize,
        notes: Vec<Note>,
    ) -> Result<Table> {
        let row = |(at, &(place, label, cells)): (usize, &(Place, usize, &str))| {
            let cells = Vec::from_iter(cells.split_whitespace());
            let due = if self.notation.has_floor {
                rows.len() - at
            } else {
                at + 1
            };
            match () {
                () if label != due => {
                    Err(place.expected(format_args!("row {due}"), format_args!("row {label}")))
                }
                () if cells.len() != cols => {
                    Err(place.expected(format_args!("{cols} cells"), cells.len()))
                }
                () => Row::read(place, &cells, self.notation),
            }
        };
        Ok(Table {
            origin: Origin::Picture,
            notes: notes.into(),
            ..Table::new(rows.iter().enumerate().map(row).collect::<Result<_>>()?)?
        })
    }
}
