//! Boards as planes of 0 and 1, a plane for each value of a cell.

use super::Layout;
use crate::base::vector::{Kernel, Simd, U8s, dispatch_narrow};

/// Writes the planes of whole boards, if there is room for any.
pub(crate) fn write_planes(kernel: Kernel, layout: &Layout, boards: &[u8], planes: &mut [u8]) {
    if planes.is_empty() {
        return;
    }
    let [count, rows, cols] = layout.planes_shape();
    let cells = rows * cols;
    let done = dispatch_narrow!(kernel, |simd| match cells {
        ..=16 => write_small(simd, cells, count, boards, planes),
        _ => write_large(simd, cells, count, boards, planes),
    }, else 0);
    let planes = planes[done * count * cells..].chunks_exact_mut(count * cells);
    for (board, planes) in boards[done * cells..].chunks_exact(cells).zip(planes) {
        for (value, plane) in planes.chunks_exact_mut(cells).enumerate() {
            for (flag, &cell) in plane.iter_mut().zip(board) {
                *flag = u8::from(cell == value as u8);
            }
        }
    }
}

/// Whole vectors spill over into what is written next. So this stops at the first board that has
/// no room after it, and gives that one's index.
#[inline(always)]
fn write_large<S: Simd>(
    simd: S,
    cells: usize,
    count: usize,
    boards: &[u8],
    planes: &mut [u8],
) -> usize {
    let (reach, mut index) = (cells.next_multiple_of(S::BYTES), 0);
    while let Some(board) = boards[index * cells..].get(..reach) {
        for value in 0..count {
            let plane = &mut planes[(index * count + value) * cells..][..reach];
            let value = U8s::splat(simd, value as u8);
            let runs = board.chunks_exact(S::BYTES);
            for (run, flags) in runs.zip(plane.chunks_exact_mut(S::BYTES)) {
                (U8s::load(simd, run).equal(value) & 1).store(flags);
            }
        }
        index += 1;
    }
    index
}

/// [`write_large`] for boards of at most a block, with as many planes in a vector as fit.
#[inline(always)]
fn write_small<S: Simd>(
    simd: S,
    cells: usize,
    count: usize,
    boards: &[u8],
    planes: &mut [u8],
) -> usize {
    // Vectors cannot divide. This is exact for so few lanes and cells.
    let (reciprocal, together) = (1024_u16.div_ceil(cells as u16), S::BYTES / cells);
    let plane_of = |lane: usize| ((lane as u16 * reciprocal) >> 10) as u8;
    let first_values = U8s::from_fn(simd, plane_of);
    let places = U8s::from_fn(simd, |lane| lane as u8 - plane_of(lane) * cells as u8);
    let (stride, mut index) = (together * cells, 0);
    let reach = (count - 1) / together * stride + S::BYTES;
    while let Some(&board) = boards[index * cells..].first_chunk()
        && let Some(own) = planes[index * count * cells..].get_mut(..reach)
    {
        let board = U8s::repeat(simd, board).shuffle(places);
        let (mut values, mut start) = (first_values, 0);
        while start <= reach - S::BYTES {
            (board.equal(values) & 1).store(&mut own[start..]);
            (values, start) = (values + together as u8, start + stride);
        }
        index += 1;
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn every_kernel_flags_each_cell_in_its_values_plane() {
        let rng = &mut Rng::new(0, 0);
        for (kernel, cols) in Kernel::available().flat_map(|k| (1..70).map(move |cols| (k, cols))) {
            let max_cell = [0, 1, 4, 17, 255][rng.below(5) as usize];
            let layout = Layout {
                rows: 1,
                cols,
                max_cell,
                state_max: &[],
                num_actions: 1,
            };
            let (count, length) = (usize::from(max_cell) + 1, cols * rng.below(40) as usize);
            let boards: Vec<_> = (0..length).map(|_| rng.below(count as u32) as u8).collect();
            let (mut planes, mut expected) = (vec![9; length * count], vec![0; length * count]);
            for (at, &value) in boards.iter().enumerate() {
                expected[(at / cols * count + usize::from(value)) * cols + at % cols] = 1;
            }
            write_planes(kernel, &layout, &boards, &mut planes);
            assert!(planes == expected, "{} {layout:?}", kernel.name());
        }
    }
}
