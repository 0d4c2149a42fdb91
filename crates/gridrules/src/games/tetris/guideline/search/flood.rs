//! Finds every resting place that a piece can reach, by a flood fill over all its poses at once.

use super::bitboard::Bitboard;
use super::low_stack::{Low, TALLEST_STACK};
use super::places::{Places, Tall};
use super::sets::GuidelinePlacements;
use crate::base::vector::{Simd, dispatch};
use crate::games::tetris::Piece;
use crate::games::tetris::guideline::field::ROWS;
use crate::games::tetris::guideline::kicks::{self, Kicks, Offset, Rotation};
use crate::games::tetris::guideline::srs::{Arrival, CORNERS, Pose};
use crate::games::tetris::piece::SHAPES;

#[derive(Clone, Copy)]
pub(super) enum Start {
    Spawn,
    At(Pose),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spins {
    Told,
    Ignored,
}

/// Pieces that turn alike. Cells and kicks are constants in each family's copy of the search.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    I,
    O,
    /// L, J, T, Z and S.
    Others,
    /// A T, for which the ways to a place count.
    Spinning,
}

/// Which kicks a copy of the search has. Leaving the others to the optimiser is slow to compile.
const KICKS_OF_I: u8 = 1;
const OTHER_KICKS: u8 = 2;

/// Unrolls a block over the turns that have a shape of their own, so that each copy has a constant.
macro_rules! each_turns {
    ($family:expr, $turns:ident => $body:expr) => {
        each_turns!($family, $turns => $body; 0 1 3 2)
    };
    ($family:expr, $turns:ident => $body:expr; $($value:literal)*) => {$({
        const $turns: usize = $value;
        if $family != Family::O || $turns == 0 {
            $body;
        }
    })*};
}

impl Bitboard {
    // Not inlined, or each crate that calls it would compile the searches again.
    #[inline(never)]
    pub(super) fn search(&self, piece: Piece, start: Start, spins: Spins) -> GuidelinePlacements {
        let is_in_air = match start {
            Start::Spawn => true,
            Start::At(pose) => self.is_above_stack(pose),
        };
        let is_low = is_in_air && self.rows_in_use() >> TALLEST_STACK == 0;
        let Some(level) = self.kernel.level().filter(|_| is_low) else {
            return self.search_any_stack(piece, start, spins);
        };
        // A function for each, since the time to compile one grows faster than its size. AVX-512 has
        // twice the registers and better shuffles, even for vectors of 32 bytes.
        match piece {
            Piece::I => dispatch!(level, |simd| self.search_alone::<_, KICKS_OF_I>(
                simd.x32(),
                Piece::I,
                Family::I
            )),
            Piece::O => dispatch!(level, |simd| self.search_alone::<_, 0>(
                simd.x32(),
                Piece::O,
                Family::O
            )),
            _ => dispatch!(level, |simd| self.search_others(simd.x32(), piece, spins)),
        }
    }

    /// From there a piece reaches every column in every turn, without losing height.
    fn is_above_stack(&self, pose: Pose) -> bool {
        (0..=ROWS as i8 - 4 - self.height() as i8).contains(&pose.row)
    }

    /// A piece that has a family to itself, on a low stack.
    #[inline(always)]
    fn search_alone<S: Simd, const KICKS: u8>(
        &self,
        simd: S,
        piece: Piece,
        family: Family,
    ) -> GuidelinePlacements {
        let empty = Low::empty_cells(simd, self);
        let mut search = Search::<_, KICKS>::new(family, self.rotation, fits(piece, empty));
        search.start_in([Low::air(simd); 4]);
        search.finish(piece, empty)
    }

    #[inline(always)]
    fn search_others<S: Simd>(&self, simd: S, piece: Piece, spins: Spins) -> GuidelinePlacements {
        let empty = Low::empty_cells(simd, self);
        macro_rules! search {
            ($family:ident, $fits:expr) => {{
                let mut search =
                    Search::<_, OTHER_KICKS>::new(Family::$family, self.rotation, $fits);
                search.start_in([Low::air(simd); 4]);
                search.finish(piece, empty)
            }};
        }
        let fits = match piece {
            Piece::L => fits(Piece::L, empty),
            Piece::J => fits(Piece::J, empty),
            Piece::Z => fits(Piece::Z, empty),
            Piece::S => fits(Piece::S, empty),
            _ => {
                let fits = fits(Piece::T, empty);
                if spins == Spins::Told && has_slot(empty, fits) {
                    return search!(Spinning, fits);
                }
                fits
            }
        };
        search!(Others, fits)
    }

    // One copy serves every piece: high stacks are rare.
    #[inline(never)]
    fn search_any_stack(&self, piece: Piece, start: Start, spins: Spins) -> GuidelinePlacements {
        let pose = match start {
            Start::Spawn => Pose::spawned(piece, self),
            Start::At(pose) => Some(pose),
        };
        let Some(pose) = pose else {
            return GuidelinePlacements::NONE;
        };
        let family = match (piece, spins) {
            (Piece::I, _) => Family::I,
            (Piece::O, _) => Family::O,
            (Piece::T, Spins::Told) => Family::Spinning,
            _ => Family::Others,
        };
        let empty = Tall::empty_cells(self);
        let mut search = Search::<_, { KICKS_OF_I | OTHER_KICKS }>::new(
            family,
            self.rotation,
            fits(piece, empty),
        );
        if self.is_above_stack(pose) {
            let lowest = SHAPES[piece as usize].map(|shape| pose.row + shape.bottom);
            search.start_in(lowest.map(|row| Tall([1 << row; _])));
        }
        let (at, mut place) = (pose.placed(), Tall::default());
        place.0[at.left() as usize] = 1 << at.bottom();
        search.start_at(place, pose.turns.into(), pose.arrival);
        search.finish(piece, empty)
    }
}

/// How far a cell of a piece's box is from the piece's place.
#[inline(always)]
const fn from_place(piece: Piece, turns: usize, (row, col): Offset) -> Offset {
    let shape = &SHAPES[piece as usize][turns];
    (row - shape.bottom, col - shape.left)
}

/// What a rotation's kicks do to a piece's place.
const fn of_place<const N: usize>(
    piece: Piece,
    turns: usize,
    (to, mut kicks): (usize, [Offset; N]),
) -> (usize, [Offset; N]) {
    let (turned, mut index) = (&SHAPES[piece as usize][to], 0);
    while index < N {
        let (rows, cols) = kicks[index];
        kicks[index] = from_place(piece, turns, (turned.bottom + rows, turned.left + cols));
        index += 1;
    }
    (to, kicks)
}

/// The places where a piece fits, by turns.
#[cfg_attr(not(unoptimised), inline(always))]
fn fits<P: Places>(piece: Piece, empty: P) -> [P; 4] {
    let mut fits = [empty; 4];
    each_turns!(Family::Others, TURNS => {
        let [a, b, c, d] = SHAPES[piece as usize][TURNS].cells;
        fits[TURNS] = empty.under(from_place(piece, TURNS, a))
            & empty.under(from_place(piece, TURNS, b))
            & empty.under(from_place(piece, TURNS, c))
            & empty.under(from_place(piece, TURNS, d));
    });
    fits
}

#[inline(always)]
fn resting<P: Places>(places: P, fits: P) -> P {
    places.and_not(fits.moved((-1, 0)))
}

/// Of these places for a T, those with three corners blocked, and those where that takes in both
/// beside its point.
#[inline(always)]
fn cornered<P: Places, const TURNS: usize>(places: P, empty: P) -> (P, P) {
    macro_rules! open {
        ($corner:expr) => {
            empty.under(const { from_place(Piece::T, TURNS, CORNERS[(TURNS + $corner) % 4]) })
        };
    }
    let (front, back) = ([open!(0), open!(1)], [open!(2), open!(3)]);
    let with_front = places.and_not(front[0] | front[1] | back[0] & back[1]);
    let with_back = places.and_not(back[0] | back[1] | front[0] & front[1]);
    (with_front | with_back, with_front)
}

/// Whether a T could rest anywhere with three corners blocked.
#[inline(always)]
fn has_slot<P: Places>(empty: P, fits: [P; 4]) -> bool {
    let mut slots = empty.and_not(empty);
    each_turns!(Family::Spinning, TURNS => {
        slots = slots | cornered::<P, TURNS>(resting(fits[TURNS], fits[TURNS]), empty).0
    });
    !slots.is_empty()
}

/// The poses of one piece, by turns.
struct Search<P, const KICKS: u8> {
    family: Family,
    rotation: Rotation,
    none: P,
    fits: [P; 4],
    reached: [P; 4],
    /// Where a T starts or arrives by each kind of [`Arrival`]. Shifts and falls are added last.
    arrivals: [[P; 4]; 3],
}

impl<P: Places, const KICKS: u8> Search<P, KICKS> {
    #[inline(always)]
    fn new(family: Family, rotation: Rotation, fits: [P; 4]) -> Self {
        let none = fits[0].and_not(fits[0]);
        Self {
            family,
            rotation,
            none,
            fits,
            reached: [none; 4],
            arrivals: [[none; 4]; 3],
        }
    }

    #[inline(always)]
    fn start_in(&mut self, air: [P; 4]) {
        each_turns!(self.family, TURNS => self.reached[TURNS] = self.fits[TURNS] & air[TURNS]);
    }

    #[inline(always)]
    fn start_at(&mut self, place: P, turns: usize, arrival: Arrival) {
        let turns = if self.family == Family::O { 0 } else { turns };
        self.reached[turns] = self.reached[turns] | place;
        self.arrivals[arrival as usize][turns] = place;
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn finish(&mut self, piece: Piece, empty: P) -> GuidelinePlacements {
        self.flood();
        let mut plain = [self.none; 4];
        each_turns!(self.family, TURNS => plain[TURNS] = resting(self.reached[TURNS], self.fits[TURNS]));
        if const { KICKS & OTHER_KICKS != 0 } && self.family == Family::Spinning {
            let mut sets = [self.none; 12];
            each_turns!(self.family, TURNS => {
                [sets[TURNS], sets[4 + TURNS], sets[8 + TURNS]] = self.by_spin::<TURNS>(plain[TURNS], empty)
            });
            return GuidelinePlacements::new(piece, sets);
        }
        if matches!(piece, Piece::I | Piece::S | Piece::Z) {
            // Half a turn gives these the same cells.
            let [a, b, c, d] = plain;
            plain = [a | c, b | d, self.none, self.none];
        }
        GuidelinePlacements::new(piece, plain)
    }

    #[inline(always)]
    fn by_spin<const TURNS: usize>(&self, resting: P, empty: P) -> [P; 3] {
        let (three_corners, with_front) = cornered::<P, TURNS>(resting, empty);
        let ([unturned, rotated, fifth_kick], reached) = (&self.arrivals, self.reached[TURNS]);
        let moved = unturned[TURNS]
            | reached.moved((1, 0))
            | reached.moved((0, 1))
            | reached.moved((0, -1));
        [
            resting.and_not(three_corners.and_not(moved)),
            three_corners.and_not(with_front) & rotated[TURNS],
            with_front & rotated[TURNS] | three_corners & fifth_kick[TURNS],
        ]
    }

    #[inline(always)]
    fn flood(&mut self) {
        each_turns!(self.family, TURNS => self.reached[TURNS] = self.reached[TURNS].fallen(self.fits[TURNS]));
        // Only a spin needs every way to a place. Otherwise the search is done once no place is left.
        let needs_all_ways = self.family == Family::Spinning;
        loop {
            let has_slid = self.slide();
            if !needs_all_ways && !self.misses_a_place() {
                break;
            }
            let has_turned = const { KICKS != 0 } && self.family != Family::O && self.rotate();
            if !(has_slid | has_turned) {
                break;
            }
        }
    }

    #[inline(always)]
    fn misses_a_place(&self) -> bool {
        let mut missed = self.none;
        each_turns!(self.family, TURNS => {
            missed = missed | resting(self.fits[TURNS].and_not(self.reached[TURNS]), self.fits[TURNS])
        });
        !missed.is_empty()
    }

    /// Adds what two shifts reach, with their falls. Tells whether the second found anything.
    #[inline(always)]
    fn slide(&mut self) -> bool {
        let mut fresh = self.none;
        each_turns!(self.family, TURNS => {
            let once = Self::shift_and_fall(self.reached[TURNS], self.fits[TURNS]);
            self.reached[TURNS] = Self::shift_and_fall(once, self.fits[TURNS]);
            fresh = fresh | self.reached[TURNS].and_not(once);
        });
        !fresh.is_empty()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn shift_and_fall(places: P, fits: P) -> P {
        (places | fits & (places.moved((0, 1)) | places.moved((0, -1)))).fallen(fits)
    }

    /// Adds what one rotation reaches, and tells whether that is anything.
    #[inline(always)]
    fn rotate(&mut self) -> bool {
        let mut turned = [self.none; 4];
        macro_rules! quarter_turns {
            ($kicks:expr, $piece:expr) => {
                each_turns!(self.family, TURNS => {
                    const fn way(clockwise: bool) -> (usize, [Offset; 5]) {
                        let is_i = matches!($piece, Piece::I);
                        of_place($piece, TURNS, kicks::quarter_turn($kicks, is_i, TURNS, clockwise))
                    }
                    self.quarter_turn(TURNS, const { way(true) }, &mut turned);
                    self.quarter_turn(TURNS, const { way(false) }, &mut turned);
                })
            };
        }
        if const { KICKS & KICKS_OF_I != 0 } && self.family == Family::I {
            if self.rotation.kicks == Kicks::Srs {
                quarter_turns!(Kicks::Srs, Piece::I);
            } else {
                quarter_turns!(Kicks::SrsPlus, Piece::I);
            }
        } else if const { KICKS & OTHER_KICKS != 0 } {
            quarter_turns!(Kicks::Srs, Piece::T);
        }
        if self.rotation.half_turns {
            each_turns!(self.family, TURNS => {
                let way = match self.family {
                    Family::I => const { of_place(Piece::I, TURNS, kicks::half_turn(TURNS)) },
                    _ => const { of_place(Piece::T, TURNS, kicks::half_turn(TURNS)) },
                };
                self.half_turn(TURNS, way, &mut turned);
            });
        }
        let mut fresh = self.none;
        each_turns!(self.family, TURNS => {
            fresh = fresh | turned[TURNS].and_not(self.reached[TURNS]);
            self.reached[TURNS] = (self.reached[TURNS] | turned[TURNS]).fallen(self.fits[TURNS]);
        });
        !fresh.is_empty()
    }

    #[inline(always)]
    fn quarter_turn(
        &mut self,
        from: usize,
        (to, kicks): (usize, [Offset; 5]),
        turned: &mut [P; 4],
    ) {
        let (left, fits) = (&mut { self.reached[from] }, self.fits[to]);
        let rotated = left.kick(fits, kicks[0])
            | left.kick(fits, kicks[1])
            | left.kick(fits, kicks[2])
            | left.kick(fits, kicks[3]);
        let fifth_kick = left.kick(fits, kicks[4]);
        turned[to] = turned[to] | rotated | fifth_kick;
        self.arrive(Arrival::Rotated, to, rotated);
        self.arrive(Arrival::FifthKick, to, fifth_kick);
    }

    #[inline(always)]
    fn half_turn(&mut self, from: usize, (to, kicks): (usize, [Offset; 6]), turned: &mut [P; 4]) {
        const { assert!(kicks::SRS_HALF_TURN_KICKS == 2) };
        let (left, fits) = (&mut { self.reached[from] }, self.fits[to]);
        let mut rotated = left.kick(fits, kicks[0]) | left.kick(fits, kicks[1]);
        if self.rotation.kicks == Kicks::SrsPlus {
            rotated = rotated
                | left.kick(fits, kicks[2])
                | left.kick(fits, kicks[3])
                | left.kick(fits, kicks[4])
                | left.kick(fits, kicks[5]);
        }
        turned[to] = turned[to] | rotated;
        self.arrive(Arrival::Rotated, to, rotated);
    }

    #[inline(always)]
    fn arrive(&mut self, arrival: Arrival, turns: usize, places: P) {
        if self.family == Family::Spinning {
            let all = &mut self.arrivals[arrival as usize][turns];
            *all = *all | places;
        }
    }
}
