//! The placements of modern Tetris, as moves too, and the kind of a lock.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gridrules::tetris::{self, GuidelinePlacement, GuidelinePosition, Spin};
use gridrules::{AnyGame, AnyPosition, ErrorKind, Game as _, Input};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple, PyType};

use crate::convert::{self, unsigned};
use crate::errors::{error, wrong_type};
use crate::output::{self, RECORDS};
use crate::search::Position;

/// A place where a piece of `guideline` Tetris can lock. It is immutable and hashable.
///
/// Two are equal when their cells, spin and hold are.
///
/// >>> game = gridrules.Tetris(preset="guideline")
/// >>> min(game.placements(), key=lambda placement: placement.cells)
/// Placement(cells=[(37, 0), (37, 1), (38, 1), (39, 1)], spin='none')
#[pyclass(module = "gridrules", frozen, eq, hash)]
pub struct Placement {
    placement: GuidelinePlacement,
    /// The keys start here, wherever the game has gone since.
    from: Arc<GuidelinePosition>,
}

impl Placement {
    pub fn new(placement: GuidelinePlacement, from: Arc<GuidelinePosition>) -> Self {
        Self { placement, from }
    }
}

impl PartialEq for Placement {
    fn eq(&self, other: &Self) -> bool {
        self.placement == other.placement
    }
}

impl Hash for Placement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.placement.hash(state);
    }
}

#[pymethods]
impl Placement {
    /// The four cells as (row, col), in ascending order, before any row clears.
    #[getter]
    fn cells(&self) -> [(i32, i32); 4] {
        self.placement.cells()
    }

    /// What the lock counts as: "none", "mini" or "full".
    #[getter]
    fn spin(&self) -> &'static str {
        spin_name(self.placement.spin())
    }

    /// Whether it places the piece that hold brings.
    #[getter]
    fn hold(&self) -> bool {
        self.placement.holds()
    }

    /// The number of the piece that it places.
    #[getter]
    fn piece(&self) -> u8 {
        self.placement.piece() as u8
    }

    /// The action that locks its cells in the preset "placements", or None above row 16.
    #[getter]
    fn action(&self) -> Option<usize> {
        self.placement.action()
    }

    /// The keys of "guideline" that play it from where `placements()` was called, the locking drop included.
    ///
    /// Each read searches for them. They assume that no time passes in between.
    #[getter]
    fn keys(&self) -> Vec<usize> {
        let keys = self.from.keys(&self.placement);
        keys.expect("keys reach each of a position's placements")
    }

    /// Rebuilds a pickled placement. Pickles name this method and its arguments.
    #[staticmethod]
    fn _restore(from: &Position, placement: &Bound<PyAny>) -> PyResult<Self> {
        let from = needed_by("a placement", &from.0)?;
        let placement = Wanted::of(placement)?.find(&from).map_err(error)?;
        Ok(Self::new(placement, from.into()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let from = Position::from(AnyPosition::from(*self.from));
        let arguments = (from, Wanted::from(self.placement).to_tuple(py)?);
        (py.get_type::<Self>().getattr("_restore")?, arguments).into_pyobject(py)
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        slf
    }

    fn __repr__(&self) -> String {
        let (cells, spin) = (self.cells(), self.spin());
        let hold = if self.hold() { ", hold=True" } else { "" };
        format!("Placement(cells={cells:?}, spin='{spin}'{hold})")
    }
}

/// A placement as a caller names it, which may be none of a position's.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub cells: [(u8, u8); 4],
    pub spin: Spin,
    pub hold: bool,
}

impl From<GuidelinePlacement> for Wanted {
    fn from(placement: GuidelinePlacement) -> Self {
        Self {
            cells: placement.cells().map(|(row, col)| (row as u8, col as u8)),
            spin: placement.spin(),
            hold: placement.holds(),
        }
    }
}

impl Wanted {
    /// A `Placement`, or the sequence (cells, spin, hold).
    pub fn of(value: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(own) = value.cast::<Placement>() {
            return Ok(own.get().placement.into());
        }
        let refusal = || {
            wrong_type(
                "placement",
                "a Placement, or (four (row, col) cells, spin, hold)",
                value,
            )
        };
        let [cells, spin, hold] = items(value).ok_or_else(refusal)?;
        let mut own = [(0, 0); 4];
        for (own, cell) in own.iter_mut().zip(items::<4>(&cells).ok_or_else(refusal)?) {
            let [row, col] = items(&cell).ok_or_else(refusal)?;
            *own = (unsigned("row", &row)?, unsigned("col", &col)?);
        }
        let name = convert::text("spin", &spin)?;
        let spin = [Spin::None, Spin::Mini, Spin::Full]
            .into_iter()
            .find(|&spin| spin_name(spin) == name);
        Ok(Self {
            cells: own,
            spin: spin.ok_or_else(|| PyValueError::new_err("spin must be none, mini or full"))?,
            hold: convert::flag("hold", &hold)?,
        })
    }

    pub fn to_tuple(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let cell = |(row, col): (u8, u8)| {
            Ok(output::tuple(py, None, &[row.into(), col.into()])?.into_any())
        };
        let cells = output::list(py, self.cells.into_iter().map(cell))?;
        let spin = output::text(py, spin_name(self.spin))?;
        output::tuple_of(
            py,
            [
                Ok(cells.into_any()),
                Ok(spin.into_any()),
                self.hold.into_bound_py_any(py),
            ],
        )
    }

    pub fn input(self) -> Input {
        let Self { cells, spin, hold } = self;
        Input::Place { cells, spin, hold }
    }

    pub fn find(self, position: &GuidelinePosition) -> gridrules::Result<GuidelinePlacement> {
        let cells = self.cells.map(|(row, col)| (row.into(), col.into()));
        position.find_placement(cells, self.spin, self.hold)
    }
}

/// The items of a tuple or list of exactly so many.
fn items<'py, const N: usize>(value: &Bound<'py, PyAny>) -> Option<[Bound<'py, PyAny>; N]> {
    let is_sequence = value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>();
    is_sequence.then(|| value.extract().ok())?
}

/// The position of either preset that has placements.
pub fn modern(position: &AnyPosition) -> Option<GuidelinePosition> {
    match position {
        AnyPosition::GuidelineTetris(own) => Some(*own),
        AnyPosition::PlacementTetris(own) => Some(*own.guideline()),
        _ => None,
    }
}

/// [`modern`], for a call of this name.
pub fn needed_by(call: &str, position: &AnyPosition) -> PyResult<GuidelinePosition> {
    let message = || format!("{call} needs Tetris with preset=\"guideline\" or \"placements\"");
    modern(position).ok_or_else(|| PyValueError::new_err(message()))
}

/// What a game makes of a placement. The preset `placements` plays the best spin, and none too high.
fn as_played(position: &AnyPosition, placement: GuidelinePlacement) -> Option<GuidelinePlacement> {
    match position {
        AnyPosition::PlacementTetris(own) => own.placement(placement.action()?),
        _ => Some(placement),
    }
}

pub fn of_game(game: &AnyGame, hold: bool) -> PyResult<Vec<Placement>> {
    let from = Arc::new(needed_by("placements()", &game.any_position())?);
    let (own, held) = (from.placements(), hold.then(|| from.hold_placements()));
    let all = own.iter().chain(held.iter().flat_map(|held| held.iter()));
    let position = game.any_position();
    Ok(all
        .filter(|&placement| as_played(&position, placement) == Some(placement))
        .map(|placement| Placement::new(placement, Arc::clone(&from)))
        .collect())
}

/// The input that plays a placement in this game.
pub fn input_for(game: &AnyGame, wanted: Wanted) -> gridrules::Result<Input> {
    let AnyGame::PlacementTetris(own) = game else {
        return Ok(wanted.input());
    };
    let placement = wanted.find(own.position().guideline())?;
    let is_played = as_played(&game.any_position(), placement) == Some(placement);
    let action = placement.action().filter(|_| is_played);
    let refusal =
        "the preset placements plays only the best spin of a place, and none above row 16";
    action
        .map(Input::Step)
        .ok_or_else(|| gridrules::Error::new(ErrorKind::Action, refusal))
}

pub fn garbage(rows: &Bound<PyAny>, hole: &Bound<PyAny>) -> PyResult<Input> {
    let (rows, hole) = (unsigned("rows", rows)?, unsigned("hole", hole)?);
    Ok(Input::Garbage { rows, hole })
}

/// `Tetris.place`.
pub fn place(game: &crate::game::Game, placement: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
    let wanted = Wanted::of(placement)?;
    let step = game
        .0
        .with(|game| Ok((input_for(game, wanted)?.apply(game)?, game.is_over())));
    let (reward, is_over) = step.map_err(error)?;
    output::step(placement.py(), reward, true, is_over)
}

/// The `Lock` of the last piece to lock, if one has.
pub fn last_lock<'py>(py: Python<'py>, game: &AnyGame) -> PyResult<Option<Bound<'py, PyAny>>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let Some(position) = modern(&game.any_position()) else {
        return Err(output::not_in_preset(game, "last_lock"));
    };
    let class = CLASS.import(py, RECORDS, "Lock")?;
    let record = |lock: tetris::Lock| {
        let spin = spin_name(lock.spin);
        class.call1((
            lock.rows,
            spin,
            lock.back_to_back,
            lock.perfect,
            lock.attack,
        ))
    };
    position.last_lock().map(record).transpose()
}

pub fn spin_name(spin: Spin) -> &'static str {
    match spin {
        Spin::None => "none",
        Spin::Mini => "mini",
        Spin::Full => "full",
    }
}
