//! The episodes behind `gridrules.text.TextEnv`.

use std::sync::{Mutex, MutexGuard};

use gridrules::{AnyGame, Game as _};
use gridrules_bots::text::{Env, Settings};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::batch::unseeded_spec;
use crate::bot::Bot;
use crate::classes::wrap;
use crate::convert::{self, flag, optional, text};
use crate::detached::{exclusive, interruptible};
use crate::errors::{error, wrong_type};
use crate::game::Game;
use crate::{output, types};

/// Does the work of `gridrules.text.TextEnv`.
#[pyclass(name = "_TextEnv", module = "gridrules._native", frozen)]
pub struct TextEnv(Mutex<Box<Env>>);

impl TextEnv {
    fn lock(&self) -> PyResult<MutexGuard<'_, Box<Env>>> {
        exclusive("environment", &self.0)
    }
}

#[pymethods]
impl TextEnv {
    /// Pickles give these arguments in this order.
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Python keywords")]
    fn new(
        game: &types::Str,
        options: &Bound<'_, PyDict>,
        goal: Option<&types::Index>,
        max_turns: Option<&types::Index>,
        reward: &types::Str,
        legal_moves: &types::Flag,
        repeat_rules: &types::Flag,
        bot: Option<&Bound<'_, Bot>>,
    ) -> PyResult<Self> {
        let spec = unseeded_spec(text("a game's name", game)?, options)?;
        let mut settings = Settings::default();
        settings.goal = optional("goal", goal)?;
        settings.max_turns = optional("max_turns", max_turns)?.unwrap_or(settings.max_turns);
        settings.reward = text("reward", reward)?.parse().map_err(error)?;
        settings.legal_moves = flag("legal_moves", legal_moves)?;
        settings.repeat_rules = flag("repeat_rules", repeat_rules)?;
        settings.bot = bot.map(|bot| bot.get().snapshot()).transpose()?;
        let env = Env::new(&spec, settings).map_err(error)?;
        Ok(Self(Mutex::new(env.into())))
    }

    fn reset<'py>(
        &self,
        py: Python<'py>,
        seed: Option<&types::Index>,
        board: Option<&types::ArrayLike>,
    ) -> PyResult<types::Observed<'py>> {
        let (seed, board) = (optional("seed", seed)?, board.map(convert::board));
        let mut env = self.lock()?;
        let observation = env.reset(seed, board.transpose()?).map_err(error)?;
        let observation = PyString::new(py, &observation);
        Ok((observation.into_any(), progress(py, &env)?.into_any()))
    }

    fn step<'py>(&self, answer: &types::Str<'py>) -> PyResult<types::SteppedAlone<'py>> {
        let py = answer.py();
        let Ok(answer) = answer.cast::<PyString>() else {
            return Err(wrong_type("an answer", "a str", answer));
        };
        // Whatever a model writes is an answer, even half a surrogate pair.
        let (answer, env) = (answer.to_string_lossy(), &mut **self.lock()?);
        if env.has_ended() {
            let class = py.import("gymnasium.error")?.getattr("ResetNeeded")?;
            let message = "the episode has ended: call reset before step";
            return Err(PyErr::from_value(class.call1((message,))?));
        }
        let is_graded = env.settings().bot.is_some();
        let turn = match is_graded {
            true => interruptible(py, || env.step(&answer))?,
            false => env.step(&answer).map_err(error)?,
        };
        let info = progress(py, env)?;
        info.set_item(intern!(py, "legal"), turn.played.is_ok())?;
        match turn.played {
            Ok(action) => info.set_item(intern!(py, "action"), action)?,
            Err(reason) => info.set_item("reason", reason)?,
        }
        if is_graded {
            info.set_item("quality", turn.grade.map_or(0.0, |grade| grade.quality))?;
        }
        if let Some(grade) = turn.grade {
            info.set_item("rank", grade.rank)?;
            info.set_item("regret", grade.regret)?;
        }
        let (terminated, truncated) = (turn.terminated, turn.truncated);
        (turn.observation, turn.reward, terminated, truncated, info).into_pyobject(py)
    }

    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Game>> {
        wrap(py, self.lock()?.game().clone().into())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let env = self.lock()?;
        let (spec, settings, options) = (env.spec(), env.settings(), PyDict::new(py));
        if let Some(board) = spec.options.given_board() {
            options.set_item("board", output::board(py, board).call_method0("tolist")?)?;
        }
        let arguments = (
            spec.to_string(),
            options,
            settings.goal,
            settings.max_turns,
            settings.reward.name(),
            settings.legal_moves,
            settings.repeat_rules,
            settings.bot.clone().map(Bot::from),
        );
        let state = (env.game().save(), env.turns());
        (py.get_type::<Self>(), arguments, state).into_pyobject(py)
    }

    fn __setstate__(&self, state: (String, u32)) -> PyResult<()> {
        let (game, turns) = (AnyGame::load(&state.0).map_err(error)?, state.1);
        self.lock()?.resume(game, turns);
        Ok(())
    }
}

/// What every `info` holds.
fn progress<'py>(py: Python<'py>, env: &Env) -> PyResult<Bound<'py, PyDict>> {
    let info = PyDict::new(py);
    info.set_item(intern!(py, "score"), env.game().score())?;
    info.set_item(intern!(py, "turns"), env.turns())?;
    info.set_item(intern!(py, "is_success"), env.is_goal_reached())?;
    Ok(info)
}
