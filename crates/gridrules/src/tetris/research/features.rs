//! The features of Dellacherie and of Thiery and Scherrer, on a word for each column.

use std::ops::Deref;

use super::ResearchPosition;
use crate::{Afterstate, Position, kernel};

/// The names of [`ResearchPlacement::features`], in order. `docs/tetris.md` defines them.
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

/// A legal action of [`ResearchTetris`](super::ResearchTetris), with what it leads to.
#[derive(Clone, Copy, Debug)]
pub struct ResearchPlacement<'a> {
    position: &'a ResearchPosition,
    /// The action.
    pub action: usize,
    /// How many rows it clears.
    pub rows_cleared: u8,
    /// See [`FEATURE_NAMES`]. All but the first two are taken after rows clear.
    pub features: [f32; 8],
}

impl ResearchPlacement<'_> {
    /// The afterstate, which is built only when asked for.
    ///
    /// # Panics
    ///
    /// If `action` has been changed to one that is not legal.
    #[inline]
    pub fn afterstate(&self) -> Afterstate<ResearchPosition> {
        self.position
            .afterstate(self.action)
            .expect("a placement's action is legal")
    }
}

/// A slice of placements, with no heap.
#[derive(Clone, Debug)]
pub struct ResearchPlacements<'a> {
    count: usize,
    // A piece has at most 15 + 15 + 14 + 14 placements.
    all: [ResearchPlacement<'a>; 58],
}

impl<'a> Deref for ResearchPlacements<'a> {
    type Target = [ResearchPlacement<'a>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.all[..self.count]
    }
}

impl ResearchPosition {
    /// Every legal action, in ascending order, with its rows cleared, features and afterstate.
    pub fn placements(&self) -> ResearchPlacements<'_> {
        let blank = ResearchPlacement {
            position: self,
            action: 0,
            rows_cleared: 0,
            features: [0.0; 8],
        };
        let mut placements = ResearchPlacements {
            count: 0,
            all: [blank; 58],
        };
        kernel::vectorised(
            #[inline(always)]
            || {
                let stack = Stack::new(self);
                for (placement, action) in placements.all.iter_mut().zip(self.legal_actions()) {
                    (placement.rows_cleared, placement.features) = stack.evaluate(self, action);
                    placement.action = action;
                    placements.count += 1;
                }
            },
        );
        placements
    }
}

/// The columns from index 1, between walls, with bit 0 at the floor.
type Columns = [u64; 24];

/// The features that are sums over columns, twelve bits each and the wells on top.
#[inline(always)]
fn column_terms(columns: &Columns, col: usize, wall: u64) -> (u64, u64) {
    let (left, cells, right) = (columns[col - 1], columns[col], columns[col + 1]);
    let holes = !cells & ((1 << (u64::BITS - cells.leading_zeros())) - 1);
    // A carry that starts above a hole runs through the filled cells that cover it.
    let covering = cells & !(cells + (holes << 1 & cells));
    let (mut well, mut wells) = (wall & !cells & left & right, 0);
    while well != 0 {
        wells += well.count_ones();
        well = well >> 1 & !cells;
    }
    let count = |bits: u64| u64::from(bits.count_ones());
    let terms = count(left ^ cells)
        | count(cells ^ (cells << 1 | 1)) << 12
        | count(holes) << 24
        | count(covering) << 36
        | u64::from(wells) << 48;
    (terms, holes)
}

/// A board with running totals, so that a placement recounts only the columns that it touches.
struct Stack {
    columns: Columns,
    /// A full column.
    wall: u64,
    /// The terms of the columns before each index.
    terms_before: Columns,
    /// The rows with holes in the columns before each index, and in those from it on.
    holes_before: Columns,
    holes_from: Columns,
}

impl Stack {
    #[inline(always)]
    fn new(position: &ResearchPosition) -> Self {
        let (cols, wall) = (position.cols(), (1 << position.rows()) - 1);
        let mut stack = Self {
            columns: [wall; 24],
            wall,
            terms_before: [0; 24],
            holes_before: [0; 24],
            holes_from: [0; 24],
        };
        stack.columns[1..17].copy_from_slice(&position.matrix.columns::<16>());
        stack.columns[cols + 1..].fill(wall);
        for col in 1..=cols {
            let (terms, holes) = column_terms(&stack.columns, col, wall);
            stack.terms_before[col + 1] = stack.terms_before[col] + terms;
            stack.holes_before[col + 1] = stack.holes_before[col] | holes;
            stack.holes_from[col] = holes;
        }
        for col in (1..cols).rev() {
            stack.holes_from[col] |= stack.holes_from[col + 1];
        }
        stack
    }

    #[inline(always)]
    fn evaluate(&self, position: &ResearchPosition, action: usize) -> (u8, [f32; 8]) {
        let (at, cols) = (position.resting(action), position.cols());
        let floor = position.rows() as i32 - 1;
        let mut columns = self.columns;
        let mut heights = [0; 4];
        for (height, (row, col)) in heights.iter_mut().zip(at.cells()) {
            *height = floor - row;
            columns[col as usize % 16 + 1] |= 1 << *height;
        }
        let top = floor - at.top();
        let lowest = heights.into_iter().fold(top, i32::min);

        let (mut first, mut last) = (
            (at.left() as usize).max(1),
            (at.right() as usize + 2).min(cols),
        );
        let (mut cleared, mut eroded) = (0, 0);
        if position.matrix.fills_a_row(at) {
            let mut full = columns[1..=cols]
                .iter()
                .fold(self.wall, |full, column| full & column);
            cleared = full.count_ones();
            eroded = cleared
                * heights
                    .iter()
                    .map(|height| (full >> height & 1) as u32)
                    .sum::<u32>();
            while let Some(row) = full.checked_ilog2() {
                let under = (1 << row) - 1;
                columns[1..=cols]
                    .iter_mut()
                    .for_each(|column| *column = *column & under | *column >> 1 & !under);
                full &= under;
            }
            (first, last) = (1, cols);
        }

        let mut terms =
            self.terms_before[first] + self.terms_before[cols + 1] - self.terms_before[last + 1];
        let mut holes = self.holes_before[first] | self.holes_from[last + 1];
        for col in first..=last {
            let (own_terms, own_holes) = column_terms(&columns, col, self.wall);
            (terms, holes) = (terms + own_terms, holes | own_holes);
        }
        terms += u64::from((columns[cols] ^ self.wall).count_ones());
        let term = |index: u32| (terms >> (12 * index) & 0xfff) as u32;
        let counts = [
            (lowest + top) as u32,
            eroded,
            term(0),
            term(1),
            term(2),
            (terms >> 48) as u32,
            term(3),
            holes.count_ones(),
        ];
        let mut features = counts.map(|count| count as i32 as f32);
        features[0] /= 2.0;
        (cleared as u8, features)
    }
}
