//! A fixed estimate of a board, as a sum over its rows and columns.
//!
//! The terms and their weights are those that Robert Xiao published with his 2048 AI
//! (`nneonneo/2048-ai`).

use std::sync::LazyLock;

use gridrules::Position;
use gridrules::twenty48::Position2048;

use super::grid::Unpacked;
use super::packed::{Packed, RowTable, row_table};
use super::search::Evaluator;

const EMPTY_CELL: f32 = 270.0;
const MERGEABLE_TILE: f32 = 700.0;
const DISORDER: f32 = -47.0;
const MASS: f32 = -11.0;
const LOSS: f32 = -1_000_000.0;

static LINES: LazyLock<RowTable<f32>> = LazyLock::new(|| row_table(|cells| line_value(&cells)));

pub(super) struct Heuristic {
    cols: usize,
    lines: &'static [f32; 1 << 16],
    loss: f32,
}

impl Heuristic {
    pub(super) fn new(root: &Position2048) -> Self {
        let cols = root.cols();
        Self {
            cols,
            lines: &LINES,
            loss: board_value(root.cells(), cols) + LOSS,
        }
    }
}

impl Evaluator<Packed> for Heuristic {
    const POINT: f32 = 0.0;

    #[inline]
    fn evaluate(&self, grid: Packed) -> f32 {
        let sum = |[a, b, c, d]: [usize; 4]| {
            (self.lines[a] + self.lines[b]) + (self.lines[c] + self.lines[d])
        };
        sum(grid.rows()) + sum(grid.transposed().rows())
    }

    fn loss(&self) -> f32 {
        self.loss
    }
}

impl Evaluator<Unpacked> for Heuristic {
    const POINT: f32 = 0.0;

    fn evaluate(&self, grid: Unpacked) -> f32 {
        board_value(grid.0.board().cells(), self.cols)
    }

    fn loss(&self) -> f32 {
        self.loss
    }
}

fn board_value(cells: &[u8], cols: usize) -> f32 {
    let rows = cells.len() / cols;
    let column_value = |col: usize| {
        let column: [u8; 8] =
            std::array::from_fn(|row| cells.get(row * cols + col).copied().unwrap_or(0));
        line_value(&column[..rows])
    };
    cells
        .chunks(cols)
        .map(line_value)
        .chain((0..cols).map(column_value))
        .sum()
}

// Only exactly rounded operations are used, so that every platform gets the same numbers.
fn line_value(cells: &[u8]) -> f32 {
    let (mut value, mut previous, mut run) = (0.0, 0, 0);
    for &cell in cells {
        let exponent = f32::from(cell);
        value += MASS * exponent * exponent * exponent * exponent.sqrt();
        if cell == 0 {
            value += EMPTY_CELL;
            continue;
        }
        (previous, run) = (cell, if cell == previous { run + 1 } else { 1 });
        value += MERGEABLE_TILE
            * match run {
                1 => 0.0,
                2 => 2.0,
                _ => 1.0,
            };
    }
    let (mut rising, mut falling) = (0, 0);
    for pair in cells.windows(2) {
        let [before, after] = [pair[0], pair[1]].map(|cell| u32::from(cell).pow(4));
        rising += after.saturating_sub(before);
        falling += before.saturating_sub(after);
    }
    value + DISORDER * rising.min(falling) as f32
}

#[cfg(test)]
mod tests {
    use gridrules::{Game2048, Options};

    use super::super::grid::Grid;
    use super::*;

    #[test]
    fn the_table_agrees_with_the_plain_sum() {
        let mut game = Game2048::new(&Options::new()).unwrap();
        while let Some(action) = game.legal_actions().first() {
            let (evaluator, after) = (
                Heuristic::new(game.position()),
                game.position().afterstate(action).unwrap(),
            );
            let (packed, plain) = (
                evaluator.evaluate(Packed::new(&after)),
                evaluator.evaluate(Unpacked(after)),
            );
            assert!((packed - plain).abs() < 0.1, "{packed} is not {plain}");
            game.step(action).unwrap();
        }
    }
}
