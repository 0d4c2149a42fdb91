//! The locked cells alone, for searches that look at millions of boards.

use super::bands::Spins;
use super::sets::GuidelinePlacements;
use crate::base::vector::Kernel;
use crate::games::tetris::Placement;
use crate::games::tetris::guideline::field::{COLS, ROWS, Room};
use crate::games::tetris::guideline::kicks::Rotation;
use crate::games::tetris::guideline::rule_set::RuleSet;
use crate::games::tetris::piece::{Piece, Placed, SHAPES};

const WIDTH: usize = COLS as usize;

/// By piece and turns, the columns of a shape on the floor, after a board's width of empty ones.
static STAMPS: [[[u64; 2 * WIDTH]; 4]; 7] = {
    let (mut stamps, mut index) = ([[[0; 2 * WIDTH]; 4]; 7], 0);
    while index < 7 * 4 * 4 {
        let (piece, turns) = (index / 16, index / 4 % 4);
        let shape = &SHAPES[piece][turns];
        let (row, col) = shape.cells[index % 4];
        stamps[piece][turns][WIDTH + (col - shape.left) as usize] |= 1 << (shape.bottom - row);
        index += 1;
    }
    stamps
};

/// Which cells of a `guideline` board are filled, and how pieces turn on it. It knows no colours,
/// previews or score, so it is a seventh of a position's size.
///
/// ```
/// use gridrules::tetris::{Bitboard, Piece, Rotation};
///
/// let mut board = Bitboard::empty(Rotation::default());
/// let squares = board.placements(Piece::O);
/// assert_eq!(squares.len(), 9);
/// let leftmost = squares.iter().min_by_key(|placement| placement.cells()).unwrap();
/// assert_eq!(board.place(&leftmost), 0);
/// assert_eq!(board.columns()[..3], [0b11, 0b11, 0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// A copy is then whole vectors, which later loads can take without waiting.
#[repr(C, align(32))]
pub struct Bitboard {
    pub(super) columns: [u64; WIDTH],
    pub(super) rotation: Rotation,
    pub(super) rules: RuleSet,
    pub(super) kernel: Kernel,
}

impl Bitboard {
    /// A board with no filled cell.
    pub fn empty(rotation: Rotation) -> Self {
        Self {
            columns: [0; _],
            rotation,
            rules: RuleSet::default(),
            kernel: Kernel::chosen(),
        }
    }

    /// The same board, on which spins follow these rules.
    #[must_use]
    pub fn with_rules(self, rules: RuleSet) -> Self {
        Self { rules, ..self }
    }

    /// The same rules, with these [columns](Self::columns). Bits past the board's 40 rows are dropped.
    #[inline]
    #[must_use]
    pub fn with_columns(self, columns: [u64; 10]) -> Self {
        let columns = columns.map(|column| column & ((1 << ROWS) - 1));
        Self { columns, ..self }
    }

    /// The rules that its spins follow.
    #[inline]
    pub fn rule_set(&self) -> RuleSet {
        self.rules
    }

    /// Pushes up to 40 rows of garbage under the stack, and says whether all of it is still on the board.
    ///
    /// ```
    /// let mut board = gridrules::tetris::Bitboard::empty(Default::default());
    /// assert!(board.raise(2, 1) && board.columns()[..3] == [0b11, 0, 0b11]);
    /// ```
    #[inline]
    pub fn raise(&mut self, rows: u32, hole: u32) -> bool {
        let (rows, room) = (rows.min(ROWS.into()), u32::from(ROWS) - self.height());
        for (col, column) in (0..).zip(&mut self.columns) {
            let garbage = if col == hole { 0 } else { (1 << rows) - 1 };
            *column = (*column << rows | garbage) & ((1 << ROWS) - 1);
        }
        rows <= room
    }

    /// A word for each column from the left, with bit 0 for the lowest row.
    #[inline]
    pub fn columns(&self) -> &[u64; 10] {
        &self.columns
    }

    /// How many rows the stack has, up to its highest cell.
    #[inline]
    pub fn height(&self) -> u32 {
        let rows = self.columns.iter().fold(0, |any, column| any | column);
        u64::BITS - rows.leading_zeros()
    }

    /// Where a piece can lock from its spawn, once for each distinct cells and spin. There are none
    /// if it cannot spawn.
    #[inline]
    pub fn placements(&self, piece: Piece) -> GuidelinePlacements {
        self.search(piece, None, Spins::Told)
    }

    /// [`Self::placements`], with one for each distinct cells, all with no spin. Where a spin is
    /// possible, that is quicker.
    #[inline]
    pub fn placements_ignoring_spin(&self, piece: Piece) -> GuidelinePlacements {
        self.search(piece, None, Spins::Ignored)
    }

    /// Fills a placement's cells, clears the full rows, and counts them. It does not check that the
    /// placement is one of this board's.
    #[inline(always)]
    pub fn place(&mut self, placement: &Placement) -> u8 {
        // Writing single columns would stall the loads that follow.
        let stamp = &STAMPS[placement.piece as usize][usize::from(placement.turns % 4)];
        let stamp = &stamp[WIDTH - (placement.left as usize).min(WIDTH)..][..WIDTH];
        let (height, mut full) = (height_of(placement.bottom.into()), !0);
        for (columns, stamp) in self.columns.chunks_mut(4).zip(stamp.chunks(4)) {
            for (column, cells) in columns.iter_mut().zip(stamp) {
                *column |= cells << height;
            }
        }
        self.columns.iter().for_each(|column| full &= column);
        if full != 0 { self.clear(full) } else { 0 }
    }

    #[cold]
    #[inline(never)]
    fn clear(&mut self, mut full: u64) -> u8 {
        let mut count = 0;
        while let Some(row) = full.checked_ilog2() {
            let under = (1 << row) - 1;
            for column in &mut self.columns {
                *column = *column & under | *column >> 1 & !under;
            }
            (full, count) = (full & under, count + 1);
        }
        count
    }
}

#[inline(always)]
fn height_of(row: i32) -> i32 {
    i32::from(ROWS) - 1 - row
}

impl Room for Bitboard {
    fn has_room(&self, at: Placed) -> bool {
        at.cells().into_iter().all(|(row, col)| {
            let column = self.columns.get(col as usize);
            (0..ROWS.into()).contains(&row)
                && column.is_some_and(|column| column >> height_of(row) & 1 == 0)
        })
    }
}
