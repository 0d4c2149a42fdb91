//! The preset as one of the crate's games.

use super::clock::{self, Clock};
use super::scoring::Tally;
use super::srs::Pose;
use super::{COLS, FULL_BAG, GuidelineMatrix, GuidelinePosition, PREVIEWS, ROWS, stored};
use crate::error::ensure;
use crate::options::Reader;
use crate::rules::{Effect, Rules};
use crate::save::Fields;
use crate::state::State;
use crate::tetris::shown::{self, FALLING_CELL, NO_PIECE};
use crate::tetris::{self, DROP, HOLD, Piece, SOFT_DROP, TICK};
use crate::{ActionSet, Board, LastStep, Outcome, Position, Result, Rng, Tile, Value};

const NUM_ACTIONS: usize = 8;

impl GuidelinePosition {
    /// A position whose pieces are yet to be drawn.
    pub(super) fn undealt(level: u8, matrix: GuidelineMatrix) -> Self {
        Self {
            pose: Pose::spawn(Piece::I),
            queue: [Piece::I; PREVIEWS],
            bag: FULL_BAG,
            held: None,
            has_held: false,
            awaits_preview: false,
            is_over: false,
            tally: Tally::new(level),
            matrix,
        }
    }

    pub(super) fn pieces_in_bag(&self) -> impl Iterator<Item = Piece> {
        Piece::ALL
            .into_iter()
            .filter(|&piece| self.bag >> piece as u8 & 1 != 0)
    }

    #[inline]
    fn locks(&self, action: usize) -> bool {
        action == DROP || action == TICK && self.is_resting()
    }
}

impl Position for GuidelinePosition {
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
        NUM_ACTIONS
    }

    #[inline]
    fn write_board(&self, cells: &mut [u8]) {
        self.matrix.write(cells);
    }

    #[inline(always)]
    fn legal_actions(&self) -> ActionSet {
        ActionSet::from_bits(
            (0..NUM_ACTIONS)
                .map(|action| u64::from(self.is_legal(action)) << action)
                .sum(),
        )
    }

    #[inline(always)]
    fn is_legal(&self, action: usize) -> bool {
        !self.is_over
            && match action {
                DROP | TICK => true,
                HOLD => !self.has_held,
                _ => self.moved(self.pose, action).is_some(),
            }
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.is_over
    }

    fn is_won(&self) -> bool {
        false
    }
}

impl Rules for GuidelinePosition {
    const NAME: &'static str = tetris::NAME;
    const TITLE: &'static str = tetris::TITLE;
    const PRESETS: &'static [&'static str] = &["guideline"];
    const STATE_MAX: &'static [u8] = &[
        NO_PIECE, 3, ROWS, COLS, 2, 6, 6, 6, 6, 6, NO_PIECE, 1, FULL_BAG, 255, 1, 255, 9,
    ];
    /// Pictures keep the two rows in which pieces spawn.
    const HIDDEN_ROWS: usize = 18;

    /// The first level.
    type Config = u8;
    type Clock = Clock;

    fn configure(options: &mut Reader<'_>) -> Result<u8> {
        options.preset(Self::PRESETS)?;
        options.size((ROWS, COLS), ROWS..=ROWS, COLS..=COLS)?;
        options.number("level", 1, 1..=20)
    }

    fn from_board(&level: &u8, board: &Board) -> Result<Self> {
        Ok(Self::undealt(level, GuidelineMatrix::from_board(board)?))
    }

    fn deal(&level: &u8, given: Option<&Self>, rng: &mut Rng) -> Self {
        let mut position = given
            .copied()
            .unwrap_or_else(|| Self::undealt(level, GuidelineMatrix::empty(ROWS, COLS)));
        for _ in 0..PREVIEWS {
            position.queue.rotate_left(1);
            position.draw(rng);
        }
        position.spawn_next();
        position.draw(rng);
        position
    }

    #[inline]
    fn act(&mut self, action: usize) -> Option<Effect> {
        if self.is_over {
            return None;
        }
        if self.locks(action) {
            let pose = self.pose.dropped(&self.matrix);
            let drop_points = 2 * i64::from(pose.row - self.pose.row);
            return Some(Effect::on_board(
                self.lock(pose, pose.spin(&self.matrix))
                    .saturating_add(drop_points),
            ));
        }
        if action == HOLD && !self.has_held {
            self.has_held = true;
            match self.held.replace(self.pose.piece) {
                Some(piece) => self.spawn(piece),
                None => self.spawn_next(),
            }
        } else {
            self.pose = self.moved(self.pose, action)?;
        }
        Some(Effect {
            points: (action == SOFT_DROP).into(),
            changed_board: false,
        })
    }

    #[inline]
    fn awaits_draw(&self) -> bool {
        self.awaits_preview
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.pieces_in_bag()
            .map(|piece| piece.outcome(self.bag.count_ones()))
    }

    #[inline]
    fn draw(&mut self, rng: &mut Rng) {
        let piece = self
            .pieces_in_bag()
            .nth(rng.below(self.bag.count_ones()) as usize);
        self.preview(piece.expect("the bag is never empty"));
    }

    fn resolve(&mut self, outcome: Outcome) -> bool {
        let piece = Piece::of_outcome(outcome)
            .filter(|&piece| self.pieces_in_bag().any(|left| left == piece));
        piece.map(|piece| self.preview(piece)).is_some()
    }

    #[inline]
    fn play(&mut self, clock: &mut Clock, rng: &mut Rng, action: usize) -> Option<Effect> {
        clock::play(self, clock, rng, action)
    }

    fn start_clock(&self, _level: &u8) -> Clock {
        Clock::at_spawn(self.pose)
    }

    fn advance(
        &mut self,
        clock: &mut Clock,
        rng: &mut Rng,
        ms: u64,
        on_step: impl FnMut(&Self, usize),
    ) -> Effect {
        clock::advance(self, clock, rng, ms, on_step)
    }

    fn describe(&self, _after: Option<&Self>, step: &mut LastStep) {
        if self.locks(step.action) {
            self.matrix.describe_lock(
                self.pose.piece,
                self.pose.dropped(&self.matrix).placed(),
                step,
            );
        }
    }

    fn values(state: &State<Self>, _level: &u8) -> Vec<(&'static str, Value)> {
        let position = &state.position;
        let next = position.queue[0];
        let mut values = shown::values(position.falling());
        values.extend([
            ("next_piece", Value::number(next)),
            (
                "next_piece_cells",
                shown::preview(Pose::spawn(next).placed().cells()),
            ),
            ("can_hold", Value::number(position.can_hold())),
            ("level", Value::number(position.level())),
        ]);
        values.extend(stored::shown_fields(position));
        values
    }

    fn word(name: &str, number: i64) -> Option<String> {
        let is_detail = name.starts_with("last_lock")
            || ["next_piece", "can_hold", "back_to_back"].contains(&name);
        shown::word(name, number).filter(|_| !is_detail)
    }

    fn tiles(&self) -> Vec<Tile> {
        shown::tiles(&self.board(), self.falling())
    }

    fn max_cell(_level: &u8, _highest_given: u8) -> u8 {
        FALLING_CELL
    }

    #[inline]
    fn observe(&self, cells: &mut [u8], state: &mut [u8]) {
        self.matrix.write(cells);
        let Pose {
            piece,
            turns,
            row,
            col,
            arrival,
        } = self.pose;
        if !self.is_over {
            self.matrix
                .indices(self.pose.placed())
                .for_each(|index| cells[index] = FALLING_CELL);
        }
        let number = |piece: Option<Piece>| piece.map_or(NO_PIECE, |piece| piece as u8);
        let capped = |count: u32| count.min(255) as u8;
        let piece = number((!self.is_over).then_some(piece));
        state[..5].copy_from_slice(&[
            piece,
            turns,
            (row + 2) as u8,
            (col + 2) as u8,
            arrival as u8,
        ]);
        state[5..10].copy_from_slice(&self.queue.map(|piece| piece as u8));
        state[10..13].copy_from_slice(&[number(self.held), self.can_hold().into(), self.bag]);
        state[13..].copy_from_slice(&[
            capped(self.combo()),
            self.back_to_back().into(),
            capped(self.level()),
            (self.lines() % 10) as u8,
        ]);
    }

    fn save(&self) -> Fields {
        stored::save(self)
    }

    fn load(level: &u8, board: &Board, fields: &mut Fields) -> Result<Self> {
        stored::load(Self::from_board(level, board)?, fields)
    }

    fn save_clock(clock: &Clock) -> Fields {
        stored::save_clock(clock)
    }

    fn load_clock(&self, _level: &u8, fields: &mut Fields) -> Result<Clock> {
        stored::load_clock(self, fields)
    }

    fn check_totals(&self, score: i64, _moves: u64) -> Result<()> {
        let lines = self.lines();
        ensure!(
            score >= 100 * i64::from(lines),
            Save,
            "{lines} lines cannot give a score of only {score}"
        );
        Ok(())
    }
}
