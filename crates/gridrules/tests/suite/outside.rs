//! An outside game that uses all of the open traits: chance, a clock, fields in its save, and arrays
//! of its own for a batch.

use gridrules::batch::Settings;
use gridrules::engine::{Batch, Game, History, Replay};
use gridrules::traits::{
    Clock, Effect, Fields, Generator, Lanes, OptionReader, Plan, Rules, Show, Slots, Store, Turn,
};
use gridrules::{ActionSet, Board, Input, Options, Result, Rng, Value};

const ROLL: usize = 0;
const BANK: usize = 1;
const TIME_MS: u64 = 1000;

/// Roll a die into a pot, or bank the pot. A 1 ends the game, and so does the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pig<const HAS_ARRAYS: bool>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Table {
    /// 0 while it is in the air.
    die: u8,
    pot: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct TimeLeft(u64);

impl<const A: bool> Clock<Pig<A>> for TimeLeft {
    fn start(_: &Pig<A>, _: &Table) -> Self {
        Self(TIME_MS)
    }

    fn advance(
        &mut self,
        _: &mut Table,
        _: &mut impl Generator,
        ms: u64,
        _: impl FnMut(&Table, usize),
    ) -> Effect {
        self.0 = self.0.saturating_sub(ms);
        Effect::default()
    }

    fn has_run_out(&self) -> bool {
        self.0 == 0
    }
}

impl<const A: bool> Rules for Pig<A> {
    const NAME: &'static str = "pig";
    const HAS_CHANCE: bool = true;
    type Position = Table;
    type Clock = TimeLeft;

    fn configure(_: &mut OptionReader) -> Result<Self> {
        Ok(Self)
    }

    fn read_board(&self, board: &Board) -> Result<Table> {
        board.check_cells(6, "dice")?;
        let die = board.cells()[0];
        Ok(Table { die, pot: 0 })
    }

    fn deal(&self, given: Option<&Table>, rng: &mut impl Generator) -> Table {
        given.copied().unwrap_or_else(|| {
            let mut table = Table::default();
            Self::sample(&mut table, rng);
            table
        })
    }

    fn size(_: &Table) -> (usize, usize) {
        (1, 1)
    }

    fn write_board(table: &Table, cells: &mut [u8]) {
        cells[0] = table.die;
    }

    fn num_actions(_: &Table) -> usize {
        2
    }

    fn legal_actions(table: &Table) -> ActionSet {
        let is_legal = |&action: &usize| table.die != 1 && (action == ROLL || table.pot > 0);
        [ROLL, BANK].into_iter().filter(is_legal).collect()
    }

    fn act(table: &mut Table, action: usize) -> Option<Effect> {
        Self::is_legal(table, action).then(|| match action {
            ROLL => {
                table.die = 0;
                Effect::on_board(0)
            }
            _ => Effect::off_board(std::mem::take(&mut table.pot).into()),
        })
    }

    fn awaits_chance(table: &Table) -> bool {
        table.die == 0
    }

    fn sample(table: &mut Table, rng: &mut impl Generator) {
        table.die = 1 + rng.below(6) as u8;
        table.pot += u32::from(table.die);
    }
}

impl<const A: bool> Show for Pig<A> {
    const STATE_MAX: &'static [u8] = &[1];

    fn observe(table: &Table, cells: &mut [u8], state: &mut [u8]) {
        (cells[0], state[0]) = (table.die, (table.pot > 0).into());
    }
}

impl<const A: bool> Store for Pig<A> {
    fn save(table: &Table) -> Fields {
        Fields::from([("pot", Value::Number(table.pot.into()))])
    }

    fn load(&self, board: &Board, fields: &mut Fields) -> Result<Table> {
        let (die, pot) = (self.read_board(board)?.die, fields.number("pot", 0..=9999)?);
        Ok(Table { die, pot })
    }

    fn save_clock(clock: &TimeLeft) -> Fields {
        Fields::from([("left", Value::Number(clock.0 as i64))])
    }

    fn load_clock(&self, _: &Table, fields: &mut Fields) -> Result<TimeLeft> {
        fields.number("left", 0..=TIME_MS).map(TimeLeft)
    }
}

impl Lanes for Pig<false> {}

impl Lanes for Pig<true> {
    const HAS_FEW_ACTIONS: bool = true;

    fn state_names(&self) -> &'static [&'static str] {
        &["pot"]
    }

    fn write_state(table: &Table, state: &mut [u32]) {
        state[0] = table.pot;
    }

    fn slots(&self, plan: &Plan<'_, Self>) -> Option<Box<dyn Slots<Self>>> {
        Some(Box::new(Arrays {
            dice: vec![0; plan.count],
            pots: vec![0; plan.count],
            times: vec![0; plan.count],
            step_ms: plan.step_ms,
        }))
    }
}

#[derive(Clone)]
struct Arrays {
    dice: Vec<u8>,
    pots: Vec<u32>,
    times: Vec<u64>,
    step_ms: u64,
}

impl Arrays {
    fn is_over(&self, slot: usize) -> bool {
        self.dice[slot] == 1 || self.times[slot] == 0
    }
}

impl Slots<Pig<true>> for Arrays {
    fn get(&self, slot: usize) -> (Table, TimeLeft) {
        let (die, pot) = (self.dice[slot], self.pots[slot]);
        (Table { die, pot }, TimeLeft(self.times[slot]))
    }

    fn set(&mut self, slot: usize, table: &Table, clock: &TimeLeft) {
        (self.dice[slot], self.pots[slot], self.times[slot]) = (table.die, table.pot, clock.0);
    }

    fn step(&mut self, turn: Turn<'_>) {
        for (slot, &action) in turn.actions.iter().enumerate() {
            let rolls = usize::from(action) == ROLL;
            let banked = self.pots[slot] * u32::from(usize::from(action) == BANK);
            self.pots[slot] -= banked;
            if rolls {
                self.dice[slot] = 1 + turn.generators.of(slot).below(6) as u8;
                self.pots[slot] += u32::from(self.dice[slot]);
            }
            if action != Turn::REST && !self.is_over(slot) {
                self.times[slot] = self.times[slot].saturating_sub(self.step_ms);
            }
            turn.scores[slot] += i64::from(banked);
            (turn.moved[slot], turn.changed[slot]) = (rolls || banked > 0, rolls);
            turn.output.rewards[slot] = banked.into();
            turn.output.terminated[slot] = self.is_over(slot);
            self.observe(
                slot,
                &mut turn.output.observations[slot..],
                &mut turn.output.states[slot..],
            );
            self.write_mask(slot, &mut turn.output.masks[2 * slot..][..2]);
        }
    }

    fn boxed_clone(&self) -> Box<dyn Slots<Pig<true>>> {
        Box::new(self.clone())
    }

    fn observe(&self, slot: usize, cells: &mut [u8], state: &mut [u8]) {
        (cells[0], state[0]) = (self.dice[slot], (self.pots[slot] > 0).into());
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        mask.copy_from_slice(&[true, self.pots[slot] > 0 || self.is_over(slot)]);
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        for (slot, action) in actions.iter_mut().enumerate() {
            let legal = match self.is_over(slot) {
                true => ActionSet::EMPTY,
                false => Pig::<true>::legal_actions(&self.get(slot).0),
            };
            *action = legal.choose(rng).unwrap_or(0) as u32;
        }
    }
}

#[test]
fn its_own_arrays_play_as_the_loop_over_its_rules() {
    let (options, mut settings) = (Options::new().seed(7), Settings::default());
    (settings.step_ms, settings.max_idle_steps) = (90, Some(2));
    let mut plain = Batch::<Pig<false>>::new(&options, 300, &settings).unwrap();
    let mut own = Batch::<Pig<true>>::new(&options, 300, &settings).unwrap();
    let (mut expected, mut buffers) = (plain.buffers(), own.buffers());
    let (mut actions, mut chosen) = ([0; 300], [0; 300]);
    for step in 0..60 {
        plain
            .random_actions(&mut Rng::new(step, 0), &mut actions)
            .unwrap();
        own.random_actions(&mut Rng::new(step, 0), &mut chosen)
            .unwrap();
        assert_eq!(chosen, actions);
        actions[..50].fill(BANK as u32);
        plain.step(&actions, expected.output()).unwrap();
        own.step(&actions, buffers.output()).unwrap();
        assert_eq!(buffers, expected);
        own = Batch::<Pig<true>>::load(&own.clone().save().unwrap()).unwrap();
    }
    assert_eq!(own.save(), plain.save());
    assert!(own.progress().any(|slot| slot.score > 0));
}

#[test]
fn its_states_are_observed_and_reach_its_children() {
    let options = Options::new()
        .board(Board::new(1, 1, &[4]).unwrap())
        .seed(7);
    let mut batch = Batch::<Pig<true>>::new(&options, 300, &Settings::default()).unwrap();
    let (mut stepped, mut seen) = (batch.buffers(), batch.buffers());
    batch.step(&[ROLL; 300], stepped.output()).unwrap();
    batch.observe(seen.output()).unwrap();
    assert_eq!(
        (&seen.observations, seen.states),
        (&stepped.observations, vec![1; 300])
    );

    // Each pot holds the one roll. A game that goes on can keep it and roll, or bank it.
    let pots = || seen.observations.iter().map(|&die| u32::from(die));
    assert!(pots().eq(batch.positions().unwrap().states));
    let expected = pots().filter(|&pot| pot != 1).flat_map(|pot| [pot, 0]);
    assert!(expected.eq(batch.children(true).unwrap().states));
}

#[test]
fn its_saves_and_replays_keep_the_pot_and_the_clock() {
    let mut replay = Replay::<Game<Pig<false>>>::new(&"pig(seed=7)".parse().unwrap()).unwrap();
    replay.play(Input::Advance(400)).unwrap();
    let game = replay.game();
    assert_eq!(game.clock(), &TimeLeft(600));
    assert_eq!(game.position().pot, u32::from(game.board().cells()[0]));
    assert_eq!(&Game::load(&game.save()).unwrap(), game);
    let loaded = Replay::<Game<Pig<false>>>::load(&replay.save().unwrap()).unwrap();
    assert_eq!(loaded.game(), game);
}

#[test]
fn a_model_that_would_lose_the_pot_is_refused() {
    let batch = Batch::<Pig<false>>::new(&Options::new(), 2, &Settings::default()).unwrap();
    let errors = [
        gridrules::engine::Model::<Pig<false>>::new(&Options::new()).err(),
        batch.model().children(&batch.positions().unwrap()).err(),
    ];
    assert!(
        errors
            .into_iter()
            .all(|error| error.unwrap().to_string().contains("more than its board"))
    );
}

#[test]
fn its_history_undoes_and_redoes_the_end_that_its_clock_made() {
    let replay = Replay::<Game<Pig<false>>>::new(&"pig".parse().unwrap()).unwrap();
    let mut history = History::of_replay(&replay).unwrap();
    assert_eq!(history.play(Input::Advance(TIME_MS - 1)), Ok(false));
    assert_eq!(history.play(Input::Advance(1)), Ok(true));
    assert!(history.undo() && history.game() == replay.game());
    assert!(history.redo() && history.game().is_over());
    assert_eq!(history.inputs(), [Input::Advance(TIME_MS)]);
}

#[test]
fn the_defaults_let_it_be_played_in_words() -> Result<()> {
    let mut game = Game::<Pig<false>>::new(&Options::new())?;
    assert!(game.rules_text().contains("action 0 or action 1"));
    assert!(game.labelled().starts_with("column | 1\nrow 1  | "));
    assert_eq!(game.parse_action("Not action 0, but **Action 1**.")?, BANK);
    assert!(game.parse_action("action 10").is_err());
    game.advance(TIME_MS);
    assert!(game.why_illegal(ROLL).unwrap().contains("time has run out"));
    Ok(())
}
