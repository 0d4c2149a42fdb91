//! The placements of Tetris, as moves too, and the kind of a lock.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gridrules::tetris::{self, Spin, TetrisInput, TetrisPosition};
use gridrules::{AnyGame, AnyPosition, Game as _, Input};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple, PyType};

use crate::convert::{self, unsigned};
use crate::errors::{bad_argument, error, wrong_type};
use crate::output::{self, RECORDS};
use crate::search::Position;
use crate::types;

/// A place where a piece of Tetris can lock. It is immutable and hashable.
///
/// Two are equal when their piece, cells, spin and hold are.
///
/// >>> game = gridrules.Tetris(preset="guideline")
/// >>> min(game.placements(), key=lambda placement: placement.cells)
/// Placement(cells=[(37, 0), (37, 1), (38, 1), (39, 1)], spin='none')
#[pyclass(module = "gridrules", frozen, eq, hash)]
pub struct Placement {
    placement: tetris::Placement,
    /// The keys start here, wherever the game has gone since.
    from: Arc<AnyPosition>,
}

impl Placement {
    pub fn new(placement: tetris::Placement, from: Arc<AnyPosition>) -> Self {
        Self { placement, from }
    }

    fn position(&self) -> &dyn TetrisPosition {
        self.from.tetris().expect("only Tetris has placements")
    }

    fn rating(&self) -> PyResult<tetris::Rating> {
        self.position().rating(&self.placement).map_err(error)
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
    /// The four cells as (row, col), in ascending order, before any row clears. A row above the
    /// board is negative.
    #[getter]
    fn cells(&self) -> [(i32, i32); 4] {
        self.placement.cells()
    }

    /// What the lock counts as: "none", "mini" or "full".
    #[getter]
    fn spin(&self) -> types::Spin {
        self.placement.spin().name()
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

    /// How many rows it clears.
    #[getter]
    fn rows_cleared(&self) -> PyResult<u8> {
        Ok(self.rating()?.rows_cleared)
    }

    /// Its features, in the order of `FEATURE_NAMES`: float32, (8,).
    #[getter]
    fn features<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        Ok(PyArray1::from_slice(py, &self.rating()?.features))
    }

    /// The one action that locks its cells: the preset's own, or for "guideline" that of
    /// "placements". It is None in "basic", and above row 16 of "guideline".
    #[getter]
    fn action(&self) -> Option<usize> {
        self.position().action(&self.placement)
    }

    /// The actions of its own preset that play it from where `placements()` was called.
    #[getter]
    fn actions(&self) -> Vec<usize> {
        let actions = self.position().actions(&self.placement);
        actions.expect("actions play each of a position's placements")
    }

    /// Like `actions`, but in "placements" these are the keys of "guideline".
    ///
    /// Each read searches for them. They end with the locking drop, and assume that no time passes.
    #[getter]
    fn keys(&self) -> Vec<usize> {
        let keys = self.position().keys(&self.placement);
        keys.expect("keys reach each of a position's placements")
    }

    /// Rebuilds a pickled placement. Pickles name this method and its arguments.
    #[staticmethod]
    fn _restore(from: &Position, placement: &Bound<PyAny>) -> PyResult<Self> {
        let (input, position) = (read(placement)?, from.0.tetris().map_err(error)?);
        Ok(Self::new(
            input.find(position).map_err(error)?,
            Arc::new(*from.0),
        ))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = (
            Position::from(*self.from),
            to_tuple(py, self.placement.into())?,
        );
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

/// Whether a move is one for [`read`], and not an action.
pub fn is_placement(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<Placement>()
        || value.is_instance_of::<PyTuple>()
        || value.is_instance_of::<PyList>()
}

/// A `Placement`, or the sequence (cells, spin, hold), which may be none of a position's.
pub fn read(value: &Bound<PyAny>) -> PyResult<TetrisInput> {
    if let Ok(own) = value.cast::<Placement>() {
        return Ok(own.get().placement.into());
    }
    let wanted = "a Placement, or (four (row, col) cells, spin, hold)";
    let refusal = || wrong_type("placement", wanted, value);
    let [given, spin, hold] = items(value).ok_or_else(refusal)?;
    let mut cells = [(0, 0); 4];
    for (cell, given) in cells
        .iter_mut()
        .zip(items::<4>(&given).ok_or_else(refusal)?)
    {
        let [row, col] = items(&given).ok_or_else(refusal)?;
        *cell = (coordinate("row", &row)?, coordinate("col", &col)?);
    }
    let name = convert::text("spin", &spin)?;
    let spin = Spin::ALL.into_iter().find(|spin| spin.name() == name);
    Ok(TetrisInput::Place {
        cells,
        spin: spin.ok_or_else(|| bad_argument("spin must be none, mini or full"))?,
        hold: convert::flag("hold", &hold)?,
    })
}

fn coordinate(name: &str, value: &Bound<PyAny>) -> PyResult<i8> {
    let number = convert::integer(name, value)?;
    let refusal = |_| bad_argument(format!("{name} {number} is out of range: no board has it"));
    number.try_into().map_err(refusal)
}

/// Undoes [`read`].
pub fn to_tuple(py: Python<'_>, placement: TetrisInput) -> PyResult<Bound<'_, PyAny>> {
    let TetrisInput::Place { cells, spin, hold } = placement else {
        return Err(output::no_python_form(placement));
    };
    let cell = |(row, col)| Ok(output::tuple(py, None, &[row, col])?.into_any());
    let cells = output::list(py, cells.into_iter().map(cell))?.into_any();
    let spin = output::text(py, spin.name())?.into_any();
    output::tuple_of(py, [Ok(cells), Ok(spin), hold.into_bound_py_any(py)])
}

/// The items of a tuple or list of exactly so many.
fn items<'py, const N: usize>(value: &Bound<'py, PyAny>) -> Option<[Bound<'py, PyAny>; N]> {
    let is_sequence = value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>();
    is_sequence.then(|| value.extract().ok())?
}

pub fn of_position(position: AnyPosition, hold: bool) -> PyResult<Vec<Placement>> {
    let from = Arc::new(position);
    let all = from.tetris().map_err(error)?.list_placements(hold);
    let with_start = |placement| Placement::new(placement, Arc::clone(&from));
    Ok(all.into_iter().map(with_start).collect())
}

pub fn rise(rows: &Bound<PyAny>, hole: &Bound<PyAny>) -> PyResult<Input> {
    let (rows, hole) = (unsigned("rows", rows)?, unsigned("hole", hole)?);
    Ok(TetrisInput::Rise { rows, hole }.into())
}

pub fn garbage(rows: &Bound<PyAny>, hole: &Bound<PyAny>) -> PyResult<Input> {
    let (rows, hole) = (unsigned("rows", rows)?, unsigned("hole", hole)?);
    Ok(TetrisInput::Garbage { rows, hole }.into())
}

/// The `Lock` of the last piece to lock, if one has.
pub fn last_lock<'py>(py: Python<'py>, game: &AnyGame) -> PyResult<Option<Bound<'py, PyAny>>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let position = game.any_position();
    let Some(position) = position.guideline() else {
        return Err(output::not_in_preset(game, "last_lock"));
    };
    let class = CLASS.import(py, RECORDS, "Lock")?;
    let record = |lock: tetris::Lock| {
        class.call1((
            lock.rows,
            lock.spin.name(),
            lock.back_to_back,
            lock.perfect,
            lock.attack,
        ))
    };
    position.last_lock().map(record).transpose()
}
