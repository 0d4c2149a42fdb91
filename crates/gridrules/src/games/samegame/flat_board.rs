//! A board of any size as bytes in reading order. A move touches few of them, and they are the
//! observation as they stand, so for a large board they are quicker than planes.

use super::MAX_COLORS;
use super::plane::{LANES, Plane, Spot};
use super::rows::COLOR;
use super::tiles::Links;
use crate::base::vector::{Simd, U8s};

/// The cells that are worked on at once, which cover any row. So many zeros lie between boards.
pub(super) const LINE: usize = 32;

/// Marks the cells of the first column, so that no tile matches across the end of a row.
const EDGE: u8 = 0x10;
/// Marks the tiles of a group that is going.
const HOLE: u8 = 0x80;

/// The holes of a column that one pass closes. Few groups are taller.
const DROP: usize = 3;

type Line<S> = U8s<<S as Simd>::X32>;

/// A power of two beyond every offset in [`Cells`], so that a remainder stands in for a bounds check.
pub(super) const REACH: usize = 2048;

/// A board from its first cell on, or its rows a [`LINE`] apart.
pub(super) type Cells = [u8; REACH + LINE];

/// The shape of some boards. A method's `padded` starts a [`LINE`] before a board's [`Cells`].
#[derive(Clone, Copy)]
pub(super) struct FlatBoard {
    rows: usize,
    pub(super) cols: usize,
    pub(super) num_cells: usize,
    /// How far apart boards are.
    pub(super) stride: usize,
    /// How many words hold a bit for each cell.
    pub(super) words: usize,
}

impl FlatBoard {
    pub(super) fn new((rows, cols): (usize, usize)) -> Self {
        let num_cells = rows * cols;
        Self {
            rows,
            cols,
            num_cells,
            stride: num_cells.next_multiple_of(LINE) + LINE,
            words: num_cells.div_ceil(64),
        }
    }

    /// Makes plain cells ready for play.
    #[inline(always)]
    pub(super) fn mark_edge(self, padded: &mut [u8]) {
        let cells = &mut padded[LINE..][..REACH];
        (0..self.rows).for_each(|row| cells[row * self.cols % REACH] |= EDGE);
    }

    /// Whether plain cells are colours, and settled.
    #[inline(always)]
    pub(super) fn is_valid<S: Simd>(self, simd: S, padded: &[u8]) -> bool {
        let (padded, cols) = (&padded[..REACH + 2 * LINE], self.cols.min(LINE));
        let mut end = self.num_cells - cols;
        let floor = load(simd, padded, LINE + end);
        let (mut highest, mut floating) = (floor, U8s::zero(simd.x32()));
        // Each line ends at `end`, so the last starts among the zeros before the board.
        while end > 0 {
            let line = load(simd, padded, end % REACH);
            floating |= line & load(simd, padded, end % REACH + cols).zeros();
            (highest, end) = (highest.max(line), end.saturating_sub(LINE));
        }
        let too_high = highest.saturating_sub(U8s::splat(simd.x32(), MAX_COLORS));
        (floating | too_high).is_zero() && self.first_gap(floor).is_none()
    }

    /// The first empty column, if a filled one follows.
    #[inline(always)]
    fn first_gap<S: Simd>(self, floor: U8s<S>) -> Option<u8> {
        let standing = !(floor & COLOR).zeros().high_bits() & ((1 << self.cols) - 1);
        (standing & (standing + 1) != 0).then_some(standing.trailing_ones() as u8)
    }

    /// Sets a bit for each tile in a group, and tells whether there is any. `show` gets the number of
    /// each line, with its colours and those flags.
    #[inline(always)]
    pub(super) fn find_legal<S: Simd>(
        self,
        simd: S,
        padded: &[u8],
        legal: &mut [u32],
        mut show: impl FnMut(usize, Line<S>, Line<S>),
    ) -> bool {
        let (padded, cols, mut any) = (&padded[..REACH + 3 * LINE], self.cols.min(LINE), 0);
        for (number, bits) in legal[..self.num_cells.div_ceil(LINE)]
            .iter_mut()
            .enumerate()
        {
            let around = &padded[number * LINE % REACH..][..3 * LINE];
            let line = load(simd, around, LINE);
            let colors = line & COLOR;
            let matched = (load(simd, around, LINE - 1) & COLOR).equal(line)
                | load(simd, around, LINE + 1).equal(colors)
                | load(simd, around, LINE - cols).equal(line)
                | load(simd, around, LINE + cols).equal(line);
            *bits = matched.and_not(colors.zeros()).high_bits() as u32;
            any |= *bits;
            show(number, colors, matched & colors);
        }
        any != 0
    }

    /// Marks the groups of the first `count` cells of the queue, which may be on any boards.
    ///
    /// With one queue for them all, no branch depends on a group's shape, and the loads of one board
    /// fill the waits of another.
    #[inline(never)]
    pub(super) fn mark_groups(self, boards: &mut [u8], queue: &mut [u16], mut count: usize) {
        for &cell in &queue[..count] {
            boards[usize::from(cell)] |= HOLE;
        }
        let (cols, mut next) = (self.cols.min(LINE), 0);
        while next < count {
            let first = usize::from(queue[next]) - LINE;
            let (around, later) = (&mut boards[first..][..=2 * LINE], &mut queue[count..][..4]);
            let (tile, mut found) = (around[LINE] ^ HOLE, 0);
            for (place, ignored, wanted) in [
                (LINE - 1, EDGE, tile),
                (LINE + 1, 0, tile & COLOR),
                (LINE - cols, 0, tile),
                (LINE + cols, 0, tile),
            ] {
                let (cell, joins) = (around[place], around[place] & !ignored == wanted);
                around[place] = std::hint::select_unpredictable(joins, cell | HOLE, cell);
                later[found % 4] = (first + place) as u16;
                found += usize::from(joins);
            }
            (next, count) = (next + 1, count + found);
        }
    }

    /// Copies the rows with one cell's group marked. It takes about as long whatever the group's size.
    #[inline(always)]
    pub(super) fn mark_group<S: Simd>(
        self,
        simd: S,
        cells: &Cells,
        cell: usize,
        lines: &mut Cells,
    ) {
        // The rows stand in for a plane's columns.
        let (color, mut alike) = (U8s::splat(simd.x32(), cells[cell] & COLOR), [[0; LANES]; 4]);
        for row in 0..self.rows.min(32) {
            let bits = (load(simd, cells, row * self.cols % REACH) & COLOR).equal(color);
            alike[row % 4][row / 4] = (bits.high_bits() & ((1 << self.cols) - 1)) as u32;
        }
        let alike = Plane::<_, u32, 4>::repeat(simd.x32(), &alike);
        let (up, right) = (alike & alike.down(), alike & alike.left());
        let (col, height) = (cell / self.cols, cell % self.cols);
        let group = Links { up, right }
            .flood(alike.only(Spot { col, height }))
            .store::<4>();
        for row in 0..self.rows.min(32) {
            let holes = U8s::from_bits(simd.x32(), group[row % 4][row / 4].into()) & HOLE;
            (load(simd, cells, row * self.cols % REACH) | holes).store(&mut lines[row * LINE..]);
        }
    }

    /// Takes out the marked group, lets the rest fall and closes empty columns. Gives its size.
    ///
    /// The group is marked in the cells, or else in the first of the `spare` lines.
    #[inline(always)]
    pub(super) fn remove<S: Simd>(
        self,
        simd: S,
        cells: &mut Cells,
        [from, to]: &mut [Cells; 2],
        is_in_cells: bool,
    ) -> u16 {
        let numbers = Line::<S>::from_fn(simd.x32(), |lane| lane as u8);
        let within = U8s::splat(simd.x32(), self.cols as u8).greater(numbers);
        let (drop, mut size) = (U8s::splat(simd.x32(), DROP as u8), 0);
        let (mut from, mut to, mut is_in_cells) = (from, to, is_in_cells);
        loop {
            let rows = match is_in_cells {
                true => (&*cells, self.cols),
                false => (&*from, LINE),
            };
            let holes = self.fall(simd, rows, to) & within;
            size += holes.min(drop).sum_bytes().fold(u64::wrapping_add);
            if holes.saturating_sub(drop).is_zero() {
                break;
            }
            (from, to, is_in_cells) = (to, from, false);
        }
        let lines = &mut to.as_chunks_mut::<LINE>().0[..self.rows];
        while let Some(gap) = self.first_gap(load(simd, &lines[self.rows - 1], 0)) {
            let stays = U8s::splat(simd.x32(), gap).greater(numbers);
            for cells in &mut *lines {
                let line = load(simd, cells, 0) & within;
                stays.select(line, line.lanes_down(1)).store(cells);
            }
        }
        // Each row overwrites the excess of the one before.
        for (row, line) in lines.iter().enumerate() {
            let line = load(simd, line, 0) | numbers.zeros() & EDGE;
            line.store(&mut cells[row * self.cols % REACH..]);
        }
        cells[self.num_cells % REACH..][..LINE].fill(0);
        size as u16
    }

    /// Copies rows `pitch` apart without each column's lowest [`DROP`] holes, and counts all its holes.
    ///
    /// The rows go from the floor up through a stage for each hole. A stage delays a column by a row
    /// until it meets a hole, and from then on lets it straight through.
    #[inline(always)]
    fn fall<S: Simd>(self, simd: S, (from, pitch): (&Cells, usize), to: &mut Cells) -> Line<S> {
        let (zero, mut counts) = (U8s::zero(simd), [0; LINE]);
        let (top, rest) = to.as_chunks_mut::<LINE>().0[..self.rows + DROP].split_at_mut(DROP);
        for col in (0..self.cols.min(LINE)).step_by(S::BYTES) {
            let (mut stages, mut holes) = ([(zero, zero); DROP], zero);
            let (col, mut start) = (col % LINE / S::BYTES * S::BYTES, self.rows * pitch + col);
            for cells in rest.iter_mut().rev() {
                start -= pitch;
                let line = U8s::load(simd, &from[start % REACH..]);
                holes -= zero.greater(line);
                pass(&mut stages, line).store(&mut cells[col..]);
            }
            for cells in top.iter_mut().rev() {
                pass(&mut stages, zero).store(&mut cells[col..]);
            }
            holes.store(&mut counts[col..]);
        }
        load(simd, &counts, 0)
    }
}

/// A stage has the row that it holds, and all those so far laid over each other.
#[inline(always)]
fn pass<S: Simd>(stages: &mut [(U8s<S>, U8s<S>); DROP], mut line: U8s<S>) -> U8s<S> {
    for (held, seen) in stages {
        let has_met_hole = U8s::zero(line.simd()).greater(*seen);
        (*seen, *held, line) = (*seen | line, line, has_met_hole.select(line, *held));
    }
    line
}

#[inline(always)]
fn load<S: Simd>(simd: S, cells: &[u8], start: usize) -> Line<S> {
    U8s::load(simd.x32(), &cells[start..])
}
