//! An n-tuple network: the points still to come, as a sum of weights that groups of six cells index.
//!
//! The four tuples are those of Yeh, Wu, Hsueh, Chang, Liang and Chiang (2016). Each is laid over
//! the board in all eight symmetries, which share its weights.

use super::compact::PAGE;
use super::packed::Packed;
use super::search::Evaluator;
use super::zeroed::Zeroed;
use crate::Result;

pub(super) const TUPLES: usize = 4;
pub(super) const TUPLE_SIZE: usize = 1 << 24;
pub(super) const SYMMETRIES: usize = 8;
const LOOKUPS: usize = TUPLES * SYMMETRIES;

pub(crate) struct Network {
    /// The weights, by [`place`].
    memory: Zeroed<f32>,
}

/// The places of one board's weights.
pub(super) type Places = [u32; LOOKUPS];

impl Network {
    pub(crate) const SIZE: usize = TUPLES * TUPLE_SIZE;

    pub(crate) fn new() -> Result<Self> {
        Zeroed::new(Self::SIZE, "an n-tuple network").map(|memory| Self { memory })
    }

    #[inline(always)]
    pub(super) fn weights(&self) -> &[f32] {
        &self.memory[..Self::SIZE]
    }

    #[inline(always)]
    pub(super) fn weights_mut(&mut self) -> &mut [f32] {
        &mut self.memory[..Self::SIZE]
    }

    /// The weights that are not 0, each with its index, in ascending order.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (u32, f32)> {
        let weights = self.weights();
        (0..Self::SIZE as u32)
            .map(|index| (index, weights[place(index) as usize]))
            .filter(|&(_, weight)| weight != 0.0)
    }

    pub(crate) fn set(&mut self, index: u32, weight: f32) {
        self.weights_mut()[place(index) as usize] = weight;
    }

    /// The points that it expects of a whole game: its mean value for two of this tile along an edge.
    pub(super) fn opening_value(&self, exponent: u8) -> f32 {
        let openings = [0x11, 0x101, 0x1001, 0x110]
            .map(|cells| self.evaluate(Packed(cells * u64::from(exponent))));
        openings.iter().sum::<f32>() / openings.len() as f32
    }
}

/// The weights of a network, however they are kept.
pub(super) trait Summed {
    fn sum(&self, places: &Places) -> f32;
}

impl Summed for Network {
    #[inline(always)]
    fn sum(&self, places: &Places) -> f32 {
        let (weights, mut sums) = (self.weights(), [0.0; 4]);
        for four in places.as_chunks::<4>().0 {
            for (sum, &place) in sums.iter_mut().zip(four) {
                *sum += weights[place as usize % Self::SIZE];
            }
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        *self.memory == *other.memory
    }
}

impl<N: Summed> Evaluator<Packed> for N {
    const POINT: f32 = 1.0;
    const GUIDES: bool = true;

    #[inline]
    fn evaluate(&self, grid: Packed) -> f32 {
        self.sum(&Symmetries::of(grid).all_places())
    }

    fn loss(&self) -> f32 {
        0.0
    }
}

/// Where a weight lies in memory. The two low bits of every cell come first, so boards that differ
/// only in small tiles share cache lines and pages.
#[inline(always)]
pub(super) fn place(index: u32) -> u32 {
    let differing = (index ^ index >> 10) & 0xccc;
    index ^ differing ^ differing << 10
}

/// A board in each symmetry.
pub(super) struct Symmetries {
    /// The top two rows, and the middle two.
    rows: [[u32; SYMMETRIES]; 2],
    /// How far each symmetry's weights are moved round their tuple's table.
    shifts: [u32; SYMMETRIES],
}

impl Symmetries {
    #[inline(always)]
    pub(super) fn of(grid: Packed) -> Self {
        let mut rows = [[0; SYMMETRIES]; 2];
        for (half, grid) in [grid, grid.transposed()].into_iter().enumerate() {
            let mirrored = grid.mirrored();
            let four = [grid, grid.flipped(), mirrored, mirrored.flipped()];
            for (at, Packed(cells)) in (4 * half..).zip(four) {
                (rows[0][at], rows[1][at]) = (cells as u32, (cells >> 16) as u32);
            }
        }
        let shifts = [0; SYMMETRIES];
        Self { rows, shifts }
    }

    /// The symmetries of the upright board, where each has weights of its own in each stage. So a
    /// pattern of small tiles can be safe in one place and deadly in another.
    ///
    /// The sets of weights overlap in the table, but so few are used that they seldom meet.
    #[inline(always)]
    pub(super) fn apart(grid: Packed, stage: u32) -> Self {
        let shift = |symmetry| {
            let set = stage * SYMMETRIES as u32 + symmetry as u32;
            (set.wrapping_mul(0x9e37_79b1) >> 8) / PAGE as u32 * PAGE as u32
        };
        Self {
            shifts: std::array::from_fn(shift),
            ..Self::of(grid.upright())
        }
    }

    /// The tuples are the cells 0 1 2 3 4 5, then 4 5 6 7 8 9, then 0 1 2 4 5 6, then 4 5 6 8 9 10.
    #[inline(always)]
    fn digits(&self, tuple: usize) -> [u32; SYMMETRIES] {
        let (near, far) = if tuple < 2 {
            (0xff_ffff, 0)
        } else {
            (0xfff, 0xff_f000)
        };
        self.rows[tuple % 2].map(|cells| cells & near | cells >> 4 & far)
    }

    /// The places within one tuple's weights.
    #[inline(always)]
    pub(super) fn places(&self, tuple: usize) -> [u32; SYMMETRIES] {
        let mut places = self.digits(tuple);
        for (digits, shift) in places.iter_mut().zip(self.shifts) {
            *digits = (place(*digits) + shift) % TUPLE_SIZE as u32;
        }
        places
    }

    #[inline(always)]
    pub(super) fn all_places(&self) -> Places {
        let mut all = [0; LOOKUPS];
        for (tuple, places) in all.as_chunks_mut().0.iter_mut().enumerate() {
            *places = (self.places(tuple)).map(|place| (tuple * TUPLE_SIZE) as u32 | place);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_its_tuple_and_cells_as_hexadecimal_digits() {
        let each_cell_holds_its_number = Packed(0xfedc_ba98_7654_3210);
        // Taking a place twice gives the index back.
        let indices = Symmetries::of(each_cell_holds_its_number)
            .all_places()
            .map(place);
        assert_eq!(
            [0, 8, 16, 24].map(|at| indices[at]),
            [0x054_3210, 0x198_7654, 0x265_4210, 0x3a9_8654]
        );
        let mut firsts = std::array::from_fn::<_, 8, _>(|at| indices[at] & 0xff);
        firsts.sort_unstable();
        // From each corner, along each edge.
        assert_eq!(firsts, [0x10, 0x23, 0x40, 0x73, 0x8c, 0xbf, 0xdc, 0xef]);
    }
}
