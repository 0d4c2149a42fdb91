//! A 4 × 4 board in one word, which slides by a table that the rules fill in.

use std::sync::LazyLock;

use gridrules::twenty48::{LEFT, Position2048, RIGHT};
use gridrules::{Afterstate, Board, Game2048, Options, Position, Rng};
use serde::{Deserialize, Serialize};

use super::Spawns;
use super::grid::Grid;

/// Four bits for each cell, with cell 0 lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Packed(pub(super) u64);

/// What sliding does to one row.
#[derive(Clone, Copy)]
struct Row {
    left: u16,
    right: u16,
    points: f32,
}

/// An entry for each row of four cells.
pub(super) type RowTable<T> = Box<[T; 1 << 16]>;

pub(super) fn row_table<T>(entry: impl Fn([u8; 4]) -> T) -> RowTable<T> {
    let entries =
        (0..=u16::MAX).map(|row| entry([0, 4, 8, 12].map(|shift| (row >> shift) as u8 & 15)));
    entries
        .collect::<Box<[T]>>()
        .try_into()
        .ok()
        .expect("there is an entry for each row")
}

static ROWS: LazyLock<RowTable<Row>> = LazyLock::new(|| {
    let above_an_empty_row = |cells: [u8; 4]| {
        let board = Board::from_rows([cells, [0; 4]]).expect("the rows are of one length");
        *Game2048::new(&Options::new().board(board))
            .expect("2048 takes the board")
            .position()
    };
    row_table(|cells| {
        let position = above_an_empty_row(cells);
        let [left, right] = [LEFT, RIGHT].map(|action| position.afterstate(action));
        let top_row = |after: Option<Afterstate<_>>| match after {
            Some(after) => Packed::of_cells(after.board().cells()).0 as u16,
            None => Packed::of_cells(&cells).0 as u16,
        };
        // Both ways merge the same tiles.
        let points = left.map_or(0.0, |after| after.reward() as f32);
        Row {
            left: top_row(left),
            right: top_row(right),
            points,
        }
    })
});

impl Packed {
    /// A larger exponent is held as this one.
    pub(super) const MAX_CELL: u8 = 15;

    #[inline]
    pub(super) fn of_cells(cells: &[u8]) -> Self {
        Self(cells.iter().rev().fold(0, |word, &cell| {
            word << 4 | u64::from(cell.min(Self::MAX_CELL))
        }))
    }

    #[inline]
    pub(super) fn rows(self) -> [usize; 4] {
        [0, 16, 32, 48].map(|shift| usize::from((self.0 >> shift) as u16))
    }

    #[inline]
    pub(super) fn transposed(self) -> Self {
        self.swap(0x0000_f0f0_0000_f0f0, 12)
            .swap(0x0000_0000_ff00_ff00, 24)
    }

    /// Left to right.
    #[inline]
    pub(super) fn mirrored(self) -> Self {
        self.swap(0x0f0f_0f0f_0f0f_0f0f, 4)
            .swap(0x00ff_00ff_00ff_00ff, 8)
    }

    /// Top to bottom.
    #[inline]
    pub(super) fn flipped(self) -> Self {
        Self(self.swap(0x0000_ffff_0000_ffff, 16).0.rotate_left(32))
    }

    /// The one of its eight symmetries that stands for them all, which is the greatest number.
    #[inline]
    pub(super) fn upright(self) -> Self {
        let most = |grid: Self| {
            let mirrored = grid.mirrored();
            (grid.0.max(grid.flipped().0)).max(mirrored.0.max(mirrored.flipped().0))
        };
        Self(most(self).max(most(self.transposed())))
    }

    /// Swaps the bits of `mask` with those `distance` above them.
    #[inline]
    pub(super) fn swap(self, mask: u64, distance: u32) -> Self {
        let differing = (self.0 ^ self.0 >> distance) & mask;
        Self(self.0 ^ differing ^ differing << distance)
    }

    pub(super) fn highest(self) -> u8 {
        (0..16).fold(0, |highest, cell| {
            highest.max((self.0 >> (4 * cell)) as u8 & 15)
        })
    }

    #[inline]
    pub(super) fn holds(self, exponent: u8) -> bool {
        Self(self.0 ^ (0x1111_1111_1111_1111 * u64::from(exponent))).empty_cells() != 0
    }

    /// The lowest bit of each empty cell.
    #[inline]
    fn empty_cells(self) -> u64 {
        let filled = self.0 | self.0 >> 1;
        !(filled | filled >> 2) & 0x1111_1111_1111_1111
    }

    /// The board with a new tile, each as likely as in a game. It must have an empty cell.
    #[inline]
    pub(super) fn spawned(self, spawns: Spawns, rng: &mut Rng) -> Self {
        const SCALE: u32 = 1 << 16;

        let mut empty = self.empty_cells();
        let draw = rng.below(empty.count_ones() * SCALE);
        (0..draw / SCALE).for_each(|_| empty &= empty - 1);
        let is_two = ((draw % SCALE) as f32) < spawns.two * SCALE as f32;
        Self(self.0 | ((empty & empty.wrapping_neg()) * if is_two { 1 } else { 2 }))
    }

    /// The board and the points after each action, legal or not.
    #[inline(always)]
    pub(super) fn slides(self) -> [(Self, f32); 4] {
        let table = &*ROWS;
        let ([left, right], across) = self.slid(table);
        let ([up, down], along) = self.transposed().slid(table);
        [
            (left, across),
            (up.transposed(), along),
            (right, across),
            (down.transposed(), along),
        ]
    }

    /// The board slid left and right, and the points of either.
    #[inline]
    fn slid(self, table: &RowTable<Row>) -> ([Self; 2], f32) {
        let (mut left, mut right, mut points) = (0, 0, 0.0);
        for (place, row) in self.rows().into_iter().enumerate() {
            let row = table[row];
            left |= u64::from(row.left) << (16 * place);
            right |= u64::from(row.right) << (16 * place);
            points += row.points;
        }
        ([Self(left), Self(right)], points)
    }
}

impl Grid for Packed {
    type Spawned = Self;

    #[inline]
    fn new(after: &Afterstate<Position2048>) -> Self {
        let mut cells = [0; 16];
        after.write_board(&mut cells);
        Self::of_cells(&cells)
    }

    #[inline]
    fn for_each_spawn(self, spawns: Spawns, mut visit: impl FnMut(Self, f32)) {
        let mut empty = self.empty_cells();
        let share = 1.0 / empty.count_ones() as f32;
        while empty != 0 {
            let cell = empty & empty.wrapping_neg();
            empty ^= cell;
            for (exponent, probability) in [(1, spawns.two), (2, spawns.four)] {
                if probability > 0.0 {
                    visit(Self(self.0 | (cell * exponent)), probability * share);
                }
            }
        }
    }

    #[inline]
    fn for_each_slide(spawned: Self, mut visit: impl FnMut(Self, f32)) {
        for (slid, points) in spawned.slides() {
            if slid != spawned {
                visit(slid, points);
            }
        }
    }

    #[inline]
    fn key(self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use gridrules::Rng;

    use super::super::grid::Unpacked;
    use super::*;

    const PERCENTS: [u8; 7] = [0, 1, 10, 25, 50, 99, 100];

    /// Each spawn's probability, with the board and points of each slide after it.
    fn tree<G: Grid>(
        grid: G,
        odds: Spawns,
        pack: impl Fn(G) -> Packed,
    ) -> (Vec<f32>, Vec<Vec<(Packed, f32)>>) {
        let mut spawns = Vec::new();
        grid.for_each_spawn(odds, |spawned, probability| {
            let mut slides = Vec::new();
            G::for_each_slide(spawned, |slid, points| slides.push((pack(slid), points)));
            spawns.push((probability, slides));
        });
        spawns.into_iter().unzip()
    }

    #[test]
    fn spawns_and_slides_as_the_rules_do() {
        let rng = &mut Rng::new(1, 0);
        for percent in PERCENTS.repeat(300) {
            let lowest = rng.below(11) as u8;
            let cells: [u8; 16] = std::array::from_fn(|_| match rng.below(5) as u8 {
                0 => 0,
                above => lowest + above,
            });
            let options = Options::new().set("four_percent", percent);
            let game = Game2048::new(&options.board(Board::new(4, 4, &cells).unwrap())).unwrap();
            let Some(action) = game.legal_actions().choose(rng) else {
                continue;
            };
            let after = game.position().afterstate(action).unwrap();
            let odds = Spawns::new(percent);
            let packed = tree(Packed::new(&after), odds, |packed| packed);
            let plain = tree(Unpacked(after), odds, |plain| Packed::new(&plain.0));
            assert_eq!(packed.1, plain.1);
            assert!((packed.0.iter().zip(plain.0)).all(|(own, other)| (own - other).abs() < 1e-6));
        }
    }

    #[test]
    fn a_drawn_spawn_is_as_likely_as_the_rules_say() {
        let (board, rng) = (Packed(0x1230_4567_0123_4506), &mut Rng::new(1, 0));
        for odds in PERCENTS.map(Spawns::new) {
            let mut drawn: Vec<_> = (0..60_000).map(|_| board.spawned(odds, rng)).collect();
            board.for_each_spawn(odds, |spawned, probability| {
                let count = drawn.extract_if(.., |other| *other == spawned).count();
                assert!((count as f32 / 60_000.0 - probability).abs() < 0.008);
            });
            assert_eq!(drawn, []);
        }
    }

    #[test]
    fn symmetries_move_each_cell_to_its_place() {
        let board = |cell: fn(u8, u8) -> u8| {
            Packed::of_cells(&std::array::from_fn::<_, 16, _>(|at| {
                cell(at as u8 / 4, at as u8 % 4)
            }))
        };
        let counting = board(|row, col| 4 * row + col);
        assert_eq!(counting.transposed(), board(|row, col| 4 * col + row));
        assert_eq!(counting.mirrored(), board(|row, col| 4 * row + 3 - col));
        assert_eq!(counting.flipped(), board(|row, col| 4 * (3 - row) + col));
    }
}
