//! The features of Dellacherie and of Thiery and Scherrer, on a word for each column.

use super::matrix::Matrix;
use super::piece::{Placed, SHAPES};
use super::placement::Rating;
use crate::base::bits::ones;
use crate::base::vector::{Kernel, Simd, U8s, U32s, dispatch_narrow};

/// The names of a placement's features, in order. `docs/tetris.md` defines them.
pub const FEATURE_NAMES: [&str; 8] = [
    "landing_height",
    "eroded_cells",
    "row_transitions",
    "column_transitions",
    "holes",
    "cumulative_wells",
    "hole_depth",
    "rows_with_holes",
];

/// How many placements are counted together.
const RUN: usize = 64;

/// By piece and turns, four bits for each column of a shape, from its lowest and leftmost.
static NIBBLES: [[u16; 4]; 7] = {
    let (mut nibbles, mut index) = ([[0; 4]; 7], 0);
    while index < 7 * 4 * 4 {
        let (piece, turns) = (index / 16, index / 4 % 4);
        let shape = &SHAPES[piece][turns];
        let (row, col) = shape.cells[index % 4];
        nibbles[piece][turns] |= 1 << (4 * (col - shape.left) + shape.bottom - row);
        index += 1;
    }
    nibbles
};

/// A board, as a word for each column.
pub(super) struct Stack {
    /// From index 1, between walls, with bit 0 at the floor.
    columns: [u64; 18],
    rows: i32,
    cols: usize,
}

impl Stack {
    #[inline(always)]
    pub(super) fn new<const ROWS: usize, const COLS: usize>(matrix: &Matrix<ROWS, COLS>) -> Self {
        let (rows, cols) = (matrix.rows() as i32, matrix.cols());
        let mut columns = [(1 << rows) - 1; _];
        columns[1..=COLS].copy_from_slice(&matrix.columns::<COLS>());
        columns[cols + 1] = columns[0];
        Self {
            columns,
            rows,
            cols,
        }
    }

    /// The rows cleared by a piece that locks here, and its features.
    #[inline(always)]
    pub(super) fn evaluate(&self, at: Placed) -> (u8, [f32; 8]) {
        let (mut columns, wall) = (self.columns, self.columns[0]);
        let piece = at
            .cells()
            .map(|(row, col)| (1 << (self.rows - 1 - row) & wall, col));
        for (cell, col) in piece {
            columns[col as usize % 16 + 1] |= cell;
        }
        let inner = &mut columns[1..=self.cols];
        let mut full = inner.iter().fold(wall, |full, column| full & column);
        let cleared = full.count_ones();
        let eroded = cleared * piece.iter().filter(|(cell, _)| cell & full != 0).count() as u32;
        while let Some(row) = full.checked_ilog2() {
            let under = (1 << row) - 1;
            for column in &mut *inner {
                *column = *column & under | *column >> 1 & !under;
            }
            full &= under;
        }

        let mut across = (columns[self.cols] ^ wall).count_ones();
        let (mut along, mut holes, mut wells, mut covers, mut holed) = (0, 0, 0, 0, 0_u64);
        for &[left, cells, right] in columns.array_windows().take(self.cols) {
            let own = !cells & ((1 << (u64::BITS - cells.leading_zeros())) - 1);
            across += (left ^ cells).count_ones();
            along += (cells ^ (cells << 1 | 1)).count_ones();
            (holes, holed) = (holes + own.count_ones(), holed | own);
            // A carry that starts above a hole runs through the filled cells that cover it.
            covers += (cells & !(cells + (own << 1 & cells))).count_ones();
            let mut well = left & right & !cells;
            while well != 0 {
                wells += well.count_ones();
                well = well >> 1 & !cells;
            }
        }
        let counts = [
            eroded,
            across,
            along,
            holes,
            wells,
            covers,
            holed.count_ones(),
        ];
        (cleared as u8, self.features(at, counts))
    }

    /// With the counts that follow the landing height.
    #[inline(always)]
    fn features(&self, at: Placed, counts: [u32; 7]) -> [f32; 8] {
        let mut features = [(2 * (self.rows - 1) - at.top() - at.bottom()) as f32 / 2.0; 8];
        features[1..].copy_from_slice(&counts.map(|count| count as i32 as f32));
        features
    }

    /// [`Self::evaluate`], for the placement of each rating.
    // Not inlined, so that every preset shares one copy.
    #[inline(never)]
    pub(super) fn rate(&self, kernel: Kernel, ratings: &mut [Rating]) {
        // A piece adds up to four rows, and the row above those has a transition.
        let fits_lanes = self.columns[1..=self.cols]
            .iter()
            .all(|column| column >> (u32::BITS - 5) == 0);
        for ratings in ratings.chunks_mut(RUN) {
            let all = u64::MAX >> (RUN - ratings.len());
            let uncounted = match fits_lanes && ratings.len() > 1 {
                true => {
                    dispatch_narrow!(kernel.settled(), |simd| self.rate_in_lanes(simd.x32(), ratings), else all)
                }
                false => all,
            };
            kernel.vectorise(
                #[inline(always)]
                || {
                    for index in ones(uncounted) {
                        let rating = &mut ratings[index];
                        (rating.rows_cleared, rating.features) =
                            self.evaluate(rating.placement.placed());
                    }
                },
            );
        }
    }

    /// Gives a bit for each placement that clears a row, and whose features are therefore wrong.
    #[inline(always)]
    fn rate_in_lanes<S: Simd>(&self, simd: S, ratings: &mut [Rating]) -> u64 {
        let [mut shapes, mut lefts, mut bottoms] = [[0; RUN]; 3];
        for (index, Rating { placement, .. }) in (0..RUN).zip(&*ratings) {
            shapes[index] =
                NIBBLES[placement.piece as usize][usize::from(placement.turns % 4)].into();
            lefts[index] = placement.left as u32;
            bottoms[index] = 1 << (self.rows - 1 - i32::from(placement.bottom));
        }
        let (mut counts, mut clearing) = ([[0; RUN]; 7], 0);
        for first in (0..ratings.len().min(RUN)).step_by(U32s::<S>::LANES) {
            let own = self.count(
                U32s::load(simd, &shapes[first..]),
                U32s::load(simd, &lefts[first..]),
                U32s::load(simd, &bottoms[first..]),
            );
            for (counts, own) in counts.iter_mut().zip(own) {
                own.store(&mut counts[first..]);
            }
        }
        for (index, rating) in (0..RUN).zip(ratings) {
            let own = std::array::from_fn(|feature| counts[feature][index]);
            rating.features = self.features(rating.placement.placed(), own);
            clearing |= u64::from(own[0] != 0) << index;
        }
        clearing
    }

    /// The counts of [`Self::evaluate`], for a piece in each lane, with the full rows for the first.
    /// A piece is its [`NIBBLES`], its first column and the bit of its lowest row.
    #[inline(always)]
    fn count<S: Simd>(&self, shapes: U32s<S>, lefts: U32s<S>, bottoms: U32s<S>) -> [U32s<S>; 7] {
        let simd = shapes.simd();
        let (none, wall) = (U32s::zero(simd), U32s::splat(simd, self.columns[0] as u32));
        let [mut across, mut along, mut holes, mut covers] = [U8s::zero(simd); 4];
        let (mut wells, mut holed, mut full) = (none, none, wall);
        // It starts on the left wall, which has only its transitions to count.
        let (mut left, mut cells, mut piece) = (wall, wall, none);
        for (col, &column) in (0..).zip(&self.columns[1..=self.cols + 1]) {
            piece = piece >> 4 | shapes & lefts.equal(U32s::splat(simd, col));
            let right = (((piece & 15) * bottoms) | column as u32) & wall;
            across += bits(cells ^ right);
            if col > 0 {
                let mut under = cells;
                for shift in [1, 2, 4, 8, 16] {
                    under |= under >> shift;
                }
                let own = under.and_not(cells);
                along += bits(cells ^ (cells << 1 | 1));
                holes += bits(own);
                covers += bits(cells.and_not(cells + (own << 1 & cells)));
                let (mut well, mut depths) = ((left & right).and_not(cells), U8s::zero(simd));
                // Four rows at a time, since the end is hard to predict.
                while !well.is_zero() {
                    for _ in 0..4 {
                        depths += bits(well);
                        well = (well >> 1).and_not(cells);
                    }
                }
                (wells, holed, full) = (wells + total(depths), holed | own, full & cells);
            }
            (left, cells) = (cells, right);
        }
        // Each empty row that a lane has no room for has two transitions.
        let across = total(across) + 2 * (self.rows as u32).saturating_sub(u32::BITS);
        [
            full,
            across,
            total(along),
            total(holes),
            wells,
            total(covers),
            holed.count_ones(),
        ]
    }
}

/// How many bits each byte has set.
#[inline(always)]
fn bits<S: Simd>(lanes: U32s<S>) -> U8s<S> {
    lanes.cast::<u8>().count_ones()
}

/// The sum of each lane's bytes.
#[inline(always)]
fn total<S: Simd>(bytes: U8s<S>) -> U32s<S> {
    let lanes = bytes.cast::<u32>();
    let pairs = (lanes & 0x00ff_00ff) + (lanes >> 8 & 0x00ff_00ff);
    (pairs + (pairs << 16)) >> 16
}
