//! The preset `basic`: one preview, no kicks, and gravity every half second.

use super::matrix::Matrix;
use super::piece::{Piece, Placed};
use super::shown::{self, FALLING_CELL, Falling, NO_PIECE};
use super::{DROP, LEFT, RIGHT, ROTATE, TICK};
use crate::error::ensure;
use crate::options::Reader;
use crate::rules::{Effect, Rules};
use crate::save::Fields;
use crate::state::State;
use crate::{ActionSet, Board, GameOf, LastStep, Outcome, Position, Result, Rng, Tile, Value};

const ROWS: u8 = 20;
const COLS: u8 = 10;
const TICK_MS: u16 = 500;
const ROW_POINTS: i64 = 100;

/// A game of Tetris with the preset `basic`.
///
/// Its [values](crate::Game::values) are `piece`, `piece_cells`, `landing_cells` and `next_piece`. A
/// batch's state is the piece (7 once the game is over), its turns, its pivot's row and column,
/// and the next piece.
pub type Tetris = GameOf<BasicPosition>;

/// The falling piece's turns and pivot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
struct Pose {
    piece: Piece,
    turns: u8,
    row: i8,
    col: i8,
}

impl Pose {
    const fn spawn(piece: Piece) -> Self {
        Self {
            piece,
            turns: 0,
            row: 1,
            col: 4,
        }
    }

    #[inline(always)]
    fn placed(self) -> Placed {
        Placed {
            shape: self.piece.pivoted(self.turns),
            row: self.row.into(),
            col: self.col.into(),
        }
    }

    /// Where an action leads, fit or not. A drop counts as a tick.
    #[inline(always)]
    fn after(self, action: usize) -> Self {
        let turns = (self.turns + u8::from(action == ROTATE)) % 4;
        let shape = self.piece.pivoted(turns);
        // Only a rotation can leave the pivot outside these bounds.
        let col = self.col.max(-shape.left).min(COLS as i8 - 1 - shape.right);
        let col = col + i8::from(action == RIGHT) - i8::from(action == LEFT);
        Self {
            turns,
            row: self.row + i8::from(action >= DROP),
            col,
            ..self
        }
    }
}

/// A [`Position`] of Tetris with the preset `basic`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct BasicPosition {
    /// Once the game is over, the next piece as it would have spawned.
    pose: Pose,
    /// In an afterstate that awaits the draw, the piece that has just spawned.
    next: Piece,
    awaits_next: bool,
    is_over: bool,
    matrix: Matrix<{ ROWS as usize }, { COLS as usize }>,
}

impl BasicPosition {
    fn new(matrix: Matrix<{ ROWS as usize }, { COLS as usize }>, pose: Pose, next: Piece) -> Self {
        let mut position = Self {
            pose,
            next,
            awaits_next: false,
            is_over: false,
            matrix,
        };
        position.end_if_topped_out();
        position
    }

    /// The falling piece, until the game is over.
    pub fn falling(&self) -> Option<Falling> {
        self.placed()
            .map(|at| Falling::new(&self.matrix, self.pose.piece, at))
    }

    /// The piece that spawns next.
    pub fn next_piece(&self) -> Piece {
        self.next
    }

    #[inline(always)]
    fn placed(&self) -> Option<Placed> {
        (!self.is_over).then(|| self.pose.placed())
    }

    #[inline(always)]
    fn allows(&self, action: usize) -> bool {
        self.matrix.fits(self.pose.after(action).placed())
    }

    #[inline(always)]
    fn locks(&self, action: usize) -> bool {
        action == DROP || action == TICK && !self.allows(TICK)
    }

    #[inline(always)]
    fn end_if_topped_out(&mut self) {
        // The window from one row above the board ends with row 2.
        self.is_over = self.matrix.window(-1) != 0;
        if self.is_over {
            self.pose = Pose::spawn(self.next);
        }
    }

    #[inline(always)]
    fn drop_and_lock(&mut self) -> Effect {
        let cleared = self
            .matrix
            .lock(self.pose.piece, self.matrix.landing(self.pose.placed()));
        self.pose = Pose::spawn(self.next);
        self.end_if_topped_out();
        self.awaits_next = !self.is_over;
        Effect::on_board(ROW_POINTS * i64::from(cleared.count_ones()))
    }
}

impl Position for BasicPosition {
    #[inline]
    fn rows(&self) -> usize {
        ROWS.into()
    }

    #[inline]
    fn cols(&self) -> usize {
        COLS.into()
    }

    #[inline]
    fn num_actions(&self) -> usize {
        5
    }

    #[inline]
    fn write_board(&self, cells: &mut [u8]) {
        self.matrix.write(cells);
    }

    #[inline(always)]
    fn legal_actions(&self) -> ActionSet {
        let bit = |action| u64::from(self.allows(action)) << action;
        let legal = bit(LEFT) | bit(RIGHT) | bit(ROTATE) | 1 << DROP | 1 << TICK;
        ActionSet::from_bits(if self.is_over { 0 } else { legal })
    }

    #[inline]
    fn is_legal(&self, action: usize) -> bool {
        !self.is_over && action <= TICK && (action >= DROP || self.allows(action))
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.is_over
    }

    fn is_won(&self) -> bool {
        false
    }
}

impl Rules for BasicPosition {
    const NAME: &'static str = super::NAME;
    const TITLE: &'static str = super::TITLE;
    const PRESETS: &'static [&'static str] = &["basic"];
    const STATE_MAX: &'static [u8] = &[NO_PIECE, 3, ROWS - 1, COLS - 1, Piece::O as u8];

    type Config = ();
    /// The milliseconds gathered towards the next tick.
    type Clock = u16;

    fn configure(options: &mut Reader<'_>) -> Result<()> {
        options.preset(Self::PRESETS)?;
        options
            .size((ROWS, COLS), ROWS..=ROWS, COLS..=COLS)
            .map(drop)
    }

    fn from_board((): &(), board: &Board) -> Result<Self> {
        Ok(Self::new(
            Matrix::from_board(board)?,
            Pose::spawn(Piece::I),
            Piece::I,
        ))
    }

    fn deal((): &(), given: Option<&Self>, rng: &mut Rng) -> Self {
        let matrix = given.map_or_else(|| Matrix::empty(ROWS, COLS), |given| given.matrix);
        Self::new(matrix, Pose::spawn(Piece::draw(rng)), Piece::draw(rng))
    }

    #[inline(always)]
    fn act(&mut self, action: usize) -> Option<Effect> {
        if self.is_over || action > TICK {
            return None;
        }
        let moved = self.pose.after(action);
        let fits = self.matrix.fits(moved.placed());
        if (action == DROP) | (action == TICK) & !fits {
            return Some(self.drop_and_lock());
        }
        fits.then(|| {
            self.pose = moved;
            Effect::default()
        })
    }

    #[inline]
    fn awaits_draw(&self) -> bool {
        self.awaits_next
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        Piece::outcomes()
    }

    #[inline]
    fn draw(&mut self, rng: &mut Rng) {
        (self.next, self.awaits_next) = (Piece::draw(rng), false);
    }

    fn resolve(&mut self, outcome: Outcome) -> bool {
        Piece::of_outcome(outcome)
            .map(|piece| (self.next, self.awaits_next) = (piece, false))
            .is_some()
    }

    #[inline(always)]
    fn play(&mut self, gathered: &mut u16, rng: &mut Rng, action: usize) -> Option<Effect> {
        let effect = self.act_and_draw(rng, action)?;
        *gathered = std::hint::select_unpredictable(action >= DROP, 0, *gathered);
        Some(effect)
    }

    fn advance(
        &mut self,
        gathered: &mut u16,
        rng: &mut Rng,
        ms: u64,
        mut on_step: impl FnMut(&Self, usize),
    ) -> Effect {
        // Pieces left alone pile up in the middle, so a long time is a short loop.
        let (mut time, mut effect) = (ms.saturating_add((*gathered).into()), Effect::default());
        while time >= TICK_MS.into() && !self.is_over {
            time -= u64::from(TICK_MS);
            if self.locks(TICK) {
                on_step(self, TICK);
            }
            effect.add(self.act_and_draw(rng, TICK).unwrap_or_default());
        }
        *gathered = if self.is_over { 0 } else { time as u16 };
        effect
    }

    fn describe(&self, _after: Option<&Self>, step: &mut LastStep) {
        if self.locks(step.action) {
            self.matrix.describe_lock(
                self.pose.piece,
                self.matrix.landing(self.pose.placed()),
                step,
            );
        }
    }

    fn values(state: &State<Self>, (): &()) -> Vec<(&'static str, Value)> {
        let mut values = shown::values(state.position.falling());
        values.push(("next_piece", Value::number(state.position.next)));
        values
    }

    fn tiles(&self) -> Vec<Tile> {
        shown::tiles(&self.board(), self.falling())
    }

    fn max_cell((): &(), _given: Option<&Board>) -> u8 {
        FALLING_CELL
    }

    #[inline(always)]
    fn observe(&self, cells: &mut [u8], state: &mut [u8]) {
        shown::observe(&self.matrix, self.placed(), cells);
        let Pose {
            piece,
            turns,
            row,
            col,
        } = self.pose;
        let piece = if self.is_over { NO_PIECE } else { piece as u8 };
        state.copy_from_slice(&[piece, turns, row as u8, col as u8, self.next as u8]);
    }

    fn save(&self) -> Fields {
        let pose = (!self.is_over).then_some(self.pose);
        Fields::from([
            ("piece", Value::optional(pose.map(|pose| pose.piece))),
            ("turns", Value::optional(pose.map(|pose| pose.turns))),
            ("row", Value::optional(pose.map(|pose| pose.row))),
            ("col", Value::optional(pose.map(|pose| pose.col))),
            ("next_piece", Value::number(self.next)),
        ])
    }

    fn load((): &(), board: &Board, fields: &mut Fields) -> Result<Self> {
        let next = Piece::ALL[fields.number("next_piece", 0..=6)?];
        let piece = fields
            .optional("piece", 0..=6)?
            .map(|number: usize| Piece::ALL[number]);
        let turns = fields.optional("turns", 0..=3)?;
        let row = fields.optional("row", 1..=ROWS as i8 - 1)?;
        let col = fields.optional("col", 0..=COLS as i8 - 1)?;
        let pose = (|| {
            Some(Pose {
                piece: piece?,
                turns: turns?,
                row: row?,
                col: col?,
            })
        })();
        let position = Self::new(
            Matrix::from_board(board)?,
            pose.unwrap_or(Pose::spawn(next)),
            next,
        );
        ensure!(
            pose.is_none() == position.is_over,
            Save,
            "there must be a falling piece exactly when rows 0 to 2 are empty"
        );
        ensure!(
            position.placed().is_none_or(|at| position.matrix.fits(at)),
            Save,
            "the falling piece does not fit"
        );
        Ok(position)
    }

    fn save_clock(&gathered: &u16) -> Fields {
        [("gathered_ms", Value::number(gathered))].into()
    }

    fn load_clock(&self, (): &(), fields: &mut Fields) -> Result<u16> {
        fields.number("gathered_ms", 0..=TICK_MS - 1)
    }

    fn check_totals(&self, score: i64, _moves: u64) -> Result<()> {
        ensure!(
            score >= 0 && score % ROW_POINTS == 0 || score == i64::MAX,
            Save,
            "cleared rows cannot give a score of {score}"
        );
        Ok(())
    }
}
