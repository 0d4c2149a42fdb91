//! The class `Session`.

use gridrules::{AnyGame, Control, Game as _, Input};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::classes::wrap;
use crate::convert::{self, unsigned};
use crate::detached::interruptible;
use crate::errors::{error, wrong_type};
use crate::game::Game;
use crate::integers::Integers;
use crate::placements::{self, Placement};
use crate::replay::Replay;
use crate::shared::Shared;
use crate::{advice, options, types};

/// A game in play, for a front end: its controls, undo and redo, pause, hint and replay. It takes the
/// arguments of `make`.
///
/// Pass on keys and time, and draw `game` with `cursor`, `aimed` and `hint`. The clock stands during a
/// pause, under a hint, and after an undo, a redo or a new level until the next control.
///
/// It copies, but does not pickle: store its `replay()` or its `game`, and `resume` that.
///
/// >>> session = gridrules.Session("tetris", seed=7)
/// >>> session.press("left"), session.press("go")
/// (False, True)
/// >>> session.replay().inputs
/// [('step', 0), ('step', 3)]
/// >>> session.undo(), session.game.moves
/// (True, 0)
#[pyclass(module = "gridrules", frozen)]
pub struct Session(Shared<gridrules::Session>);

impl From<gridrules::Session> for Session {
    fn from(session: gridrules::Session) -> Self {
        Self(Shared::new(session))
    }
}

impl Session {
    /// A copy of the game, and the pieces that advice may use.
    pub fn question(&self) -> (AnyGame, Option<usize>) {
        self.0
            .with(|session| (session.game().clone(), session.known_pieces()))
    }

    fn play(&self, input: Input) -> PyResult<bool> {
        self.0.with(|session| session.play(input)).map_err(error)
    }
}

fn named(control: &Bound<PyAny>) -> PyResult<Control> {
    convert::text("control", control)?.parse().map_err(error)
}

#[pymethods]
impl Session {
    #[new]
    #[pyo3(signature = (name, **options))]
    fn new(name: &types::Str, options: Option<&types::Options>) -> PyResult<Self> {
        let spec = options::spec(convert::text("a game's name", name)?, options)?;
        Ok(gridrules::Session::new(&spec).map_err(error)?.into())
    }

    /// Goes on from the end of a replay, whose moves can be undone too, or from a game, which leaves
    /// the session without a replay. It works on a copy, and Ctrl-C stops it.
    ///
    /// >>> replay = gridrules.Replay("tetris")
    /// >>> _ = replay.step(gridrules.Tetris.DROP)
    /// >>> gridrules.Session.resume(replay).undos, gridrules.Session.resume(replay.game).undos
    /// (1, 0)
    #[staticmethod]
    fn resume(source: &types::GameOrReplay) -> PyResult<Self> {
        if let Ok(game) = Game::of(source) {
            return Ok(gridrules::Session::of_game(game.snapshot()).into());
        }
        let replay = (source.cast::<Replay>())
            .map_err(|_| wrong_type("source", "a gridrules.Replay or Game", source))?;
        let replay = replay.get().snapshot()?;
        Ok(interruptible(source.py(), || gridrules::Session::of_replay(&replay))?.into())
    }

    /// A copy of the game as it stands.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Game>> {
        wrap(py, self.0.with(|session| session.game().clone()).into())
    }

    /// The replay of all that was not undone. If the session began with a game, that is a ValueError.
    fn replay(&self) -> PyResult<Replay> {
        let replay = self.0.with(|session| session.replay());
        Ok(replay.map_err(error)?.into())
    }

    /// The controls that this game uses, each with what it is called there and in hints.
    ///
    /// They are among "left", "right", "up", "down", "go", "back", "half" and "hold".
    ///
    /// >>> gridrules.Session("tetris").controls
    /// {'left': 'left', 'right': 'right', 'up': 'turn', 'down': 'down', 'go': 'drop'}
    #[getter]
    fn controls<'py>(&self, py: Python<'py>) -> PyResult<types::Controls<'py>> {
        let controls = self.0.with(|session| session.controls());
        (controls.map(|(control, words)| (control.name(), words))).into_py_dict(py)
    }

    /// Obeys a control once, and says whether that finished a move. One that the game lacks does nothing.
    ///
    /// In a game with a clock a move lasts until the board changes, so in Tetris it is a whole piece.
    fn press(&self, control: &types::Str) -> PyResult<bool> {
        let control = named(control)?;
        Ok(self.0.with(|session| session.press(control)))
    }

    /// `press`. A control that moves a piece or the cursor then repeats in `advance`, until `release`.
    ///
    /// >>> session = gridrules.Session("samegame", rows=1, cols=9, colors=1)
    /// >>> _ = session.hold_down("left"), session.advance(170 + 45)
    /// >>> session.cursor
    /// 1
    fn hold_down(&self, control: &types::Str) -> PyResult<bool> {
        let control = named(control)?;
        Ok(self.0.with(|session| session.hold_down(control)))
    }

    /// Ends the repeat of a control, or of all.
    #[pyo3(signature = (control = None))]
    fn release(&self, control: Option<&types::Str>) -> PyResult<()> {
        let control = control.map(named).transpose()?;
        self.0.with(|session| session.release(control));
        Ok(())
    }

    /// Sets the wait before a held control repeats, and between repeats, each from 1 to 10,000. They
    /// start at 170 and 45.
    fn set_repeat(&self, delay_ms: &types::Index, interval_ms: &types::Index) -> PyResult<()> {
        let delay_ms = unsigned("delay_ms", delay_ms)?;
        let interval_ms = unsigned("interval_ms", interval_ms)?;
        let set = self.0.with(|own| own.set_repeat(delay_ms, interval_ms));
        set.map_err(error)
    }

    /// Passes time while the clock runs, repeats held controls, and says whether a move was finished.
    fn advance(&self, ms: &types::Index) -> PyResult<bool> {
        let ms = unsigned("ms", ms)?;
        Ok(self.0.with(|session| session.advance(ms)))
    }

    /// Does `Game.step` unless paused, and says whether that finished a move.
    fn step(&self, action: &types::Index) -> PyResult<bool> {
        self.play(Input::Step(unsigned("action", action)?))
    }

    /// Does `Tetris.place` unless paused, and says whether it did.
    fn place(&self, placement: &types::Placed) -> PyResult<bool> {
        self.play(placements::read(placement)?.into())
    }

    /// Does `Game.next_level` unless paused, and says whether it did.
    fn next_level(&self) -> PyResult<bool> {
        self.play(Input::NextLevel)
    }

    /// Takes back the last whole move and any part of the next, and says whether there was one.
    fn undo(&self) -> bool {
        self.0.with(|session| session.undo())
    }

    /// Makes an undone move again, and says whether there was one.
    fn redo(&self) -> bool {
        self.0.with(|session| session.redo())
    }

    /// How many moves can be undone.
    #[getter]
    fn undos(&self) -> usize {
        self.0.with(|session| session.history().undos())
    }

    /// How many can be made again. Finishing another move forgets them.
    #[getter]
    fn redos(&self) -> usize {
        self.0.with(|session| session.history().redos())
    }

    /// Stops or resumes play. A pause ignores controls, inputs and time.
    fn set_paused(&self, is_paused: &types::Flag) -> PyResult<()> {
        let is_paused = convert::flag("is_paused", is_paused)?;
        self.0.with(|session| session.set_paused(is_paused));
        Ok(())
    }

    /// Whether it is paused.
    #[getter]
    fn is_paused(&self) -> bool {
        self.0.with(|session| session.is_paused())
    }

    /// Has the clock wait for the next control, as when a bot hands the game back.
    fn wait(&self) {
        self.0.with(|session| session.wait())
    }

    /// Whether there is a clock that waits for the next control.
    #[getter]
    fn is_waiting(&self) -> bool {
        self.0.with(|session| session.is_waiting())
    }

    /// Whether time counts just now.
    #[getter]
    fn is_running(&self) -> bool {
        self.0.with(|session| session.is_running())
    }

    /// The cell that "go" would click, in SameGame and Cross Clear.
    #[getter]
    fn cursor(&self) -> Option<usize> {
        self.0.with(|session| session.cursor())
    }

    /// The placement that "go" would play, in the presets of Tetris where nothing falls.
    #[getter]
    fn aimed(&self) -> Option<Placement> {
        let (placement, from) = self
            .0
            .with(|session| Some((session.aimed()?, session.game().any_position())))?;
        Some(Placement::new(placement, from.into()))
    }

    /// Moves the cursor or the aim to an action. One out of range is a ValueError.
    fn point_at(&self, action: &types::Index) -> PyResult<()> {
        let action = unsigned("action", action)?;
        self.0.with(|own| own.point_at(action)).map_err(error)
    }

    /// Shows a move as the `hint`, and points at it. It takes what `Bot.next_move` gives, or a move's
    /// `actions`.
    ///
    /// The hint stays until a move is finished, and follows a piece that is steered another way while
    /// its place can be reached.
    ///
    /// >>> session = gridrules.Session("samegame", board=[[1, 2, 2]])
    /// >>> session.suggest(gridrules.bots.make("hint").next_move(session))
    /// >>> session.hint.cells, session.press("go"), session.hint
    /// ([1, 2], True, None)
    fn suggest(&self, actions: &types::ArrayLike) -> PyResult<()> {
        let actions = Integers::new("actions", actions)?;
        actions.count(&[])?;
        let actions = actions.read()?;
        let actions = actions.as_slice()?;
        self.0.with(|own| own.suggest(actions)).map_err(error)
    }

    /// What is left of the move that was suggested.
    #[getter]
    fn hint<'py>(&self, py: Python<'py>) -> PyResult<Option<types::Hint<'py>>> {
        let hint = self.0.with(|session| session.hint().cloned());
        hint.map(|hint| advice::hint(py, hint)).transpose()
    }

    /// Takes the hint away. The clock then waits for the next control.
    fn drop_hint(&self) {
        self.0.with(|session| session.drop_hint())
    }

    /// How many Tetris pieces advice may use, or None for all that are shown. Until the first move on a
    /// given board, only those of the option `queue` count.
    #[getter]
    fn known_pieces(&self) -> Option<usize> {
        self.0.with(|session| session.known_pieces())
    }

    fn __copy__(&self) -> Self {
        self.0.with(|session| session.clone()).into()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.__copy__()
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(PyTypeError::new_err(
            "cannot pickle a Session: store its replay() or its game, and give that to Session.resume",
        ))
    }

    fn __repr__(&self) -> String {
        let (spec, undos) = self
            .0
            .with(|session| (session.game().spec(), session.history().undos()));
        format!("<gridrules.Session of {spec}: undos {undos}>")
    }
}
