//! An n-tuple network: the points still to come, as a sum of weights that groups of six cells index.
//!
//! The four tuples are those of Yeh, Wu, Hsueh, Chang, Liang and Chiang (2016). Each is laid over
//! the board in all eight symmetries, which share its weights.

use super::packed::Packed;
use super::search::Judge;

const TUPLE_SIZE: usize = 1 << 24;
const LOOKUPS: usize = 4 * 8;

#[derive(Clone, PartialEq)]
pub(crate) struct Network {
    pub(crate) weights: Box<[f32; Self::SIZE]>,
}

impl Network {
    pub(crate) const SIZE: usize = 4 * TUPLE_SIZE;

    pub(crate) fn new() -> Self {
        let weights = vec![0.0; Self::SIZE].into_boxed_slice();
        Self {
            weights: weights.try_into().expect("the length is the size"),
        }
    }

    /// Moves the board's worth towards `target` by the share `rate`, and returns its new worth.
    #[inline]
    pub(super) fn learn(&mut self, grid: Packed, target: f32, rate: f32) -> f32 {
        let indices = indices(grid);
        let worth = self.sum(&indices);
        let change = rate * (target - worth);
        for &index in indices.as_flattened() {
            self.weights[index as usize % Self::SIZE] += change / LOOKUPS as f32;
        }
        worth + change
    }

    #[inline]
    fn sum(&self, indices: &[[u32; 4]; 8]) -> f32 {
        let mut sums = [0.0; 4];
        for symmetry in indices {
            for (sum, &index) in sums.iter_mut().zip(symmetry) {
                *sum += self.weights[index as usize % Self::SIZE];
            }
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }
}

impl Judge<Packed> for Network {
    const POINT: f32 = 1.0;

    #[inline]
    fn worth(&self, grid: Packed) -> f32 {
        self.sum(&indices(grid))
    }

    fn loss(&self) -> f32 {
        0.0
    }
}

/// The cells 0 1 2 3 4 5, then 4 5 6 7 8 9, then 0 1 2 4 5 6, then 4 5 6 8 9 10, in each symmetry.
#[inline]
fn indices(grid: Packed) -> [[u32; 4]; 8] {
    let mut indices = [[0; 4]; 8];
    for (indices, grid) in indices
        .as_chunks_mut::<4>()
        .0
        .iter_mut()
        .zip([grid, grid.transposed()])
    {
        let mirrored = grid.mirrored();
        for (indices, Packed(cells)) in
            indices
                .iter_mut()
                .zip([grid, grid.flipped(), mirrored, mirrored.flipped()])
        {
            let line = |cells: u32| cells & 0xff_ffff;
            let block = |cells: u32| cells & 0xfff | cells >> 4 & 0xff_f000;
            let (outer, inner, table) = (cells as u32, (cells >> 16) as u32, TUPLE_SIZE as u32);
            *indices = [
                line(outer),
                line(inner) + table,
                block(outer) + 2 * table,
                block(inner) + 3 * table,
            ];
        }
    }
    indices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_its_tuple_and_cells_as_hexadecimal_digits() {
        let each_cell_holds_its_number = Packed(0xfedc_ba98_7654_3210);
        let indices = indices(each_cell_holds_its_number);
        assert_eq!(indices[0], [0x054_3210, 0x198_7654, 0x265_4210, 0x3a9_8654]);
        let mut firsts = indices.map(|tuples| tuples[0] & 0xff);
        firsts.sort_unstable();
        // From each corner, along each edge.
        assert_eq!(firsts, [0x10, 0x23, 0x40, 0x73, 0x8c, 0xbf, 0xdc, 0xef]);
    }
}
