//! Boards as one-hot planes.

use gridrules::batch::Layout;

/// The shape of one board's planes: one for each value of a cell, the empty one first.
pub fn shape(layout: &Layout) -> [usize; 3] {
    [usize::from(layout.max_cell) + 1, layout.rows, layout.cols]
}

/// Writes the planes of each board in turn.
pub fn write(layout: &Layout, boards: &[u8], planes: &mut [u8]) {
    let [count, rows, cols] = shape(layout);
    let cells = rows * cols;
    let boards = boards.chunks_exact(cells);
    for (board, planes) in boards.zip(planes.chunks_exact_mut(count * cells)) {
        planes.fill(0);
        for (cell, &value) in board.iter().enumerate() {
            planes[usize::from(value) * cells + cell] = 1;
        }
    }
}
