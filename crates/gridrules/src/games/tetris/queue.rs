//! The pieces that an option names, which come before any that are drawn.

use std::fmt::{self, Write};

use super::Piece;
use crate::base::error::ensure;
use crate::base::{Fields, Generator, OptionReader, Options, Outcome, Result, Value};

/// Pieces that come before any draw: an octal digit for each, which is its number plus 1, the next
/// lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Given(u64);

impl Given {
    pub(super) const NONE: Self = Self(0);
    const CAPACITY: usize = 21;
    const FIELD: &str = "given_pieces";
    /// An entry of a model's state has ten pieces.
    const ENTRY_BITS: u32 = 30;
    pub(super) const HIGHEST_ENTRY: u32 = (1 << Self::ENTRY_BITS) - 1;

    fn new(pieces: &[Piece]) -> Self {
        let digits = pieces.iter().rev().map(|&piece| piece as u64 + 1);
        Self(digits.fold(0, |later, digit| later << 3 | digit))
    }

    /// The option `queue`.
    pub(super) fn read(options: &mut OptionReader<'_>) -> Result<Self> {
        let queue = Letters::read(
            options.about("The first pieces, the falling one first."),
            "queue",
            Self::CAPACITY,
        )?;
        Ok(queue.map_or(Self::NONE, |queue| Self::new(&queue.0)))
    }

    /// Whether a deal that shows so many pieces leaves some.
    #[inline]
    pub(super) fn outlasts(self, shown: usize) -> bool {
        self.0 >> (3 * shown) != 0
    }

    /// Adds a queue, if the states of the options' model are to have [entries](Self::entries) for one.
    pub(super) fn with_entries(wanted: bool, options: Options) -> Options {
        match wanted {
            true => options.set("queue", Letters(Piece::ALL.into())),
            false => options,
        }
    }

    #[inline]
    pub(super) fn first(self) -> Option<Piece> {
        let number = (self.0 as usize % 8).checked_sub(1)?;
        Some(Piece::ALL[number])
    }

    /// The next piece, or once there is none, any with equal chances.
    #[inline(always)]
    pub(super) fn draw(&mut self, rng: &mut impl Generator) -> Piece {
        self.next().unwrap_or_else(|| Piece::random(rng))
    }

    /// The outcomes of [`Self::draw`].
    pub(super) fn outcomes(self) -> impl Iterator<Item = Outcome> {
        let pieces = match self.first() {
            Some(piece) => &Piece::ALL[piece as usize..][..1],
            None => &Piece::ALL[..],
        };
        (pieces.iter()).map(|piece| piece.outcome(pieces.len() as u32))
    }

    /// Has [`Self::draw`] give this outcome, if it can.
    pub(super) fn resolve(&mut self, outcome: Outcome) -> Option<Piece> {
        let is_due = |piece: &Piece| self.first().is_none_or(|first| first == *piece);
        let piece = Piece::of_outcome(outcome).filter(is_due)?;
        self.next();
        Some(piece)
    }

    /// The field of a save, which is left out when there are no pieces.
    pub(super) fn field(self) -> Option<(&'static str, Value)> {
        (self != Self::NONE).then(|| (Self::FIELD, Value::List(self.map(i64::from).collect())))
    }

    /// What a save has left of this queue, of which a deal shows so many.
    pub(super) fn load(self, shown: usize, fields: &mut Fields) -> Result<Self> {
        if !fields.contains(Self::FIELD) {
            return Ok(Self::NONE);
        }
        let numbers: Vec<usize> = fields.list(Self::FIELD, 0..=6)?;
        let pieces: Vec<_> = numbers.iter().map(|&number| Piece::ALL[number]).collect();
        ensure!(
            self.skip(shown).collect::<Vec<_>>().ends_with(&pieces),
            Save,
            "{} must be the end of the option queue",
            Self::FIELD
        );
        Ok(Self::new(&pieces))
    }

    /// `given_1` and `given_2` in a model's state.
    #[inline(always)]
    pub(super) fn entries(self) -> [u32; 2] {
        [self.0 % (1 << Self::ENTRY_BITS), self.0 >> Self::ENTRY_BITS].map(|part| part as u32)
    }

    /// Undoes [`Self::entries`], for no more than `most` pieces. A state without them has none.
    #[inline(always)]
    pub(super) fn from_entries(entries: &[u32], most: usize) -> Result<Self> {
        let &[low, high] = entries else {
            return Ok(Self::NONE);
        };
        match (low, high) {
            (0, 0) => Ok(Self::NONE),
            _ => Self::from_halves(low, high, most),
        }
    }

    #[inline(never)]
    fn from_halves(low: u32, high: u32, most: usize) -> Result<Self> {
        let given = Self(u64::from(high) << Self::ENTRY_BITS | u64::from(low));
        let mut rest = given;
        rest.by_ref().take(most).for_each(drop);
        ensure!(
            rest == Self::NONE && low <= Self::HIGHEST_ENTRY,
            Board,
            "the given pieces have a gap, or are more than {most}"
        );
        Ok(given)
    }

    /// The most pieces that are left once a deal has shown so many.
    pub(super) const fn most_after(shown: usize) -> usize {
        Self::CAPACITY - shown
    }
}

impl Iterator for Given {
    type Item = Piece;

    #[inline]
    fn next(&mut self) -> Option<Piece> {
        let piece = self.first()?;
        self.0 >>= 3;
        Some(piece)
    }
}

/// The pieces that an option names.
pub(crate) struct Letters(pub(crate) Vec<Piece>);

impl Letters {
    pub(crate) fn of(pieces: &[Piece]) -> Self {
        Self(pieces.into())
    }

    pub(super) fn read(
        options: &mut OptionReader<'_>,
        name: &'static str,
        most: usize,
    ) -> Result<Option<Self>> {
        let numbers = options.letters(name, most, "ILJTZSO")?;
        Ok(numbers.map(|numbers| Self(numbers.into_iter().map(|at| Piece::ALL[at]).collect())))
    }
}

/// In lower case, as every option's text is kept.
impl fmt::Display for Letters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut letters = self.0.iter().map(|piece| piece.letter());
        letters.try_for_each(|letter| f.write_char(letter.to_ascii_lowercase()))
    }
}
