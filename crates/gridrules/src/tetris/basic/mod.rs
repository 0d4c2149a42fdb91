//! The preset `basic`: one preview, no kicks, and gravity every half second.

mod batch;
mod placements;
mod pose;

pub use self::placements::BasicPlacement;
use self::pose::Pose;
use super::matrix::Matrix;
use super::piece::{Piece, Placed};
use super::shown::{self, FALLING_CELL, Falling, NO_PIECE};
use super::{DROP, TICK};
use crate::actions::bit_flags;
use crate::batch::Slot;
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
/// Its [values](crate::Game::values) are `piece`, `piece_cells`, `landing_cells`, `next_piece` and
/// `next_piece_cells`, which is that piece's shape with its top left corner at (0, 0). A
/// batch's state is the piece (7 once the game is over), its turns, its pivot's row and column,
/// and the next piece.
pub type Tetris = GameOf<BasicPosition>;

type BasicMatrix = Matrix<{ ROWS as usize }, { COLS as usize }>;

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
    /// The pose's free moves; none once the game is over.
    free: u8,
    matrix: BasicMatrix,
}

impl BasicPosition {
    #[inline]
    fn new(matrix: BasicMatrix, pose: Pose, next: Piece) -> Self {
        let mut position = Self {
            pose,
            next,
            awaits_next: false,
            is_over: false,
            free: 0,
            matrix,
        };
        position.enter(pose);
        position
    }

    /// The falling piece, until the game is over.
    pub fn falling(&self) -> Option<Falling> {
        self.placed()
            .map(|at| Falling::new(&self.matrix, self.pose.piece(), at))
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
    fn legal_bits(&self) -> u8 {
        self.free | (u8::from(!self.is_over) * (1 << DROP | 1 << TICK))
    }

    #[inline(always)]
    fn locks(&self, action: usize) -> bool {
        (self.legal_bits() & !self.free) >> action & 1 != 0
    }

    /// Brings in a piece, unless the stack has reached the top.
    #[inline(always)]
    fn enter(&mut self, pose: Pose) {
        // The window from one row above the board ends with row 2.
        self.is_over = self.matrix.window(-1) != 0;
        (self.pose, self.free) = if self.is_over {
            (Pose::spawn(self.next), 0)
        } else {
            (pose, pose.free_moves(&self.matrix))
        };
    }

    #[inline(always)]
    fn drop_and_lock(&mut self) -> Effect {
        let cleared = self
            .matrix
            .lock(self.pose.piece(), self.matrix.landing(self.pose.placed()));
        self.enter(Pose::spawn(self.next));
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
        ActionSet::from_bits(self.legal_bits().into())
    }

    #[inline]
    fn is_legal(&self, action: usize) -> bool {
        action <= TICK && self.legal_bits() >> action & 1 != 0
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
        if !self.is_legal(action) {
            return None;
        }
        if self.locks(action) {
            return Some(self.drop_and_lock());
        }
        self.pose = self.pose.after(action);
        self.free = self.pose.free_moves(&self.matrix);
        Some(Effect::default())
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
                self.pose.piece(),
                self.matrix.landing(self.pose.placed()),
                step,
            );
        }
    }

    fn values(state: &State<Self>, (): &()) -> Vec<(&'static str, Value)> {
        let mut values = shown::values(state.position.falling());
        values.push(("next_piece", Value::number(state.position.next)));
        let spawned = Pose::spawn(state.position.next).placed();
        values.push(("next_piece_cells", shown::preview(spawned.cells())));
        values
    }

    fn word(name: &str, number: i64) -> Option<String> {
        shown::word(name, number)
    }

    fn tiles(&self) -> Vec<Tile> {
        shown::tiles(&self.board(), self.falling())
    }

    fn max_cell((): &(), _highest_given: u8) -> u8 {
        FALLING_CELL
    }

    #[inline(always)]
    fn observe(&self, cells: &mut [u8], state: &mut [u8]) {
        let (pose, cells) = (self.pose, &mut cells[..usize::from(ROWS * COLS)]);
        self.matrix.write(cells);
        let mut piece = NO_PIECE;
        if !self.is_over {
            piece = pose.piece() as u8;
            for index in pose.indices() {
                if let Some(cell) = cells.get_mut(index) {
                    *cell = FALLING_CELL;
                }
            }
        }
        state.copy_from_slice(&[piece, pose.turns(), pose.row(), pose.col(), self.next as u8]);
    }

    #[inline(always)]
    fn write_mask(&self, mask: &mut [bool]) {
        mask.copy_from_slice(&bit_flags(self.legal_bits())[..5]);
    }

    #[inline(always)]
    fn play_slots(
        slots: &mut [Slot<Self>],
        actions: &[u16],
        rewards: &mut [f64],
        unchanged: &mut [bool],
    ) {
        batch::play_slots(slots, actions, rewards, unchanged);
    }

    fn save(&self) -> Fields {
        let pose = (!self.is_over).then_some(self.pose);
        Fields::from([
            ("piece", Value::optional(pose.map(Pose::piece))),
            ("turns", Value::optional(pose.map(Pose::turns))),
            ("row", Value::optional(pose.map(Pose::row))),
            ("col", Value::optional(pose.map(Pose::col))),
            ("next_piece", Value::number(self.next)),
        ])
    }

    fn load((): &(), board: &Board, fields: &mut Fields) -> Result<Self> {
        let next = Piece::ALL[fields.number("next_piece", 0..=6)?];
        let piece = fields
            .optional("piece", 0..=6)?
            .map(|number: usize| Piece::ALL[number]);
        let turns = fields.optional("turns", 0..=3)?;
        let row = fields.optional("row", 1..=ROWS - 1)?;
        let col = fields.optional("col", 0..=COLS - 1)?;
        let pose = (|| Some(Pose::new(piece?, turns?, row?, col?)))();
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
