//! Reads the position on one page of a fumen.

use percent_encoding::percent_decode_str;

use super::{CELLS, COLORS, COLS, DIGITS, Field, HAS_COMMENT, ROWS, UNCHANGED, drawn_turns};
use crate::base::notation::{Coded, Mark, Place, Table};
use crate::games::tetris::Piece;

const RISES: usize = 1;
const MIRRORS: usize = 2;
const DOES_NOT_LOCK: usize = 16;

/// Reads a fumen, alone or in a link. It ends with the last word that completes a page.
pub(in crate::games::tetris) fn read(text: &str, place: Place, page: Option<usize>) -> Coded {
    let (rows, digits, word_ends) = digits(text)?;
    let mut reader = Reader {
        digits: &digits,
        rows,
        repeats: 0,
        next: Page::EMPTY,
    };
    let (mut count, mut chosen, mut end) = (0, None, None);
    while let Some(shown) = reader.page() {
        count += 1;
        chosen = chosen.or((count == page.unwrap_or(1)).then_some(shown));
        let word =
            word_ends.binary_search_by_key(&(digits.len() - reader.digits.len()), |end| end.0);
        end = word
            .ok()
            .filter(|_| reader.repeats == 0)
            .map(|word| (count, word_ends[word].1));
    }
    let choice = "choose one with --page (in code, the argument page)";
    let refusal = match (end, chosen) {
        (None, _) => place.expected("a whole fumen", "one that is damaged or cut short"),
        (Some((_, lines)), _) if has_another(text, lines) => {
            place.error("expected one fumen, but another follows it")
        }
        (Some((count @ 2.., _)), _) if page.is_none() => {
            place.error(format_args!("the fumen has {count} pages: {choice}"))
        }
        (Some((count, _)), None) => place.error(format_args!("the fumen ends with page {count}")),
        (Some((_, lines)), Some(page)) => return Some(Ok((page.table(place), lines))),
    };
    Some(Err(refusal))
}

/// Whether the first lines hold fumens that differ. A link may show its own twice.
fn has_another(text: &str, lines: usize) -> bool {
    let lines = text
        .lines()
        .take(lines)
        .filter_map(|line| line.split(" #").next());
    let text = String::from_iter(lines)
        .replace("%40", "@")
        .replace("110@", "115@");
    let is_end = |sign: char| !sign.is_ascii_alphanumeric() && !"+/?%".contains(sign);
    let mut fumens = text
        .split("115@")
        .skip(1)
        .map(|rest| rest.split(is_end).next());
    let first = fumens.next();
    fumens.any(|other| Some(other) != first)
}

/// The field's rows, the digits, and at each word's end the number of digits and of lines so far.
#[allow(clippy::type_complexity, reason = "it has one caller")]
fn digits(text: &str) -> Option<(usize, Vec<usize>, Vec<(usize, usize)>)> {
    let lines = text.split_inclusive('\n').zip(1..);
    let mut bytes =
        lines.flat_map(|(line, number)| percent_decode_str(line).map(move |byte| (byte, number)));
    let (mut seen, mut in_first_line) = (Vec::new(), 0);
    let rows = loop {
        let (byte, line) = bytes.find(|(byte, _)| !byte.is_ascii_whitespace())?;
        seen.push(byte.to_ascii_lowercase());
        in_first_line += usize::from(line == 1);
        match seen[..] {
            _ if seen.len() > in_first_line + 4 => return None,
            [.., b'v' | b'm' | b'd', b'1', b'1', b'5', b'@'] => break ROWS,
            [.., b'v' | b'm' | b'd', b'1', b'1', b'0', b'@'] => break ROWS - 2,
            _ => {}
        }
    };
    let (mut digits, mut word_ends, mut last_line) = (Vec::new(), Vec::new(), 1);
    // `?` only lets long ones wrap. Some spaces are not ASCII.
    for (byte, line) in bytes.filter(|&(byte, _)| byte != b'?') {
        match DIGITS.iter().position(|&digit| digit == byte) {
            Some(digit) => (_, last_line) = (digits.push(digit), line),
            None if byte.is_ascii_whitespace() || !byte.is_ascii() => {
                word_ends.push((digits.len(), last_line))
            }
            None => break,
        }
    }
    word_ends.push((digits.len(), last_line));
    Some((rows, digits, word_ends))
}

#[derive(Clone)]
struct Page {
    field: Field,
    piece: Option<Piece>,
    quiz: Option<Quiz>,
}

impl Page {
    const EMPTY: Self = Self {
        field: [0; CELLS],
        piece: None,
        quiz: None,
    };

    fn table(self, place: Place) -> Table {
        let marks = self
            .field
            .map(|color| Mark::Number(COLORS[usize::from(color)].into()));
        let mut table = Table::folded(&marks[..ROWS * COLS], COLS, place);
        table.is_page = true;
        let Quiz { hold, queue } = self.quiz.unwrap_or_default();
        let queue: String = queue.iter().rev().collect();
        // The first preset shows two pieces, and its own fumens name no more.
        if queue.len() > 2 {
            table.set("preset", "guideline");
        }
        match self.piece {
            _ if !queue.is_empty() => table.set("queue", queue),
            Some(piece) => table.set("queue", piece.letter()),
            None => {}
        }
        hold.into_iter().for_each(|hold| table.set("hold", hold));
        table
    }
}

/// A comment such as `#Q=[J](T)SZO`.
#[derive(Clone, Default)]
struct Quiz {
    hold: Option<char>,
    /// The falling piece is the last.
    queue: Vec<char>,
}

impl Quiz {
    fn read(comment: &str) -> Option<Self> {
        let (hold, queue) = comment
            .strip_prefix("#Q=")?
            .split(';')
            .next()?
            .split_once(']')?;
        let letters = |text: &str| -> Vec<char> {
            text.to_uppercase()
                .chars()
                .rev()
                .filter(|&letter| "ILJTZSO".contains(letter))
                .collect()
        };
        Some(Self {
            hold: letters(hold).pop(),
            queue: letters(queue),
        })
    }

    fn play(&mut self, piece: char) {
        match (&self.queue[..], self.hold) {
            (&[.., falling], _) if falling == piece => _ = self.queue.pop(),
            (_, Some(held)) if held == piece => self.hold = self.queue.pop(),
            (&[.., next, _], None) if next == piece => {
                (self.hold, _) = (self.queue.pop(), self.queue.pop())
            }
            _ => {}
        }
        if self.queue.is_empty() {
            self.queue.extend(self.hold.take());
        }
    }
}

struct Reader<'a> {
    digits: &'a [usize],
    /// An older field is lower, and stands on the floor of ours.
    rows: usize,
    /// How many more pages change nothing in the field.
    repeats: usize,
    /// What the last page leaves.
    next: Page,
}

impl Reader<'_> {
    fn number(&mut self, length: usize) -> Option<usize> {
        let digits = self.digits.split_off(..length)?.iter();
        Some(digits.rfold(0, |number, digit| 64 * number + digit))
    }

    fn page(&mut self) -> Option<Page> {
        let cells = (self.rows + 1) * COLS;
        match self.repeats.checked_sub(1) {
            Some(repeats) => self.repeats = repeats,
            None => self.change_field(cells)?,
        }
        let action = self.number(3)?;
        let (centre, flags) = (CELLS - cells + action / 32 % cells, action / 32 / cells);
        if flags & HAS_COMMENT != 0 {
            self.next.quiz = Quiz::read(&self.comment()?);
        }
        self.next.piece = Piece::ALL
            .into_iter()
            .find(|piece| piece.cell() == COLORS[action % 8]);
        let shown = self.next.clone();
        if flags & DOES_NOT_LOCK == 0 {
            self.lock(action % 8, (action / 8 % 4 + 2) as u8, centre, flags)?;
        }
        Some(shown)
    }

    fn change_field(&mut self, cells: usize) -> Option<()> {
        let mut at = CELLS - cells;
        while at < CELLS {
            let run = self.number(2)?;
            let (difference, length) = (run / cells, run % cells + 1);
            for color in self.next.field.get_mut(at..at + length)? {
                let changed = (usize::from(*color) + difference).checked_sub(UNCHANGED);
                *color = changed.filter(|&color| color < COLORS.len())? as u8;
            }
            at += length;
            if (difference, length) == (UNCHANGED, cells) {
                self.repeats = self.number(1)?;
            }
        }
        Some(())
    }

    fn comment(&mut self) -> Option<String> {
        let (length, mut escaped) = (self.number(2)?, String::new());
        while escaped.len() < length {
            let four = self.number(5)?;
            escaped
                .extend((0..4).map(|at| char::from(b' ' + (four / 96_usize.pow(at) % 96) as u8)));
        }
        let comment = percent_decode_str(&escaped[..length]);
        Some(comment.decode_utf8_lossy().into_owned())
    }

    fn lock(&mut self, color: usize, turns: u8, centre: usize, flags: usize) -> Option<()> {
        let Page { field, piece, quiz } = &mut self.next;
        if let Some(piece) = *piece {
            let drawn = drawn_turns(piece);
            let same = drawn.iter().find(|&&drawn_as| {
                drawn_as % 2 == turns % 2 && (drawn.len() < 4 || drawn_as == turns % 4)
            });
            for (row, col) in piece.pivoted(*same.unwrap_or(&drawn[0])).cells {
                let at = centre
                    .checked_add_signed(isize::from(row) * COLS as isize + isize::from(col))?;
                *field.get_mut(at)? = color as u8;
            }
            quiz.iter_mut().for_each(|quiz| quiz.play(piece.letter()));
        }
        let (rows, _) = field.as_chunks_mut::<COLS>();
        rows[..ROWS].sort_by_key(|row| row.contains(&0));
        rows[..ROWS]
            .iter_mut()
            .filter(|row| !row.contains(&0))
            .for_each(|row| row.fill(0));
        if flags & RISES != 0 {
            rows.rotate_left(1);
            rows[ROWS].fill(0);
        }
        if flags & MIRRORS != 0 {
            rows[..ROWS].iter_mut().for_each(|row| row.reverse());
        }
        Some(())
    }
}
