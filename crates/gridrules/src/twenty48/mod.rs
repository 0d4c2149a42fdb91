//! 2048: slide the tiles, and equal neighbours merge.
//!
//! A cell holds an exponent: 1 is the tile 2, and 11 is 2048. The options are `rows` and `cols`,
//! from 2 to 8 and 4 by default.
//!
//! ```
//! use gridrules::{Board, Game, Game2048, Options, twenty48};
//!
//! let board = Board::from_rows([[15, 15], [0, 0]])?;
//! let mut game = Game2048::new(&Options::new().board(board))?;
//! assert_eq!(game.step(twenty48::LEFT)?.reward, 65536);
//! # Ok::<(), gridrules::Error>(())
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use crate::batch::{Output, Slot, step_each};
use crate::error::ensure;
#[cfg(target_arch = "x86_64")]
use crate::kernel::Avx2;
use crate::options::Reader;
use crate::rules::{Effect, Rules};
use crate::save::Fields;
use crate::{ActionSet, Afterstate, Board, GameOf, LastStep, Outcome, Position, Result, Rng, Tile};

/// The action that slides the tiles left.
pub const LEFT: usize = 0;
/// The action that slides the tiles up.
pub const UP: usize = 1;
/// The action that slides the tiles right.
pub const RIGHT: usize = 2;
/// The action that slides the tiles down.
pub const DOWN: usize = 3;

const WINNING_EXPONENT: u8 = 11;
const MAX_GIVEN_EXPONENT: u8 = 40;
/// Keeps every sum of tiles within an `i64`. Play from any given board needs 2^54 moves to pass it.
const MAX_EXPONENT: u8 = 56;

/// A game of 2048.
pub type Game2048 = GameOf<Position2048>;

/// A [`Position`] of 2048.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Position2048 {
    rows: u8,
    cols: u8,
    /// One bit for each legal action; none in an afterstate.
    legal: u8,
    awaits_tile: bool,
    cells: [u8; 64],
}

impl Position2048 {
    fn empty((rows, cols): (u8, u8)) -> Self {
        Self {
            rows,
            cols,
            legal: 0,
            awaits_tile: false,
            cells: [0; 64],
        }
    }

    fn with_cells(size: (u8, u8), board: &Board, max_exponent: u8) -> Result<Self> {
        board.check_cells(
            max_exponent,
            "the exponents of tiles (1 is the tile 2, 11 is 2048)",
        )?;
        let mut position = Self::empty(size);
        position.cells[..board.cells().len()].copy_from_slice(board.cells());
        position.find_legal();
        Ok(position)
    }

    /// The exponents, row after row.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.rows() * self.cols()]
    }

    /// The vector kernel, where it applies.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx2(&self) -> Option<Avx2> {
        Avx2::detect().filter(|_| (self.rows, self.cols) == (4, 4))
    }

    #[inline]
    fn find_legal(&mut self) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            self.legal = avx2::legal(avx2, self);
            return;
        }
        self.legal = portable::legal(self.cells(), self.cols());
    }

    /// The afterstate of a legal action. Built whole, it is not copied while still being written.
    #[inline(always)]
    fn slid(&self, action: usize) -> Afterstate<Self> {
        let position = Self {
            awaits_tile: true,
            ..Self::empty((self.rows, self.cols))
        };
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            let (cells, reward) = avx2::slide(avx2, self, action);
            let mut position = position;
            position.cells[..16].copy_from_slice(&cells);
            return Afterstate { position, reward };
        }
        let (cells, reward) = portable::slide(self, action, |_, _, _| ());
        Afterstate {
            position: Self { cells, ..position },
            reward,
        }
    }

    fn empty_cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells()
            .iter()
            .enumerate()
            .filter(|&(_, &cell)| cell == 0)
            .map(|(index, _)| index)
    }

    #[inline]
    fn place(&mut self, cell: usize, exponent: u8) {
        self.cells[cell] = exponent;
        self.awaits_tile = false;
        self.find_legal();
    }
}

impl Position for Position2048 {
    #[inline]
    fn rows(&self) -> usize {
        self.rows.into()
    }

    #[inline]
    fn cols(&self) -> usize {
        self.cols.into()
    }

    #[inline]
    fn num_actions(&self) -> usize {
        4
    }

    #[inline]
    fn write_board(&self, cells: &mut [u8]) {
        cells.copy_from_slice(self.cells());
    }

    #[inline]
    fn legal_actions(&self) -> ActionSet {
        ActionSet::from_bits(self.legal.into())
    }

    #[inline]
    fn is_legal(&self, action: usize) -> bool {
        action < 4 && self.legal >> action & 1 != 0
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.legal == 0
    }

    #[inline(always)]
    fn afterstate(&self, action: usize) -> Option<Afterstate<Self>> {
        if self.is_legal(action) {
            Some(self.slid(action))
        } else {
            None
        }
    }

    fn is_won(&self) -> bool {
        self.cells().iter().any(|&cell| cell >= WINNING_EXPONENT)
    }
}

impl Rules for Position2048 {
    const NAME: &'static str = "2048";
    const TITLE: &'static str = "2048";
    const CELL_WIDTH: usize = 6;

    /// Rows and columns.
    type Config = (u8, u8);
    type Clock = ();

    fn configure(options: &mut Reader<'_>) -> Result<(u8, u8)> {
        options.size((4, 4), 2..=8, 2..=8)
    }

    fn from_board(&size: &(u8, u8), board: &Board) -> Result<Self> {
        Self::with_cells(size, board, MAX_GIVEN_EXPONENT)
    }

    fn deal(&size: &(u8, u8), given: Option<&Self>, rng: &mut Rng) -> Self {
        given.copied().unwrap_or_else(|| {
            let mut position = Self::empty(size);
            position.draw(rng);
            position.draw(rng);
            position
        })
    }

    #[inline]
    fn act(&mut self, action: usize) -> Option<Effect> {
        self.is_legal(action).then(|| {
            let after = self.slid(action);
            *self = after.position;
            Effect::on_board(after.reward)
        })
    }

    #[inline]
    fn awaits_draw(&self) -> bool {
        self.awaits_tile
    }

    #[inline]
    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        let share = 1.0 / self.empty_cells().count() as f64;
        self.empty_cells().flat_map(move |cell| {
            [(1, 0.9), (2, 0.1)].map(|(exponent, chance)| Outcome {
                cell: Some(cell),
                value: Some(exponent),
                probability: chance * share,
            })
        })
    }

    #[inline]
    fn draw(&mut self, rng: &mut Rng) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            return avx2::draw(avx2, self, rng);
        }
        let (cell, exponent) = portable::spawn(self.cells(), rng);
        self.place(cell, exponent);
    }

    #[inline]
    fn resolve(&mut self, outcome: Outcome) -> bool {
        let (Some(cell), Some(exponent @ (1 | 2))) = (outcome.cell, outcome.value) else {
            return false;
        };
        let is_empty = self.cells().get(cell) == Some(&0);
        if is_empty {
            self.place(cell, exponent);
        }
        is_empty
    }

    #[inline]
    fn play(&mut self, (): &mut (), rng: &mut Rng, action: usize) -> Option<Effect> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            return self
                .is_legal(action)
                .then(|| Effect::on_board(avx2::play(avx2, self, rng, action)));
        }
        self.act_and_draw(rng, action)
    }

    fn step_slots(
        slots: &mut [Slot<Self>],
        actions: &[u16],
        step_ms: u64,
        output: &mut Output<'_>,
    ) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = slots[0].0.position.avx2() {
            return avx2::step_slots(avx2, slots, actions, output);
        }
        step_each(slots, actions, step_ms, output);
    }

    fn describe(&self, after: Option<&Self>, step: &mut LastStep) {
        let (cells, _) = portable::slide(self, step.action, |from, to, merged| {
            step.moved.extend((from != to).then_some((from, to)));
            step.merged.extend(merged.then_some(to));
        });
        step.moved.sort_unstable();
        step.merged.sort_unstable();
        if let Some(after) = after {
            step.spawned.extend(
                Self { cells, ..*self }
                    .empty_cells()
                    .filter(|&cell| after.cells[cell] != 0),
            );
        }
    }

    fn tiles(&self) -> Vec<Tile> {
        // From the tile 2 up; the last ones repeat.
        const FILLS: [u32; 16] = [
            0xe9edf5, 0xc9dcf5, 0x8ec5f2, 0x4fa3e8, 0x2f7fd6, 0x5a5fd8, 0x8b55d6, 0xc04fc0,
            0xe8508c, 0xf5783c, 0xf9c537, 0x4cc96f, 0x18a38f, 0xb92d3a, 0x75429e, 0x0f6a86,
        ];
        let tile = |&exponent: &u8| match usize::from(exponent) {
            0 => Tile::empty(),
            small @ 1..=16 => Tile::new(1_u64 << exponent, FILLS[small - 1]),
            large => Tile::new(1_u64 << exponent, FILLS[11 + (large - 17) % 5]),
        };
        self.cells().iter().map(tile).collect()
    }

    fn max_cell(&(rows, cols): &(u8, u8), highest_given: u8) -> u8 {
        // The longest chain of merges has a tile in each cell.
        MAX_EXPONENT.min(highest_given.max(2) + rows * cols - 1)
    }

    #[inline]
    fn observe(&self, cells: &mut [u8], _state: &mut [u8]) {
        self.write_board(cells);
    }

    fn load(&size: &(u8, u8), board: &Board, _fields: &mut Fields) -> Result<Self> {
        Self::with_cells(size, board, MAX_EXPONENT)
    }

    fn check_totals(&self, score: i64, moves: u64) -> Result<()> {
        ensure!(
            score >= 0 && score % 4 == 0 || score == i64::MAX,
            Save,
            "merges cannot give a score of {score}"
        );
        let sum: u128 = self
            .cells()
            .iter()
            .filter(|&&cell| cell != 0)
            .map(|&cell| 1 << cell)
            .sum();
        let most = ((self.cells().len() as u128) << MAX_GIVEN_EXPONENT) + 4 * u128::from(moves);
        ensure!(
            sum <= most.min(1 << MAX_EXPONENT),
            Save,
            "no game has tiles this large after {moves} moves"
        );
        Ok(())
    }
}
