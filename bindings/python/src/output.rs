//! Turns what the rules report into Python's values.

use std::fmt::Debug;

use gridrules::samegame::Group;
use gridrules::{ActionSet, AnyGame, Board, Game as _, LastStep, Tile, Value, memory};
use numpy::ndarray::ArrayView2;
use numpy::{Element, PyArray1, PyArray2, ToPyArray};
use pyo3::exceptions::{PyAttributeError, PyNotImplementedError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, ffi};

use crate::errors::out_of_memory;

pub const RECORDS: &str = "gridrules._records";
/// Steps with a reward from 0 to below this are made once and then shared.
const SHARED_REWARDS: usize = 2048;

pub type BoardArray<'py> = Bound<'py, PyArray2<u8>>;

pub fn board<'py>(py: Python<'py>, board: &Board) -> BoardArray<'py> {
    ArrayView2::from_shape((board.rows(), board.cols()), board.cells())
        .expect("a board has rows * cols cells")
        .to_pyarray(py)
}

/// A position's state, in a game that has one.
pub fn state(py: Python<'_>, entries: Vec<u32>) -> Option<Bound<'_, PyArray1<u32>>> {
    (!entries.is_empty()).then(|| PyArray1::from_vec(py, entries))
}

/// A one-dimensional array of these entries.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    entries: impl ExactSizeIterator<Item = T>,
) -> PyResult<Bound<'py, PyArray1<T>>> {
    let entries = memory::collect(entries).map_err(out_of_memory)?;
    Ok(PyArray1::from_vec(py, entries))
}

/// A `str`. Here and in [`list`], [`dict`] and [`tuple`], PyO3's own conversion panics when memory runs out.
pub fn text<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyString>> {
    PyString::from_bytes(py, text.as_bytes())
}

pub fn list<'py>(
    py: Python<'py>,
    items: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    items.enumerate().try_for_each(|(index, item)| {
        // Asking takes longer than appending.
        if index % 64 == 0 {
            py.check_signals()?;
        }
        list.append(item?)
    })?;
    Ok(list)
}

#[inline]
pub fn dict(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    // SAFETY: the thread is attached, and the call gives a new dict or null.
    unsafe { Ok(Bound::from_owned_ptr_or_err(py, ffi::PyDict_New())?.cast_into_unchecked()) }
}

/// `(name, *numbers)`, or without a name the numbers alone. They have at most 64 bits.
pub fn tuple<'py>(
    py: Python<'py>,
    name: Option<&Bound<'py, PyString>>,
    numbers: &[impl Copy + Into<i128>],
) -> PyResult<Bound<'py, PyTuple>> {
    let length = usize::from(name.is_some()) + numbers.len();
    // SAFETY: the thread is attached, and the calls give a new reference or null. The tuple is
    // filled, with references that it takes over, before Python sees it.
    unsafe {
        let tuple = Bound::from_owned_ptr_or_err(py, ffi::PyTuple_New(length as _))?;
        let name = name.map(|name| Ok(name.clone().into_any()));
        let int = |number: i128| match u64::try_from(number) {
            Ok(number) => ffi::PyLong_FromUnsignedLongLong(number),
            Err(_) => ffi::PyLong_FromLongLong(number as i64),
        };
        let ints =
            (numbers.iter()).map(|&number| Bound::from_owned_ptr_or_err(py, int(number.into())));
        for (at, item) in name.into_iter().chain(ints).enumerate() {
            ffi::PyTuple_SetItem(tuple.as_ptr(), at as _, item?.into_ptr());
        }
        Ok(tuple.cast_into_unchecked())
    }
}

pub fn tuple_of<'py, const N: usize>(
    py: Python<'py>,
    items: [PyResult<Bound<'py, PyAny>>; N],
) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<PyTuple>()
        .call1((list(py, items.into_iter())?,))
}

pub fn actions(actions: ActionSet) -> Vec<usize> {
    let mut list = Vec::with_capacity(actions.len());
    list.extend(actions);
    list
}

/// A `Step`. Making one would take several times as long as a move of 2048.
#[inline]
pub fn step(py: Python, reward: i64, legal: bool, is_over: bool) -> PyResult<Py<PyAny>> {
    static SHARED: [[PyOnceLock<Py<PyAny>>; 4]; SHARED_REWARDS] =
        [const { [const { PyOnceLock::new() }; 4] }; SHARED_REWARDS];
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();

    let new = || {
        let class = CLASS.import(py, RECORDS, "Step")?;
        class.call1((reward, legal, is_over)).map(Bound::unbind)
    };
    match usize::try_from(reward).ok().and_then(|at| SHARED.get(at)) {
        Some(steps) => steps[2 * usize::from(legal) + usize::from(is_over)]
            .get_or_try_init(py, new)
            .map(|step| step.clone_ref(py)),
        None => new(),
    }
}

pub fn last_step(py: Python<'_>, step: LastStep) -> PyResult<Bound<'_, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, RECORDS, "LastStep")?.call1((
        step.action,
        step.points,
        step.moved,
        step.merged,
        step.spawned,
        step.locked,
        step.cleared_cells,
        step.cleared_rows,
    ))
}

pub fn group(py: Python<'_>, group: Group) -> PyResult<Bound<'_, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS
        .import(py, RECORDS, "Group")?
        .call1((group.action, group.color, group.size))
}

pub fn tile(py: Python<'_>, tile: Tile) -> PyResult<Bound<'_, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let [fill, ink] = [tile.fill, tile.ink].map(<(u8, u8, u8)>::from);
    let class = CLASS.import(py, RECORDS, "Tile")?;
    class.call1((tile.label, fill, ink))
}

pub fn value(py: Python, value: Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::None => Ok(py.None()),
        Value::Number(number) => number.into_py_any(py),
        Value::List(numbers) => numbers.into_py_any(py),
        Value::Cells(cells) => cells.into_py_any(py),
        other => Err(no_python_form(other)),
    }
}

/// For a property of a game's class that only other presets have.
pub fn not_in_preset(game: &AnyGame, name: &str) -> PyErr {
    let spec = game.spec();
    PyAttributeError::new_err(format!("{spec} has no {name}: its preset lacks it"))
}

/// For a case that the rules crate has gained and this binding has not.
pub fn no_python_form(case: impl Debug) -> PyErr {
    PyNotImplementedError::new_err(format!("{case:?} has no Python form"))
}
