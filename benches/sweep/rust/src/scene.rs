//! The games in play that the calls are made on.

use std::hint::black_box;

use gridrules::batch::{Batch, Buffers, Settings};
use gridrules::model::{Boards, Positions};
use gridrules::tetris::{GuidelineTetris, Versus};
use gridrules::{AnyGame, Game, Input, Model, Options, Replay, Rng, Spec};
use gridrules_bots::Bot;

use crate::Result;
use crate::tally::{Output, Tally};

const WALK: usize = 256;

/// Sets some calls up, and has the tally time them.
pub type Pass = Box<dyn FnMut(&mut Tally) -> Result<()>>;

/// What a batch does after a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Then {
    Nothing,
    Reset,
    WritePlanes,
}

/// A pass of `call` over the inputs that `prepare` makes anew each time.
pub fn each<T, R: Output>(
    mut prepare: impl FnMut() -> Result<Vec<T>> + 'static,
    mut call: impl FnMut(&mut T) -> R + 'static,
) -> Result<Pass> {
    Ok(Box::new(move |tally| {
        tally.time(&mut prepare()?, |input, tally| tally.take(&call(input)));
        Ok(())
    }))
}

/// A pass of `call` over `inputs`, with a fresh `subject` for all of them.
pub fn in_turn<S, T: 'static, R: Output, E: std::error::Error + 'static>(
    subject: impl Fn() -> std::result::Result<S, E> + 'static,
    mut inputs: Vec<T>,
    call: impl Fn(&mut S, &T) -> R + 'static,
) -> Result<Pass> {
    Ok(Box::new(move |tally| {
        let subject = &mut subject()?;
        tally.time(&mut inputs, |input, tally| {
            tally.take(&call(subject, input))
        });
        Ok(())
    }))
}

/// A case's arguments, and the ways to make a pass of them.
pub struct Scene {
    pub spec: String,
    pub slots: usize,
    pub steps: usize,
    pub bot: String,
}

impl Scene {
    pub fn spec(&self) -> Result<Spec> {
        Ok(self.spec.parse()?)
    }

    /// The same call, often enough that reading the clock is no part of its time.
    pub fn repeat<T: 'static, R: Output>(
        &self,
        subject: T,
        mut call: impl FnMut(&mut T) -> R + 'static,
    ) -> Result<Pass> {
        self.repeat_with(subject, move |subject, tally| tally.take(&call(subject)))
    }

    /// Like [`Self::repeat`], for a call that writes into its subject.
    pub fn repeat_with<T: 'static>(
        &self,
        mut subject: T,
        mut call: impl FnMut(&mut T, &mut Tally) + 'static,
    ) -> Result<Pass> {
        let mut turns = vec![(); (32 / self.slots).max(1)];
        Ok(Box::new(move |tally| {
            tally.time(&mut turns, |(), tally| call(black_box(&mut subject), tally));
            Ok(())
        }))
    }

    pub fn copying(&self) -> Result<Pass> {
        let (source, mut target) = (vec![1_u8; self.slots], vec![1_u8; self.slots]);
        let steps = self.steps;
        each(
            move || Ok(vec![(); steps]),
            move |()| black_box(&mut target).copy_from_slice(&source),
        )
    }

    /// A batch after random legal play, and the actions of each step.
    fn played(&self, step_ms: u64, then: Then) -> Result<(Batch, Vec<Vec<u32>>)> {
        let mut settings = Settings::default();
        settings.step_ms = step_ms;
        let mut batch = Batch::new(&self.spec()?, self.slots, &settings)?;
        let mut stepper = Stepper::new(&batch, then);
        let (mut rng, mut recording) = (Rng::new(0, 0), vec![vec![0; self.slots]; self.steps]);
        for actions in &mut recording {
            batch.random_actions(&mut rng, actions)?;
            stepper.step(&mut batch, actions)?;
        }
        Ok((batch, recording))
    }

    /// Replays random legal play from the deal.
    pub fn stepping(&self, step_ms: u64, then: Then) -> Result<Pass> {
        let (mut batch, mut recording) = self.played(step_ms, then)?;
        let mut stepper = Stepper::new(&batch, then);
        Ok(Box::new(move |tally| {
            batch.seed(0)?;
            tally.time(&mut recording, |actions, tally| {
                tally.take(&stepper.step(&mut batch, actions));
                tally.take(&stepper.buffers);
                tally.take(&stepper.planes);
            });
            Ok(())
        }))
    }

    /// A batch in mid-play, with no game that is over.
    pub fn batch(&self) -> Result<Batch> {
        Ok(self.played(0, Then::Reset)?.0)
    }

    /// Calls with a batch in mid-play, and buffers that the call fills.
    pub fn filling<T: Output + 'static>(
        &self,
        buffers: impl FnOnce(&Batch) -> T,
        mut call: impl FnMut(&mut Batch, &mut T) -> gridrules::Result<()> + 'static,
    ) -> Result<Pass> {
        let batch = self.batch()?;
        let buffers = buffers(&batch);
        self.repeat_with((batch, buffers), move |(batch, buffers), tally| {
            tally.take(&call(batch, buffers));
            tally.take(buffers);
        })
    }

    /// Calls with a model, a batch's boards, and for each a legal action and a random word.
    pub fn on_boards<R: Output>(
        &self,
        call: impl Fn(&Model, &Positions, &[u32], &[u32]) -> R + 'static,
    ) -> Result<Pass> {
        let (batch, mut rng) = (self.batch()?, Rng::new(1, 0));
        let mut actions = vec![0; self.slots];
        batch.random_actions(&mut rng, &mut actions)?;
        let words: Vec<_> = (0..self.slots).map(|_| rng.below(u32::MAX)).collect();
        let subject = (batch.model(), batch.positions()?);
        self.repeat(subject, move |(model, now)| {
            call(model, now, &actions, &words)
        })
    }

    /// Calls with a model, a child of each board, and a possible outcome of each.
    pub fn on_afterstates<R: Output>(
        &self,
        call: impl Fn(&Model, Boards, &[usize]) -> R + 'static,
    ) -> Result<Pass> {
        let batch = self.batch()?;
        let model = batch.model();
        let children = model.children(&batch.positions()?)?;
        let (cells, states) = (
            firsts(&children.boards, &children.parents),
            firsts(&children.states, &children.parents),
        );
        let chances = model.chances(Boards::with_states(&cells, &states))?;
        let outcomes: Vec<_> = (chances.chunks(model.shape().num_outcomes))
            .filter_map(|chances| chances.iter().position(|&chance| chance > 0.0))
            .collect();
        self.repeat(model, move |model| {
            call(model, Boards::with_states(&cells, &states), &outcomes)
        })
    }

    /// Each position of some random games, with the legal action that came next.
    fn walk(&self) -> Result<Vec<(AnyGame, usize)>> {
        let mut batch = Batch::new(&self.spec()?, 1, &Settings::default())?;
        let (mut stepper, mut rng) = (Stepper::new(&batch, Then::Reset), Rng::new(0, 0));
        let mut next = || {
            let (game, mut actions) = (batch.game(0)?, [0]);
            batch.random_actions(&mut rng, &mut actions)?;
            stepper.step(&mut batch, &actions)?;
            Ok((game, actions[0] as usize))
        };
        (0..WALK).map(|_| next()).collect()
    }

    /// Games at all stages, each with a legal action.
    pub fn moves(&self) -> Result<Vec<(AnyGame, usize)>> {
        let moves = self.walk()?.into_iter().step_by((WALK / self.steps).max(1));
        Ok(moves.take(self.steps).collect())
    }

    /// Calls with a fresh copy of what `given` makes of each game and its action.
    pub fn on<T: Clone + 'static, R: Output>(
        &self,
        given: impl Fn(AnyGame, usize) -> Result<T>,
        call: impl FnMut(&mut T) -> R + 'static,
    ) -> Result<Pass> {
        let moves = self.moves()?.into_iter();
        let inputs: Result<Vec<_>> = moves.map(|(game, action)| given(game, action)).collect();
        let inputs = inputs?;
        each(move || Ok(inputs.clone()), call)
    }

    pub fn on_moves<R: Output>(
        &self,
        call: impl Fn(&mut AnyGame, usize) -> R + 'static,
    ) -> Result<Pass> {
        self.on(
            |game, action| Ok((game, action)),
            move |(game, action)| call(game, *action),
        )
    }

    pub fn on_games<R: Output>(&self, call: impl Fn(&mut AnyGame) -> R + 'static) -> Result<Pass> {
        self.on_moves(move |game, _| call(game))
    }

    pub fn on_positions<R: Output>(
        &self,
        call: impl Fn(&gridrules::AnyPosition, usize) -> R + 'static,
    ) -> Result<Pass> {
        self.on(
            |game, action| Ok((game.any_position(), action)),
            move |(position, action)| call(position, *action),
        )
    }

    /// Calls with each move's afterstate and its first outcome.
    pub fn on_afterstate<R: Output>(
        &self,
        call: impl Fn(&gridrules::AnyAfterstate, gridrules::Outcome) -> R + 'static,
    ) -> Result<Pass> {
        let given = |game: AnyGame, action| {
            let after = game.any_position().afterstate(action).ok_or("not legal")?;
            Ok((after.outcomes()[0], after))
        };
        self.on(given, move |(outcome, after)| call(after, *outcome))
    }

    /// Calls with each board as rows of numbers, its spec, and what the numbers mean.
    pub fn reading<R: Output>(
        &self,
        read: impl Fn(&str, &Spec, Option<gridrules::notation::Cells>) -> R + 'static,
    ) -> Result<Pass> {
        use gridrules::notation::Cells;
        let cells = match self.spec.split('(').next() {
            Some("2048") => Some(Cells::Exponents),
            Some("tetris") => None,
            _ => Some(Cells::FromOne),
        };
        let spec = self.spec()?;
        let line = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ") + "\n";
        self.on(
            |game, _| Ok(game.board().iter_rows().map(line).collect::<String>()),
            move |text| read(text, &spec, cells),
        )
    }

    /// Calls with each game, and a bot that has not seen it.
    pub fn on_bot<R: Output>(
        &self,
        call: impl Fn(&mut Bot, &AnyGame) -> R + 'static,
    ) -> Result<Pass> {
        let games = self.moves()?.into_iter().map(|(game, _)| game);
        self.with_bot(games.collect(), call)
    }

    pub fn with_bot<T: 'static, R: Output>(
        &self,
        inputs: Vec<T>,
        call: impl Fn(&mut Bot, &T) -> R + 'static,
    ) -> Result<Pass> {
        let spec = self.bot.clone();
        in_turn(move || spec.parse::<Bot>(), inputs, call)
    }

    /// Those of the first random game.
    pub fn inputs(&self) -> Result<Vec<Input>> {
        let moves = self.walk()?.into_iter().take(self.steps);
        let first = moves.filter(|(game, _)| game.episode() == 0);
        Ok(first.map(|(_, action)| Input::Step(action)).collect())
    }

    pub fn replay(&self) -> Result<Replay> {
        let mut replay = Replay::new(&self.spec()?)?;
        for input in self.inputs()? {
            replay.play(input)?;
        }
        Ok(replay)
    }

    pub fn versus(&self) -> Result<Versus> {
        let mut versus = Versus::new(&Options::new())?;
        while !versus.is_over() && versus.turns().len() < self.steps {
            let games = versus.games().each_ref();
            let [first, second] = games.map(|game| lowest!(game));
            versus.play([first?, second?])?;
        }
        Ok(versus)
    }
}

/// The placement of a `guideline` game that lies lowest. Its type has another name in the release.
macro_rules! lowest {
    ($game:expr) => {
        ($game.position().placements().iter())
            .max_by_key(|placement| (placement.cells(), placement.spin() as u8))
            .ok_or("no placement")
    };
}
pub(crate) use lowest;

pub fn guideline(game: &AnyGame) -> Result<GuidelineTetris> {
    Ok(GuidelineTetris::load(&game.save())?)
}

/// The rows of the first child of each parent.
fn firsts<T: Copy>(rows: &[T], parents: &[usize]) -> Vec<T> {
    let width = rows.len() / parents.len();
    (0..parents.len())
        .filter(|&child| child == 0 || parents[child - 1] != parents[child])
        .flat_map(|child| &rows[child * width..][..width])
        .copied()
        .collect()
}

/// The buffers of a batch's step.
struct Stepper {
    then: Then,
    buffers: Buffers,
    finals: Buffers,
    planes: Vec<u8>,
}

impl Stepper {
    fn new(batch: &Batch, then: Then) -> Self {
        let planes = batch.size() * batch.layout().planes_shape().iter().product::<usize>();
        Self {
            then,
            buffers: batch.buffers(),
            finals: batch.buffers(),
            planes: vec![0; if then == Then::WritePlanes { planes } else { 0 }],
        }
    }

    fn step(&mut self, batch: &mut Batch, actions: &[u32]) -> gridrules::Result<()> {
        let output = self.buffers.output();
        match self.then {
            Then::Nothing => batch.step(actions, output),
            Then::Reset => batch.step_and_reset(actions, output, self.finals.finals()),
            Then::WritePlanes => {
                batch.step(actions, output)?;
                (batch.layout()).write_planes(&self.buffers.observations, &mut self.planes)
            }
        }
    }
}
