//! Boards with a game in each lane and a vector for each cell, so that a ray needs no shuffle.

use super::rays::{DOWN_WALL, LEFT_WALL, Line, RIGHT_WALL, UP_WALL};
use crate::base::vector::{Aligned, Simd, U8s};

/// The games whose boards are stored together: as many as the widest vector has bytes.
pub(super) const GROUP: usize = 64;

/// The same cell of each game of a group: a tile's colour, or any byte with the bit [`EMPTY`].
pub(super) type Cell = Aligned<[u8; GROUP]>;

/// Once the legal clicks are marked, they are the cells above this.
pub(super) const EMPTY: u8 = 0x80;
/// No row or column.
pub(super) const NOWHERE: u8 = 0xff;

/// What lies below the last row.
static FLOOR: Line<Cell> = [Aligned([DOWN_WALL; GROUP]); _];

/// As many of a group's boards as a vector has lanes.
pub(super) struct Boards<'a, S> {
    simd: S,
    /// Row after row, and then empty cells if there are fewer than [`GROUP`].
    cells: &'a mut [Cell],
    first_lane: usize,
    rows: usize,
    cols: usize,
}

/// What a click did to each board.
pub(super) struct Clicked<S: Simd> {
    pub(super) removed: U8s<S>,
    /// A mask.
    pub(super) has_legal: U8s<S>,
}

/// A vector for each row and for each column.
struct Cross<S: Simd> {
    rows: Line<U8s<S>>,
    cols: Line<U8s<S>>,
}

/// The tile that a ray meets.
#[derive(Clone, Copy)]
struct Hit<S: Simd> {
    color: U8s<S>,
    place: U8s<S>,
}

impl<'a, S: Simd> Boards<'a, S> {
    /// The boards of the vector that holds a slot.
    #[inline(always)]
    pub(super) fn new(simd: S, cells: &'a mut [Cell], slot: usize, size: (usize, usize)) -> Self {
        Self {
            simd,
            cells,
            first_lane: slot % GROUP / S::BYTES * S::BYTES,
            rows: size.0,
            cols: size.1,
        }
    }

    /// Clicks a cell of each board, or [`NOWHERE`], and marks the clicks that are legal next.
    #[inline(always)]
    pub(super) fn click(&mut self, row: U8s<S>, col: U8s<S>) -> Clicked<S> {
        let (mut clicked, mut crossed) = (Cross::new(self.simd), Cross::new(self.simd));
        mark(&mut clicked.rows[..self.rows], [row]);
        mark(&mut clicked.cols[..self.cols], [col]);
        let cell = self.gather(&clicked, &mut crossed);

        let (column, line) = (
            &mut crossed.rows[..self.rows],
            &mut crossed.cols[..self.cols],
        );
        let [up, down] = hits(column, row, [UP_WALL, DOWN_WALL]);
        let [left, right] = hits(line, col, [LEFT_WALL, RIGHT_WALL]);
        let ([up, left, right, down], removed) = matches([up, left, right, down], is_empty(cell));
        mark(column, [up, down]);
        mark(line, [left, right]);
        self.remove_and_look_down(&clicked, &crossed);
        let has_legal = self.mark_legal();
        Clicked { removed, has_legal }
    }

    /// Adds to `crossed` the column and the row through each clicked cell, and gives that cell.
    #[inline(always)]
    fn gather(&self, clicked: &Cross<S>, crossed: &mut Cross<S>) -> U8s<S> {
        let (simd, lane, cols) = (self.simd, self.first_lane, self.cols);
        let (is_col, in_row) = (&clicked.cols[..cols], &mut crossed.cols[..cols]);
        let mut centre = U8s::zero(simd);
        for row in 0..self.rows {
            let line = &self.cells[row * cols..][..cols];
            let (is_row, mut in_column) = (clicked.rows[row], U8s::zero(simd));
            for col in 0..cols {
                let cell = U8s::load(simd, &line[col][lane..]);
                in_row[col] |= cell & is_row;
                in_column |= cell & is_col[col];
            }
            crossed.rows[row] = in_column;
            centre |= in_column & is_row;
        }
        centre
    }

    /// Empties the cells of the clicked column and row that `goes` has, and leaves in each empty
    /// cell what it sees below.
    #[inline(always)]
    fn remove_and_look_down(&mut self, clicked: &Cross<S>, goes: &Cross<S>) {
        let (simd, lane, cols) = (self.simd, self.first_lane, self.cols);
        let (is_col, goes_in_row) = (&clicked.cols[..cols], &goes.cols[..cols]);
        let (mut rest, mut below) = (&mut *self.cells, &FLOOR[..cols]);
        for row in (0..self.rows).rev() {
            let (above, line) = rest.split_at_mut(row * cols);
            let line = &mut line[..cols];
            let (is_row, goes_in_column) = (clicked.rows[row], goes.rows[row]);
            for col in 0..cols {
                let goes = is_row & goes_in_row[col] | is_col[col] & goes_in_column;
                let cell = U8s::load(simd, &line[col][lane..]) | goes;
                let down = U8s::load(simd, &below[col][lane..]) | EMPTY;
                nearest(cell, down).store(&mut line[col][lane..]);
            }
            (rest, below) = (above, line);
        }
    }

    /// Takes empty cells that hold what they see below, and leaves that only in the legal clicks.
    /// Gives the mask of the boards that have one.
    #[inline(always)]
    fn mark_legal(&mut self) -> U8s<S> {
        let (simd, lane, cols) = (self.simd, self.first_lane, self.cols);
        let (empty, mut highest) = (U8s::splat(simd, EMPTY), U8s::zero(simd));
        let [mut ups, mut rights]: [Line<_>; 2] = [[U8s::splat(simd, UP_WALL); _]; 2];
        let (ups, rights) = (&mut ups[..cols], &mut rights[..cols]);
        for row in 0..self.rows {
            let line = &mut self.cells[row * cols..][..cols];
            let mut right = U8s::splat(simd, RIGHT_WALL);
            for col in (0..cols).rev() {
                right = nearest(U8s::load(simd, &line[col][lane..]), right);
                rights[col] = right;
            }
            let mut left = U8s::splat(simd, LEFT_WALL);
            for col in 0..cols {
                let cell = U8s::load(simd, &line[col][lane..]);
                let up = nearest(cell, ups[col]);
                (ups[col], left) = (up, nearest(cell, left));
                // A tile sees itself in every direction, and so stays.
                let marked = all_differ([up, left, rights[col], cell & !EMPTY]).select(empty, cell);
                marked.store(&mut line[col][lane..]);
                highest = highest.max(marked);
            }
        }
        !legal_flags(highest).zeros()
    }
}

/// The cells as observations have them.
#[inline(always)]
pub(super) fn colors<S: Simd>(cells: U8s<S>) -> U8s<S> {
    nearest(cells, U8s::zero(cells.simd()))
}

/// 0 for each marked cell that is no legal click.
#[inline(always)]
pub(super) fn legal_flags<S: Simd>(cells: U8s<S>) -> U8s<S> {
    cells.saturating_sub(U8s::splat(cells.simd(), EMPTY))
}

/// A bit for each marked cell that is a legal click.
#[inline(always)]
pub(super) fn legal_bits<S: Simd>(cells: U8s<S>) -> u64 {
    (cells - 1).high_bits()
}

/// A cell's own tile, or else what lies beyond it.
#[inline(always)]
fn nearest<S: Simd>(cell: U8s<S>, beyond: U8s<S>) -> U8s<S> {
    is_empty(cell).select(beyond, cell)
}

/// AVX-512 chains comparisons for free when all must hold, but not when any may.
#[inline(always)]
fn all_differ<S: Simd>([a, b, c, d]: [U8s<S>; 4]) -> U8s<S> {
    !a.equal(b) & !a.equal(c) & !a.equal(d) & !b.equal(c) & !b.equal(d) & !c.equal(d)
}

/// The place of each hit that goes, or else [`NOWHERE`], and how many go.
#[inline(always)]
fn matches<S: Simd>(hits: [Hit<S>; 4], can_click: U8s<S>) -> ([U8s<S>; 4], U8s<S>) {
    let (zero, nowhere) = (
        U8s::zero(can_click.simd()),
        U8s::splat(can_click.simd(), NOWHERE),
    );
    let (mut places, mut count) = ([nowhere; 4], zero);
    for (ray, place) in places.iter_mut().enumerate() {
        let mut is_paired = zero;
        for other in 1..4 {
            is_paired |= hits[ray].color.equal(hits[(ray + other) % 4].color);
        }
        let goes = is_paired & can_click;
        *place = goes.select(hits[ray].place, nowhere);
        count -= goes;
    }
    (places, count)
}

#[inline(always)]
fn is_empty<S: Simd>(cell: U8s<S>) -> U8s<S> {
    U8s::zero(cell.simd()).greater(cell)
}

/// Sets each entry to the mask of the lanes in which it is at one of the places.
#[inline(always)]
fn mark<S: Simd, const N: usize>(line: &mut [U8s<S>], places: [U8s<S>; N]) {
    let zero = U8s::zero(places[0].simd());
    let mut here = zero;
    for mask in line {
        *mask = zero;
        for place in places {
            *mask |= place.equal(here);
        }
        here = here + 1;
    }
}

/// The last tile of a line before a place and the first after it, or else the walls.
#[inline(always)]
fn hits<S: Simd>(line: &[U8s<S>], place: U8s<S>, walls: [u8; 2]) -> [Hit<S>; 2] {
    let simd = place.simd();
    let [mut before, mut after] = [Hit {
        color: U8s::splat(simd, walls[0]),
        place,
    }; 2];
    after.color = U8s::splat(simd, walls[1]);
    let (mut rising, mut falling) = (U8s::zero(simd), U8s::splat(simd, line.len() as u8));
    for (&early, &late) in line.iter().zip(line.iter().rev()) {
        falling = falling - 1;
        before.meet(place.greater(rising), early, rising);
        after.meet(falling.greater(place), late, falling);
        rising = rising + 1;
    }
    [before, after]
}

impl<S: Simd> Hit<S> {
    /// Takes a nearer cell instead, where it is on the ray and holds a tile.
    #[inline(always)]
    fn meet(&mut self, is_on_ray: U8s<S>, cell: U8s<S>, place: U8s<S>) {
        let is_hit = is_on_ray.and_not(is_empty(cell));
        self.color = is_hit.select(cell, self.color);
        self.place = is_hit.select(place, self.place);
    }
}

impl<S: Simd> Cross<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self {
            rows: [U8s::zero(simd); _],
            cols: [U8s::zero(simd); _],
        }
    }
}
