//! The rules of the preset `guideline`.

use super::attack::Clear;
use super::bag::Bag;
use super::clock::Clocks;
use super::field::{COLS, Field, GuidelineMatrix, ROWS, Room};
use super::options::GuidelineRules;
use super::position::GuidelinePosition;
use super::probe::Probes;
use super::scoring::Tally;
use super::srs::{Arrival, Pose};
use crate::base::vector::dispatch_narrow;
use crate::base::{
    ActionSet, Board, Generator, InputKind, OptionReader, Outcome, OwnInput, Result,
};
use crate::games::tetris::input;
use crate::games::tetris::queue::Given;
use crate::games::tetris::{self, DROP, HALF_TURN, HOLD, Piece, SOFT_DROP, Spin, TICK};
use crate::traits::{Effect, Rules, act_with_chance};

/// Without half turns.
pub(super) const NUM_ACTIONS: usize = 8;
pub(super) const PREVIEWS: usize = 5;

/// All of a position but its locked cells, its rotation and its given pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub(super) struct Play {
    /// Once the game is over, an I at its spawn.
    pub(super) pose: Pose,
    /// Those that are awaited are stand-ins.
    pub(super) queue: [Piece; PREVIEWS],
    pub(super) bag: Bag,
    pub(super) held: Option<Piece>,
    pub(super) has_held: bool,
    /// How many of the last previews are still to be drawn.
    pub(super) awaited: u8,
    pub(super) is_over: bool,
    pub(super) tally: Tally,
}

impl Play {
    pub(super) fn undealt(rules: &GuidelineRules) -> Self {
        Self {
            pose: Pose::spawn(Piece::I),
            queue: [Piece::I; PREVIEWS],
            bag: rules.bag,
            held: rules.held,
            has_held: false,
            awaited: 0,
            is_over: false,
            tally: Tally::new(rules.rule_set, rules.first_level, rules.streak),
        }
    }

    /// The start of a game, and the given pieces that it does not yet show.
    pub(super) fn deal(
        rules: &GuidelineRules,
        field: &impl Field,
        rng: &mut impl Generator,
    ) -> (Self, Given) {
        let (mut play, mut given) = (Self::undealt(rules), rules.queue);
        play.awaited = PREVIEWS as u8;
        while play.awaited > 0 {
            play.draw(&mut given, rng);
        }
        play.spawn_next(field);
        play.draw(&mut given, rng);
        (play, given)
    }

    #[inline(always)]
    pub(super) fn falling(&self) -> Option<Pose> {
        (!self.is_over).then_some(self.pose)
    }

    #[inline(always)]
    pub(super) fn can_hold(&self) -> bool {
        !self.has_held && !self.is_over
    }

    #[inline]
    pub(super) fn locks(&self, field: &impl Field, action: usize) -> bool {
        action == DROP || action == TICK && self.pose.is_resting(field)
    }

    #[inline]
    pub(super) fn hard_drop(&mut self, field: &mut impl Field) -> Effect {
        let pose = self.pose.dropped(field);
        let drop_points = 2 * i64::from(pose.row - self.pose.row);
        let points = self.lock(field, pose, pose.spin(field, self.tally.rules));
        Effect::on_board(points.saturating_add(drop_points))
    }

    #[inline]
    pub(super) fn lock(&mut self, field: &mut impl Field, pose: Pose, spin: Spin) -> i64 {
        let (at, rules) = (pose.placed(), self.tally.rules);
        let may_be_difficult = spin != Spin::None || at.bottom() - at.top() == 3;
        let has_garbage =
            rules.table().for_garbage > 0 && may_be_difficult && field.clears_garbage(at);
        let rows = field.add(pose.piece, at);
        let perfect = rows > 0 && field.is_clear();
        let points = self.tally.count(
            pose.piece,
            Clear {
                rows,
                spin,
                perfect,
                has_garbage,
            },
        );
        self.has_held = false;
        if pose.is_out_of_sight() && rules.locks_out() {
            self.end();
        } else {
            self.spawn_next(field);
        }
        points
    }

    #[inline]
    pub(super) fn hold(&mut self, field: &impl Field) -> Effect {
        self.has_held = true;
        match self.held.replace(self.pose.piece) {
            Some(piece) => self.spawn(field, piece),
            None => self.spawn_next(field),
        }
        Effect::off_board(0)
    }

    /// Where a piece would appear now, if anywhere.
    #[inline(always)]
    pub(super) fn spawned(&self, piece: Piece, field: &impl Room) -> Option<Pose> {
        match Pose::spawned(piece, field) {
            None if self.may_spawn_higher() => Pose::spawned_higher(piece, field),
            pose => pose,
        }
    }

    #[inline(always)]
    pub(super) fn may_spawn_higher(&self) -> bool {
        self.tally.streak.combo > 0 && !self.tally.rules.locks_out()
    }

    #[inline(always)]
    pub(super) fn spawn(&mut self, field: &impl Field, piece: Piece) {
        match self.spawned(piece, field) {
            Some(pose) => self.pose = pose,
            None => self.end(),
        }
    }

    #[inline(always)]
    fn spawn_next(&mut self, field: &impl Field) {
        let [next, a, b, c, d] = self.queue;
        (self.queue, self.awaited) = ([a, b, c, d, Piece::I], self.awaited + 1);
        self.spawn(field, next);
    }

    /// Draws the first awaited preview.
    #[inline]
    pub(super) fn draw(&mut self, given: &mut Given, rng: &mut impl Generator) {
        let piece = given.first().unwrap_or_else(|| self.bag.sample(rng));
        self.preview(given, piece);
    }

    /// Shows this as the first awaited preview, in place of a given piece, or else from the bag.
    #[inline]
    pub(super) fn preview(&mut self, given: &mut Given, piece: Piece) {
        self.queue[PREVIEWS - usize::from(self.awaited)] = piece;
        self.awaited -= 1;
        if given.next().is_none() {
            self.bag = self.bag.without(piece);
        }
    }

    #[inline]
    pub(super) fn end(&mut self) {
        (self.is_over, self.pose) = (true, Pose::spawn(Piece::I));
    }
}

/// What a fall, a shift or a rotation does.
#[inline(always)]
pub(super) fn effect_of_move(action: usize) -> Effect {
    Effect::off_board((action == SOFT_DROP).into())
}

impl Rules for GuidelineRules {
    const NAME: &'static str = tetris::NAME;
    const PRESETS: &'static [&'static str] = &["guideline"];
    const HAS_CHANCE: bool = true;
    const OWN_INPUTS: &'static [&'static InputKind] = &[input::PLACE, input::GARBAGE, input::RISE];

    type Position = GuidelinePosition;
    type Clock = Clocks;

    fn configure(options: &mut OptionReader<'_>) -> Result<Self> {
        options.preset(Self::PRESETS)?;
        Self::timed(options)
    }

    fn read_board(&self, board: &Board) -> Result<GuidelinePosition> {
        Ok(GuidelinePosition {
            play: Play::undealt(self),
            given: Given::NONE,
            rotation: self.rotation,
            matrix: GuidelineMatrix::from_board(board)?,
        })
    }

    fn deal(
        &self,
        given: Option<&GuidelinePosition>,
        rng: &mut impl Generator,
    ) -> GuidelinePosition {
        let matrix = given.map_or_else(|| GuidelineMatrix::empty(ROWS, COLS), |given| given.matrix);
        let (play, given) = Play::deal(self, &matrix, rng);
        GuidelinePosition {
            play,
            given,
            rotation: self.rotation,
            matrix,
        }
    }

    #[inline]
    fn size(_: &GuidelinePosition) -> (usize, usize) {
        (ROWS.into(), COLS.into())
    }

    #[inline]
    fn write_board(position: &GuidelinePosition, cells: &mut [u8]) {
        position.matrix.write(cells);
    }

    #[inline]
    fn num_actions(position: &GuidelinePosition) -> usize {
        NUM_ACTIONS + usize::from(position.rotation.half_turns)
    }

    #[inline(always)]
    fn legal_actions(position: &GuidelinePosition) -> ActionSet {
        let GuidelinePosition { play, matrix, .. } = position;
        let legal = dispatch_narrow!(matrix.kernel().settled(), |simd| {
            Probes::of(position.rotation).moves(simd, matrix, play).actions(simd)
        }, else {
            let bit = |action: usize| u16::from(Self::is_legal(position, action)) << action;
            (0..=HALF_TURN).map(bit).sum()
        });
        ActionSet::from_bits(legal.into())
    }

    #[inline(always)]
    fn is_legal(position: &GuidelinePosition, action: usize) -> bool {
        let GuidelinePosition { play, matrix, .. } = position;
        !play.is_over
            && match action {
                DROP | TICK => true,
                HOLD => play.can_hold(),
                _ => play.pose.moved(matrix, position.rotation, action).is_some(),
            }
    }

    #[inline]
    fn is_over(position: &GuidelinePosition) -> bool {
        position.play.is_over
    }

    #[inline(always)]
    fn act(position: &mut GuidelinePosition, action: usize) -> Option<Effect> {
        let (play, matrix) = (&mut position.play, &mut position.matrix);
        if play.is_over {
            None
        } else if play.locks(matrix, action) {
            Some(play.hard_drop(matrix))
        } else if action == HOLD && play.can_hold() {
            Some(play.hold(matrix))
        } else {
            play.pose = play.pose.moved(matrix, position.rotation, action)?;
            Some(effect_of_move(action))
        }
    }

    #[inline]
    fn awaits_chance(position: &GuidelinePosition) -> bool {
        position.play.awaited > 0
    }

    fn outcomes(position: &GuidelinePosition) -> impl Iterator<Item = Outcome> {
        let pieces = position.possible_draws();
        pieces
            .iter()
            .map(|piece| piece.outcome(pieces.len() as u32))
    }

    #[inline]
    fn sample(position: &mut GuidelinePosition, rng: &mut impl Generator) {
        position.play.draw(&mut position.given, rng);
    }

    fn take_input(
        position: &mut Self::Position,
        rng: &mut impl Generator,
        input: OwnInput,
    ) -> Result<Option<usize>> {
        if let Some((rows, hole)) = input::garbage(input) {
            position.add_garbage(rows, hole)?;
            if input::respawns(input) {
                position.respawn();
            }
            return Ok(None);
        }
        let placement = input::placement(position, input)?;
        if placement.hold {
            act_with_chance::<Self>(position, rng, HOLD);
        }
        // A drop from here scores nothing.
        let arrived = Arrival::ALL.map(|arrival| Pose {
            arrival,
            ..Pose::of(&placement)
        });
        let spins_so =
            |pose: &Pose| pose.spin(&position.matrix, position.rule_set()) == placement.spin;
        position.play.pose = arrived
            .into_iter()
            .find(spins_so)
            .expect("the placement is its own");
        Ok(Some(DROP))
    }

    fn resolve(position: &mut GuidelinePosition, outcome: Outcome) -> bool {
        Piece::of_outcome(outcome)
            .filter(|piece| position.possible_draws().contains(piece))
            .map(|piece| position.play.preview(&mut position.given, piece))
            .is_some()
    }
}
