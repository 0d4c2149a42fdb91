//! The class `Bot`.

use std::sync::{Mutex, MutexGuard};

use gridrules::model::Boards;
use gridrules::tetris::{self, Seat};
use gridrules::{AnyGame, AnyPosition, Error, ErrorKind, Situation, interrupt, memory};
use gridrules_bots::{Memory, Player as _};
use numpy::PyArray1;
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

use crate::batch::{Batch, Snapshot};
use crate::convert::{optional, unsigned};
use crate::detached::{exclusive, interruptible, watched};
use crate::errors::{bad_argument, error, out_of_memory, wrong_type};
use crate::game::Game;
use crate::integers::Integers;
use crate::output::RECORDS;
use crate::placements::{self, Placement};
use crate::search::Position;
use crate::session::Session;
use crate::versus::{Move, Versus};
use crate::weights::{self, Weights};
use crate::{advice, model_records, options, types};

/// Does the work of `gridrules.bots.make`.
#[pyfunction]
#[pyo3(name = "_make_bot")]
pub fn make(
    name: &types::Str,
    weights: Option<&Bound<PyAny>>,
    options: &Bound<PyDict>,
) -> PyResult<Bot> {
    let weights = weights.map(weights::from_argument).transpose()?;
    let spec = options::bot_spec(name, Some(options), gridrules_bots::Bot::options)?;
    let bot = gridrules_bots::Bot::new(&spec, weights.as_ref());
    bot.map(Bot::from).map_err(error)
}

/// Does the work of `gridrules.bots.options`.
#[pyfunction]
#[pyo3(name = "_bot_options")]
pub fn list_options<'py>(name: &types::Str<'py>) -> PyResult<Vec<types::OptionRecord<'py>>> {
    options::of_bot(name, gridrules_bots::Bot::options)
}

/// Does the work of `gridrules.bots.interval95`.
#[pyfunction]
#[pyo3(name = "_interval95")]
pub fn interval95(values: Vec<f64>) -> PyResult<Option<(f64, f64)>> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(bad_argument(format!("values[{index}] is not finite"))),
        None => Ok(gridrules_bots::interval::of_mean(&values)),
    }
}

/// A player, which `gridrules.bots.make` gives. It sees only the position, never the future.
///
/// It serves one thread at a time: give each thread a copy, or a bot from `with_seed`.
///
/// >>> game = gridrules.make("2048", seed=7)
/// >>> actions = gridrules.bots.make("expectimax", depth=2).play(game, max_moves=100)
/// >>> len(actions), game.moves
/// (100, 100)
#[pyclass(module = "gridrules.bots", frozen)]
pub struct Bot(Mutex<Box<gridrules_bots::Bot>>);

impl From<gridrules_bots::Bot> for Bot {
    fn from(bot: gridrules_bots::Bot) -> Self {
        Self(Mutex::new(bot.into()))
    }
}

impl Bot {
    fn grade_batch<'py>(
        &self,
        batch: &Snapshot,
        actions: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, size) = (actions.py(), batch.is_over.len());
        let given = Integers::of_shape::<i64>("actions", actions, &[size])?;
        let mut actions = memory::with_capacity(size).map_err(out_of_memory)?;
        for &action in given.as_slice()? {
            let refusal = |_| bad_argument(format!("action {action} is negative"));
            actions.push(usize::try_from(action).map_err(refusal)?);
        }
        let mut grades = memory::filled(None, size).map_err(out_of_memory)?;
        self.think(py, |bot| {
            each_slot(batch, |slot, position| {
                grades[slot] = bot.grade_in_slot(slot, position, actions[slot])?;
                Ok(())
            })
        })?;
        model_records::grades(py, &grades)
    }

    fn lock(&self) -> PyResult<MutexGuard<'_, Box<gridrules_bots::Bot>>> {
        exclusive("bot", &self.0)
    }

    pub fn snapshot(&self) -> PyResult<gridrules_bots::Bot> {
        Ok((**self.lock()?).clone())
    }

    /// Has the bot think without the GIL.
    fn think<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut gridrules_bots::Bot) -> gridrules::Result<T> + Send,
    ) -> PyResult<T> {
        let bot = &mut **self.lock()?;
        interruptible(py, || work(bot))
    }
}

/// That of a `Game` or a `Position`.
pub fn situation_of(value: &Bound<PyAny>) -> PyResult<Situation> {
    if let Ok(position) = value.cast::<Position>() {
        return Ok(Situation::from(&*position.get().0));
    }
    let game = Game::of(value)
        .map_err(|_| wrong_type("game", "a gridrules.Game, Position or VectorEnv", value))?;
    Ok(game.0.with(|game| Situation::from(&*game)))
}

/// The position of a `Game`, a `Position` or a player of a `Versus`, who also has a seat.
struct Sitting {
    situation: Situation,
    /// A copy, so that other threads can use the match meanwhile.
    versus: Option<(tetris::Versus, usize)>,
}

impl Sitting {
    fn new(game: &Bound<PyAny>, player: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let (versus, player) = match (game.cast::<Versus>(), player) {
            (Ok(versus), Some(player)) => (
                versus.get().snapshot(),
                unsigned::<usize>("player", player)?,
            ),
            (Ok(_), None) => {
                return Err(PyTypeError::new_err(
                    "a Versus needs the player too: 0 or 1",
                ));
            }
            (Err(_), Some(_)) => return Err(PyTypeError::new_err("only a Versus has players")),
            (Err(_), None) => {
                return Ok(Self {
                    situation: situation_of(game)?,
                    versus: None,
                });
            }
        };
        if player > 1 {
            return Err(PyValueError::new_err(format!(
                "the players are 0 and 1, not {player}"
            )));
        }
        if versus.is_over() {
            return Err(error(Error::new(ErrorKind::State, "the match is over")));
        }
        Ok(Self {
            situation: (&versus.games()[player]).into(),
            versus: Some((versus, player)),
        })
    }

    fn seat(&self) -> Option<Seat<'_>> {
        (self.versus.as_ref()).map(|(versus, player)| versus.seat(*player))
    }
}

/// A copy of a `Game` or of a `Session`'s, and the pieces that advice may use.
fn question(
    value: &Bound<PyAny>,
    known_pieces: Option<&Bound<PyAny>>,
) -> PyResult<(AnyGame, Option<usize>)> {
    let (game, own) = match (value.cast::<Session>(), Game::of(value)) {
        (Ok(session), _) => session.get().question(),
        (_, Ok(game)) => (game.snapshot(), None),
        _ => return Err(wrong_type("game", "a gridrules.Game or Session", value)),
    };
    Ok((game, optional("known_pieces", known_pieces)?.or(own)))
}

/// The positions of a vector environment, under any wrappers, if that is what the value is.
fn positions_of(value: &Bound<PyAny>) -> PyResult<Option<Snapshot>> {
    let Some(inner) = value.getattr_opt(intern!(value.py(), "unwrapped"))? else {
        return Ok(None);
    };
    match inner.getattr_opt("_batch")?.map(Bound::cast_into::<Batch>) {
        Some(Ok(batch)) => batch.get().snapshot(value.py()).map(Some),
        _ => Ok(None),
    }
}

/// Calls `visit` on the position of each game that is not over.
fn each_slot(
    batch: &Snapshot,
    mut visit: impl FnMut(usize, &AnyPosition) -> gridrules::Result<()>,
) -> gridrules::Result<()> {
    let (shape, positions) = (batch.model.shape(), &batch.positions);
    let entries = shape.state_names.len();
    let boards = positions.boards.chunks_exact(shape.rows * shape.cols);
    for (slot, cells) in boards.enumerate().filter(|&(slot, _)| !batch.is_over[slot]) {
        let board = Boards::with_states(cells, &positions.states[slot * entries..][..entries]);
        interrupt::check()?;
        visit(slot, &batch.model.position(board)?)?;
    }
    Ok(())
}

#[pymethods]
impl Bot {
    /// The bot's name, one of `NAMES`.
    #[getter]
    fn name(&self) -> PyResult<String> {
        Ok(self.lock()?.spec().name.clone())
    }

    /// The name and every option but the weights, as text that `make` takes.
    #[getter]
    fn spec(&self) -> PyResult<String> {
        Ok(self.lock()?.spec().to_string())
    }

    /// Chooses a legal action, without playing it. It releases the GIL, and Ctrl-C stops it.
    ///
    /// It takes a `Game` or a `Position`, where one that is over is a ValueError. For a vector
    /// environment it gives an int64 array, with 0 where no action is legal.
    fn act<'py>(
        &self,
        py: Python<'py>,
        game: &types::OneOrMany<'py>,
    ) -> PyResult<types::Chosen<'py>> {
        if let Ok(game) = Game::of(game).map(Game::snapshot) {
            return self.think(py, |bot| bot.act(&game))?.into_bound_py_any(py);
        }
        let Some(batch) = positions_of(game)? else {
            let position = situation_of(game)?.position;
            return self
                .think(py, |bot| bot.choose(&position))?
                .into_bound_py_any(py);
        };
        let mut actions = memory::filled(0, batch.is_over.len()).map_err(out_of_memory)?;
        self.think(py, |bot| {
            each_slot(&batch, |slot, position| {
                actions[slot] = bot.act_in_slot(slot, position)? as i64;
                Ok(())
            })
        })?;
        Ok(PyArray1::from_vec(py, actions).into_any())
    }

    /// Chooses a whole placement in any preset of Tetris, with hold or not, without playing it.
    ///
    /// It takes a `Game` or a `Position`, or a `Versus` and the player, 0 or 1. Only then does
    /// "attacker" see the waiting garbage and the other board. It releases the GIL, and Ctrl-C stops it.
    ///
    /// >>> game = gridrules.make("tetris", preset="guideline", seed=7)
    /// >>> game.place(gridrules.bots.make("attacker").placement(game)).legal
    /// True
    /// >>> versus, bot = gridrules.Versus(rules="league", seed=7), gridrules.bots.make("hint")
    /// >>> versus.step(bot.placement(versus, 0), bot.placement(versus, 1))
    /// (0, 0)
    #[pyo3(signature = (game, player = None))]
    fn placement(
        &self,
        py: Python,
        game: &types::GameOrMatch,
        player: Option<&types::Index>,
    ) -> PyResult<Placement> {
        let sitting = Sitting::new(game, player)?;
        let (position, seat) = (sitting.situation.position, sitting.seat());
        let placement = self.think(py, |bot| match seat {
            Some(seat) => bot.placement_in(seat),
            None => bot.placement(&position),
        })?;
        Ok(Placement::new(placement, position.into()))
    }

    /// Searches a move as fully as its own, and says how they compare. The `quality` suits a reward.
    ///
    /// It takes a `Game` or a `Position` with an action or a Tetris placement, where one that is not
    /// legal is a ValueError; a `Versus` with a move and the player; or a vector environment with
    /// an action for each slot. It releases the GIL, and Ctrl-C stops it.
    ///
    /// >>> game = gridrules.SameGame(board=[[1, 1, 2, 2, 1, 1]])
    /// >>> grade = gridrules.bots.make("hint").grade(game, 0)
    /// >>> grade.best, grade.rank, grade.unit
    /// (2, 2, 'points')
    #[pyo3(signature = (game, action, player = None))]
    fn grade<'py>(
        &self,
        py: Python<'py>,
        game: &types::Graded<'py>,
        action: &types::Moves<'py>,
        player: Option<&types::Index>,
    ) -> PyResult<types::Grades<'py>> {
        if player.is_none()
            && !game.is_instance_of::<Game>()
            && let Some(batch) = positions_of(game)?
        {
            return self.grade_batch(&batch, action);
        }
        let sitting = Sitting::new(game, player)?;
        let (situation @ Situation { position, .. }, seat) = (sitting.situation, sitting.seat());
        if seat.is_none() && !placements::is_placement(action) {
            let action = unsigned("action", action)?;
            let grade = self.think(py, |bot| bot.grade(situation, action))?;
            return model_records::grade(grade.best.into_bound_py_any(py)?, grade);
        }
        let placement = match &sitting.versus {
            Some((versus, player)) => Move::of(action)?.find(versus, *player),
            None => placements::read(action)?.find(position.tetris().map_err(error)?),
        };
        let placement = placement.map_err(error)?;
        let grade = self.think(py, |bot| match seat {
            Some(seat) => bot.grade_in(seat, &placement),
            None => bot.grade_placement(&position, &placement, None),
        })?;
        let best = grade.best_placement.expect("a placement was graded");
        let best = match best.action().filter(|_| !placements::is_placement(action)) {
            Some(action) => action.into_bound_py_any(py)?,
            None => Placement::new(best, position.into()).into_bound_py_any(py)?,
        };
        model_records::grade(best, grade)
    }

    /// Ranks the moves of a `Game` or a `Session`, for a person. In Tetris a move is a whole piece.
    ///
    /// `known_pieces` is how many Tetris pieces were given, counting the falling one and not the held
    /// one. No other piece changes the advice. It defaults to a session's own, and else to all that
    /// the game shows. The call releases the GIL, and Ctrl-C stops it.
    ///
    /// >>> best = gridrules.bots.make("hint").advise(gridrules.SameGame(board=[[1, 2, 2]])).best
    /// >>> best.action, best.words, best.cells
    /// (1, 'row 1, column 2', [1, 2])
    #[pyo3(signature = (game, known_pieces = None))]
    fn advise<'py>(
        &self,
        game: &types::GameOrSession<'py>,
        known_pieces: Option<&types::Index>,
    ) -> PyResult<types::Advice<'py>> {
        let (py, (game, known_pieces)) = (game.py(), question(game, known_pieces)?);
        advice::advice(py, self.think(py, |bot| bot.advise(&game, known_pieces))?)
    }

    /// The actions of its next move, for `Session.suggest`: in Tetris those of the best advice, and
    /// elsewhere the one that `act` gives. It takes what `advise` does, unless the game is over.
    ///
    /// >>> session = gridrules.Session("tetris", seed=7)
    /// >>> actions = gridrules.bots.make("hint").next_move(session)
    /// >>> [session.step(action) for action in actions][-1]
    /// True
    #[pyo3(signature = (game, known_pieces = None))]
    fn next_move(
        &self,
        game: &types::GameOrSession,
        known_pieces: Option<&types::Index>,
    ) -> PyResult<Vec<usize>> {
        let (py, (game, known_pieces)) = (game.py(), question(game, known_pieces)?);
        self.think(py, |bot| bot.next_move(&game, known_pieces))
    }

    /// Grades every move of a `Replay` or a `Versus`, or of the text of one or of a fumen of several pages.
    ///
    /// In Tetris a move is a whole piece. `worst` is how many of each player's worst moves to list, 5 by
    /// default, and `game` the spec of the Tetris that a fumen was played in. The threads, 1 by
    /// default, change no result. The call releases the GIL, and Ctrl-C stops it.
    ///
    /// >>> replay = gridrules.Replay("samegame", board=[[1, 1, 2, 2, 1, 1]])
    /// >>> _ = replay.step(0)
    /// >>> [worst] = gridrules.bots.make("hint").review(replay).players[0].worst
    /// >>> worst.label, worst.best.words
    /// ('move 1', 'row 1, column 3')
    #[pyo3(signature = (record, *, worst = None, game = None, threads = None))]
    fn review<'py>(
        &self,
        record: &types::Reviewable<'py>,
        worst: Option<&types::Index>,
        game: Option<&types::Str>,
        threads: Option<&types::Index>,
    ) -> PyResult<types::Review<'py>> {
        let worst = optional("worst", worst)?.unwrap_or(5);
        let threads = optional("threads", threads)?.unwrap_or(1);
        let (py, record) = (record.py(), crate::review::record(record, game)?);
        let found = self.think(py, |bot| bot.review(record, threads))?;
        crate::review::review(py, found, worst)
    }

    /// Finds a whole game of SameGame or Cross Clear, with "beam" or "hint", without playing it.
    ///
    /// It takes a `Game` or a `Position`, releases the GIL, and Ctrl-C stops it.
    ///
    /// >>> gridrules.bots.make("beam").solve(gridrules.SameGame(board=[[1, 1, 2, 2, 1, 1]]))
    /// Solution(actions=[2, 0], is_proved=True)
    fn solve<'py>(
        &self,
        py: Python<'py>,
        game: &types::GameOrPosition,
    ) -> PyResult<types::Solution<'py>> {
        let situation = situation_of(game)?;
        let found = self.think(py, |bot| bot.solve(situation))?;
        let class = py.import(RECORDS)?.getattr("Solution")?;
        class.call1((found.actions, found.is_proved))
    }

    /// What the bot makes of each action: float64, higher for better, and -inf if it is not legal.
    ///
    /// It takes what `act` does. The shape is (num_actions,), or (num_envs, num_actions).
    ///
    /// >>> bot, game = gridrules.bots.make("expectimax", depth=2), gridrules.make("2048", seed=7)
    /// >>> int(bot.values(game).argmax()) == bot.act(game)
    /// True
    fn values<'py>(
        &self,
        py: Python<'py>,
        game: &types::OneOrMany<'py>,
    ) -> PyResult<types::Floats<'py>> {
        let Some(batch) = positions_of(game)? else {
            let situation = situation_of(game)?;
            let values = self.think(py, |bot| bot.values(situation))?;
            return Ok(PyArray1::from_vec(py, values).into_any());
        };
        let shape @ [slots, actions] = [batch.is_over.len(), batch.model.shape().num_actions];
        let mut values =
            memory::filled(f64::NEG_INFINITY, slots * actions).map_err(out_of_memory)?;
        self.think(py, |bot| {
            each_slot(&batch, |slot, position| {
                values[slot * actions..][..actions].copy_from_slice(&bot.values(position)?);
                Ok(())
            })
        })?;
        Ok(model_records::array(py, values, &shape))
    }

    /// Plays until the game is over or `max_moves` are made, and returns the actions.
    ///
    /// It releases the GIL. After Ctrl-C the game holds the moves made so far. No time passes, and
    /// Tetris and a large 2048 board can last for hours, so give them a limit.
    #[pyo3(signature = (game, max_moves = None))]
    fn play<'py>(
        &self,
        game: &types::Game<'py>,
        max_moves: Option<&types::Index>,
    ) -> PyResult<types::Actions<'py>> {
        let (py, game) = (game.py(), Game::of(game)?);
        let max_moves = optional("max_moves", max_moves)?;
        let bot = &mut **self.lock()?;
        // The bot plays a copy, so that other threads and signal handlers can still read the game.
        let start = game.snapshot();
        let mut played = start.clone();
        let (actions, raised) = watched(py, || bot.play(&mut played, max_moves));
        // NumPy makes the list, since PyO3 panics when memory runs out.
        let actions = PyArray1::from_vec(py, actions.map_err(error)?).call_method0("tolist")?;
        let is_untouched = game.0.with(|game| {
            let is_untouched = *game == start;
            if is_untouched {
                *game = played;
            }
            is_untouched
        });
        raised?;
        if !is_untouched {
            return Err(PyRuntimeError::new_err(
                "another thread changed the game while the bot played it, so the bot's moves are dropped",
            ));
        }
        Ok(actions)
    }

    /// A fresh bot with the same options and weights, but this seed.
    fn with_seed(&self, seed: &types::Index) -> PyResult<Self> {
        let seed = unsigned("seed", seed)?;
        Ok(self.lock()?.with_seed(seed).into())
    }

    fn __copy__(&self) -> PyResult<Self> {
        Ok(Self(Mutex::new(self.lock()?.clone())))
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> PyResult<Self> {
        self.__copy__()
    }

    /// Rebuilds a pickled bot. Pickles name this method and its arguments.
    #[staticmethod]
    fn _restore(
        spec: &str,
        weights: Option<&Weights>,
        drawn: u64,
        plans: Vec<(usize, PyRef<Position>, Vec<usize>)>,
    ) -> PyResult<Self> {
        let spec = spec.parse().map_err(error)?;
        let weights = weights.map(|weights| &weights.0);
        let mut bot = gridrules_bots::Bot::new(&spec, weights).map_err(error)?;
        let plans = plans
            .into_iter()
            .map(|(slot, start, actions)| (slot, *start.0, actions))
            .collect();
        bot.recall(&Memory { drawn, plans }).map_err(error)?;
        Ok(bot.into())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let mut bot = self.lock()?;
        let (Memory { drawn, plans }, weights) =
            (bot.memory(), bot.weights().cloned().map(Weights));
        let plans: Vec<_> = plans
            .into_iter()
            .map(|(slot, start, actions)| (slot, Position::from(start), actions))
            .collect();
        let arguments = (bot.spec().to_string(), weights, drawn, plans);
        (py.get_type::<Self>().getattr("_restore")?, arguments).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        let spec = self.spec().unwrap_or_else(|_| "in use".into());
        format!("<gridrules bot {spec}>")
    }
}
