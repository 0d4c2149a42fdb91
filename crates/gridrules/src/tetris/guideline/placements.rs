//! Every resting place that a piece can reach, by a flood fill over all its poses at once.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::srs::{self, Arrival, CORNERS, Pose, SHAPES};
use super::{COLS, GuidelinePosition, ROWS, Spin};
use crate::kernel;
use crate::tetris::Piece;

/// Where a piece locks, and with what spin. Two are equal when their piece, cells and spin are.
#[derive(Clone, Copy)]
pub struct Placement {
    pub(super) pose: Pose,
    pub(super) spin: Spin,
}

impl Placement {
    /// The piece.
    pub fn piece(&self) -> Piece {
        self.pose.piece
    }

    /// Its cells as (row, column), in ascending order.
    pub fn cells(&self) -> [(i32, i32); 4] {
        let mut cells = self.pose.placed().cells();
        cells.sort_unstable();
        cells
    }

    /// What the lock counts as.
    pub fn spin(&self) -> Spin {
        self.spin
    }

    fn identity(&self) -> (u64, i32, i32, Spin) {
        let at = self.pose.placed();
        (at.shape.mask, at.top(), at.left(), self.spin)
    }
}

impl PartialEq for Placement {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Placement {}

impl Hash for Placement {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Debug for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Placement")
            .field("piece", &self.piece())
            .field("cells", &self.cells())
            .field("spin", &self.spin)
            .finish()
    }
}

/// A box's top left can be this far above or left of the board.
const MARGIN: usize = 2;
const LANES: usize = 12;

/// A set of places for a box: bit `row + MARGIN` of word `col + MARGIN`. Down is towards the high
/// bits, so that one addition lets every piece fall.
type Places = [u64; LANES];

#[inline(always)]
fn build(lane: impl Fn(usize) -> u64) -> Places {
    let mut places = [0; LANES];
    for (index, word) in places.iter_mut().enumerate() {
        *word = lane(index);
    }
    places
}

#[inline(always)]
fn is_empty(places: &Places) -> bool {
    places.iter().fold(0, |any, word| any | word) == 0
}

/// One word of the places moved down by `rows` and right by `cols`.
#[inline(always)]
fn moved(places: &Places, lane: usize, rows: i8, cols: i8) -> u64 {
    let word = places
        .get(lane.wrapping_sub(cols as usize))
        .copied()
        .unwrap_or(0);
    if rows >= 0 {
        word << rows
    } else {
        word >> -rows
    }
}

/// The placements of one piece, with no heap. Their order is not promised across releases.
#[derive(Clone, Debug)]
pub struct Placements {
    piece: Piece,
    /// By turns. Only a T has `spins`: mini, then full.
    plain: [Places; 4],
    spins: Option<[[Places; 4]; 2]>,
}

impl Placements {
    #[inline(always)]
    fn words(&self) -> impl Iterator<Item = &u64> {
        let spins = self
            .spins
            .as_ref()
            .map_or(&[][..], |spins| spins.as_flattened().as_flattened());
        self.plain.as_flattened().iter().chain(spins)
    }

    /// How many there are, counted without listing them.
    #[inline]
    pub fn len(&self) -> usize {
        kernel::vectorised(
            #[inline(always)]
            || self.words().map(|word| word.count_ones() as usize).sum(),
        )
    }

    /// Whether there are none, as in a game that is over.
    pub fn is_empty(&self) -> bool {
        self.words().all(|&word| word == 0)
    }

    /// Each placement.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Placement> {
        self.words().enumerate().flat_map(move |(index, &word)| {
            let (spin, turns, lane) = (
                Spin::ALL[index / (4 * LANES)],
                index / LANES % 4,
                index % LANES,
            );
            let bits = std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
            bits.take_while(|&bits| bits != 0).map(move |bits| {
                let (row, col) = (
                    bits.trailing_zeros() as i8 - MARGIN as i8,
                    lane as i8 - MARGIN as i8,
                );
                Placement {
                    pose: Pose {
                        piece: self.piece,
                        turns: turns as u8,
                        row,
                        col,
                        arrival: Arrival::Moved,
                    },
                    spin,
                }
            })
        })
    }

    /// One placement for each distinct set of cells, all with no spin, as a perft counts them.
    #[inline]
    #[must_use]
    pub fn ignoring_spin(mut self) -> Self {
        if let Some(spins) = &self.spins {
            for by_turns in spins {
                let words = self
                    .plain
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(by_turns.as_flattened());
                words.for_each(|(plain, spun)| *plain |= spun);
            }
            self.spins = None;
        }
        self
    }
}

impl GuidelinePosition {
    /// Every resting place that shifts, rotations and soft drops reach, once for each distinct cells
    /// and spin. Hold is not included. See [`GuidelineTetris`](super::GuidelineTetris) for an example.
    pub fn placements(&self) -> Placements {
        if self.is_over {
            return Placements {
                piece: self.pose.piece,
                plain: [[0; LANES]; 4],
                spins: None,
            };
        }
        // With the piece known, its cells and kicks are constants in each copy of the search.
        macro_rules! by_piece {
            ($($piece:ident)*) => {
                match self.pose.piece {
                    $(Piece::$piece => kernel::vectorised(#[inline(always)] || search::<{ Piece::$piece as usize }>(self)),)*
                }
            };
        }
        by_piece!(I L J T Z S O)
    }
}

/// The poses of one piece, by turns.
struct Search {
    fits: [Places; 4],
    reached: [Places; 4],
    /// Where a T arrives by a rotation, and by one with the fifth kick.
    rotated: [Places; 4],
    fifth_kick: [Places; 4],
}

/// Unrolls a block over the four turns, so that each copy has them as a constant.
macro_rules! each_turns {
    ($turns:ident => $body:expr) => {
        each_turns!($turns => $body; 0 1 3 2)
    };
    ($turns:ident => $body:expr; $($value:literal)*) => {$({
        const $turns: usize = $value;
        $body;
    })*};
}

#[inline(always)]
fn search<const PIECE: usize>(position: &GuidelinePosition) -> Placements {
    let (piece, start) = (Piece::ALL[PIECE], position.pose);
    // The empty cells, in the layout of `Places` and with room for a box at the right wall.
    let mut empty = [0; LANES + 4];
    let filled = position.matrix.columns_from_top::<LANES>();
    for col in 0..usize::from(COLS) {
        empty[MARGIN + col] = (!filled[col] & ((1 << ROWS) - 1)) << MARGIN;
    }
    let is_empty_at = |lane: usize, (row, col): (i8, i8)| empty[lane + col as usize] >> row;

    let none = [[0; LANES]; 4];
    let mut search = Search {
        fits: none,
        reached: none,
        rotated: none,
        fifth_kick: none,
    };
    each_turns!(TURNS => {
        let [a, b, c, d] = SHAPES[PIECE][TURNS].cells;
        search.fits[TURNS] = build(|lane| is_empty_at(lane, a) & is_empty_at(lane, b) & is_empty_at(lane, c) & is_empty_at(lane, d));
    });
    // O's turns all have the same cells.
    let start_turns = if piece == Piece::O {
        0
    } else {
        usize::from(start.turns % 4)
    };
    let (start_lane, start_bit) = (
        (start.col + MARGIN as i8) as usize,
        1 << (start.row + MARGIN as i8),
    );

    let stack_top = filled
        .iter()
        .fold(1 << ROWS, |any, column| any | column)
        .trailing_zeros() as i8;
    if start.row >= 0 && start.row + 4 <= stack_top {
        // In open air a piece reaches every column in every turn, at this very row.
        for turns in 0..if piece == Piece::O { 1 } else { 4 } {
            search.reached[turns] = build(|lane| search.fits[turns][lane] & start_bit);
        }
    } else {
        search.reached[start_turns][start_lane] = start_bit;
    }
    search.flood::<PIECE>();

    let Search { fits, reached, .. } = &search;
    let mut plain = none;
    each_turns!(TURNS => plain[TURNS] = build(|lane| reached[TURNS][lane] & !(fits[TURNS][lane] >> 1)));
    let mut spins = None;
    match piece {
        // Half a turn gives these the same cells, one row or column over.
        Piece::I | Piece::S | Piece::Z => {
            let [flat, upright, flat_again, upright_again] = plain;
            plain = none;
            plain[0] = build(|lane| flat[lane] | moved(&flat_again, lane, 1, 0));
            plain[1] = build(|lane| upright[lane] | moved(&upright_again, lane, 0, -1));
        }
        Piece::T => {
            let mut unturned = none;
            let arrivals = match start.arrival {
                Arrival::Moved => &mut unturned,
                Arrival::Rotated => &mut search.rotated,
                Arrival::FifthKick => &mut search.fifth_kick,
            };
            arrivals[start_turns][start_lane] |= start_bit;
            let [mini, full] = spins.insert([none; 2]);
            each_turns!(TURNS => for lane in 0..LANES {
                let corner = |number: usize| !is_empty_at(lane, CORNERS[(TURNS + number) % 4]);
                let (both_in_front, both_behind) = (corner(0) & corner(1), corner(2) & corner(3));
                let three = both_in_front & (corner(2) | corner(3)) | both_behind & (corner(0) | corner(1));
                let (resting, reached) = (plain[TURNS][lane], &search.reached[TURNS]);
                let (rotated, fifth_kick) = (search.rotated[TURNS][lane], search.fifth_kick[TURNS][lane]);
                let shifted = moved(reached, lane, 1, 0) | moved(reached, lane, 0, 1) | moved(reached, lane, 0, -1);
                mini[TURNS][lane] = resting & three & rotated & !both_in_front;
                full[TURNS][lane] = resting & three & (rotated & both_in_front | fifth_kick);
                plain[TURNS][lane] = resting & (!three | shifted | unturned[TURNS][lane]);
            });
        }
        _ => {}
    }
    Placements {
        piece,
        plain,
        spins,
    }
}

impl Search {
    #[inline(always)]
    fn flood<const PIECE: usize>(&mut self) {
        let piece = Piece::ALL[PIECE];
        each_turns!(TURNS => if piece != Piece::O || TURNS == 0 { self.slide::<TURNS>() });
        // The poses whose rotations have been tried.
        let mut turned = [[0; LANES]; 4];
        // Only a T needs to know every way to a place. The others are done once no place is left.
        while piece != Piece::O && (piece == Piece::T || self.misses_a_resting_place()) {
            let mut is_done = true;
            each_turns!(TURNS => {
                let fresh = build(|lane| self.reached[TURNS][lane] & !turned[TURNS][lane]);
                if !is_empty(&fresh) {
                    turned[TURNS] = self.reached[TURNS];
                    self.rotate::<PIECE, TURNS, true>(fresh);
                    self.rotate::<PIECE, TURNS, false>(fresh);
                    is_done = false;
                }
            });
            if is_done {
                break;
            }
            each_turns!(TURNS => self.slide::<TURNS>());
        }
    }

    #[inline(always)]
    fn misses_a_resting_place(&self) -> bool {
        let words = self
            .fits
            .as_flattened()
            .iter()
            .zip(self.reached.as_flattened());
        words.fold(0, |missed, (fits, reached)| {
            missed | fits & !(fits >> 1) & !reached
        }) != 0
    }

    /// Adds all that falls and shifts reach.
    #[inline(always)]
    fn slide<const TURNS: usize>(&mut self) {
        let (fits, mut reached) = (self.fits[TURNS], self.reached[TURNS]);
        loop {
            reached = build(|lane| reached[lane] | fits[lane] & !(fits[lane] + reached[lane]));
            let beside = build(|lane| {
                fits[lane]
                    & !reached[lane]
                    & (moved(&reached, lane, 0, 1) | moved(&reached, lane, 0, -1))
            });
            if is_empty(&beside) {
                break;
            }
            reached = build(|lane| reached[lane] | beside[lane]);
        }
        self.reached[TURNS] = reached;
    }

    #[inline(always)]
    fn rotate<const PIECE: usize, const TURNS: usize, const CLOCKWISE: bool>(
        &mut self,
        mut left: Places,
    ) {
        let (to, kicks) = const { srs::rotation(PIECE == Piece::I as usize, TURNS, CLOCKWISE) };
        let fits = self.fits[to];
        macro_rules! kick {
            ($($number:literal)*) => {[$({
                let (rows, cols) = kicks[$number];
                let arrived = build(|lane| moved(&left, lane, rows, cols) & fits[lane]);
                if $number < 4 {
                    left = build(|lane| left[lane] & !moved(&fits, lane, -rows, -cols));
                }
                arrived
            }),*]};
        }
        #[allow(unused_assignments, reason = "the last kick leaves nothing to try")]
        let [a, b, c, d, fifth] = kick!(0 1 2 3 4);
        let rotated = build(|lane| a[lane] | b[lane] | c[lane] | d[lane]);
        self.reached[to] = build(|lane| self.reached[to][lane] | rotated[lane] | fifth[lane]);
        if PIECE == Piece::T as usize {
            self.rotated[to] = build(|lane| self.rotated[to][lane] | rotated[lane]);
            self.fifth_kick[to] = build(|lane| self.fifth_kick[to][lane] | fifth[lane]);
        }
    }
}
