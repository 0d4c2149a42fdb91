//! The rules of the preset `basic`.

use super::clock::Gathered;
use super::pose::Pose;
use crate::base::{
    ActionSet, Board, Generator, InputKind, OptionReader, Outcome, OwnInput, Result,
};
use crate::games::tetris::input;
use crate::games::tetris::matrix::Matrix;
use crate::games::tetris::piece::{Piece, Placed};
use crate::games::tetris::queue::Given;
use crate::games::tetris::shown::Falling;
use crate::games::tetris::{self, DROP, TICK};
use crate::traits::{Effect, Rules};

pub(super) const ROWS: u8 = 20;
pub(super) const COLS: u8 = 10;
pub(super) const CELLS: usize = ROWS as usize * COLS as usize;
/// The game is over once any of this many rows at the top has a filled cell.
pub(super) const CLEAR_ROWS: u8 = 3;
/// One bit for each action that locks the piece if it cannot move it.
pub(super) const ALWAYS_LEGAL: u8 = 1 << DROP | 1 << TICK;
pub(crate) const ROW_POINTS: i64 = 100;
/// The falling piece and the next.
pub(super) const SHOWN: usize = 2;

pub(super) type BasicMatrix = Matrix<{ ROWS as usize }, { COLS as usize }>;

/// One bit for each legal action, given the piece's [free moves](Pose::free_moves).
#[inline(always)]
pub(super) fn legal_bits(free: u8, is_over: bool) -> u8 {
    free | (u8::from(!is_over) * ALWAYS_LEGAL)
}

/// A [`Position`](crate::Position) of Tetris with the preset `basic`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct BasicPosition {
    /// Once the game is over, the next piece as it would have spawned.
    pub(super) pose: Pose,
    /// In an afterstate that awaits chance, the piece that has just spawned.
    pub(super) next: Piece,
    pub(super) awaits_next: bool,
    pub(super) is_over: bool,
    /// The pose's free moves; none once the game is over.
    pub(super) free: u8,
    pub(super) matrix: BasicMatrix,
    /// Those that are not yet shown.
    pub(super) given: Given,
    /// Whether the deal left any, so that a model's state has entries for them.
    pub(super) had_given: bool,
}

impl BasicPosition {
    #[inline]
    pub(super) fn new(matrix: BasicMatrix, pose: Pose, next: Piece) -> Self {
        let mut position = Self {
            pose,
            next,
            awaits_next: false,
            is_over: false,
            free: 0,
            matrix,
            given: Given::NONE,
            had_given: false,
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
    pub(super) fn placed(&self) -> Option<Placed> {
        (!self.is_over).then(|| self.pose.placed())
    }

    #[inline(always)]
    fn legal_bits(&self) -> u8 {
        legal_bits(self.free, self.is_over)
    }

    #[inline(always)]
    pub(super) fn locks(&self, action: usize) -> bool {
        (self.legal_bits() & !self.free) >> action & 1 != 0
    }

    /// Brings in a piece, unless the stack has reached the top.
    #[inline(always)]
    pub(super) fn enter(&mut self, pose: Pose) {
        self.is_over = self.matrix.window(0) << (16 * (4 - CLEAR_ROWS)) != 0;
        (self.pose, self.free) = if self.is_over {
            (Pose::spawn(self.next), 0)
        } else {
            (pose, pose.free_moves(&self.matrix))
        };
    }

    #[inline(always)]
    pub(super) fn lock(&mut self, at: Placed) -> Effect {
        let cleared = self.matrix.lock(self.pose.piece(), at);
        self.enter(Pose::spawn(self.next));
        self.awaits_next = !self.is_over;
        Effect::on_board(ROW_POINTS * i64::from(cleared.count_ones()))
    }
}

/// The checked options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BasicRules {
    pub(super) queue: Given,
}

impl Rules for BasicRules {
    const NAME: &'static str = tetris::NAME;
    const PRESETS: &'static [&'static str] = &["basic"];
    const HAS_CHANCE: bool = true;
    const OWN_INPUTS: &'static [&'static InputKind] = &[input::PLACE];

    type Position = BasicPosition;
    type Clock = Gathered;

    fn configure(options: &mut OptionReader<'_>) -> Result<Self> {
        options.preset(Self::PRESETS)?;
        options.fixed_size(ROWS, COLS)?;
        Given::read(options).map(|queue| Self { queue })
    }

    fn read_board(&self, board: &Board) -> Result<BasicPosition> {
        Ok(BasicPosition::new(
            Matrix::from_board(board)?,
            Pose::spawn(Piece::I),
            Piece::I,
        ))
    }

    fn deal(&self, given: Option<&BasicPosition>, rng: &mut impl Generator) -> BasicPosition {
        let matrix = given.map_or_else(|| Matrix::empty(ROWS, COLS), |given| given.matrix);
        let mut given = self.queue;
        let position = BasicPosition::new(matrix, Pose::spawn(given.draw(rng)), given.draw(rng));
        BasicPosition {
            given,
            had_given: self.queue.outlasts(SHOWN),
            ..position
        }
    }

    #[inline]
    fn size(_: &BasicPosition) -> (usize, usize) {
        (ROWS.into(), COLS.into())
    }

    #[inline]
    fn write_board(position: &BasicPosition, cells: &mut [u8]) {
        position.matrix.write(cells);
    }

    #[inline]
    fn num_actions(_: &BasicPosition) -> usize {
        5
    }

    #[inline(always)]
    fn legal_actions(position: &BasicPosition) -> ActionSet {
        ActionSet::from_bits(position.legal_bits().into())
    }

    #[inline]
    fn is_legal(position: &BasicPosition, action: usize) -> bool {
        action <= TICK && position.legal_bits() >> action & 1 != 0
    }

    #[inline]
    fn is_over(position: &BasicPosition) -> bool {
        position.is_over
    }

    #[inline(always)]
    fn act(position: &mut BasicPosition, action: usize) -> Option<Effect> {
        if !Self::is_legal(position, action) {
            return None;
        }
        if position.locks(action) {
            return Some(position.lock(position.matrix.landing(position.pose.placed())));
        }
        position.pose = position.pose.after(action);
        position.free = position.pose.free_moves(&position.matrix);
        Some(Effect::default())
    }

    #[inline]
    fn awaits_chance(position: &BasicPosition) -> bool {
        position.awaits_next
    }

    fn outcomes(position: &BasicPosition) -> impl Iterator<Item = Outcome> {
        position.given.outcomes()
    }

    #[inline]
    fn sample(position: &mut BasicPosition, rng: &mut impl Generator) {
        (position.next, position.awaits_next) = (position.given.draw(rng), false);
    }

    fn take_input(
        position: &mut Self::Position,
        _: &mut impl Generator,
        input: OwnInput,
    ) -> Result<Option<usize>> {
        let placement = input::placement(position, input)?;
        position.enter(
            position
                .pose_above(&placement)
                .ok_or_else(|| placement.refusal())?,
        );
        Ok(Some(DROP))
    }

    fn resolve(position: &mut BasicPosition, outcome: Outcome) -> bool {
        (position.given.resolve(outcome))
            .map(|piece| (position.next, position.awaits_next) = (piece, false))
            .is_some()
    }
}
