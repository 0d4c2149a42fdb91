//! Values many stacks at once. Each has a lane of every array, and no loop over the lanes branches,
//! so that the compiler makes vectors of them.
//!
//! Valuing a T slot by the stack that its spin would leave is an idea of MinusKelvin's Cold Clear.

#![allow(clippy::needless_range_loop, reason = "a lane indexes many arrays")]

use std::ops::RangeInclusive;

use super::taste::Feature::*;
use super::taste::Taste;

pub(super) const LANES: usize = 64;
pub(super) const SPAWN_COLS: RangeInclusive<usize> = 3..=6;
/// What a stack loses if the next piece may have no room to spawn.
pub(super) const TOPPED_OUT: f32 = -60.0;
/// The rows that it looks at. A game ends far under the last.
const ROWS: u64 = (1 << 30) - 1;

type Lanes<T> = [T; LANES];
/// The filled cells of each column, with bit 0 at the floor.
type Columns = [Lanes<u32>; 10];

/// An expression's value in each lane.
macro_rules! lanes {
    ($lane:ident => $value:expr) => {{
        let mut all = [Default::default(); LANES];
        for $lane in 0..LANES {
            all[$lane] = $value;
        }
        all
    }};
}

/// Adds features, each with its count in a lane, to the values.
macro_rules! weigh {
    ($values:expr, $taste:expr, $lane:ident => $($feature:ident: $count:expr),* $(,)?) => {
        for $lane in 0..LANES {
            $values[$lane] += 0.0 $(+ $taste.of($feature, $count as i32))*;
        }
    };
}

/// What a stack's value depends on beside its cells.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// The value of all else.
    pub(super) value: f32,
    /// The rows that have risen under it or wait to.
    pub(super) load: i32,
    /// How high it may be where pieces spawn.
    pub(super) ceiling: i32,
    pub(super) expects_t: bool,
}

#[repr(align(64))]
pub(super) struct Stacks {
    columns: Columns,
    heights: [Lanes<i32>; 10],
    values: Lanes<f32>,
    loads: Lanes<i32>,
    ceilings: Lanes<i32>,
    expects_t: Lanes<u32>,
}

/// Room for a T that would lock with a spin. A flag has all bits or none.
struct Slots {
    is_found: Lanes<u32>,
    /// Whether the T stands under a roof that only a fifth kick gets past.
    is_upright: Lanes<u32>,
    /// The stacks with their T.
    filled: Columns,
}

impl Stacks {
    pub(super) const EMPTY: Self = Self {
        columns: [[0; _]; _],
        heights: [[0; _]; _],
        values: [0.0; _],
        loads: [0; _],
        ceilings: [0; _],
        expects_t: [0; _],
    };

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, columns: &[u64; 10], setting: Setting) {
        for (own, column) in self.columns.iter_mut().zip(columns) {
            own[lane] = (column & ROWS) as u32;
        }
        (self.values[lane], self.loads[lane]) = (setting.value, setting.load);
        (self.ceilings[lane], self.expects_t[lane]) = (setting.ceiling, flag(setting.expects_t));
    }

    /// The value of each lane that was set since the last call.
    #[inline(always)]
    pub(super) fn values(&mut self, taste: &Taste) -> &Lanes<f32> {
        self.measure();
        // Only the rows that are really there can end the game.
        self.weigh_height(taste);
        let mut is_sought = [!0; LANES];
        for _ in 0..2 {
            if !any(&is_sought) {
                break;
            }
            let is_spun = self.weigh_slots(taste, &is_sought);
            is_sought = lanes!(at => is_spun[at] & self.expects_t[at]);
        }
        self.weigh_holes(taste);
        self.weigh_surface(taste);
        &self.values
    }

    #[inline(always)]
    fn measure(&mut self) {
        for col in 0..10 {
            self.heights[col] = lanes!(at => height(self.columns[col][at]));
        }
    }

    #[inline(always)]
    fn weigh_height(&mut self, taste: &Taste) {
        let (mut highest, mut at_spawn, mut sum) = ([0; LANES], [0; LANES], [0; LANES]);
        for (col, heights) in self.heights.iter().enumerate() {
            highest = lanes!(at => heights[at].max(highest[at]));
            sum = lanes!(at => sum[at] + heights[at]);
            if SPAWN_COLS.contains(&col) {
                at_spawn = lanes!(at => heights[at].max(at_spawn[at]));
            }
        }
        for at in 0..LANES {
            let (load, height) = (self.loads[at], highest[at] + self.loads[at]);
            let over_six = (height - 6).max(0);
            self.values[at] += taste.of(Height, height)
                + taste.of(HeightOverTen, (height - 10).max(0))
                + taste.of(HeightOverFifteen, (height - 15).max(0))
                + taste.of(SpawnHeight, (at_spawn[at] + load - 12).max(0))
                + 0.1
                    * (taste.of(SquaredHeight, over_six * over_six)
                        + taste.of(MeanHeight, sum[at]))
                + TOPPED_OUT * f32::from(at_spawn[at] > self.ceilings[at]);
        }
    }

    /// Weighs each stack's first slot. Makes the spins that clear two rows or more, and flags those.
    #[inline(always)]
    fn weigh_slots(&mut self, taste: &Taste, is_sought: &Lanes<u32>) -> Lanes<u32> {
        let Slots {
            is_found,
            is_upright,
            mut filled,
        } = self.slots(is_sought);
        if !any(&is_found) {
            return is_found;
        }
        let mut full = is_found;
        for column in &filled {
            full = lanes!(at => full[at] & column[at]);
        }
        let rows: Lanes<u32> = lanes!(at => full[at].count_ones());
        weigh!(self.values, taste, at =>
            EmptySlot: is_found[at] & u32::from(rows[at] == 0),
            SingleSlot: rows[at] == 1,
            DoubleSlot: rows[at] == 2,
            TripleSlot: rows[at] == 3,
            UprightSlot: is_upright[at] & 1,
            SlotWithT: is_found[at] & self.expects_t[at] & 1,
        );
        let is_spun = lanes!(at => flag(rows[at] >= 2));
        if !any(&is_spun) {
            return is_spun;
        }
        while any(&full) {
            let under: Lanes<u32> = lanes!(at => !full[at] & full[at].wrapping_sub(1));
            for column in &mut filled {
                *column = lanes!(at => column[at] & under[at] | column[at] >> 1 & !under[at]);
            }
            full = lanes!(at => full[at] >> 1 & !under[at]);
        }
        for (own, left) in self.columns.iter_mut().zip(&filled) {
            *own = lanes!(at => left[at] & is_spun[at] | own[at] & !is_spun[at]);
        }
        self.measure();
        is_spun
    }

    /// The leftmost slots that are open to the sky.
    #[inline(always)]
    fn slots(&self, is_sought: &Lanes<u32>) -> Slots {
        let (mut is_left, mut is_upright, mut filled) = (*is_sought, [0; LANES], self.columns);
        for (roof, near) in self.columns.iter().enumerate() {
            // The lowest row of a T under this roof, if it points down or stands.
            let flat: Lanes<u32> =
                lanes!(at => near[at] & !near[at] >> 1 & near[at] >> 2 & is_left[at]);
            let upright: Lanes<u32> = lanes!(at => {
                let pairs = near[at] | near[at] >> 1;
                !(pairs | pairs >> 2) & near[at] >> 4 & is_left[at]
            });
            let (may_lie, may_stand) = (any(&flat), any(&upright));
            // A T enters from the side of `far`.
            for side in [1, -1] {
                let [behind, middle, far] =
                    [-side, side, 2 * side].map(|by| roof.wrapping_add_signed(by));
                if far >= 10 {
                    continue;
                }
                let (middles, fars) = (&self.heights[middle], &self.heights[far]);
                if may_lie {
                    // Its bar lies on the far column.
                    let bottom = lanes!(at => flat[at] & top(fars[at]) & flag(middles[at] < fars[at]) & is_left[at]);
                    fill(
                        &mut filled,
                        &mut is_left,
                        &bottom,
                        [(roof, 0b010), (middle, 0b011), (far, 0b010)],
                    );
                }
                if may_stand {
                    // It points into a notch of the middle column, with its back to a wall.
                    let (notched, wall) = (
                        &self.columns[middle],
                        self.columns.get(behind).unwrap_or(&[!0; LANES]),
                    );
                    let bottom = lanes!(at => {
                        let notch = top(middles[at]) >> 2 & notched[at] & !notched[at] >> 1;
                        let is_open = flag(middles[at] >= fars[at]) & is_left[at];
                        upright[at] & notch & wall[at] & wall[at] >> 2 & is_open
                    });
                    if fill(
                        &mut filled,
                        &mut is_left,
                        &bottom,
                        [(roof, 0b111), (middle, 0b010)],
                    ) {
                        is_upright = lanes!(at => is_upright[at] | flag(bottom[at] != 0));
                    }
                }
            }
        }
        let is_found = lanes!(at => is_sought[at] & !is_left[at]);
        Slots {
            is_found,
            is_upright,
            filled,
        }
    }

    #[inline(always)]
    fn weigh_holes(&mut self, taste: &Taste) {
        let (columns, heights) = (&self.columns, &self.heights);
        let [mut with_holes, mut with_cavities] = [[0_u32; LANES]; 2];
        // The row of the highest cavity, and under that the cells on it.
        let mut top_cavity = [0; LANES];
        for col in 0..10 {
            let (column, own) = (&columns[col], &heights[col]);
            let holes: Lanes<u32> = lanes!(at => !column[at] & under(own[at]));
            if !any(&holes) {
                continue;
            }
            let [left, right] = beside(heights, col);
            let cavities: Lanes<u32> = lanes!(at => holes[at] & under(left[at].min(right[at])));
            weigh!(self.values, taste, at =>
                Holes: holes[at].count_ones(),
                Overhangs: (holes[at] ^ cavities[at]).count_ones(),
                Roofs: (holes[at] & column[at] >> 1).count_ones(),
                Cover: (own[at] - height(holes[at])).min(6) * i32::from(holes[at] != 0),
            );
            for at in 0..LANES {
                let row = height(cavities[at]);
                top_cavity[at] =
                    top_cavity[at].max((row << 8 | (own[at] - row)) * i32::from(row > 0));
                with_holes[at] |= holes[at];
                with_cavities[at] |= cavities[at];
            }
        }
        // An empty cell at a wall is a transition too.
        let mut transitions: Lanes<i32> =
            lanes!(at => -((columns[0][at].count_ones() + columns[9][at].count_ones()) as i32));
        for pair in columns.windows(2) {
            transitions =
                lanes!(at => transitions[at] + (pair[0][at] ^ pair[1][at]).count_ones() as i32);
        }
        // The rows with at least so many empty cells.
        let [mut one, mut two, mut three, mut four] = [[0_u32; LANES]; 4];
        for column in columns {
            for at in 0..LANES {
                four[at] |= three[at] & !column[at];
                three[at] |= two[at] & !column[at];
                two[at] |= one[at] & !column[at];
                one[at] |= !column[at];
            }
        }
        weigh!(self.values, taste, at =>
            RowsWithHoles: with_holes[at].count_ones(),
            RowsWithCavities: with_cavities[at].count_ones(),
            RowsToSpin: (with_holes[at] & !with_cavities[at] & !four[at]).count_ones(),
            TopCover: top_cavity[at] & 0xff,
            RowTransitions: transitions[at],
        );
    }

    #[inline(always)]
    fn weigh_surface(&mut self, taste: &Taste) {
        let (columns, heights) = (&self.columns, &self.heights);
        let mut lowest = [i32::MAX; LANES];
        for (col, own) in (0..).zip(heights) {
            lowest = lanes!(at => lowest[at].min(own[at] << 4 | col));
        }
        let wells: Lanes<i32> = lanes!(at => lowest[at] & 15);
        let mut before: Lanes<i32> =
            lanes!(at => either(wells[at] == 0, heights[1][at], heights[0][at]));
        let (mut others, [mut steps, mut squares, mut pits]) = ([!0; LANES], [[0; LANES]; 3]);
        for col in 0..10 {
            let [left, right] = beside(heights, col);
            for at in 0..LANES {
                let (is_well, own) = (wells[at] == col as i32, heights[col][at]);
                let height = either(is_well, before[at], own);
                let step = (height - before[at]).abs();
                others[at] &= columns[col][at] | flag(is_well);
                before[at] = height;
                steps[at] += step;
                squares[at] += step * step;
                pits[at] += either(is_well, 0, (left[at].min(right[at]) - own - 1).max(0));
            }
        }
        let rows: Lanes<i32> = lanes!(at => {
            let full = others[at] >> (lowest[at] >> 4 & 31);
            height(full & !(full + 1))
        });
        weigh!(self.values, taste, at =>
            Steps: steps[at],
            SquaredSteps: squares[at],
            Pits: pits[at],
            WellRows: rows[at].min(4),
            FurtherWellRows: (rows[at] - 4).clamp(0, 8),
            WellAtWall: (wells[at] == 0) | (wells[at] == 9),
            WellBesideWall: (wells[at] == 1) | (wells[at] == 8),
        );
    }
}

/// Puts a T's cells, by column, on each bottom row that has a bit, and says whether there was any.
#[inline(always)]
fn fill<const N: usize>(
    columns: &mut Columns,
    is_left: &mut Lanes<u32>,
    bottom: &Lanes<u32>,
    cells: [(usize, u32); N],
) -> bool {
    if !any(bottom) {
        return false;
    }
    for (col, cells) in cells {
        columns[col] = lanes!(at => columns[col][at] | bottom[at].wrapping_mul(cells));
    }
    *is_left = lanes!(at => is_left[at] & flag(bottom[at] == 0));
    true
}

/// The heights on each side of a column. A wall is higher than any.
#[inline(always)]
fn beside(heights: &[Lanes<i32>; 10], col: usize) -> [&Lanes<i32>; 2] {
    const WALL: &Lanes<i32> = &[31; _];
    [
        heights.get(col.wrapping_sub(1)).unwrap_or(WALL),
        heights.get(col + 1).unwrap_or(WALL),
    ]
}

/// By the exponent of a float, since few processors count zeros in vectors. With no two bits
/// together, the float cannot round up.
#[inline(always)]
fn height(column: u32) -> i32 {
    let float = (column & !(column >> 1)) as i32 as f32;
    ((float.to_bits() >> 23) as i32 - 126).max(0)
}

#[inline(always)]
fn under(height: i32) -> u32 {
    !(!0 << (height & 31))
}

#[inline(always)]
fn top(height: i32) -> u32 {
    1 << (height & 31) >> 1
}

#[inline(always)]
fn flag(is_set: bool) -> u32 {
    u32::from(is_set).wrapping_neg()
}

#[inline(always)]
fn either(is_first: bool, first: i32, second: i32) -> i32 {
    if is_first { first } else { second }
}

#[inline(always)]
fn any(lanes: &Lanes<u32>) -> bool {
    let mut bits = 0;
    for lane in lanes {
        bits |= lane;
    }
    bits != 0
}

#[cfg(test)]
mod tests {
    use gridrules::Board;
    use gridrules::tetris::{Bitboard, GuidelineOptions, Piece, Spin};

    use super::super::taste::{FEATURES, Feature};
    use super::*;

    fn board(picture: &[&str], is_mirrored: bool) -> Bitboard {
        let cell = |line: &str, col| line.as_bytes()[if is_mirrored { 9 - col } else { col }];
        let row = |line: &&str| {
            (0..10)
                .map(|col| u8::from(cell(line, col) == b'X'))
                .collect()
        };
        let board = Board::from_rows(picture.iter().map(row).collect::<Vec<Vec<_>>>()).unwrap();
        GuidelineOptions::new()
            .board(board)
            .start()
            .unwrap()
            .position()
            .bitboard()
    }

    /// A feature's count, and the stack that any spins leave.
    fn count(feature: Feature, board: &Bitboard) -> (f32, [u64; 10]) {
        let (mut stacks, mut taste) = (Stacks::EMPTY, Taste([0.0; FEATURES]));
        taste.0[feature as usize] = 1.0;
        stacks.set(
            5,
            board.columns(),
            Setting {
                value: 0.0,
                load: 2,
                ceiling: 20,
                expects_t: false,
            },
        );
        (
            stacks.values(&taste)[5],
            stacks.columns.map(|column| column[5].into()),
        )
    }

    #[test]
    fn a_slot_leaves_what_the_spin_into_it_does() {
        let double = ["XX........", "X...XXXXXX", "XX.XXXXXXX"];
        let triple = [
            "XX........",
            "X.........",
            "X.XXXXXXXX",
            "X..XXXXXXX",
            "X.XXXXXXXX",
        ];
        for (picture, slot, rows) in [(&double[..], DoubleSlot, 2), (&triple, TripleSlot, 3)] {
            for is_mirrored in [false, true] {
                let mut board = board(picture, is_mirrored);
                let (slots, left) = count(slot, &board);

                let all = board.placements(Piece::T);
                let spins = all
                    .iter()
                    .filter(|placement| placement.spin() == Spin::Full);
                let spin = spins.max_by_key(|spin| { board }.place(spin)).unwrap();
                assert_eq!((slots, board.place(&spin)), (1.0, rows));
                assert_eq!(&left, board.columns());
            }
        }
        assert_eq!(
            count(
                EmptySlot,
                &board(&["X.........", "..........", "X........."], false)
            )
            .0,
            0.0
        );
    }

    #[test]
    fn the_features_count_what_a_picture_shows() {
        let board = board(
            &[
                "XX......X.",
                "XX.XX...X.",
                "X.XXXX.XX.",
                "XXXX.XXXX.",
                "XXXX.XXXX.",
            ],
            false,
        );
        let counts = [
            (Height, 7.0),
            (Holes, 3.0),
            (Overhangs, 0.0),
            (Roofs, 2.0),
            (RowsWithCavities, 3.0),
            (Cover, 4.0),
            (TopCover, 2.0),
            (WellAtWall, 1.0),
        ];
        for (index, (feature, expected)) in counts.into_iter().enumerate() {
            assert_eq!(count(feature, &board).0, expected, "{index}");
        }
    }
}
