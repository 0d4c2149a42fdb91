//! Boards in brackets: JSON, and the values that Python, NumPy, JAX and PyTorch print.

use serde_json::{Map, Value};

use super::table::whole_number;
use super::{Notation, Note, Place, Reader, Row, Table};
use crate::base::{Error, ErrorKind, Result};

const MAX_DEPTH: usize = 12;
const BRACKETS: [char; 3] = ['[', '(', '{'];
/// The keys that hold the board, the likeliest first.
const KEYS: [&str; 5] = ["positions", "board", "gamestate", "grid", "state"];
const NAME_KEYS: [&str; 4] = ["type", "name", "kind", "shape"];

type Tables = Result<Vec<Table>>;

impl Reader<'_> {
    /// The boards of the values that start in a text's first `line`, and how many more lines they take.
    pub(super) fn printed(&self, text: &str, line: &str, at: Place) -> Result<(Vec<Table>, usize)> {
        let (mut tables, mut end, mut rest) = (Vec::new(), 0, text);
        let is_escaped = line.starts_with(['"', '\'']) && line.contains('\\');
        let opens = |sign| BRACKETS.contains(&sign) || is_escaped && "\"'".contains(sign);
        while let Some(skip) = (line.get(text.len() - rest.len()..)).and_then(|on| on.find(opens)) {
            let start = &rest[skip..];
            rest = start;
            let Some(value) = parse(&mut rest, 0) else {
                if matches!(start.get(..2), Some("[[" | "{\"" | "{'")) {
                    return Err(at.error("this JSON or list is cut short"));
                }
                rest = &start[1..];
                continue;
            };
            // A short list of words or cells is prose, or one row of the lines around it.
            let items = value.as_array().map_or(&[][..], Vec::as_slice);
            let is_quoted = start[..start.len() - rest.len()].contains(['"', '\'']);
            let is_deep = items.is_empty() || items.iter().any(Value::is_array);
            let is_whole = self.folded_width(items.len()).is_some() && !are_rows(items);
            if is_deep || is_whole || is_quoted && (are_rows(items) || items[0].is_object()) {
                let found = self.tables_in(&value)?;
                if !found.is_empty() {
                    end = text.len() - rest.len();
                }
                tables.extend(found);
            }
        }
        Ok((tables, text[..end].matches('\n').count()))
    }

    fn tables_in(&self, value: &Value) -> Tables {
        if let Some(table) = (self.notation.state)(value) {
            return Ok(vec![table?]);
        }
        match value {
            Value::Object(fields) => self.tables_in_fields(fields),
            Value::String(text) => self.find(text),
            Value::Array(items) if are_rows(items) => self.find(&texts(value).join("\n")),
            Value::Array(items) if is_board(&items[0]) => self.tables_in_each(items),
            Value::Array(items) if items[0].is_array() => self.rows_in(items),
            Value::Array(_) => self.rows_in(std::slice::from_ref(value)),
            _ => Ok(Vec::new()),
        }
    }

    fn tables_in_each<'a>(&self, values: impl IntoIterator<Item = &'a Value>) -> Tables {
        let tables = values.into_iter().map(|value| self.tables_in(value));
        Ok(tables.collect::<Result<Vec<_>>>()?.concat())
    }

    fn tables_in_fields(&self, fields: &Map<String, Value>) -> Tables {
        let mut tables = match KEYS.iter().find_map(|&key| Some((key, fields.get(key)?))) {
            Some(("positions", Value::Array(boards))) => self.positions(boards)?,
            Some((_, board)) => self.tables_in(board)?,
            None => self.tables_in_each(fields.values().filter(|value| is_board(value)))?,
        };
        if let [table] = &mut tables[..] {
            table.notes = [&table.notes[..], &notes(fields)].concat().into();
        }
        Ok(tables)
    }

    /// Each item must be a board, in which texts are rows.
    fn positions(&self, boards: &[Value]) -> Tables {
        let none = || Error::new(ErrorKind::Board, "expected one board");
        let table = |(board, number): (&Value, usize)| {
            let found = match board[0].is_string() {
                true => self.find(&texts(board).join("\n")),
                false => self.tables_in(board),
            };
            let table = found
                .and_then(|mut found| found.pop().filter(|_| found.is_empty()).ok_or_else(none));
            table.map_err(|error| error.within(ErrorKind::Board, format!("position {number}")))
        };
        boards.iter().zip(1..).map(table).collect()
    }

    /// None where most items are no cells, as in prose.
    fn rows_in(&self, rows: &[Value]) -> Tables {
        let are_cells = || {
            let cells: Vec<_> = rows.iter().flat_map(texts).collect();
            2 * self.known(&cells) > cells.len()
        };
        match Table::listed(rows, self.notation) {
            Err(_) if !are_cells() => Ok(Vec::new()),
            table => Ok(vec![table?]),
        }
    }
}

impl Table {
    pub(crate) fn listed(rows: &[Value], notation: &Notation) -> Result<Self> {
        let row = |(row, number)| Row::read(Place::Row(number), &texts(row), notation);
        Self::new(rows.iter().zip(1..).map(row).collect::<Result<_>>()?)
    }
}

/// A line such as `hold: "T"` for each field.
pub(crate) fn notes(fields: &Map<String, Value>) -> Vec<Note> {
    let note = |(key, value)| (Place::Keys, format!("{key}: {}", brief(value)));
    fields.iter().map(note).collect()
}

/// A list is its items, and a dict its type.
fn brief(value: &Value) -> String {
    let name = NAME_KEYS.iter().find_map(|&key| value[key].as_str());
    match (value, name) {
        (Value::Array(items), _) => Vec::from_iter(items.iter().map(brief)).join(", "),
        (Value::Object(_), name) => name.unwrap_or("dict").into(),
        _ => value.to_string(),
    }
}

fn texts(list: &Value) -> Vec<String> {
    let text = |item: &Value| item.as_str().map_or_else(|| item.to_string(), String::from);
    list.as_array().into_iter().flatten().map(text).collect()
}

fn is_row(item: &Value) -> bool {
    (item.as_str()).is_some_and(|text| text.chars().count() > 1 && whole_number(text).is_none())
}

/// Whether the items of a list are rows, and not cells. Digits are rows if they are of one length.
fn are_rows(items: &[Value]) -> bool {
    let length = |item: &Value| item.as_str().map_or(0, str::len);
    (items.iter()).all(|item| is_row(item) || length(item) == length(&items[0]).max(2))
}

/// Whether an item of a list is a board, and not a row or a cell.
fn is_board(item: &Value) -> bool {
    let has_rows = is_row(&item[0]) && item.as_array().is_some_and(|items| are_rows(items));
    item.is_object() || item[0].is_array() || has_rows
}

/// Takes one value off the text. A call such as `array([1], dtype=int8)` is its argument.
fn parse(text: &mut &str, depth: usize) -> Option<Value> {
    if let Some(quote) = text.chars().next().filter(|first| "\"'".contains(*first)) {
        return string(text, quote).map(Value::String);
    }
    let ends_word = |letter: char| letter.is_whitespace() || ",;:=[](){}\"'".contains(letter);
    let word;
    (word, *text) = text.split_at(text.find(ends_word)?);
    match word {
        _ if word.is_empty() || text.starts_with('(') => items(text, depth + 1),
        "None" | "null" | "nan" | "NaN" => Some(Value::Null),
        _ => Some(whole_number(word).map_or_else(|| word.into(), Value::from)),
    }
}

fn items(text: &mut &str, depth: usize) -> Option<Value> {
    let kind = BRACKETS.iter().position(|&open| text.starts_with(open))?;
    let close = [']', ')', '}'].get(kind).filter(|_| depth <= MAX_DEPTH)?;
    let (mut items, mut fields, mut key) = (Vec::new(), Map::new(), None);
    *text = &text[1..];
    loop {
        *text = text.trim_start_matches([' ', '\t', '\n', '\u{a0}', ',', ';']);
        if let Some(rest) = text.strip_prefix(*close) {
            *text = rest;
            break;
        }
        let value = parse(text, depth)?;
        if let Some(rest) = text.trim_start().strip_prefix([':', '=']) {
            (*text, key) = (rest, value.as_str().map(str::to_lowercase));
        } else if let Some(key) = key.take() {
            fields.insert(key.trim_matches('_').into(), value);
        } else {
            items.push(value);
        }
    }
    Some(match (close, items.len()) {
        ('}' | ')', 0) => Value::Object(fields),
        (')', 1) => items.swap_remove(0),
        _ => Value::Array(items),
    })
}

fn string(text: &mut &str, quote: char) -> Option<String> {
    let (mut letters, mut string) = (text[1..].chars(), String::new());
    loop {
        string.push(match letters.next().filter(|&letter| letter != '\n')? {
            '\\' => match letters.next()? {
                'n' => '\n',
                'r' | 't' => ' ',
                letter => letter,
            },
            letter if letter == quote => break,
            letter => letter,
        });
    }
    *text = letters.as_str();
    Some(string)
}
