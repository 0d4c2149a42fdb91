//! The class `Game`, which serves every game.

use gridrules::{AnyGame, Error, Game as _};
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

use crate::classes::wrap;
use crate::convert::{self, unsigned};
use crate::errors::{error, wrong_type};
use crate::output::{self, BoardArray};
use crate::search::Position;
use crate::shared::Shared;
use crate::{options, pictures, types};

/// Makes a game from its name or spec text, and options.
///
/// The names are "2048", "samegame", "tetris" and "crossclear", and `options` lists each game's
/// options. A keyword replaces the spec's option of the same name, unless it is None.
///
/// >>> gridrules.make("samegame", seed=7, preset="standard").board.shape
/// (15, 15)
/// >>> gridrules.make("2048(rows=3,seed=1)", seed=2) == gridrules.Game2048(rows=3, seed=2)
/// True
#[pyfunction]
#[pyo3(signature = (name, **options))]
pub fn make<'py>(
    name: &types::Str<'py>,
    options: Option<&types::Options<'py>>,
) -> PyResult<Bound<'py, Game>> {
    let game = Game::new(convert::text("a game's name", name)?, options)?;
    wrap(name.py(), game)
}

/// Reads what `Game.save` wrote. A leading byte-order mark is ignored.
///
/// >>> game = gridrules.make("tetris", seed=7)
/// >>> gridrules.load(game.save()) == game
/// True
#[pyfunction]
pub fn load<'py>(text: &types::Str<'py>) -> PyResult<Bound<'py, Game>> {
    let game = AnyGame::load(convert::text("a save", text)?).map_err(error)?;
    wrap(text.py(), game.into())
}

/// One game in play: a position with its options, generator, score and clock.
///
/// `make`, `load` or a game's own class gives one. Games compare by value.
///
/// >>> game = gridrules.make("2048", seed=7)
/// >>> while not game.is_over:
/// ...     step = game.step(game.legal_actions()[0])
/// >>> step.is_over, game.legal_actions()
/// (True, [])
#[pyclass(module = "gridrules", subclass, frozen, eq)]
#[derive(PartialEq)]
pub struct Game(pub Shared<AnyGame>);

impl From<AnyGame> for Game {
    fn from(game: AnyGame) -> Self {
        Self(Shared::new(game))
    }
}

impl Game {
    pub fn new(name: &str, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let game = AnyGame::new(&options::spec(name, options)?);
        game.map(Self::from).map_err(error)
    }

    /// The argument `game`.
    pub fn of<'a>(value: &'a Bound<PyAny>) -> PyResult<&'a Self> {
        let game = value.cast().map(Bound::get);
        game.map_err(|_| wrong_type("game", "a gridrules.Game", value))
    }

    /// A copy, which no other thread can change.
    pub fn snapshot(&self) -> AnyGame {
        self.0.with(|game| game.clone())
    }
}

#[pymethods]
impl Game {
    /// The game's name, as `make` takes it.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.with(|game| game.name())
    }

    /// The name, seed, episode and every option but the board, as text that `make` takes.
    #[getter]
    fn spec(&self) -> String {
        self.0.with(|game| game.spec()).to_string()
    }

    /// The generator's seed.
    #[getter]
    fn seed(&self) -> u64 {
        self.0.with(|game| game.seed())
    }

    /// The generator's episode.
    #[getter]
    fn episode(&self) -> u64 {
        self.0.with(|game| game.episode())
    }

    /// The board's height.
    #[getter]
    fn rows(&self) -> usize {
        self.0.with(|game| game.rows())
    }

    /// The board's width.
    #[getter]
    fn cols(&self) -> usize {
        self.0.with(|game| game.cols())
    }

    /// How many rows at the top a drawing leaves out: 18 in `guideline` Tetris, else 0.
    #[getter]
    fn hidden_rows(&self) -> usize {
        self.0.with(|game| game.hidden_rows())
    }

    /// A copy of the board: uint8, (rows, cols), 0 for empty. In Tetris, the locked cells.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> BoardArray<'py> {
        output::board(py, &self.0.with(|game| game.board()))
    }

    /// The board with the cells of a falling piece as 8.
    #[getter]
    fn picture<'py>(&self, py: Python<'py>) -> BoardArray<'py> {
        output::board(py, &self.0.with(|game| game.picture()))
    }

    /// The points so far.
    #[getter]
    fn score(&self) -> i64 {
        self.0.with(|game| game.score())
    }

    /// The number of legal steps so far.
    #[getter]
    fn moves(&self) -> u64 {
        self.0.with(|game| game.moves())
    }

    /// Whether the game has ended. From then on no action is legal.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.with(|game| game.is_over())
    }

    /// Whether the game is won. Tetris never is, and 2048 goes on after a win.
    #[getter]
    fn is_won(&self) -> bool {
        self.0.with(|game| game.is_won())
    }

    /// What else this game shows, by name. Its class has a property for each, except that
    /// Tetris gathers the four `last_lock_` entries in `last_lock`.
    #[getter]
    fn values<'py>(&self, py: Python<'py>) -> PyResult<types::Values<'py>> {
        let values = PyDict::new(py);
        for (name, value) in self.0.with(|game| game.values()) {
            values.set_item(name, output::value(py, value)?)?;
        }
        Ok(values)
    }

    /// The actions are `range(num_actions)`.
    #[getter]
    fn num_actions(&self) -> usize {
        self.0.with(|game| game.num_actions())
    }

    /// What the last legal step did, or the last lock by the clock if that came later; else None.
    #[getter]
    fn last_step<'py>(&self, py: Python<'py>) -> PyResult<Option<types::LastStep<'py>>> {
        let step = self.0.with(|game| game.last_step());
        step.map(|step| output::last_step(py, step)).transpose()
    }

    /// The points of `last_step`, or 0 before there is one.
    #[getter]
    fn last_points(&self) -> i64 {
        self.0
            .with(|game| game.last_step())
            .map_or(0, |step| step.points)
    }

    /// A copy of the position, for a search. It does not know when time has run out.
    #[getter]
    fn position(&self) -> Position {
        self.0.with(|game| game.any_position()).into()
    }

    /// What people call an action. Rows and columns count from 1.
    ///
    /// >>> gridrules.make("2048").action_name(0), gridrules.make("samegame").action_name(24)
    /// ('left', 'row 3, column 5')
    fn action_name(&self, action: &types::Index) -> PyResult<String> {
        let action = unsigned("action", action)?;
        self.0.with(|game| game.action_name(action)).map_err(error)
    }

    /// The action that an answer names, legal or not: the inverse of `action_name`.
    ///
    /// It takes a language model's whole answer, of up to 1 MiB. A marked move beats those in the
    /// reasoning. No move, or two different unmarked ones, is a ValueError that says what was expected.
    ///
    /// >>> gridrules.make("2048").parse_action("Left merges nothing. <move>Up</move>")
    /// 1
    fn parse_action(&self, answer: &types::Str) -> PyResult<usize> {
        let text = answer.cast::<PyString>();
        // A model's output may be cut within a character.
        let answer = (text.map_err(|_| wrong_type("answer", "a str", answer))?).to_string_lossy();
        self.0
            .with(|game| game.parse_action(&answer))
            .map_err(error)
    }

    /// Why an action is not legal, or None if it is. One out of range is a ValueError.
    ///
    /// >>> gridrules.SameGame(board=[[1, 0], [1, 2]]).why_illegal(1)
    /// 'The cell at row 1, column 2 is empty.'
    fn why_illegal(&self, action: &types::Index) -> PyResult<Option<String>> {
        let action = unsigned("action", action)?;
        let reason = self.0.with(|game| {
            Error::check_action(action, game.num_actions()).map(|()| game.why_illegal(action))
        });
        reason.map_err(error)
    }

    /// The rules under this game's options and the form of an answer, for a prompt.
    ///
    /// >>> "3 rows and 4 columns" in gridrules.make("2048", rows=3).rules_text()
    /// True
    fn rules_text(&self) -> String {
        self.0.with(|game| game.rules_text())
    }

    /// The legal actions, in ascending order.
    fn legal_actions(&self) -> Vec<usize> {
        output::actions(self.0.with(|game| game.legal_actions()))
    }

    /// Whether each action is legal: bool, (num_actions,).
    fn action_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        let (count, legal) = self
            .0
            .with(|game| (game.num_actions(), game.legal_actions()));
        let mut mask = vec![false; count];
        legal.write_mask(&mut mask);
        PyArray1::from_slice(py, &mask)
    }

    /// The cells that an action would remove, in ascending order; none if it is not legal.
    ///
    /// >>> gridrules.SameGame(board=[[1, 2], [1, 1]]).would_remove(0)
    /// [0, 2, 3]
    fn would_remove(&self, action: &types::Index) -> PyResult<Vec<usize>> {
        let action = unsigned("action", action)?;
        self.0.with(|game| game.would_remove(action)).map_err(error)
    }

    /// The actions that win a game with `clearable=True`, from its deal, whatever has been played since.
    ///
    /// It is an error without the option, on a given board, or after `reseed`.
    ///
    /// >>> game = gridrules.SameGame(clearable=True, seed=7)
    /// >>> for action in game.clearing_line():
    /// ...     _ = game.step(action)
    /// >>> game.is_won
    /// True
    fn clearing_line(&self) -> PyResult<Vec<usize>> {
        self.0.with(|game| game.clearing_line()).map_err(error)
    }

    /// Plays an action. One that is not legal changes nothing; one out of range is a ValueError.
    ///
    /// >>> gridrules.Game2048(board=[[1, 1], [0, 0]]).step(0)
    /// Step(reward=4, legal=True, is_over=False)
    #[inline]
    pub fn step(&self, action: &types::Index) -> PyResult<types::Step> {
        let (py, action) = (action.py(), unsigned("action", action)?);
        let step = self.0.with(|game| game.step(action)).map_err(error)?;
        output::step(py, step.reward, step.legal, step.is_over)
    }

    /// Passes time, and returns the points scored meanwhile. A game without a clock ignores it.
    fn advance(&self, ms: &types::Index) -> PyResult<i64> {
        let ms = unsigned("ms", ms)?;
        Ok(self.0.with(|game| game.advance(ms)))
    }

    /// Restarts the generator and changes nothing else.
    #[pyo3(signature = (seed, episode = 0))]
    fn reseed(
        &self,
        seed: &types::Index,
        #[pyo3(from_py_with = convert::episode)] episode: u64,
    ) -> PyResult<()> {
        let seed = unsigned("seed", seed)?;
        self.0.with(|game| game.reseed(seed, episode));
        Ok(())
    }

    /// Deals the next episode of a Cross Clear game that is over, a level up after a win.
    fn next_level(&self) -> PyResult<()> {
        self.0.with(|game| game.next_level()).map_err(error)
    }

    /// How to draw each cell, row after row.
    ///
    /// >>> [tile.label for tile in gridrules.Game2048(board=[[11, 0], [0, 1]]).tiles()]
    /// ['2048', '', '', '2']
    fn tiles<'py>(&self, py: Python<'py>) -> PyResult<Vec<types::Tile<'py>>> {
        let tiles = self.0.with(|game| game.tiles()).into_iter();
        tiles.map(|tile| output::tile(py, tile)).collect()
    }

    /// The board and a line of figures: plain like `str(game)`, or in a terminal's 24-bit colour.
    ///
    /// `labels` numbers the rows and columns as moves' names do, and draws any piece to place. That
    /// picture has no colour.
    ///
    /// >>> print(gridrules.SameGame(board=[[1, 0], [1, 2]]).render(labels=True))
    /// column | 1 2
    /// row 1  | A .
    /// row 2  | A B
    /// score 0, moves 0
    #[pyo3(signature = (*, color = false, labels = false))]
    fn render(&self, color: bool, labels: bool) -> PyResult<String> {
        self.0.with(|game| match (color, labels) {
            (false, false) => Ok(game.to_string()),
            (false, true) => Ok(game.labelled()),
            (true, false) => Ok(format!("{game:#}")),
            (true, true) => Err(PyValueError::new_err("give color or labels, not both")),
        })
    }

    /// The board under its figures, as RGB pixels: uint8, (height, width, 3).
    ///
    /// The sides are even, and depend on the options alone.
    ///
    /// >>> gridrules.make("2048").draw().shape
    /// (532, 480, 3)
    fn draw<'py>(&self, py: Python<'py>) -> types::Pixels<'py> {
        pictures::array(py, self.0.with(|game| game.draw()))
    }

    /// The whole game as versioned JSON, for `gridrules.load`.
    fn save(&self) -> String {
        self.0.with(|game| game.save())
    }

    /// An independent copy. It carries the generator, and so knows the future until `reseed`.
    #[pyo3(name = "clone")]
    fn duplicate<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Self>> {
        wrap(py, self.snapshot().into())
    }

    fn __copy__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Self>> {
        self.duplicate(py)
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__<'py>(&self, memo: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Self>> {
        self.duplicate(memo.py())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.import("gridrules")?.getattr("load")?, (self.save(),)))
    }

    /// The picture that a notebook shows.
    fn _repr_png_<'py>(&self, py: Python<'py>) -> types::Bytes<'py> {
        PyBytes::new(py, &self.0.with(|game| game.draw()).png())
    }

    fn __str__(&self) -> String {
        self.0.with(|game| game.to_string())
    }

    fn __repr__(&self) -> String {
        let (spec, score, moves) = self
            .0
            .with(|game| (game.spec(), game.score(), game.moves()));
        format!("<gridrules game {spec}: score {score}, moves {moves}>")
    }
}
