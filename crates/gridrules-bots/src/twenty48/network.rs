//! An n-tuple network: the points still to come, as a sum of weights that groups of six cells index.
//!
//! The four tuples are those of Yeh, Wu, Hsueh, Chang, Liang and Chiang (2016). Each is laid over
//! the board in all eight symmetries, which share its weights.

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

impl Evaluator<Packed> for Network {
    const POINT: f32 = 1.0;

    #[inline]
    fn evaluate(&self, grid: Packed) -> f32 {
        self.sum(&places(grid))
    }

    fn loss(&self) -> f32 {
        0.0
    }
}

#[inline(always)]
pub(super) fn places(grid: Packed) -> Places {
    let mut places = indices(grid);
    places.iter_mut().for_each(|index| *index = place(*index));
    places
}

/// Where a weight lies in memory. The two low bits of every cell come first, so boards that differ
/// only in small tiles share cache lines and pages.
#[inline(always)]
pub(super) fn place(index: u32) -> u32 {
    let differing = (index ^ index >> 10) & 0xccc;
    index ^ differing ^ differing << 10
}

#[inline(always)]
fn indices(grid: Packed) -> [u32; LOOKUPS] {
    let (symmetries, mut indices) = (Symmetries::of(grid), [0; LOOKUPS]);
    for (tuple, indices) in indices.as_chunks_mut().0.iter_mut().enumerate() {
        *indices = (symmetries.digits(tuple)).map(|digits| (tuple * TUPLE_SIZE) as u32 | digits);
    }
    indices
}

/// A board in each symmetry: the top two rows, and the middle two.
pub(super) struct Symmetries([[u32; SYMMETRIES]; 2]);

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
        Self(rows)
    }

    /// The tuples are the cells 0 1 2 3 4 5, then 4 5 6 7 8 9, then 0 1 2 4 5 6, then 4 5 6 8 9 10.
    #[inline(always)]
    fn digits(&self, tuple: usize) -> [u32; SYMMETRIES] {
        let (near, far) = if tuple < 2 {
            (0xff_ffff, 0)
        } else {
            (0xfff, 0xff_f000)
        };
        self.0[tuple % 2].map(|cells| cells & near | cells >> 4 & far)
    }

    /// The places within one tuple's weights.
    #[inline(always)]
    pub(super) fn places(&self, tuple: usize) -> [u32; SYMMETRIES] {
        self.digits(tuple).map(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_its_tuple_and_cells_as_hexadecimal_digits() {
        let each_cell_holds_its_number = Packed(0xfedc_ba98_7654_3210);
        let indices = indices(each_cell_holds_its_number);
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
