//! The position, as its users see it.

use super::attack::{Lock, Streak};
use super::bag::Bag;
use super::field::{COLS, GuidelineMatrix};
use super::kicks::Rotation;
use super::rule_set::RuleSet;
use super::rules::{PREVIEWS, Play};
use crate::base::Result;
use crate::base::error::ensure;
use crate::games::tetris::queue::Given;
use crate::games::tetris::{Falling, GARBAGE, Piece, Placement, TetrisPosition};

/// A [`Position`](crate::Position) of Tetris with the preset `guideline`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct GuidelinePosition {
    pub(super) play: Play,
    /// Those that are not yet previews.
    pub(super) given: Given,
    pub(super) rotation: Rotation,
    pub(super) matrix: GuidelineMatrix,
}

impl GuidelinePosition {
    /// The falling piece, until the game is over.
    pub fn falling(&self) -> Option<Falling> {
        let pose = self.play.falling()?;
        Some(Falling::new(&self.matrix, pose.piece, pose.placed()))
    }

    /// The previews, the next piece first.
    pub fn queue(&self) -> [Piece; PREVIEWS] {
        self.play.queue
    }

    /// What is left of the option `queue` after the previews.
    pub fn given_pieces(&self) -> impl Iterator<Item = Piece> + use<> {
        self.given
    }

    /// The piece in hold.
    pub fn held(&self) -> Option<Piece> {
        self.play.held
    }

    /// Whether hold is legal.
    pub fn can_hold(&self) -> bool {
        self.play.can_hold()
    }

    /// The rows cleared so far.
    pub fn lines(&self) -> u32 {
        self.play.tally.lines
    }

    /// The option `level`, plus one for each ten lines.
    pub fn level(&self) -> u32 {
        self.play.tally.level()
    }

    /// How many locks in a row, up to the last, have cleared a row.
    pub fn combo(&self) -> u32 {
        self.play.tally.streak.combo
    }

    /// Whether the last clear was difficult, so that another would be back-to-back.
    pub fn back_to_back(&self) -> bool {
        self.chain() > 0
    }

    /// See [`Streak::chain`].
    pub fn chain(&self) -> u32 {
        self.play.tally.streak.chain
    }

    /// The option `rules`.
    #[inline]
    pub fn rule_set(&self) -> RuleSet {
        self.play.tally.rules
    }

    /// A bit for each row that has garbage, with bit 0 for the lowest.
    pub fn garbage_rows(&self) -> u64 {
        let rows = self.matrix.padded_cells().chunks(COLS.into());
        rows.fold(0, |above, row| {
            above << 1 | u64::from(row.contains(&GARBAGE))
        })
    }

    /// [`Self::combo`] and [`Self::chain`], to carry through a search.
    pub fn streak(&self) -> Streak {
        self.play.tally.streak
    }

    /// The sum of the [attacks](Lock::attack) so far.
    pub fn attack(&self) -> u32 {
        self.play.tally.attack
    }

    /// The pieces left in the bag, in the order of their numbers.
    pub fn bag(&self) -> &'static [Piece] {
        self.play.bag.pieces()
    }

    /// The pieces that the next draw can give, all equally likely.
    pub(super) fn possible_draws(&self) -> &'static [Piece] {
        let only = self.given.first().map(|piece| Bag(1 << piece as u8));
        only.unwrap_or(self.play.bag).pieces()
    }

    /// The kind of the last lock.
    pub fn last_lock(&self) -> Option<Lock> {
        self.play.tally.last_lock()
    }

    /// This position with the first of 1 to 6 pieces newly spawned, and the rest as its first previews.
    pub fn with_queue(&self, pieces: &[Piece]) -> Result<Self> {
        let count = pieces.len();
        ensure!(
            (1..=PREVIEWS + 1).contains(&count),
            Action,
            "a queue has 1 to {} pieces, not {count}",
            PREVIEWS + 1
        );
        ensure!(!self.play.is_over, State, "the game is over");
        let mut position = *self;
        position.play.queue[..count - 1].copy_from_slice(&pieces[1..]);
        position.play.spawn(&self.matrix, pieces[0]);
        Ok(position)
    }

    /// Plays one of its [placements](Self::placements), or one [with hold](Self::hold_placements), and
    /// shows `next` as each new preview, whatever the bag holds. Returns the position and the lock's points, with none for
    /// the drop.
    ///
    /// A placement that does not rest on this board is an error. That keys can reach it is not checked.
    #[inline]
    pub fn place(&self, placement: &Placement, next: Piece) -> Result<(Self, i64)> {
        self.check_rests(placement)?;
        let mut position = *self;
        let points = position.lock(placement);
        while position.play.awaited > 0 {
            position.play.preview(&mut position.given, next);
        }
        Ok((position, points))
    }

    /// The [features](crate::tetris::FEATURE_NAMES) of a placement, on all 40 rows. It is checked as in
    /// [`Self::place`].
    pub fn features(&self, placement: &Placement) -> Result<[f32; 8]> {
        Ok(self.rating(placement)?.features)
    }

    #[inline]
    pub(super) fn check_rests(&self, placement: &Placement) -> Result<()> {
        let piece = match placement.hold {
            true => self
                .piece_from_hold()
                .filter(|&piece| self.play.spawned(piece, &self.matrix).is_some()),
            false => self.play.falling().map(|pose| pose.piece),
        };
        placement.check_rests(
            piece.filter(|_| placement.placed().top() >= 0),
            &self.matrix,
        )
    }
}
