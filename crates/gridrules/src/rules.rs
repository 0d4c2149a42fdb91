//! What a game's module provides. The rest of the crate is generic over it.

use std::fmt::Debug;
use std::hash::Hash;

use crate::batch::{Output, Slot, play_each, step_each};
use crate::options::Reader;
use crate::save::Fields;
use crate::state::State;
use crate::{AnyPosition, Board, LastStep, Options, Outcome, Position, Result, Rng, Tile, Value};

/// What a legal action, or passing time, did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effect {
    pub(crate) points: i64,
    pub(crate) changed_board: bool,
}

impl Effect {
    pub(crate) const fn on_board(points: i64) -> Self {
        Self {
            points,
            changed_board: true,
        }
    }

    /// Adds a later effect to this one.
    pub(crate) fn add(&mut self, later: Self) {
        self.points = self.points.saturating_add(later.points);
        self.changed_board |= later.changed_board;
    }
}

/// The private half of [`Position`].
pub(crate) trait Rules:
    Copy + Eq + Hash + Debug + Send + Sync + Into<AnyPosition> + 'static
{
    /// The name in specs and saves.
    const NAME: &'static str;
    /// The name in Gymnasium ids and headings.
    const TITLE: &'static str;
    /// The presets that this type plays.
    const PRESETS: &'static [&'static str] = &[];
    /// The highest value of each entry that [`Self::observe`] writes to `state`.
    const STATE_MAX: &'static [u8] = &[];
    /// The least width of a cell in the text picture.
    const CELL_WIDTH: usize = 2;
    /// Whether the generator is used after the deal.
    const DRAWS_IN_PLAY: bool = true;
    /// The rows at the top that pictures leave out.
    const HIDDEN_ROWS: usize = 0;

    /// The checked options.
    type Config: Copy + Eq + Debug + Send + Sync;
    /// All that depends on time.
    type Clock: Copy + Eq + Debug + Default + Send + Sync;

    fn configure(options: &mut Reader<'_>) -> Result<Self::Config>;

    /// Checks the option `board`, whose size is already known to be right.
    fn from_board(config: &Self::Config, board: &Board) -> Result<Self>;

    /// Makes the draws that start a game, on what [`Self::from_board`] gave if there is a board.
    fn deal(config: &Self::Config, given: Option<&Self>, rng: &mut Rng) -> Self;

    /// Plays an action up to its draw. Any action that is not legal changes nothing.
    fn act(&mut self, action: usize) -> Option<Effect>;

    /// Whether [`Self::act`] left a draw to make.
    fn awaits_draw(&self) -> bool {
        false
    }

    /// What the awaited draw can give.
    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        std::iter::empty()
    }

    /// Makes the awaited draw.
    fn draw(&mut self, _rng: &mut Rng) {}

    /// Gives the awaited draw this outcome, or returns false if it cannot have it.
    fn resolve(&mut self, _outcome: Outcome) -> bool {
        false
    }

    /// Plays an action with its draw.
    #[inline(always)]
    fn play(&mut self, _clock: &mut Self::Clock, rng: &mut Rng, action: usize) -> Option<Effect> {
        self.act_and_draw(rng, action)
    }

    #[inline(always)]
    fn act_and_draw(&mut self, rng: &mut Rng, action: usize) -> Option<Effect> {
        let effect = self.act(action)?;
        if self.awaits_draw() {
            self.draw(rng);
        }
        Some(effect)
    }

    fn start_clock(&self, _config: &Self::Config) -> Self::Clock {
        Self::Clock::default()
    }

    fn is_out_of_time(_clock: &Self::Clock) -> bool {
        false
    }

    /// Passes time in a game that is not over. Before the clock changes the board, `on_step` gets
    /// the position and the action that does the same.
    fn advance(
        &mut self,
        _clock: &mut Self::Clock,
        _rng: &mut Rng,
        _ms: u64,
        _on_step: impl FnMut(&Self, usize),
    ) -> Effect {
        Effect::default()
    }

    /// The options that follow this ended game, or `None` in a game without levels to pass.
    fn next_level(&self, _config: &Self::Config) -> Option<Options> {
        None
    }

    /// Fills in what a legal action does here. `after` is the position that it led to.
    fn describe(&self, after: Option<&Self>, step: &mut LastStep);

    /// The game's own shown values.
    fn values(_state: &State<Self>, _config: &Self::Config) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// How the text picture writes a number of one of those values, if it does.
    fn word(_name: &str, number: i64) -> Option<String> {
        Some(number.to_string())
    }

    /// How each cell is drawn.
    fn tiles(&self) -> Vec<Tile>;

    /// The highest value that [`Self::observe`] can write to `cells`.
    fn max_cell(config: &Self::Config, highest_given: u8) -> u8;

    /// Writes what an agent sees.
    fn observe(&self, cells: &mut [u8], state: &mut [u8]);

    /// Writes whether each action is legal.
    #[inline(always)]
    fn write_mask(&self, mask: &mut [bool])
    where
        Self: Position,
    {
        self.legal_actions().write_mask(mask);
    }

    /// A batch's [`Self::play`], which may leave some of the work to [`Self::finish_step`].
    #[inline(always)]
    fn begin_step(state: &mut State<Self>, action: usize) -> Option<Effect> {
        state
            .position
            .play(&mut state.clock, &mut state.rng, action)
    }

    /// Does what was left, if anything. It runs before time passes, or else in the pass that writes
    /// the outputs, where it waits for no store to the board and hides that pass's cache misses.
    #[inline(always)]
    fn finish_step(_state: &mut State<Self>) {}

    /// Plays an action in each of at most [`PART`](crate::batch::PART) slots.
    #[inline(always)]
    fn play_slots(
        slots: &mut [Slot<Self>],
        actions: &[u16],
        rewards: &mut [f64],
        unchanged: &mut [bool],
    ) where
        Self: Position,
    {
        play_each(slots, actions, rewards, unchanged);
    }

    /// Steps each slot, and writes every output. `truncated` gets whether the board stayed as it was.
    fn step_slots(slots: &mut [Slot<Self>], actions: &[u16], step_ms: u64, output: &mut Output<'_>)
    where
        Self: Position,
    {
        step_each(slots, actions, step_ms, output);
    }

    /// What a save holds of the position, beside the board.
    fn save(&self) -> Fields {
        Fields::default()
    }

    /// The position of a save, whose board has the right size.
    fn load(config: &Self::Config, board: &Board, fields: &mut Fields) -> Result<Self>;

    fn save_clock(_clock: &Self::Clock) -> Fields {
        Fields::default()
    }

    fn load_clock(&self, _config: &Self::Config, _fields: &mut Fields) -> Result<Self::Clock> {
        Ok(Self::Clock::default())
    }

    /// Refuses a score and move count that no play to this position gives.
    fn check_totals(&self, score: i64, moves: u64) -> Result<()>;
}
