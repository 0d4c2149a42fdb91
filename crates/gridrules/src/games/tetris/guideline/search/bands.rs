//! A search of a whole board, as floods of its bands.
//!
//! The first band starts just above the stack, and another is flooded only if a pose gets into it.
//! Most searches need one.

use super::bitboard::Bitboard;
use super::flood::{Flood, Found};
use super::poses::{FIRST_OWN_ROW, MARGIN, OWN_ROWS, STRIDE, Sets};
use super::sets::{GuidelinePlacements, Layers};
use super::spins;
use crate::games::tetris::Piece;
use crate::games::tetris::guideline::field::ROWS;
use crate::games::tetris::guideline::srs::Pose;

/// The most that a board has.
pub(super) const BANDS: usize = 4;
/// The first row of a band that owns the highest poses, whose boxes stand out by two rows.
const CEILING: i8 = -2 - FIRST_OWN_ROW;
/// The first own row of a band that owns the lowest poses, whose boxes have two rows on the board.
const FLOORED: i8 = ROWS as i8 - 1 - STRIDE as i8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spins {
    Told,
    Ignored,
}

impl Bitboard {
    /// From this pose of the piece, or else from its spawn.
    #[inline(always)]
    pub(super) fn search(
        &self,
        piece: Piece,
        start: Option<Pose>,
        spins: Spins,
    ) -> GuidelinePlacements {
        // From a box that is above the stack, a piece reaches every column in every turn.
        let side = if piece == Piece::I { 4 } else { 3 };
        let open_row = (ROWS as i8 - self.height() as i8 - side).min(FLOORED);
        let has_air = open_row >= FIRST_OWN_ROW;
        let start_row = start.map_or(Pose::spawn(piece).row + 1, |pose| pose.row);
        let first_row = if has_air {
            open_row - FIRST_OWN_ROW
        } else {
            CEILING
        };
        let (is_told, is_t) = (spins == Spins::Told, piece == Piece::T);
        let flood = Flood {
            board: self,
            piece,
            first_row,
            starts: None,
            is_thorough: is_told && is_t || open_row < FLOORED,
            tells_corners: is_told && is_t,
            tells_stuck: is_told && self.rules.table().spins_when_stuck,
            rolls: 2,
        };
        if has_air && start_row <= open_row {
            return flood.placements(None);
        }
        flood.placements_from(start)
    }
}

impl Flood<'_> {
    /// For a piece that starts beside or under the stack's top.
    #[inline(never)]
    fn placements_from(&self, start: Option<Pose>) -> GuidelinePlacements {
        let Some(pose) = start.or_else(|| Pose::spawned(self.piece, self.board)) else {
            return GuidelinePlacements::NONE;
        };
        let (spot, mut starts) = (Spot::of(pose, self.first_row), Sets::default());
        if spot.band == 0 {
            spot.add_to(&mut starts);
        }
        let flood = Flood {
            starts: Some(&starts),
            // From one pose, a piece has some way to go to the walls.
            rolls: 6,
            ..*self
        };
        flood.placements(Some(spot))
    }

    /// Floods the first band, and then any others that need it.
    #[inline(always)]
    fn placements(&self, start: Option<Spot>) -> GuidelinePlacements {
        let found = self.run();
        if found.spills || found.may_spin || start.is_some_and(|spot| spot.band > 0) {
            return self.through_bands(&found, start);
        }
        let layers = Layers::One([found.resting]);
        GuidelinePlacements::new(self.piece, self.first_row, found.count, layers)
    }

    #[inline(never)]
    fn through_bands(&self, first: &Found, start: Option<Spot>) -> GuidelinePlacements {
        let mut bands = [Found::default(); BANDS];
        bands[0] = *first;
        let mut due = hand_over(&mut bands, 0);
        if let Some(spot) = start.filter(|spot| spot.band > 0) {
            spot.add_to(&mut bands[spot.band].reached);
            due |= 1 << spot.band;
        }
        while due != 0 {
            let band = due.trailing_zeros() as usize;
            let flood = Flood {
                first_row: first_row_of(band, self.first_row),
                starts: Some(&bands[band].reached),
                rolls: 0,
                ..*self
            };
            bands[band] = flood.run();
            due = due & (due - 1) | hand_over(&mut bands, band);
        }
        if bands.iter().any(|band| band.may_spin) {
            return match self.tells_corners {
                true => spins::tell(self, &bands, start),
                false => spins::tell_stuck(self, &bands),
            };
        }
        let count = bands.iter().map(|band| band.count).sum();
        let layers = Layers::Bands(bands.each_ref().map(|band| band.resting));
        GuidelinePlacements::new(self.piece, self.first_row, count, layers)
    }
}

#[inline(always)]
pub(super) fn first_row_of(band: usize, first_row: i8) -> i8 {
    first_row + band as i8 * STRIDE as i8
}

/// A pose, as a bit of a band's sets.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) band: usize,
    pub(super) pose: Pose,
    bit: u16,
}

impl Spot {
    fn of(pose: Pose, first_row: i8) -> Self {
        let depth = (pose.row - first_row - FIRST_OWN_ROW) as u32;
        Self {
            band: (depth / STRIDE) as usize,
            pose,
            bit: 1 << (depth % STRIDE) << FIRST_OWN_ROW,
        }
    }

    pub(super) fn add_to(self, sets: &mut Sets) {
        let pose = self.pose;
        let turns = if pose.piece == Piece::O {
            0
        } else {
            pose.turns
        };
        sets[usize::from(turns)][(pose.col + MARGIN) as usize] |= self.bit;
    }
}

/// Gives a band's neighbours the poses in the rows that they share, and a bit for each that must
/// now be flooded.
#[inline(always)]
fn hand_over(bands: &mut [Found; BANDS], band: usize) -> u8 {
    let (reached, mut due) = (bands[band].reached, 0);
    if bands[band].spills && band + 1 < BANDS {
        let fresh = add(&mut bands[band + 1].reached, &reached, |rows| {
            rows >> STRIDE
        });
        due |= u8::from(fresh != 0) << (band + 1);
    }
    if let Some(above) = band.checked_sub(1) {
        let fresh = add(&mut bands[above].reached, &reached, |rows| rows << STRIDE);
        due |= u8::from(fresh & OWN_ROWS != 0) << above;
    }
    due
}

/// Gives the rows that gained a pose.
#[inline(always)]
fn add(to: &mut Sets, from: &Sets, moved: impl Fn(u16) -> u16) -> u16 {
    let mut fresh = 0;
    for (to, &from) in to.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
        fresh |= moved(from) & !*to;
        *to |= moved(from);
    }
    fresh
}
