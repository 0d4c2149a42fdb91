//! Reads the pages of a fumen.

use percent_encoding::percent_decode_str;

use super::{CELLS, COLORS, COLS, DIGITS, Field, HAS_COMMENT, ROWS, UNCHANGED, drawn_turns};
use crate::base::error::{bail, ensure};
use crate::base::notation::{Coded, MAX_BYTES, Mark, Place, Table};
use crate::base::{Board, Result};
use crate::games::tetris::Piece;

const RISES: usize = 1;
const MIRRORS: usize = 2;
const DOES_NOT_LOCK: usize = 16;
/// No preset shows more.
const SHOWN_PIECES: usize = 6;
const ANOTHER: &str = "expected one fumen, but another follows it";

/// One page of a fumen, which [`fumen_pages`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FumenPage {
    /// Its 23 rows, without the piece.
    pub board: Board,
    /// Whether they are not what the last page's piece left.
    pub is_edited: bool,
    /// The piece that it shows, with its cells as ascending (row, column).
    pub piece: Option<(Piece, [(i32, i32); 4])>,
    /// Whether that piece stays on the field for the next page.
    pub locks: bool,
    /// The first six pieces of its quiz, the falling one first.
    pub queue: Vec<Piece>,
    /// The piece that its quiz has in hold.
    pub hold: Option<Piece>,
}

/// Every page of the fumen in a text, alone or in a link. A text with no fumen has none.
///
/// ```
/// use gridrules::{notation, tetris::Piece};
///
/// let pages = notation::fumen_pages("v115@vhBxOJAAA")?;
/// assert_eq!(pages[0].piece, Some((Piece::I, [(22, 0), (22, 1), (22, 2), (22, 3)])));
/// assert_eq!((pages.len(), pages[1].piece, pages[1].is_edited), (2, None, false));
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn fumen_pages(text: &str) -> Result<Vec<FumenPage>> {
    ensure!(text.len() <= MAX_BYTES, Board, "a text has at most 1 MiB");
    let (mut rest, mut pages) = (text, Vec::new());
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty()
            && let Some(end) = each_page(rest, |page| pages.push(page.whole()))
        {
            if end.is_none() {
                bail!(Board, "the fumen is damaged or cut short");
            }
            ensure!(!has_another(rest, usize::MAX), Board, "{ANOTHER}");
            break;
        }
        rest = &rest[line.len()..];
    }
    pages.into_iter().collect()
}

/// How many pages and lines a fumen has, unless it is damaged.
type End = Option<(usize, usize)>;

/// Visits the pages of a fumen that starts in the first line. It ends with the last word that
/// completes a page.
fn each_page(text: &str, mut visit: impl FnMut(Page)) -> Option<End> {
    let (rows, digits, word_ends) = digits(text)?;
    let mut reader = Reader {
        digits: &digits,
        rows,
        repeats: 0,
        next: Page::EMPTY,
        left: None,
    };
    let (mut count, mut end) = (0, None);
    while let Some(shown) = reader.page() {
        count += 1;
        visit(shown);
        let word =
            word_ends.binary_search_by_key(&(digits.len() - reader.digits.len()), |end| end.0);
        end = word
            .ok()
            .filter(|_| reader.repeats == 0)
            .map(|word| (count, word_ends[word].1));
    }
    Some(end)
}

/// Reads the position on one page of a fumen, alone or in a link.
pub(in crate::games::tetris) fn read(text: &str, place: Place, page: Option<usize>) -> Coded {
    let (mut count, mut chosen) = (0, None);
    let end = each_page(text, |shown| {
        count += 1;
        if count == page.unwrap_or(1) {
            chosen = Some(shown);
        }
    })?;
    let choice = "choose one with --page (in code, the argument page)";
    let refusal = match (end, chosen) {
        (None, _) => place.expected("a whole fumen", "one that is damaged or cut short"),
        (Some((_, lines)), _) if has_another(text, lines) => place.error(ANOTHER),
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
    is_edited: bool,
    piece: Option<Piece>,
    /// The piece's, in the field.
    cells: [isize; 4],
    locks: bool,
    quiz: Option<Quiz>,
}

impl Page {
    const EMPTY: Self = Self {
        field: [0; CELLS],
        is_edited: false,
        piece: None,
        cells: [0; 4],
        locks: false,
        quiz: None,
    };

    fn whole(mut self) -> Result<FumenPage> {
        let cells = self.field.map(|color| COLORS[usize::from(color)]);
        let Quiz { hold, queue } = self.quiz.unwrap_or_default();
        let named = |letter| Piece::ALL.into_iter().find(|own| own.letter() == letter);
        let place = |at: isize| (at.div_euclid(COLS as isize), at.rem_euclid(COLS as isize));
        self.cells.sort_unstable();
        let places = self
            .cells
            .map(place)
            .map(|(row, col)| (row as i32, col as i32));
        let queue = queue.into_iter().rev().take(SHOWN_PIECES);
        Ok(FumenPage {
            board: Board::new(ROWS, COLS, &cells[..ROWS * COLS])?,
            is_edited: self.is_edited,
            piece: self.piece.map(|piece| (piece, places)),
            locks: self.locks,
            queue: queue.filter_map(named).collect(),
            hold: hold.and_then(named),
        })
    }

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
    /// The field as its piece left it, before any rise or mirror.
    left: Option<Field>,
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
        if let Some(piece) = self.next.piece {
            self.next.cells = cells_of(piece, (action / 8 % 4 + 2) as u8, centre);
        }
        let field = self.next.field;
        let is_edited = |left: Field| left[..ROWS * COLS] != field[..ROWS * COLS];
        self.next.is_edited = self.left.replace(field).is_some_and(is_edited);
        self.next.locks = flags & DOES_NOT_LOCK == 0;
        let shown = self.next.clone();
        if shown.locks {
            self.lock(action % 8, flags)?;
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

    fn lock(&mut self, color: usize, flags: usize) -> Option<()> {
        let Page {
            field,
            piece,
            cells,
            quiz,
            ..
        } = &mut self.next;
        if let Some(piece) = *piece {
            for at in *cells {
                *field.get_mut(usize::try_from(at).ok()?)? = color as u8;
            }
            quiz.iter_mut().for_each(|quiz| quiz.play(piece.letter()));
        }
        let (rows, _) = field.as_chunks_mut::<COLS>();
        rows[..ROWS].sort_by_key(|row| row.contains(&0));
        rows[..ROWS]
            .iter_mut()
            .filter(|row| !row.contains(&0))
            .for_each(|row| row.fill(0));
        self.left = rows.as_flattened().try_into().ok();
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

/// Where a piece is in a field, given its anticlockwise turns and its centre.
fn cells_of(piece: Piece, turns: u8, centre: usize) -> [isize; 4] {
    let drawn = drawn_turns(piece);
    let same = drawn
        .iter()
        .find(|&&drawn_as| drawn_as % 2 == turns % 2 && (drawn.len() < 4 || drawn_as == turns % 4));
    let offsets = piece.pivoted(*same.unwrap_or(&drawn[0])).cells;
    offsets.map(|(row, col)| centre as isize + isize::from(row) * COLS as isize + isize::from(col))
}
