//! The pieces that a text draws in the well, or names beside it.

use crate::base::Result;
use crate::base::error::ensure;
use crate::base::notation::{Mark, Origin, Table};
use crate::games::tetris::Piece;
use crate::games::tetris::shown::{FALLING_CELL, preview};

/// As many as the option `queue` takes.
const MAX_QUEUE: usize = 21;
const FALLING: Mark = Mark::Symbol('@');
const GHOST: Mark = Mark::Symbol(':');

/// Takes the falling piece and full rows out of the table, and names the pieces as options.
pub(super) fn extract(table: &mut Table) -> Result<()> {
    let named = Named::read(&table.notes);
    let is_stack_alone = table.origin == Origin::Program
        && (table.options.get("queue").is_some() || !named.queue.is_empty());
    let drawn = if is_stack_alone {
        None
    } else {
        take_falling(table)
    };
    // Letters that start with a block are the stack, and not the whole well.
    let starts_with_block = table.rows[0]
        .marks
        .iter()
        .any(|mark| matches!(mark, Mark::Symbol(_)));
    if starts_with_block && table.origin == Origin::Anyone {
        table.origin = Origin::Stack;
    }
    clear_full_rows(table);

    let falling = named.falling.or(drawn);
    let place = table.place();
    ensure!(
        drawn.is_none() || drawn == falling,
        Board,
        "{place}: the falling piece is not the one that the text names: remove one of them"
    );
    // A text may give the next piece both by itself and in the queue.
    let next = if named.queue.starts_with(&named.next) {
        &[][..]
    } else {
        &named.next
    };
    let queue = falling.iter().chain(next).chain(&named.queue);
    let queue: String = match table.options.get("queue") {
        Some(coded) => coded.chars().take(MAX_QUEUE).collect(),
        None => queue.take(MAX_QUEUE).map(|piece| piece.letter()).collect(),
    };
    if !queue.is_empty() {
        table.set("queue", queue);
    }
    if let Some(held) = named.hold {
        table.set("hold", held.letter());
    }
    if named.is_modern || table.options.get("hold").is_some() {
        table.set("preset", "guideline");
    }
    for (name, number) in named.figures {
        table.set(name, number);
    }
    Ok(())
}

/// Empties the cells of the falling piece and its ghost.
fn take_falling(table: &mut Table) -> Option<Piece> {
    let cells = |table: &Table, rows: usize, is_wanted: &dyn Fn(Mark) -> bool| -> Vec<_> {
        let marks = table.marks().take(rows * table.cols()).enumerate();
        let wanted = marks.filter(|&(_, mark)| is_wanted(mark));
        wanted
            .map(|(at, _)| (at / table.cols(), at % table.cols()))
            .collect()
    };
    let height = table.rows.len();
    let ghost = cells(table, height, &|mark| mark == GHOST);
    let mut falling = cells(table, height, &|mark| {
        mark == FALLING || mark == Mark::Number(FALLING_CELL.into())
    });
    // In our own picture, the piece may be partly above the board.
    if piece_of(&falling).is_none() && table.origin != Origin::Picture && ghost.is_empty() {
        let is_empty = |row: usize| table.rows[row].marks.iter().all(|mark| mark.is_empty());
        let gap = (0..height)
            .skip_while(|&row| is_empty(row))
            .find(|&row| is_empty(row));
        falling = cells(table, gap?, &|mark| !mark.is_empty());
        piece_of(&falling)?;
    }
    for &(row, col) in falling.iter().chain(&ghost) {
        table.rows[row].marks[col] = Mark::Empty;
    }
    piece_of(&falling).or(piece_of(&ghost))
}

fn piece_of(cells: &[(usize, usize)]) -> Option<Piece> {
    let cells = <[_; 4]>::try_from(cells).ok()?;
    let shape = preview(cells.map(|(row, col)| (row as i32, col as i32)));
    let has_shape = |piece: Piece, turns| {
        preview(
            piece
                .pivoted(turns)
                .cells
                .map(|(row, col)| (row.into(), col.into())),
        ) == shape
    };
    Piece::ALL
        .into_iter()
        .find(|&piece| (0..4).any(|turns| has_shape(piece, turns)))
}

fn clear_full_rows(table: &mut Table) {
    let is_block = |mark: &Mark| matches!(mark, Mark::Symbol(_) | Mark::Number(1..=7 | 9));
    table
        .rows
        .sort_by_key(|row| !row.marks.iter().all(is_block));
    for row in table
        .rows
        .iter_mut()
        .filter(|row| row.marks.iter().all(is_block))
    {
        row.marks.fill(Mark::Empty);
    }
}

/// What lines such as `Next: T, S, L` and `held piece I` say.
#[derive(Default)]
struct Named {
    falling: Option<Piece>,
    next: Vec<Piece>,
    queue: Vec<Piece>,
    hold: Option<Piece>,
    figures: Vec<(&'static str, String)>,
    /// Whether it says what only modern Tetris has.
    is_modern: bool,
}

impl Named {
    /// A later statement replaces an earlier one, which may be an example.
    fn read(notes: &str) -> Self {
        let (mut named, mut lines) = (Self::default(), notes.lines().peekable());
        while let Some(line) = lines.next() {
            // The value may have the line below to itself.
            let below =
                lines.next_if(|below| line.trim_end().ends_with(':') && !below.contains(':'));
            let line = format!("{line} {}", below.map_or("", undrawn));
            let line = line
                .replace("-piece", "")
                .replace("-block", "")
                .replace("-tetromino", "");
            let words: Vec<_> = line
                .split(|letter: char| !letter.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect();
            let mut rest = &words[..];
            while let [word, after @ ..] = rest {
                rest = match topic(word) {
                    Some(topic) => named.add(topic, after, line.contains([':', '='])),
                    None => after,
                };
            }
        }
        named
    }

    /// Takes the value that the words start with, and gives the others.
    fn add<'a>(
        &mut self,
        mut about: &'static str,
        mut words: &'a [&'a str],
        is_field: bool,
    ) -> &'a [&'a str] {
        let is_about_pieces = ["piece", "next", "queue", "hold"].contains(&about);
        while let [word, after @ ..] = words
            && (is_filler(word)
                || topic(word).is_some_and(|topic| ["piece", "queue"].contains(&topic)))
            && (is_about_pieces || !word.contains(|letter: char| letter.is_ascii_digit()))
        {
            about = if about == "piece" {
                topic(word).unwrap_or(about)
            } else {
                about
            };
            words = after;
        }
        // Small letters are more often prose, unless they are all that a field holds.
        let values = words
            .iter()
            .take_while(|word| pieces(word).is_some())
            .count();
        let is_all = is_field && words.get(values).is_none_or(|word| topic(word).is_some());
        let values = words[..values]
            .iter()
            .take_while(|word| is_all || !word.contains(char::is_lowercase));
        let list: Vec<_> = values.filter_map(|word| pieces(word)).flatten().collect();
        let word = words
            .first()
            .map_or(String::new(), |word| word.to_lowercase());
        match (about, &list[..], word.as_str()) {
            ("piece", &[piece], _) => self.falling = Some(piece),
            ("hold", &[piece], _) => self.hold = Some(piece),
            ("next", [_, ..], _) => self.next = list,
            ("queue", [_, ..], _) => self.queue = list,
            ("back_to_back", _, "true" | "1" | "yes") => {
                self.figures.push((about, true.to_string()))
            }
            ("combo", _, "0") => self.is_modern = true,
            ("combo" | "level", _, number) if number.parse::<u32>().is_ok() => {
                self.is_modern |= about == "combo";
                self.figures.push((about, word));
            }
            _ => {}
        }
        words
    }
}

fn topic(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().as_str() {
        "piece" | "current" | "falling" | "active" => "piece",
        "next" | "nexts" | "upcoming" | "preview" | "previews" => "next",
        "queue" => "queue",
        "hold" | "held" | "holding" => "hold",
        "back" | "b2b" => "back_to_back",
        "combo" => "combo",
        "level" => "level",
        _ => return None,
    })
}

fn is_filler(word: &str) -> bool {
    const FILLERS: [&str; 9] = [
        "pieces",
        "tetromino",
        "tetrominoes",
        "block",
        "blocks",
        "shape",
        "is",
        "are",
        "an",
    ];
    let is_shouted = pieces(word).is_some() && !word.contains(char::is_lowercase);
    !is_shouted && FILLERS.contains(&word.to_lowercase().as_str())
        || word == "a"
        || word.parse::<u8>().is_ok()
}

/// A preview that is drawn in its piece's letter names it once.
fn undrawn(line: &str) -> &str {
    let mut letters = line.matches(char::is_alphabetic);
    letters
        .next()
        .filter(|&first| letters.all(|letter| letter == first))
        .unwrap_or(line)
}

pub(super) fn pieces(word: &str) -> Option<Vec<Piece>> {
    let piece = |letter: char| {
        Piece::ALL
            .into_iter()
            .find(|piece| piece.letter().eq_ignore_ascii_case(&letter))
    };
    word.chars().map(piece).collect()
}
