//! The rows to clear, and the cells that one piece can fill in them.
//!
//! Rows keep their numbers as others clear, so a piece that locks after a clear can lie on both sides
//! of the row that went. A perfect clear is then a tiling of the empty cells.

use std::array::from_fn;
use std::iter;
use std::sync::OnceLock;

use gridrules::tetris::{Bitboard, Piece, Placement, Rotation};

/// The most rows of a field.
pub const MAX_ROWS: usize = 12;
/// Up to so many, listing tilings is quicker than stacking pieces, and past that far slower.
const MAX_TILED_ROWS: usize = 5;
pub(super) const COLS: usize = 10;
/// The board's lowest row, counted from its top.
const FLOOR: i32 = 39;

/// A bit for each cell: [`MAX_ROWS`] for each column from the left, each from the floor.
pub(super) type Cells = u128;
/// A bit for each row from the floor.
pub(super) type Rows = u16;

const COLUMN: Rows = (1 << MAX_ROWS) - 1;
const LOWEST_ROW: Cells = ((1 << (COLS * MAX_ROWS)) - 1) / COLUMN as Cells;

fn cells_of(rows: Rows) -> Cells {
    LOWEST_ROW * Cells::from(rows)
}

fn column(cells: Cells, col: usize) -> Rows {
    (cells >> (col * MAX_ROWS)) as Rows & COLUMN
}

/// The rows that have any of these cells.
#[inline]
fn rows_of(cells: Cells) -> Rows {
    let halves = cells as u64 | (cells >> (5 * MAX_ROWS)) as u64;
    (0..5).fold(0, |rows, col| rows | (halves >> (col * MAX_ROWS)) as Rows) & COLUMN
}

/// Takes rows out, and lets those above them fall.
fn without(mut cells: Cells, mut rows: Rows) -> Cells {
    while let Some(row) = rows.checked_ilog2() {
        let under = (1 << row) - 1;
        cells = cells & cells_of(under) | (cells & cells_of(COLUMN & !(2 * under + 1))) >> 1;
        rows &= under;
    }
    cells
}

/// Lifts the lowest rows of some cells into these.
fn spread(cells: Cells, rows: Rows) -> Cells {
    let own = (0..MAX_ROWS).filter(|row| rows >> row & 1 == 1).enumerate();
    own.fold(0, |all, (from, to)| {
        all | (cells >> from & LOWEST_ROW) << to
    })
}

/// Whether no piece can cross between two of the first columns, and the cells left of that are no
/// multiple of four.
#[inline(always)]
pub(super) fn is_walled_off(empty: Cells) -> bool {
    let near =
        empty.unbounded_shr(empty.trailing_zeros() / MAX_ROWS as u32 * MAX_ROWS as u32) as u64;
    let links = near & near >> MAX_ROWS;
    (0..4).fold(false, |any, col| {
        let left = near & ((1 << ((col + 1) * MAX_ROWS)) - 1);
        any | (column(links.into(), col) == 0) & !left.count_ones().is_multiple_of(4)
    })
}

/// A placement's cells, if they are low enough.
pub(super) fn covered(placement: &Placement) -> Option<Cells> {
    placement
        .cells()
        .into_iter()
        .try_fold(0, |cells, (row, col)| {
            let height = (FLOOR - row) as usize;
            (height < MAX_ROWS).then(|| cells | 1 << (col as usize * MAX_ROWS + height))
        })
}

/// How many rows a placement reaches into, from the floor. Listing its cells takes longer.
#[inline]
pub(super) fn rows_reached(placement: &Placement) -> Option<u32> {
    const ACTION_ROWS: usize = 24;
    Some((ACTION_ROWS - placement.action()? / COLS % ACTION_ROWS) as u32)
}

/// The cells of a board that is no higher than a field.
#[inline]
pub(super) fn filled(board: &Bitboard) -> Cells {
    let columns = board.columns().iter().rev();
    columns.fold(0, |cells, &own| cells << MAX_ROWS | Cells::from(own))
}

/// A piece that locks, with its cells in the field.
pub(super) type Turn = (Piece, Cells);

/// What any order of these turns has in common.
pub(super) fn tiles_of(line: &[Turn]) -> Vec<Cells> {
    let mut tiles = Vec::from_iter(line.iter().map(|&(_, cells)| cells));
    tiles.sort_unstable();
    tiles
}

/// A piece in some rows of the first four columns.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    cells: u64,
    /// The cells that would carry it, but for its lowest row.
    ledges: u64,
    /// Those that it drops through.
    shadow: u64,
    pub(super) rows: Rows,
    /// The rows between its own, which must clear before it locks.
    pub(super) skipped: Rows,
    pub(super) piece: Piece,
    /// The [action](Placement::action) that locks it in the lower left corner.
    action: u16,
}

impl Shape {
    /// Spreads a placement in the lower left corner over these rows, which are as many as it has.
    fn new(placement: &Placement, corner: Cells, rows: Rows, height: usize) -> Self {
        let spread = |cells| spread(cells, rows) as u64;
        let cells = spread(corner);
        let above = |col| {
            let own = column(cells.into(), col);
            u64::from((own | own.wrapping_neg()) & !own & ((1 << height) - 1)) << (col * MAX_ROWS)
        };
        Self {
            cells,
            ledges: spread((corner & !LOWEST_ROW) >> 1 & !corner),
            shadow: (0..4).map(above).sum(),
            rows,
            skipped: ((2 << rows.ilog2()) - (1 << rows.trailing_zeros())) & !rows,
            piece: placement.piece(),
            action: placement.action().expect("it lies on the floor") as u16,
        }
    }
}

/// The shapes whose first cell is in one row.
#[derive(Default)]
struct Shapes {
    all: Vec<Shape>,
    /// What each needs: its cells, and a bit for its piece. Apart, they can be tested in vectors.
    needs: Vec<[u64; Self::BLOCK]>,
}

impl Shapes {
    const BLOCK: usize = 16;
    /// The bit of the first piece, which no shape's cells reach.
    const PIECES: usize = 4 * MAX_ROWS;

    /// Those of a height, for each row.
    fn of_height(height: usize) -> Vec<Self> {
        use Piece::*;
        let (mut by_row, board) = (
            Vec::from_iter((0..height).map(|_| Self::default())),
            Bitboard::empty(Rotation::default()),
        );
        // The awkward pieces go first. Of 75 orders tried, this found a first clear soonest.
        for piece in [Z, S, J, L, T, O, I] {
            let on_floor = board.placements_ignoring_spin(piece);
            let on_floor = on_floor
                .iter()
                .filter_map(|own| Some((own, covered(&own)?)));
            let mut corners = Vec::from_iter(on_floor.filter(|&(_, cells)| column(cells, 0) != 0));
            corners.sort_unstable_by_key(|&(_, cells)| cells);
            let mut shapes = Vec::new();
            for (placement, corner) in corners {
                let is_as_tall = |rows: &Rows| rows.count_ones() == rows_of(corner).count_ones();
                let spread = |rows| Shape::new(&placement, corner, rows, height);
                shapes.extend((1..1 << height).filter(is_as_tall).map(spread));
            }
            shapes.sort_by_key(|shape| shape.skipped.count_ones());
            for shape in shapes {
                by_row[shape.cells.trailing_zeros() as usize].push(shape);
            }
        }
        by_row
    }

    fn push(&mut self, shape: Shape) {
        let at = self.all.len();
        self.needs.resize(at / Self::BLOCK + 1, [u64::MAX; _]);
        self.needs[at / Self::BLOCK][at % Self::BLOCK] =
            shape.cells | 1 << Self::PIECES << shape.piece as u32;
        self.all.push(shape);
    }
}

/// A shape in its place.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub(super) cells: Cells,
    pub(super) shape: &'static Shape,
    /// The bit of the lowest cell in its first column.
    shift: u32,
}

impl Tile {
    #[inline]
    fn new(shape: &'static Shape, col: usize) -> Self {
        let shift = (col * MAX_ROWS) as u32;
        Self {
            cells: Cells::from(shape.cells) << shift,
            shape,
            shift,
        }
    }

    /// The cells of which one must be filled for it to rest, once these rows have gone. There are none
    /// if it is then on the floor.
    #[inline]
    pub(super) fn props(&self, gone: Rows) -> Option<Cells> {
        let lowest = self.shape.rows.trailing_zeros();
        let beneath = (!gone & ((1 << lowest) - 1)).checked_ilog2()?;
        let sole = self.shape.cells >> lowest & LOWEST_ROW as u64;
        Some(Cells::from(sole << beneath | self.shape.ledges) << self.shift)
    }
}

/// The lowest rows of a board, all of which are to clear.
pub(super) struct Field {
    /// Those that are empty at the start.
    pub(super) empty: Cells,
    pub(super) height: usize,
    pub(super) board: Bitboard,
    /// For each row, if it is tiled.
    shapes: &'static [Shapes],
}

impl Field {
    /// Each with at most so many rows that whole pieces can fill, the lowest first.
    pub(super) fn all(board: Bitboard, rows: usize) -> impl Iterator<Item = Self> {
        static SHAPES: [OnceLock<Vec<Shapes>>; MAX_TILED_ROWS] = [const { OnceLock::new() }; _];
        (board.height().max(1) as usize..=rows).filter_map(move |height| {
            let empty = cells_of((1 << height) - 1) & !filled(&board);
            (empty != 0 && empty.count_ones().is_multiple_of(4)).then(|| Self {
                empty,
                height,
                board,
                shapes: (SHAPES.get(height - 1))
                    .map_or(&[], |own| own.get_or_init(|| Shapes::of_height(height))),
            })
        })
    }

    /// Whether it is searched by its tilings, and not by stacking.
    pub(super) fn is_tiled(&self) -> bool {
        !self.shapes.is_empty()
    }

    /// How many fill it.
    pub(super) fn pieces(&self) -> usize {
        self.empty.count_ones() as usize / 4
    }

    /// The rows that have cleared when only these cells are empty.
    #[inline]
    pub(super) fn gone(&self, empty: Cells) -> Rows {
        !rows_of(empty) & ((1 << self.height) - 1)
    }

    /// Each tile that covers the first of these cells and no others. `pieces` has a bit for each kind.
    #[inline(always)]
    pub(super) fn first_tiles(
        &self,
        empty: Cells,
        pieces: u8,
    ) -> impl Iterator<Item = Tile> + use<> {
        let first = empty.trailing_zeros() as usize;
        let (col, shapes) = (first / MAX_ROWS, &self.shapes[first % MAX_ROWS]);
        let room = (empty >> (col * MAX_ROWS)) as u64 & ((1 << Shapes::PIECES) - 1);
        let lacking = !(room | u64::from(pieces) << Shapes::PIECES);
        let (mut blocks, mut start, mut fits) = (shapes.needs.iter().enumerate(), 0, 0_u32);
        iter::from_fn(
            #[inline(always)]
            move || {
                while fits == 0 {
                    let (block, needs) = blocks.next()?;
                    start = block * Shapes::BLOCK;
                    for (at, needs) in needs.iter().enumerate() {
                        fits |= u32::from(needs & lacking == 0) << at;
                    }
                }
                let at = start + fits.trailing_zeros() as usize;
                fits &= fits - 1;
                Some(Tile::new(&shapes.all[at], col))
            },
        )
    }

    /// The filled cells that have not cleared.
    #[inline]
    pub(super) fn stack(&self, empty: Cells) -> Cells {
        cells_of(rows_of(empty)) & !empty
    }

    /// Where some of its cells are on the board, when only these are empty.
    pub(super) fn on_board(&self, cells: Cells, empty: Cells) -> Cells {
        without(cells, self.gone(empty))
    }

    /// Undoes [`Self::on_board`].
    pub(super) fn off_board(&self, cells: Cells, empty: Cells) -> Cells {
        spread(cells, rows_of(empty))
    }

    /// Whether keys can take a newly spawned piece to a tile, when only these cells are empty.
    #[inline]
    pub(super) fn can_lock(&self, tile: &Tile, empty: Cells) -> bool {
        let (gone, stack) = (self.gone(empty), self.stack(empty));
        tile.shape.skipped & !gone == 0
            && tile.props(gone).is_none_or(|props| props & stack != 0)
            && (Cells::from(tile.shape.shadow) << tile.shift & stack == 0
                || self.can_reach(tile, empty))
    }

    #[inline(never)]
    fn can_reach(&self, tile: &Tile, empty: Cells) -> bool {
        let stack = without(self.stack(empty), self.gone(empty));
        let board = (self.board).with_columns(from_fn(|col| column(stack, col).into()));
        let lift = (!self.gone(empty) & ((1 << tile.shape.rows.trailing_zeros()) - 1)).count_ones();
        let col = tile.shift as usize / MAX_ROWS;
        let wanted = Some(usize::from(tile.shape.action) - lift as usize * COLS + col);
        let placements = board.placements_ignoring_spin(tile.shape.piece);
        placements.iter().any(|own| own.action() == wanted)
    }
}
