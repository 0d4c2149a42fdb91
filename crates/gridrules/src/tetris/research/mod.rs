//! The preset `research`: one step places one piece, as in the reinforcement-learning papers.

mod placements;

pub use self::placements::{ResearchPlacement, ResearchPlacements};
use super::matrix::Matrix;
use super::piece::{Piece, Placed, Shape};
use super::shown::{self, FALLING_CELL};
use crate::actions::write_bits;
use crate::error::ensure;
use crate::options::Reader;
use crate::rules::{Effect, Rules};
use crate::save::Fields;
use crate::state::State;
use crate::{
    ActionSet, Board, GameOf, LastStep, Outcome, Position, Result, Rng, Tile, Value, kernel,
};

/// How many of each piece's turns differ in shape.
const DISTINCT_TURNS: [usize; 7] = [2, 4, 4, 4, 2, 2, 1];

/// A game of Tetris with the preset `research`. An action is `turns * cols + col`.
///
/// The options are `rows` (4 to 32, by default 20) and `cols` (4 to 16, by default 10). Its
/// [values](crate::Game::values) are `piece` and `piece_shape`, and a batch's state is the piece.
///
/// ```
/// use gridrules::tetris::ResearchTetris;
/// use gridrules::{Game, Options};
///
/// let dellacherie = [-1.0, 1.0, -1.0, -1.0, -4.0, -1.0];
/// let worth = |features: [f32; 8]| features.iter().zip(dellacherie).map(|(f, w)| f * w).sum::<f32>();
///
/// let mut game = ResearchTetris::new(&Options::new().seed(7))?;
/// for _ in 0..1000 {
///     let placements = game.position().placements();
///     let best = placements.iter().max_by(|a, b| worth(a.features).total_cmp(&worth(b.features)));
///     let action = best.unwrap().action;
///     game.step(action)?;
/// }
/// assert!(game.score() > 380);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub type ResearchTetris = GameOf<ResearchPosition>;

/// A [`Position`] of Tetris with the preset `research`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct ResearchPosition {
    /// One bit for each legal action; none in an afterstate.
    legal: u64,
    /// The height of each column, with room to read 16 from any of the first four.
    heights: [u8; 19],
    /// I, in an afterstate.
    piece: Piece,
    awaits_piece: bool,
    matrix: Matrix<32, 16>,
}

impl ResearchPosition {
    #[inline(always)]
    fn new(matrix: Matrix<32, 16>) -> Self {
        Self {
            legal: 0,
            heights: [0; 19],
            piece: Piece::I,
            awaits_piece: true,
            matrix,
        }
    }

    /// The piece to place.
    #[inline]
    pub fn piece(&self) -> Piece {
        self.piece
    }

    fn measure_heights(&mut self) {
        for (height, column) in self.heights.iter_mut().zip(self.matrix.columns::<16>()) {
            *height = (u64::BITS - column.leading_zeros()) as u8;
        }
    }

    /// One bit for each column that the piece's leftmost cell may be in, walls aside.
    #[inline(always)]
    fn columns_with_room(&self, shape: &Shape) -> u16 {
        // A column that the piece misses has a depth of 0, and so always has room.
        let mut tops = [0; 16];
        for (offset, &depth) in shape.depths.iter().enumerate() {
            for (top, &height) in tops.iter_mut().zip(&self.heights[offset..]) {
                *top = (*top).max(height + depth);
            }
        }
        kernel::at_most(tops, self.rows() as u8)
    }

    #[inline(always)]
    fn give(&mut self, piece: Piece) {
        let (cols, mut legal) = (self.cols(), 0);
        for turns in 0..4 {
            let shape = piece.pivoted(turns as u8);
            let places = cols - (shape.right - shape.left) as usize;
            legal |=
                (u64::from(self.columns_with_room(shape)) & ((1 << places) - 1)) << (turns * cols);
        }
        legal &= u64::MAX >> (64 - DISTINCT_TURNS[piece as usize] * cols);
        (self.piece, self.awaits_piece, self.legal) = (piece, false, legal);
    }

    /// Where a legal action's piece comes to rest.
    #[inline(always)]
    fn resting(&self, action: usize) -> Placed {
        let cols = self.cols();
        let turns = usize::from(action >= cols)
            + usize::from(action >= 2 * cols)
            + usize::from(action >= 3 * cols);
        let (shape, col) = (self.piece.pivoted(turns as u8), action - turns * cols);
        let rests_at = |offset: usize| {
            (self.heights[col % 16 + offset] + shape.depths[offset]) & shape.covers[offset]
        };
        let top = self.rows() as i32
            - i32::from(
                rests_at(0)
                    .max(rests_at(1))
                    .max(rests_at(2))
                    .max(rests_at(3)),
            );
        Placed {
            shape,
            row: top - i32::from(shape.top),
            col: col as i32 - i32::from(shape.left),
        }
    }
}

impl Position for ResearchPosition {
    #[inline]
    fn rows(&self) -> usize {
        self.matrix.rows()
    }

    #[inline]
    fn cols(&self) -> usize {
        self.matrix.cols()
    }

    #[inline]
    fn num_actions(&self) -> usize {
        4 * self.cols()
    }

    #[inline]
    fn write_board(&self, cells: &mut [u8]) {
        self.matrix.write(cells);
    }

    #[inline(always)]
    fn legal_actions(&self) -> ActionSet {
        ActionSet::from_bits(self.legal)
    }

    #[inline]
    fn is_legal(&self, action: usize) -> bool {
        action < 64 && self.legal >> action & 1 != 0
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.legal == 0
    }

    fn is_won(&self) -> bool {
        false
    }
}

impl Rules for ResearchPosition {
    const NAME: &'static str = super::NAME;
    const TITLE: &'static str = super::TITLE;
    const PRESETS: &'static [&'static str] = &["research"];
    const STATE_MAX: &'static [u8] = &[Piece::O as u8];

    /// Rows and columns.
    type Config = (u8, u8);
    type Clock = ();

    fn configure(options: &mut Reader<'_>) -> Result<(u8, u8)> {
        options.preset(Self::PRESETS)?;
        options.size((20, 10), 4..=32, 4..=16)
    }

    fn from_board(_size: &(u8, u8), board: &Board) -> Result<Self> {
        let mut position = Self::new(Matrix::from_board(board)?);
        position.measure_heights();
        Ok(position)
    }

    #[inline(always)]
    fn deal(&(rows, cols): &(u8, u8), given: Option<&Self>, rng: &mut Rng) -> Self {
        let mut position = given
            .copied()
            .unwrap_or_else(|| Self::new(Matrix::empty(rows, cols)));
        position.draw(rng);
        position
    }

    #[inline(always)]
    fn act(&mut self, action: usize) -> Option<Effect> {
        if !self.is_legal(action) {
            return None;
        }
        let at = self.resting(action);
        // Four columns wide, a piece can clear as many cells as it brings.
        let before = if self.cols() == 4 {
            Some(self.matrix)
        } else {
            None
        };
        let cleared = self.matrix.lock(self.piece, at);
        if cleared == 0 {
            for (row, col) in at.cells() {
                let height = &mut self.heights[col as usize % 16];
                *height = (*height).max((self.matrix.rows() as i32 - row) as u8);
            }
        } else {
            self.measure_heights();
        }
        (self.piece, self.awaits_piece, self.legal) = (Piece::I, true, 0);
        Some(Effect {
            points: cleared.count_ones().into(),
            changed_board: before.is_none_or(|before| before != self.matrix),
        })
    }

    #[inline]
    fn awaits_draw(&self) -> bool {
        self.awaits_piece
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        Piece::outcomes()
    }

    #[inline(always)]
    fn draw(&mut self, rng: &mut Rng) {
        self.give(Piece::draw(rng));
    }

    fn resolve(&mut self, outcome: Outcome) -> bool {
        Piece::of_outcome(outcome)
            .map(|piece| self.give(piece))
            .is_some()
    }

    fn describe(&self, _after: Option<&Self>, step: &mut LastStep) {
        self.matrix
            .describe_lock(self.piece, self.resting(step.action), step);
    }

    fn values(state: &State<Self>, _size: &(u8, u8)) -> Vec<(&'static str, Value)> {
        let piece = state.position.piece;
        let cells = Placed {
            shape: piece.pivoted(0),
            row: 0,
            col: 0,
        }
        .cells();
        vec![
            ("piece", Value::number(piece)),
            ("piece_shape", shown::preview(cells)),
        ]
    }

    fn word(name: &str, number: i64) -> Option<String> {
        shown::word(name, number)
    }

    fn tiles(&self) -> Vec<Tile> {
        shown::tiles(&self.board(), None)
    }

    fn max_cell(_size: &(u8, u8), _highest_given: u8) -> u8 {
        // No piece is ever seen falling, but all presets have the same bounds.
        FALLING_CELL
    }

    #[inline(always)]
    fn observe(&self, cells: &mut [u8], state: &mut [u8]) {
        self.matrix.write(cells);
        state[0] = self.piece as u8;
    }

    #[inline(always)]
    fn write_mask(&self, mask: &mut [bool]) {
        write_bits(self.legal, mask);
    }

    #[inline(always)]
    fn begin_step(state: &mut State<Self>, action: usize) -> Option<Effect> {
        state.position.act(action)
    }

    #[inline(always)]
    fn finish_step(state: &mut State<Self>) {
        if state.position.awaits_piece {
            state.position.draw(&mut state.rng);
        }
    }

    fn save(&self) -> Fields {
        [("piece", Value::number(self.piece))].into()
    }

    fn load(size: &(u8, u8), board: &Board, fields: &mut Fields) -> Result<Self> {
        let mut position = Self::from_board(size, board)?;
        position.give(Piece::ALL[fields.number("piece", 0..=6)?]);
        Ok(position)
    }

    fn check_totals(&self, score: i64, moves: u64) -> Result<()> {
        ensure!(
            u64::try_from(score).is_ok_and(|rows| rows <= moves.saturating_mul(4)),
            Save,
            "{moves} pieces cannot clear {score} rows"
        );
        Ok(())
    }
}
