//! A 4 × 4 board in one word, which slides by a table that the rules fill in.

use std::sync::LazyLock;

use gridrules::twenty48::{LEFT, Position2048, RIGHT};
use gridrules::{Afterstate, Board, Game2048, Options, Position, Rng};
use serde::{Deserialize, Serialize};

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

struct Rules {
    rows: RowTable<Row>,
    /// Each new tile's exponent, with its probability.
    spawns: [(u64, f32); 2],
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

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let above_an_empty_row = |cells: [u8; 4]| {
        let board = Board::from_rows([cells, [0; 4]]).expect("the rows are of one length");
        *Game2048::new(&Options::new().board(board))
            .expect("2048 takes the board")
            .position()
    };
    let rows = row_table(|cells| {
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
    });
    let after = above_an_empty_row([1, 0, 0, 0])
        .afterstate(RIGHT)
        .expect("the tile can slide");
    let spawns = [1, 2].map(|exponent| {
        let outcomes = after
            .outcomes()
            .filter(|outcome| outcome.value == Some(exponent));
        (
            exponent.into(),
            outcomes.map(|outcome| outcome.probability).sum::<f64>() as f32,
        )
    });
    Rules { rows, spawns }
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

    /// Swaps the bits of `mask` with those `distance` above them.
    #[inline]
    fn swap(self, mask: u64, distance: u32) -> Self {
        let differing = (self.0 ^ self.0 >> distance) & mask;
        Self(self.0 ^ differing ^ differing << distance)
    }

    pub(super) fn highest(self) -> u8 {
        (0..16).fold(0, |highest, cell| {
            highest.max((self.0 >> (4 * cell)) as u8 & 15)
        })
    }

    /// The lowest bit of each empty cell.
    #[inline]
    fn empty_cells(self) -> u64 {
        let filled = self.0 | self.0 >> 1;
        !(filled | filled >> 2) & 0x1111_1111_1111_1111
    }

    /// The board with a new tile, each as likely as in a game. It must have an empty cell.
    #[inline]
    pub(super) fn spawned(self, rng: &mut Rng) -> Self {
        const SCALE: u32 = 1 << 16;

        let mut empty = self.empty_cells();
        let draw = rng.below(empty.count_ones() * SCALE);
        (0..draw / SCALE).for_each(|_| empty &= empty - 1);
        let [(usual, chance), (rare, _)] = RULES.spawns;
        let is_usual = ((draw % SCALE) as f32) < chance * SCALE as f32;
        Self(self.0 | ((empty & empty.wrapping_neg()) * if is_usual { usual } else { rare }))
    }

    /// The board and the points after each action, legal or not.
    #[inline(always)]
    pub(super) fn slides(self) -> [(Self, f32); 4] {
        let rules = &*RULES;
        let ([left, right], across) = self.slid(rules);
        let ([up, down], along) = self.transposed().slid(rules);
        [
            (left, across),
            (up.transposed(), along),
            (right, across),
            (down.transposed(), along),
        ]
    }

    /// The board slid left and right, and the points of either.
    #[inline]
    fn slid(self, rules: &Rules) -> ([Self; 2], f32) {
        let (mut left, mut right, mut points) = (0, 0, 0.0);
        for (place, row) in self.rows().into_iter().enumerate() {
            let row = rules.rows[row];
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
    fn for_each_spawn(self, mut visit: impl FnMut(Self, f32)) {
        let mut empty = self.empty_cells();
        let (share, spawns) = (1.0 / empty.count_ones() as f32, RULES.spawns);
        while empty != 0 {
            let cell = empty & empty.wrapping_neg();
            empty ^= cell;
            for (exponent, probability) in spawns {
                visit(Self(self.0 | (cell * exponent)), probability * share);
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

    /// Each spawn's rounded probability, with the board and points of each slide after it.
    fn tree<G: Grid>(grid: G, pack: impl Fn(G) -> Packed) -> Vec<(f32, Vec<(Packed, f32)>)> {
        let mut spawns = Vec::new();
        grid.for_each_spawn(|spawned, probability| {
            let mut slides = Vec::new();
            G::for_each_slide(spawned, |slid, points| slides.push((pack(slid), points)));
            spawns.push(((probability * 1e5).round(), slides));
        });
        spawns
    }

    #[test]
    fn spawns_and_slides_as_the_rules_do() {
        let rng = &mut Rng::new(1, 0);
        for _ in 0..2000 {
            let lowest = rng.below(11) as u8;
            let cells: [u8; 16] = std::array::from_fn(|_| match rng.below(5) as u8 {
                0 => 0,
                above => lowest + above,
            });
            let game =
                Game2048::new(&Options::new().board(Board::new(4, 4, &cells).unwrap())).unwrap();
            let Some(action) = game.legal_actions().choose(rng) else {
                continue;
            };
            let after = game.position().afterstate(action).unwrap();
            assert_eq!(
                tree(Packed::new(&after), |packed| packed),
                tree(Unpacked(after), |plain| Packed::new(&plain.0))
            );
        }
    }

    #[test]
    fn a_drawn_spawn_is_as_likely_as_the_rules_say() {
        let (board, rng) = (Packed(0x1230_4567_0123_4506), &mut Rng::new(1, 0));
        let drawn: Vec<_> = (0..30_000).map(|_| board.spawned(rng)).collect();
        board.for_each_spawn(|spawned, probability| {
            let count = drawn.iter().filter(|&&other| other == spawned).count();
            assert!((count as f32 / 30_000.0 - probability).abs() < 0.008);
        });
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
