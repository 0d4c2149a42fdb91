//! A matrix's rows, turned into columns.

use crate::base::vector::{Simd, U8s, dispatch_narrow};
use crate::games::tetris::guideline::field::{COLS, GuidelineMatrix};

/// A word for each, with bit 0 at the floor.
pub(super) fn columns(matrix: &GuidelineMatrix) -> [u64; COLS as usize] {
    // Play all but never gets above the 32 rows that a vector has bytes for.
    if matrix.window(0) | matrix.window(4) != 0 {
        return matrix.columns();
    }
    dispatch_narrow!(matrix.kernel().settled(), |simd| lowest_rows(simd.x32(), matrix), else matrix.columns())
}

#[inline(always)]
fn lowest_rows<S: Simd>(simd: S, matrix: &GuidelineMatrix) -> [u64; COLS as usize] {
    /// The low bytes of eight rows from the last up, and then the high ones.
    const SPLIT: [u8; 16] = [14, 12, 10, 8, 6, 4, 2, 0, 15, 13, 11, 9, 7, 5, 3, 1];
    let mut halves = [U8s::zero(simd).cast::<u64>(); 2];
    for (half, top) in halves.iter_mut().zip([32, 24]) {
        let eight = |top| bytemuck::cast([top, top + 4].map(|top| matrix.window(top).to_le()));
        let rows = U8s::from_blocks(simd, |block| eight(top - 16 * block as i32));
        *half = rows.shuffle(U8s::repeat(simd, SPLIT)).cast();
    }
    let bytes = halves[0].interleave(halves[1]);
    let mut columns = [0; _];
    for (col, column) in columns.iter_mut().enumerate() {
        *column = (bytes[col / 8] << (7 - col as u32 % 8)).cast().high_bits();
    }
    columns
}
