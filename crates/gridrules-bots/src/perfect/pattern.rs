//! Patterns of queues, in the language of knewjade's solution-finder.

use std::fmt::{self, Write};
use std::iter::Peekable;
use std::str::{Chars, FromStr};

use gridrules::quote::quoted;
use gridrules::tetris::Piece;
use gridrules::words::grouped;
use gridrules::{bail, ensure, memory};

use crate::{Error, ErrorKind, Result};

/// Some pieces in their order. It is displayed as their letters.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Queue(
    /// An octal digit for each, which is its number plus 1, the first highest.
    u64,
);

impl Queue {
    /// Its pieces.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        let digits = (0..Pattern::MAX_PIECES)
            .rev()
            .map(move |at| self.0 >> (3 * at) & 7);
        digits.map_while(|digit| Some(Piece::ALL[digit.checked_sub(1)? as usize]))
    }

    /// Its first pieces.
    pub(super) fn start(self, count: usize) -> Self {
        let dropped = 3 * Pattern::MAX_PIECES.saturating_sub(count);
        Self(self.0 >> dropped << dropped)
    }

    fn with(self, place: usize, piece: Piece) -> Self {
        Self(self.0 | (piece as u64 + 1) << (3 * (Pattern::MAX_PIECES - 1 - place)))
    }
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces()
            .try_for_each(|piece| f.write_char(piece.letter()))
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Queue({self})")
    }
}

/// A set of queues, read from text such as `I,*p4`.
///
/// | part | is |
/// | --- | --- |
/// | `T` | that piece |
/// | `[SZT]`, `[^O]`, `*` | one of these, one of the others, or any |
/// | `[SZT]p2`, `*p4` | so many different ones of them, in any order |
/// | `[SZT]!`, `*!` | all of them, in any order |
///
/// Letters have any case, and commas and spaces between parts are optional. `;` or a new line starts
/// another pattern, whose queues are added, and `#` a comment.
///
/// ```
/// use gridrules_bots::perfect::Pattern;
///
/// let queues = "I,[SZ]!".parse::<Pattern>()?.queues()?;
/// assert_eq!(Vec::from_iter(queues.iter().map(ToString::to_string)), ["IZS", "ISZ"]);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern(Vec<Vec<Draw>>);

/// So many different pieces from a set, which has a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Draw {
    from: u8,
    count: u32,
}

const ALL: u8 = (1 << 7) - 1;

impl Pattern {
    /// The most queues of a pattern.
    pub const MAX_QUEUES: u64 = 10_000_000;
    /// The most pieces of a queue.
    pub const MAX_PIECES: usize = 21;
    /// The most bytes of its text.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Each distinct queue, in the order of the pieces' numbers.
    pub fn queues(&self) -> Result<Vec<Queue>> {
        let mut queues = memory::with_capacity(self.count() as usize)
            .map_err(|_| Error::out_of_memory(ErrorKind::Game, "the pattern's queues"))?;
        for draws in &self.0 {
            list(draws[0], &draws[1..], (Queue::default(), 0), &mut queues);
        }
        if self.0.len() > 1 {
            queues.sort_unstable();
            queues.dedup();
        }
        Ok(queues)
    }

    /// The pieces of its longest queue.
    pub fn pieces(&self) -> usize {
        self.0.iter().map(|draws| length(draws)).max().unwrap_or(0)
    }

    /// Its queues, of which some may be alike.
    fn count(&self) -> u64 {
        let ways = |draw: &Draw| {
            (0..draw.count)
                .map(|taken| u64::from(draw.from.count_ones() - taken))
                .product::<u64>()
        };
        let each = self.0.iter().map(|draws| draws.iter().map(ways).product());
        each.fold(0, u64::saturating_add)
    }
}

fn length(draws: &[Draw]) -> usize {
    draws.iter().map(|draw| draw.count as usize).sum()
}

fn list(draw: Draw, later: &[Draw], (queue, place): (Queue, usize), all: &mut Vec<Queue>) {
    match (draw.count, later.split_first()) {
        (0, None) => all.push(queue),
        (0, Some((&next, later))) => list(next, later, (queue, place), all),
        (count, _) => {
            for piece in Piece::ALL
                .into_iter()
                .filter(|&piece| draw.from & bit(piece) != 0)
            {
                let rest = Draw {
                    from: draw.from ^ bit(piece),
                    count: count - 1,
                };
                list(rest, later, (queue.with(place, piece), place + 1), all);
            }
        }
    }
}

fn bit(piece: Piece) -> u8 {
    1 << piece as u8
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= Self::MAX_BYTES,
            Spec,
            "a pattern has at most {} bytes",
            grouped(Self::MAX_BYTES)
        );
        let mut all = Vec::new();
        let lines = text.trim_start_matches('\u{feff}').lines();
        for own in lines.flat_map(|line| line.split('#').take(1).flat_map(|line| line.split(';'))) {
            let refusal = |why| {
                Error::new(
                    ErrorKind::Spec,
                    format_args!("in the pattern {}, {why}", quoted(own.trim())),
                )
            };
            // Windows' command line leaves single quotes in an argument.
            let draws = read_draws(own.trim().trim_matches(['\'', '"'])).map_err(refusal)?;
            all.extend(Some(draws).filter(|draws| !draws.is_empty()));
        }
        ensure!(
            !all.is_empty(),
            Spec,
            "the pattern names no piece: write one such as I,*p4"
        );
        let pattern = Self(all);
        ensure!(
            pattern.count() <= Self::MAX_QUEUES,
            Spec,
            "a pattern has at most {} queues, and this has {}",
            grouped(Self::MAX_QUEUES),
            grouped(pattern.count())
        );
        Ok(pattern)
    }
}

type Letters<'a> = Peekable<Chars<'a>>;

fn read_draws(text: &str) -> Result<Vec<Draw>> {
    let (letters, mut draws) = (&mut text.chars().peekable(), Vec::new());
    while let Some(first) = letters.find(|&letter| letter != ',' && !letter.is_whitespace()) {
        let from = match first {
            '*' => ALL,
            '[' => read_set(letters)?,
            letter => read_piece(letter)?,
        };
        let count = read_count(letters, from.count_ones())?;
        draws.push(Draw { from, count });
        ensure!(
            length(&draws) <= Pattern::MAX_PIECES,
            Spec,
            "a queue has more than {} pieces",
            Pattern::MAX_PIECES
        );
    }
    Ok(draws)
}

fn read_piece(letter: char) -> Result<u8> {
    match Piece::ALL
        .into_iter()
        .find(|piece| piece.letter() == letter.to_ascii_uppercase())
    {
        Some(piece) => Ok(bit(piece)),
        None => bail!(
            Spec,
            "{letter:?} is not one of the pieces I, L, J, T, Z, S and O"
        ),
    }
}

/// What follows a `[`.
fn read_set(letters: &mut Letters) -> Result<u8> {
    let (is_negated, mut set) = (letters.next_if_eq(&'^').is_some(), 0);
    loop {
        match letters.next() {
            None => bail!(Spec, "a [ has no ]"),
            Some(']') => break,
            Some(',' | ' ') => {}
            Some(letter) => {
                let piece = read_piece(letter)?;
                ensure!(
                    set & piece == 0,
                    Spec,
                    "{letter} comes twice in one pair of brackets"
                );
                set |= piece;
            }
        }
    }
    let set = if is_negated { ALL ^ set } else { set };
    ensure!(set != 0, Spec, "a pair of brackets leaves no piece");
    Ok(set)
}

/// How many of so many pieces are drawn.
fn read_count(letters: &mut Letters, most: u32) -> Result<u32> {
    while letters.next_if_eq(&' ').is_some() {}
    if letters.next_if_eq(&'!').is_some() {
        return Ok(most);
    }
    if letters
        .next_if(|letter| matches!(letter, 'p' | 'P'))
        .is_none()
    {
        return Ok(1);
    }
    let digits = String::from_iter(std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)));
    match digits.parse() {
        Ok(count) if (1..=most).contains(&count) => Ok(count),
        _ => bail!(
            Spec,
            "p needs a number from 1 to {most}, the pieces that it draws from"
        ),
    }
}
