//! Finds placements by trying every key from every place that the piece reaches.

use super::{Board, COLS, Piece, ROWS, Rotation, VISIBLE_TOP};
use crate::tetris::{DISTINCT_SHAPES, clear_lines};

/// How far a box can stick out above the board or to its left.
const MARGIN: usize = 2;

/// A flag for each row, column, number of turns and spin.
type Marks = [[[[bool; 3]; 4]; COLS + MARGIN]; ROWS + MARGIN];
const UNMARKED: Marks = [[[[false; 3]; 4]; COLS + MARGIN]; ROWS + MARGIN];

struct Search<'a, F> {
    board: &'a Board,
    /// By the top left of the box.
    reached: Marks,
    /// By the top left of the cells, with turns that give the same shape counted as one.
    reported: Marks,
    report: F,
}

impl<F: FnMut(Piece)> Search<'_, F> {
    fn visit(&mut self, piece: Piece) {
        let (row, col) = (piece.row + MARGIN as i32, piece.col + MARGIN as i32);
        let reached = &mut self.reached[row as usize][col as usize][piece.turns];
        if std::mem::replace(&mut reached[piece.spin as usize], true) {
            return;
        }
        match piece.moved(self.board, 1, 0) {
            Some(lower) => self.visit(lower),
            None => self.report_once(piece),
        }
        for right in [-1, 1] {
            if let Some(shifted) = piece.moved(self.board, 0, right) {
                self.visit(shifted);
            }
        }
        for clockwise in [false, true] {
            if let Some(turned) = piece.rotated(self.board, clockwise) {
                self.visit(turned);
            }
        }
        if let Some(turned) = piece.half_turned(self.board) {
            self.visit(turned);
        }
    }

    fn report_once(&mut self, mut piece: Piece) {
        piece.spin = piece.locking_spin(self.board);
        let (mut top, mut left) = (ROWS, COLS);
        for (row, col) in piece.cells() {
            (top, left) = (top.min(row as usize), left.min(col as usize));
        }
        let shape = piece.turns % DISTINCT_SHAPES[usize::from(piece.number)];
        if !std::mem::replace(
            &mut self.reported[top][left][shape][piece.spin as usize],
            true,
        ) {
            (self.report)(piece);
        }
    }
}

/// Reports each resting place that `piece` can reach, once for each distinct cells and spin.
pub fn for_each_placement(board: &Board, piece: Piece, report: impl FnMut(Piece)) {
    let mut search = Search {
        board,
        reached: UNMARKED,
        reported: UNMARKED,
        report,
    };
    search.visit(piece);
}

/// Counts the ways to place the pieces numbered in `queue`, telling placements apart by their
/// cells alone. The last piece's placements are counted without being played.
pub fn perft(board: &Board, queue: &[u8]) -> u64 {
    let Some((&number, rest)) = queue.split_first() else {
        return 1;
    };
    let Some(piece) = Piece::spawn(board, number, Rotation::default(), false) else {
        return 0;
    };
    let mut leaves = 0;
    // Only a T comes twice on the same cells, and then with the same box and turns.
    let mut counted = [[[false; 4]; COLS + MARGIN]; ROWS + MARGIN];
    for_each_placement(board, piece, |placed| {
        let (row, col) = (placed.row + MARGIN as i32, placed.col + MARGIN as i32);
        if std::mem::replace(&mut counted[row as usize][col as usize][placed.turns], true) {
            return;
        }
        if rest.is_empty() {
            leaves += 1;
        } else if placed.cells().iter().any(|&(row, _)| row >= VISIBLE_TOP) {
            let mut after = *board;
            placed.paint(&mut after, number + 1);
            clear_lines(&mut after, COLS);
            leaves += perft(&after, rest);
        }
    });
    leaves
}
