//! Finds every pose that a piece can reach within one band, by a flood fill over all at once.

use super::bitboard::Bitboard;
use super::poses::{self, Empty, FIRST_OWN_ROW, OWN_ROWS, Poses, STRIDE, Sets, fallen, sideways};
use super::spins::{cornered, stuck};
use super::turns::{ByTurns, Moving, each_turns, flipped, roll, turn, turn_i};
use crate::base::vector::{Portable, Simd, dispatch};
use crate::games::tetris::Piece;
use crate::games::tetris::guideline::kicks::Kicks;
use crate::games::tetris::piece::SHAPES;

/// A search of one band.
#[derive(Clone, Copy)]
pub(super) struct Flood<'a> {
    pub(super) board: &'a Bitboard,
    pub(super) piece: Piece,
    pub(super) first_row: i8,
    /// The poses to start from, or else all down to the band's first own row.
    pub(super) starts: Option<&'a Sets>,
    /// Whether each pose counts. Otherwise the search is done once no resting one is left.
    pub(super) is_thorough: bool,
    pub(super) tells_corners: bool,
    pub(super) tells_stuck: bool,
    /// How many [rolls](roll) come before the first kicks, which cost several times more.
    pub(super) rolls: u8,
}

/// What a [`Flood`] finds.
#[derive(Clone, Copy, Default)]
pub(super) struct Found {
    pub(super) reached: Sets,
    /// In the band's own rows, and with the fewest turns that give their cells.
    pub(super) resting: Sets,
    /// How many rest.
    pub(super) count: u32,
    /// Whether the search goes on in the band below.
    pub(super) spills: bool,
    /// Whether a pose rests with three corners blocked, or stuck, where that is told.
    pub(super) may_spin: bool,
}

impl Found {
    #[inline(always)]
    fn new<S: Simd>(reached: ByTurns<S>, mut resting: ByTurns<S>, may_spin: bool) -> Self {
        let all = reached[0] | reached[1] | reached[2] | reached[3] | resting[0];
        for resting in &mut resting {
            *resting = *resting & OWN_ROWS;
        }
        Self {
            reached: poses::stored(reached),
            resting: poses::stored(resting),
            count: poses::count(resting),
            spills: !(all >> (FIRST_OWN_ROW as u32 + STRIDE)).is_zero(),
            may_spin,
        }
    }
}

impl Flood<'_> {
    // Not inlined, or each crate that calls it would compile the search again.
    #[inline(never)]
    pub(super) fn run(&self) -> Found {
        match self.board.kernel.settled().level() {
            // AVX-512 has twice the registers and better shuffles, even for vectors of 32 bytes.
            Some(level) => dispatch!(level, |simd| self.fill(simd.x32())),
            None => dispatch!(@run Portable, self.fill(Portable.x32())),
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S) -> Found {
        let empty = Empty::new(simd, &self.board.columns, self.first_row);
        let none = Poses::zero(simd);
        let mut reached = match self.starts {
            Some(starts) => poses::load(simd, starts),
            None => [Poses::splat(simd, (2 << FIRST_OWN_ROW) - 1); 4],
        };
        if self.piece == Piece::O {
            let fits = square_fits(&empty);
            let poses = self.slide(reached[0], fits);
            let resting = poses.and_not(fits >> 1);
            let may_spin = self.tells_stuck && !stuck(resting, fits).is_zero();
            return Found::new(
                [poses, none, none, none],
                [resting, none, none, none],
                may_spin,
            );
        }
        let fits = fits(self.piece, &empty);
        self.spread(&mut reached, &fits);
        let mut resting = reached;
        for turns in 0..4 {
            resting[turns] = reached[turns].and_not(fits[turns] >> 1);
        }
        let [a, b, c, d] = resting;
        if matches!(self.piece, Piece::I | Piece::S | Piece::Z) {
            // Half a turn gives these the same cells, a row lower or a column further left.
            resting = [a | c << 1, b | sideways(d, -1), none, none];
        }
        let mut may_spin =
            self.tells_corners && !((a | b | c | d) & cornered(&empty) & OWN_ROWS).is_zero();
        if self.tells_stuck {
            let mut any = none;
            for turns in 0..4 {
                any |= stuck(resting[turns], fits[turns]);
            }
            may_spin |= !any.is_zero();
        }
        Found::new(reached, resting, may_spin)
    }

    /// What shifts and falls reach.
    #[inline(always)]
    fn slide<S: Simd>(&self, starts: Poses<S>, fits: Poses<S>) -> Poses<S> {
        let (mut poses, wanted) = (fallen(starts & fits, fits), self.wanted(fits));
        loop {
            let once = Moving::<S, 3>::shifting(poses, fits).landed();
            poses = Moving::<S, 3>::shifting(once, fits).landed();
            if poses.and_not(once).is_zero() || wanted.and_not(poses).is_zero() {
                return poses;
            }
        }
    }

    /// The poses whose reaching ends the search.
    #[inline(always)]
    fn wanted<S: Simd>(&self, fits: Poses<S>) -> Poses<S> {
        fits.and_not(fits >> 1 & if self.is_thorough { 0 } else { !0 })
    }

    /// Adds what any keys reach.
    #[inline(always)]
    fn spread<S: Simd>(&self, reached: &mut ByTurns<S>, fits: &ByTurns<S>) {
        let mut wanted = *fits;
        for turns in 0..4 {
            wanted[turns] = self.wanted(fits[turns]);
            reached[turns] = fallen(reached[turns] & fits[turns], fits[turns]);
        }
        for _ in 0..self.rolls {
            roll(reached, fits);
        }
        let rotation = self.board.rotation;
        // A loop for each, since one for all would work out every kind of kick beforehand.
        macro_rules! repeat {
            ($turn:expr) => {
                loop {
                    let before = *reached;
                    $turn;
                    if !has_more(&wanted, reached) {
                        break;
                    }
                    if has_more(reached, &before) {
                        continue;
                    }
                    // Half turns seldom add anything, so they wait until nothing else does.
                    if !rotation.half_turns {
                        break;
                    }
                    *reached = flipped(before, *fits, rotation.kicks);
                    if !has_more(reached, &before) {
                        break;
                    }
                }
            };
        }
        if has_more(&wanted, reached) {
            match (self.piece, rotation.kicks) {
                (Piece::I, Kicks::Srs) => repeat!(turn_i::<S, false>(reached, fits)),
                (Piece::I, Kicks::SrsPlus) => repeat!(turn_i::<S, true>(reached, fits)),
                _ => repeat!(turn(reached, fits)),
            }
        }
    }
}

/// The poses at which an O fits.
#[inline(always)]
pub(super) fn square_fits<S: Simd>(empty: &Empty<S>) -> Poses<S> {
    let left = empty.at((0, 0)) & empty.at((1, 0));
    left & sideways(left, -1)
}

/// The poses at which a piece other than O fits, by turns.
#[inline(always)]
pub(super) fn fits<S: Simd>(piece: Piece, empty: &Empty<S>) -> ByTurns<S> {
    if piece == Piece::I {
        let upright = empty.at((0, 0)) & empty.at((1, 0)) & empty.at((2, 0)) & empty.at((3, 0));
        let high = empty.at((1, 0)) & empty.at((1, 1)) & empty.at((1, 2)) & empty.at((1, 3));
        let low = empty.at((2, 0)) & empty.at((2, 1)) & empty.at((2, 2)) & empty.at((2, 3));
        return [high, sideways(upright, -2), low, sideways(upright, -1)];
    }
    let mut cells = [[empty.at((0, 0)); 3]; 3];
    for (row, cells) in (0..).zip(&mut cells) {
        *cells = [empty.at((row, 0)), empty.at((row, 1)), empty.at((row, 2))];
    }
    macro_rules! fits {
        ($piece:expr) => {{
            let mut fits = [empty.at((0, 0)); 4];
            each_turns!(TURNS => {
                let [a, b, c, d] = const { SHAPES[$piece as usize][TURNS].cells };
                fits[TURNS] = cells[a.0 as usize][a.1 as usize] & cells[b.0 as usize][b.1 as usize] & cells[c.0 as usize][c.1 as usize] & cells[d.0 as usize][d.1 as usize];
            });
            fits
        }};
    }
    match piece {
        Piece::L => fits!(Piece::L),
        Piece::J => fits!(Piece::J),
        Piece::S => fits!(Piece::S),
        Piece::Z => fits!(Piece::Z),
        _ => fits!(Piece::T),
    }
}

/// Whether the first sets have a pose that the second lack.
#[inline(always)]
fn has_more<S: Simd>(a: &ByTurns<S>, b: &ByTurns<S>) -> bool {
    let more = a[0].and_not(b[0]) | a[1].and_not(b[1]) | a[2].and_not(b[2]) | a[3].and_not(b[3]);
    !more.is_zero()
}
