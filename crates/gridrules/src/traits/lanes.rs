//! Many games in arrays, stepped together.

use super::{
    Clock, Expansion, Given, Moves, Ratings, Rules, Show, Stage, Store, Successors, has_ended,
};
use crate::base::error::ensure;
use crate::base::generators::MAX_SLOTS;
use crate::base::output::parts;
use crate::base::vector::Kernel;
use crate::base::{Board, Generators, Options, Outcome, Output, Result, Rng};

/// How a batch and a model hold a game in arrays. The defaults are a loop over [`Rules`], and suit a
/// game whose board is its whole position. With chance, the board must also show that a draw is due.
#[allow(
    unused_variables,
    reason = "the names document the defaults' arguments"
)]
pub trait Lanes: Show + Store {
    /// Whether a board with no state is a position too, in a game that has one.
    const BOARD_IS_ENOUGH: bool = false;
    /// The name of each feature that [`Self::rate`] gives an action.
    const FEATURE_NAMES: &'static [&'static str] = &[];
    /// Whether the children are quickest found among the [afterstates](Self::expand_in_lanes), since
    /// most actions are legal and all are distinct. It is ignored in a game with a state or features.
    const HAS_FEW_ACTIONS: bool = false;

    /// The game's own arrays, if it has any for these options and this plan. Every slot is
    /// [set](Slots::set) or [dealt](Slots::deal) before it is used.
    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        None
    }

    /// What a position holds beside its board.
    fn state_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// Options whose model reads this position. The default has its size, if that is an option.
    fn options_of(position: &Self::Position) -> Options {
        let (rows, cols) = Self::size(position);
        let sized = Options::new().rows(rows).cols(cols);
        match sized.read(Self::NAME, Self::configure) {
            Ok(_) => sized,
            Err(_) => Options::new(),
        }
    }

    /// Checks a board of the right size with its state, which is empty if none was given, and
    /// writes it over a position of these options. Making a new one would take longer than a move.
    fn read_position(
        &self,
        cells: &[u8],
        state: &[u32],
        stage: Stage,
        position: &mut Self::Position,
    ) -> Result<()> {
        let (rows, cols) = Self::size(position);
        *position = self.read_board(&Board::new(rows, cols, cells)?)?;
        let has_number = |outcome: Outcome| {
            let numbered = Self::outcome(Self::number_of(outcome));
            (numbered.cell, numbered.value) == (outcome.cell, outcome.value)
        };
        let shows_chance =
            || Self::awaits_chance(position) && Self::outcomes(position).all(has_number);
        ensure!(
            stage == Stage::Position || !Self::HAS_CHANCE || shows_chance(),
            Spec,
            "the model of {} needs `Lanes::read_position` and the numbers of its outcomes",
            Self::NAME
        );
        Ok(())
    }

    /// Writes an entry for each of [`Self::state_names`].
    #[inline(always)]
    fn write_state(position: &Self::Position, state: &mut [u32]) {}

    /// The outcomes' numbers are `0..num_outcomes`.
    fn num_outcomes(&self) -> usize {
        if Self::HAS_CHANCE { 256 } else { 1 }
    }

    /// The number of a draw's outcome. The default is its value.
    #[inline(always)]
    fn number_of(outcome: Outcome) -> usize {
        outcome.value.unwrap_or(0).into()
    }

    /// The outcome with a number in range, whatever its probability.
    #[inline(always)]
    fn outcome(number: usize) -> Outcome {
        Outcome::new(None, Some(number as u8), 0.0)
    }

    /// Writes what some legal actions lead to.
    #[inline(always)]
    fn write_afterstates(position: &Self::Position, into: Successors<'_>) {
        into.fill(
            #[inline(always)]
            |action, cells, state| write_acted::<Self>(position, action, cells, state),
        );
    }

    /// Rates each legal action, in a game that has features.
    fn rate(position: &Self::Position, ratings: Ratings<'_>) {}

    /// Makes all the moves at once. It gives false, and may have written anything, if it has no
    /// kernel for them or meets a board that [`Self::read_position`] should look at.
    fn step_in_lanes(&self, moves: Moves<'_>) -> bool {
        false
    }

    /// The same for whether each action of each board is legal.
    fn mask_in_lanes(&self, given: Given<'_>, masks: &mut [bool]) -> bool {
        false
    }

    /// The same for what every action of each board leads to.
    fn expand_in_lanes(&self, given: Given<'_>, into: Expansion<'_>) -> bool {
        false
    }
}

/// One entry of [`Successors::fill`], by acting on a copy.
#[inline(always)]
pub(crate) fn write_acted<R: Lanes>(
    position: &R::Position,
    action: usize,
    cells: &mut [u8],
    state: &mut [u32],
) -> i64 {
    let mut next = *position;
    let effect = R::act(&mut next, action).unwrap_or_default();
    if !cells.is_empty() {
        R::write_board(&next, cells);
        R::write_state(&next, state);
    }
    effect.points
}

/// What [`Slots`] are made for.
#[derive(Debug)]
pub struct Plan<'a, R: Rules> {
    /// How many slots, from 1 to [`Self::MAX_SLOTS`]. A larger batch has several such runs.
    pub count: usize,
    /// The time that passes after each step.
    pub step_ms: u64,
    /// What [`Rules::read_board`] gave for the option `board`.
    pub given: Option<&'a R::Position>,
    pub(crate) kernel: Kernel,
    /// Whether the whole batch is so large that each step must fetch a run's memory again.
    pub(crate) exceeds_cache: bool,
}

impl<R: Rules> Plan<'_, R> {
    /// The most slots in one run.
    pub const MAX_SLOTS: usize = MAX_SLOTS;
}

/// The positions and clocks of a run of slots. Any layout will do that gives the results of [`Rules`].
pub trait Slots<R: Rules>: Send + Sync {
    /// A slot's game.
    fn get(&self, slot: usize) -> (R::Position, R::Clock);

    /// Replaces a slot's game, which may be any that a save can hold.
    fn set(&mut self, slot: usize, position: &R::Position, clock: &R::Clock);

    /// Makes each slot's move, passes the plan's time, and writes what the turn asks for.
    fn step(&mut self, turn: Turn<'_>);

    /// A copy.
    fn boxed_clone(&self) -> Box<dyn Slots<R>>;

    /// Deals into a slot. A deal that is over from the start changes nothing, and gives false.
    fn deal(
        &mut self,
        slot: usize,
        rules: &R,
        given: Option<&R::Position>,
        generators: &mut Generators,
    ) -> bool {
        let position = rules.deal(given, &mut generators.of(slot));
        let clock = Clock::start(rules, &position);
        let is_playable = !has_ended::<R>(&position, &clock);
        if is_playable {
            self.set(slot, &position, &clock);
        }
        is_playable
    }

    /// [`Self::deal`] for every slot, with no given board, in a game that has chance and no deal that
    /// is over from the start. With no kernel for that, it changes nothing and gives false.
    fn deal_all(&mut self, _generators: &mut Generators) -> bool {
        false
    }

    /// Writes a slot's observation and state, as [`Self::step`] does.
    fn observe(&self, slot: usize, cells: &mut [u8], state: &mut [u8]);

    /// Writes a slot's [mask](Output::masks), as [`Self::step`] does.
    fn write_mask(&self, slot: usize, mask: &mut [bool]);

    /// [`Self::observe`] for all `count` slots, one after another.
    fn observe_all(&self, count: usize, observations: &mut [u8], states: &mut [u8]) {
        let views = parts(observations, count).zip(parts(states, count));
        for (slot, (cells, state)) in views.enumerate() {
            self.observe(slot, cells, state);
        }
    }

    /// The same for [`Self::write_mask`].
    fn mask_all(&self, count: usize, masks: &mut [bool]) {
        for (slot, mask) in parts(masks, count).enumerate() {
            self.write_mask(slot, mask);
        }
    }

    /// The same for each board and [state](Lanes::write_state), as the model takes them.
    fn write_positions(&self, count: usize, boards: &mut [u8], states: &mut [u32])
    where
        R: Lanes,
    {
        for (slot, (cells, state)) in parts(boards, count).zip(parts(states, count)).enumerate() {
            let (position, _) = &self.get(slot);
            R::write_board(position, cells);
            R::write_state(position, state);
        }
    }

    /// Sets each slot's entry to what [`ActionSet::choose`](crate::ActionSet::choose) gives for
    /// its legal actions, or 0 if it has none.
    fn choose(&self, rng: &mut Rng, actions: &mut [u32]);

    /// Writes what every action of each slot leads to; none is legal once a clock has run out. With
    /// no kernel for that, it writes nothing and gives false.
    fn expand(&self, _into: Expansion<'_>) -> bool {
        false
    }
}

/// One step of a run of slots. Each slice has an entry for each slot, and all are to be written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Turn<'a> {
    /// Each is in range, or is [`Self::REST`].
    pub actions: &'a [u16],
    /// The slots' generators.
    pub generators: &'a mut Generators,
    /// Each gains the slot's points, and saturates.
    pub scores: &'a mut [i64],
    /// Whether the action was legal.
    pub moved: &'a mut [bool],
    /// Whether the move or the time changed the board.
    pub changed: &'a mut [bool],
    /// All but `truncated`, which the batch works out.
    pub output: Output<'a>,
}

impl Turn<'_> {
    /// The action of a slot that has just been dealt: it makes no move, and no time passes for it.
    pub const REST: u16 = u16::MAX;

    /// Writes each slot's points as its reward, and adds them to its score.
    #[inline(always)]
    pub(crate) fn score(&mut self, points: impl Iterator<Item = i32>) {
        // A saturating sum is not vectorised, so scores far from 0 are mended afterwards.
        let mut far = 0;
        let totals = self.scores.iter_mut().zip(&mut *self.output.rewards);
        for ((score, reward), points) in totals.zip(points) {
            *reward = points.into();
            let sum = score.wrapping_add(points.into());
            far |= sum.wrapping_add(1 << 62);
            *score = sum;
        }
        if far < 0 {
            self.saturate_scores();
        }
    }

    #[cold]
    fn saturate_scores(&mut self) {
        for (score, &reward) in self.scores.iter_mut().zip(&*self.output.rewards) {
            let points = reward as i64;
            *score = score.wrapping_sub(points).saturating_add(points);
        }
    }
}
