//! The class `Versus`.

use gridrules::tetris::{self, Placement, PlacementPosition, Reward, TetrisInput, VersusView};
use gridrules::{AnyGame, Error, ErrorKind, Position as _, Spec};
use numpy::PyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::classes::wrap;
use crate::convert::{self, unsigned};
use crate::detached::interruptible;
use crate::errors::error;
use crate::replay::Replay;
use crate::shared::Shared;
use crate::{options, output, pictures, placements, types};

/// A match of `guideline` Tetris: two players with the same pieces place one each a turn, and send
/// each other garbage.
///
/// `gridrules.options("versus")` lists its options.
///
/// >>> versus = gridrules.Versus(seed=7)
/// >>> bots = gridrules.bots.make("stacker"), gridrules.bots.make("random")
/// >>> while not versus.is_over:
/// ...     sent = versus.step(*(bot.placement(game) for bot, game in zip(bots, versus.games)))
/// >>> versus.winner
/// 0
#[pyclass(module = "gridrules", frozen, eq)]
#[derive(PartialEq)]
pub struct Versus(Shared<tetris::Versus>);

impl From<tetris::Versus> for Versus {
    fn from(versus: tetris::Versus) -> Self {
        Self(Shared::new(versus))
    }
}

impl Versus {
    pub fn snapshot(&self) -> tetris::Versus {
        self.0.with(|versus| versus.clone())
    }

    fn show<T>(
        &self,
        names: Option<&Bound<PyAny>>,
        show: impl FnOnce(VersusView) -> T + Send,
    ) -> PyResult<T> {
        let Some(names) = names else {
            return Ok(self.0.with(|own| show(own.view(tetris::Versus::NAMES))));
        };
        let pair = (!names.is_instance_of::<PyString>()).then(|| names.extract().ok());
        let [first, second]: [Bound<PyAny>; 2] =
            (pair.flatten()).ok_or_else(|| PyTypeError::new_err("names must be a pair of str"))?;
        let names = [
            convert::text("a name", &first)?,
            convert::text("a name", &second)?,
        ];
        Ok(self.0.with(|own| show(own.view(names))))
    }
}

/// A placement, or an action of the preset `placements`.
pub enum Move {
    Placement(TetrisInput),
    Action(usize),
}

impl Move {
    pub fn of(value: &Bound<PyAny>) -> PyResult<Self> {
        if value.hasattr("__index__")? {
            return unsigned("action", value).map(Self::Action);
        }
        placements::read(value).map(Self::Placement)
    }

    pub fn find(&self, versus: &tetris::Versus, player: usize) -> gridrules::Result<Placement> {
        let position = versus.games()[player].position();
        let found = match *self {
            Self::Placement(wanted) => wanted.find(position),
            Self::Action(action) => (PlacementPosition::new(position, Reward::Points)
                .placement(action))
            .ok_or_else(|| Error::new(ErrorKind::Action, format!("action {action} is not legal"))),
        };
        found.map_err(|cause| cause.within(ErrorKind::Action, format!("player {player}")))
    }
}

#[pymethods]
impl Versus {
    #[new]
    #[pyo3(signature = (**options))]
    fn new(options: Option<&types::Options>) -> PyResult<Self> {
        let spec = options::spec("versus", options)?;
        Ok(tetris::Versus::new(&spec.options).map_err(error)?.into())
    }

    /// Reads what `save` wrote, and plays it through. Ctrl-C stops it.
    #[staticmethod]
    fn load(text: &types::Str) -> PyResult<Self> {
        let (py, text) = (text.py(), convert::text("a match", text)?);
        Ok(interruptible(py, || tetris::Versus::load(text))?.into())
    }

    /// A copy of the match before its first turn.
    #[getter]
    fn start(&self) -> PyResult<Self> {
        let start = self.0.with(|versus| tetris::Versus::new(versus.options()));
        Ok(start.map_err(error)?.into())
    }

    /// A copy of each player's game.
    #[getter]
    fn games<'py>(&self, py: Python<'py>) -> PyResult<(types::Tetris<'py>, types::Tetris<'py>)> {
        let games = self.0.with(|versus| versus.games().clone());
        let [first, second] = games.map(|game| wrap(py, AnyGame::from(game).into()));
        Ok((first?, second?))
    }

    /// The attacks that wait for each player, as (rows, hole), the oldest first.
    #[getter]
    fn waiting(&self) -> (Waiting, Waiting) {
        let listed = |versus: &tetris::Versus, player: usize| {
            let all = versus.waiting()[player].iter();
            all.map(|garbage| (garbage.rows, garbage.hole)).collect()
        };
        self.0.with(|versus| (listed(versus, 0), listed(versus, 1)))
    }

    /// How many turns have been played.
    #[getter]
    fn turns(&self) -> usize {
        self.0.with(|versus| versus.turns().len())
    }

    /// The arguments of `step` in each turn so far.
    #[getter]
    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<types::Turns<'py>> {
        // Turns are only ever added, so these stay as they are whatever other threads do.
        let turns = (0..self.turns()).map(|index| {
            let turn = self.0.with(|versus| versus.turns()[index]);
            output::tuple_of(
                py,
                turn.map(|placement| placements::to_tuple(py, placement.into())),
            )
        });
        output::list(py, turns)
    }

    /// Whether a player has lost, or max_turns have been played.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.with(|versus| versus.is_over())
    }

    /// The player, 0 or 1, whose opponent alone has lost. None in a draw, and until the end.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.0.with(|versus| versus.winner())
    }

    /// Whether each player has lost or resigned.
    #[getter]
    fn losers(&self) -> (bool, bool) {
        self.0.with(|versus| versus.losers()).into()
    }

    /// Plays a turn, and returns the rows that each player sent.
    ///
    /// Each move is what `Tetris.place` takes, or an action of the preset "placements". If either
    /// cannot be played, that is a ValueError and neither is.
    fn step(&self, first: &types::Move, second: &types::Move) -> PyResult<(u32, u32)> {
        let [first, second] = [Move::of(first)?, Move::of(second)?];
        let sent = self.0.with(|versus| {
            if versus.is_over() {
                return Err(Error::new(ErrorKind::State, "the match is over"));
            }
            let placements = [first.find(versus, 0)?, second.find(versus, 1)?];
            versus.play(placements)
        });
        sent.map(Into::into).map_err(error)
    }

    /// Ends the match with a loss for each player who is flagged.
    fn resign(&self, first: &types::Flag, second: &types::Flag) -> PyResult<()> {
        let players = [
            convert::flag("first", first)?,
            convert::flag("second", second)?,
        ];
        self.0.with(|versus| versus.resign(players)).map_err(error)
    }

    /// Each player's legal actions in the preset "placements".
    fn _action_masks<'py>(&self, py: Python<'py>) -> [Bound<'py, PyArray1<bool>>; 2] {
        let positions = self
            .0
            .with(|versus| versus.games().each_ref().map(|game| *game.position()));
        positions.map(|position| {
            let position = PlacementPosition::new(&position, Reward::Points);
            let mut mask = vec![false; position.num_actions()];
            position.legal_actions().write_mask(&mut mask);
            PyArray1::from_vec(py, mask)
        })
    }

    /// The game of player 0 or 1 as an ordinary replay, with the garbage among its inputs. Ctrl-C
    /// stops it.
    ///
    /// >>> versus = gridrules.Versus(seed=7)
    /// >>> _ = versus.step(*(game.placements()[0] for game in versus.games))
    /// >>> versus.replay(1).game == versus.games[1]
    /// True
    fn replay(&self, player: &types::Index) -> PyResult<Replay> {
        let (py, player) = (player.py(), unsigned("player", player)?);
        let versus = self.snapshot();
        Ok(interruptible(py, || versus.replay(player))?.into())
    }

    /// The boards side by side, as RGB pixels: uint8, (height, width, 3).
    ///
    /// Each has its player's name, attack, any chain, a meter of the waiting garbage, and the result.
    /// `names` are "Player 1" and "Player 2" unless given.
    #[pyo3(signature = (*, names = None))]
    fn draw<'py>(
        &self,
        py: Python<'py>,
        names: Option<&types::Players<'py>>,
    ) -> PyResult<types::Pixels<'py>> {
        Ok(pictures::array(py, self.show(names, |view| view.draw())?))
    }

    /// What `draw` shows, as text: plain like `str(versus)`, or in a terminal's 24-bit colour.
    #[pyo3(signature = (*, color = false, names = None))]
    fn render(&self, color: bool, names: Option<&types::Players>) -> PyResult<String> {
        self.show(names, |view| match color {
            true => format!("{view:#}"),
            false => view.to_string(),
        })
    }

    /// The match as versioned JSON, for `Versus.load`. That is both its save and its replay.
    fn save<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        output::text(py, &self.0.with(|versus| versus.save()).map_err(error)?)
    }

    fn __copy__(&self) -> Self {
        self.0.with(|versus| versus.clone()).into()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.__copy__()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyString>,))> {
        Ok((py.get_type::<Self>().getattr("load")?, (self.save(py)?,)))
    }

    /// The picture that a notebook shows.
    fn _repr_png_<'py>(&self, py: Python<'py>) -> types::Bytes<'py> {
        PyBytes::new(py, &self.0.with(|versus| versus.draw()).png())
    }

    fn __str__(&self) -> String {
        self.0.with(|versus| versus.to_string())
    }

    fn __repr__(&self) -> String {
        let spec = self
            .0
            .with(|versus| Spec::new("tetris", versus.options().clone()));
        format!("<gridrules.Versus of {spec}: turns {}>", self.turns())
    }
}

type Waiting = Vec<(u32, u32)>;
