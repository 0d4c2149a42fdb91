//! The placements of `guideline` Tetris, and the kind of a lock.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gridrules::tetris::{self, GuidelinePosition, Spin};
use gridrules::{AnyGame, AnyPosition, Game as _};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

use crate::output::{self, RECORDS};

/// A place where the falling piece of `guideline` Tetris can lock. It is immutable and hashable.
///
/// Two are equal when their cells and spin are.
///
/// >>> game = gridrules.Tetris(preset="guideline")
/// >>> min(game.placements(), key=lambda placement: placement.cells)
/// Placement(cells=[(37, 0), (37, 1), (38, 1), (39, 1)], spin='none')
#[pyclass(module = "gridrules", frozen, eq, hash)]
pub struct Placement {
    placement: tetris::GuidelinePlacement,
    /// The keys start here, wherever the game has gone since.
    from: Arc<GuidelinePosition>,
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

    /// The actions that play it from where `placements()` was called, the locking drop included.
    ///
    /// Each read searches for them. They assume that no time passes in between.
    #[getter]
    fn keys(&self) -> Vec<usize> {
        let keys = self.from.keys(&self.placement);
        keys.expect("keys reach each of a position's placements")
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
        format!("Placement(cells={cells:?}, spin='{spin}')")
    }
}

/// Every placement of a game's falling piece.
pub fn of_game(game: &AnyGame) -> PyResult<Vec<Placement>> {
    let AnyPosition::GuidelineTetris(position) = game.any_position() else {
        let message = "placements() needs Tetris with preset=\"guideline\"";
        return Err(PyValueError::new_err(message));
    };
    let from = Arc::new(position);
    let share = |placement| Placement {
        placement,
        from: Arc::clone(&from),
    };
    Ok(position.placements().iter().map(share).collect())
}

/// The `Lock` of the last piece to lock, if one has.
pub fn last_lock<'py>(py: Python<'py>, game: &AnyGame) -> PyResult<Option<Bound<'py, PyAny>>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let AnyPosition::GuidelineTetris(position) = game.any_position() else {
        return Err(output::not_in_preset(game, "last_lock"));
    };
    let class = CLASS.import(py, RECORDS, "Lock")?;
    let record = |lock: tetris::Lock| {
        let spin = spin_name(lock.spin);
        class.call1((lock.rows, spin, lock.back_to_back, lock.perfect))
    };
    position.last_lock().map(record).transpose()
}

fn spin_name(spin: Spin) -> &'static str {
    match spin {
        Spin::None => "none",
        Spin::Mini => "mini",
        Spin::Full => "full",
    }
}
