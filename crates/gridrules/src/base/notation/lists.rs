//! Boards in brackets: JSON, and the lists that Python and NumPy print.

use serde_json::Value;

use super::lines::split;
use super::{Count, Place, Reader, Row, Table, only};
use crate::base::board_text::{parts_cells, uncommented};
use crate::base::error::bail;
use crate::base::quote::{json_error, quoted};
use crate::base::{Error, ErrorKind, Result};

impl Reader<'_> {
    /// `None` unless the text, after any title, starts with a bracket.
    pub(super) fn listed(&self, text: &str, count: Count) -> Option<Result<Vec<Table>>> {
        let mut lines: Vec<&str> = split(text).collect();
        let is_heading = |line: &str| {
            let line = uncommented(line).trim();
            opening(line).is_none() && (line.is_empty() || self.is_caption(line))
        };
        let first = lines.iter().position(|line| !is_heading(line))?;
        // Blank lines in their place keep the numbers of the others.
        lines[..first].fill("");
        lines[first] = opening(lines[first].trim())?;
        let text = lines.join("\n");
        // A browser's console puts quotes around what is stored.
        Some(
            match serde_json::from_str(text.trim_end().trim_end_matches('\'')) {
                Ok(value) => self.json_tables(&value, count),
                Err(error) => self.printed_lists(&lines).unwrap_or_else(|| {
                    bail!(Board, "cannot read the JSON: {}", json_error(&error))
                }),
            },
        )
    }

    fn json_tables(&self, value: &Value, count: Count) -> Result<Vec<Table>> {
        let boards = match (value.get("positions"), value) {
            (Some(Value::Array(boards)), _) => boards,
            (_, Value::Array(boards)) if boards.first().is_none_or(is_board) => boards,
            (_, Value::Array(lines)) if lines.iter().all(Value::is_string) => {
                return self.laid_out(&joined(lines), count);
            }
            _ => return Ok(vec![self.json_table(value)?]),
        };
        if boards.is_empty() {
            bail!(
                Board,
                "expected a board or \"positions\", not an empty list"
            );
        }
        let table = |(board, number)| {
            let within =
                |error: Error| error.within(ErrorKind::Board, format!("position {number}"));
            self.json_table(board).map_err(within)
        };
        boards.iter().zip(1_usize..).map(table).collect()
    }

    fn json_table(&self, value: &Value) -> Result<Table> {
        // `localStorage` holds JSON as text.
        let stored = value
            .as_str()
            .and_then(|text| serde_json::from_str(text).ok());
        if let Some(table) = (self.notation.state)(stored.as_ref().unwrap_or(value)) {
            return table;
        }
        match value {
            Value::String(text) => only(self.laid_out(text, Count::One)?),
            Value::Array(rows) if rows.iter().all(Value::is_string) => {
                only(self.laid_out(&joined(rows), Count::One)?)
            }
            Value::Array(rows) if rows.iter().any(Value::is_array) => {
                let rows = rows
                    .iter()
                    .zip(1..)
                    .map(|(row, number)| self.json_row(row, number));
                Table::checked(rows.collect::<Result<_>>()?)
            }
            Value::Array(_) => Ok(Table::new(vec![self.json_row(value, 1)?])),
            _ => match ["board", "gameState"].iter().find_map(|key| value.get(key)) {
                Some(board) => self.json_table(board),
                None => bail!(
                    Board,
                    "expected a list of rows, or an object with \"board\" or \"positions\", not {}",
                    quoted(&value.to_string())
                ),
            },
        }
    }

    fn json_row(&self, row: &Value, number: usize) -> Result<Row> {
        let place = Place::Row(number);
        let Value::Array(cells) = row else {
            return Err(place.expected("a list of cells", quoted(&row.to_string())));
        };
        let text = |cell: &Value| match cell {
            Value::Null => String::new(),
            Value::String(text) => text.trim().to_owned(),
            _ => cell.to_string(),
        };
        Row::read(place, cells.iter().map(text), self.notation)
    }

    /// Each innermost list is a row, and `]]` ends a board. `None` if the text is anything else.
    fn printed_lists(&self, lines: &[&str]) -> Option<Result<Vec<Table>>> {
        let (mut boards, mut rows) = (Vec::new(), Vec::new());
        let (mut depth, mut row) = (0_usize, None);
        for (line, number) in lines.iter().zip(1..) {
            let line = line.split_once("dtype=").map_or(*line, |(lists, _)| lists);
            for piece in line.split_inclusive(['[', ']']) {
                let is_between = |letter| parts_cells(letter) || "[]()'\"".contains(letter);
                let mut cells = piece.split(is_between).filter(|cell| !cell.is_empty());
                match &mut row {
                    Some((_, own)) => Vec::extend(own, cells),
                    None if cells.next().is_some() => return None,
                    None => {}
                }
                if piece.ends_with('[') {
                    let is_first = row.is_none_or(|(_, own)| own.is_empty());
                    (depth, row) = is_first.then_some((depth + 1, Some((number, Vec::new()))))?;
                } else if piece.ends_with(']') {
                    depth = depth.checked_sub(1)?;
                    match row.take() {
                        Some(row) => rows.push(row),
                        None => boards.push(std::mem::take(&mut rows)),
                    }
                }
            }
        }
        boards.push(rows);
        boards.retain(|rows| !rows.is_empty());
        let table = |rows: Vec<(usize, Vec<&str>)>| {
            let row = |(number, cells)| Row::read(Place::Line(number), cells, self.notation);
            Table::checked(rows.into_iter().map(row).collect::<Result<_>>()?)
        };
        (depth == 0 && !boards.is_empty()).then(|| boards.into_iter().map(table).collect())
    }
}

/// The line from where its JSON or its list starts.
fn opening(line: &str) -> Option<&str> {
    let starts = ["array(", "tensor(", "'", ""].map(|before| line.strip_prefix(before));
    let mut starts = starts.into_iter().flatten();
    starts.find(|rest| rest.starts_with(['[', '{']) || rest.starts_with("\"{"))
}

/// Whether the first item of a list is a board, and not a row or a cell.
fn is_board(item: &Value) -> bool {
    let is_row = |row: &Value| match row {
        Value::String(text) => text.len() > 1 && !text.bytes().all(|byte| byte.is_ascii_digit()),
        _ => row.is_array(),
    };
    item.is_object() || item.get(0).is_some_and(is_row)
}

fn joined(lines: &[Value]) -> String {
    let lines: Vec<_> = lines.iter().filter_map(Value::as_str).collect();
    lines.join("\n")
}
