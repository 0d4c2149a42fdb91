//! The model's results as records of NumPy arrays, which take over their memory.

use gridrules::memory;
use gridrules::model::{Afterstates, Children, Positions, Shape, Transitions};
use gridrules::tetris::{FEATURE_NAMES, VersusChildren};
use gridrules_bots::Grade;
use numpy::ndarray::ArrayD;
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};
use pyo3::{IntoPyObjectExt, ffi, intern};

use crate::errors::out_of_memory;
use crate::output::RECORDS;

type Object<'py> = Bound<'py, PyAny>;

/// Makes the record of this name from variables that are named for all of its fields.
macro_rules! record {
    ($py:ident, $class:literal, $($field:ident),*) => {{
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let fields = [$((intern!($py, stringify!($field)), Option::from($field))),*];
        filled(CLASS.import($py, RECORDS, $class)?, &fields)
    }};
}

/// Does what a frozen dataclass's `__init__` does, which takes a third of a small call's time.
fn filled<'py>(
    class: &Bound<'py, PyType>,
    fields: &[(&Bound<'py, PyString>, Option<Object<'py>>)],
) -> PyResult<Object<'py>> {
    let (py, none) = (class.py(), class.py().None());
    // SAFETY: the thread is attached, and each pointer is to a live object. The class derives only
    // from `object`, whose `__new__` is this call, which gives a new reference or null.
    unsafe {
        let record = ffi::PyType_GenericAlloc(class.as_type_ptr(), 0);
        let record = Bound::from_owned_ptr_or_err(py, record)?;
        for (name, value) in fields {
            let value = value.as_ref().map_or(none.as_ptr(), Bound::as_ptr);
            if ffi::PyObject_GenericSetAttr(record.as_ptr(), name.as_ptr(), value) != 0 {
                return Err(PyErr::fetch(py));
            }
        }
        Ok(record)
    }
}

pub fn array<'py, T: Element>(py: Python<'py>, entries: Vec<T>, shape: &[usize]) -> Object<'py> {
    let array = ArrayD::from_shape_vec(shape, entries).expect("the core fills the whole shape");
    array.into_pyarray(py).into_any()
}

/// The arrays of boards and of states, whose first axes are `axes`.
fn boards_and_states<'py>(
    py: Python<'py>,
    shape: &Shape,
    axes: &[usize],
    (boards, states): (Vec<u8>, Vec<u32>),
) -> (Object<'py>, Option<Object<'py>>) {
    let entries = shape.state_names.len();
    (
        array(py, boards, &[axes, &[shape.rows, shape.cols]].concat()),
        (entries > 0).then(|| array(py, states, &[axes, &[entries]].concat())),
    )
}

/// The arrays of rows cleared and of features, whose first axes are `axes`.
fn ratings<'py>(
    py: Python<'py>,
    shape: &Shape,
    axes: &[usize],
    (rows, features): (Vec<i64>, Vec<f32>),
) -> (Object<'py>, Object<'py>) {
    let width = shape.feature_names.len();
    (
        array(py, rows, axes),
        array(py, features, &[axes, &[width]].concat()),
    )
}

pub fn positions<'py>(py: Python<'py>, shape: &Shape, own: Positions) -> PyResult<Object<'py>> {
    let count = own.boards.len() / (shape.rows * shape.cols);
    let (boards, states) = boards_and_states(py, shape, &[count], (own.boards, own.states));
    record!(py, "Positions", boards, states)
}

pub fn afterstates<'py>(
    py: Python<'py>,
    shape: &Shape,
    own: Afterstates,
    with_boards: bool,
) -> PyResult<Object<'py>> {
    let axes = [own.legal.len() / shape.num_actions, shape.num_actions];
    let arrays = with_boards.then(|| boards_and_states(py, shape, &axes, (own.boards, own.states)));
    let (boards, states) = arrays.unzip();
    let (legal, rewards) = (array(py, own.legal, &axes), array(py, own.rewards, &axes));
    let own = (own.rows_cleared, own.features);
    let (rows_cleared, features) = (!own.0.is_empty())
        .then(|| ratings(py, shape, &axes, own))
        .unzip();
    let states = states.flatten();
    record!(
        py,
        "BatchAfterstates",
        legal,
        boards,
        rows_cleared,
        features,
        states,
        rewards
    )
}

pub fn children<'py>(
    py: Python<'py>,
    shape: &Shape,
    own: Children,
    with_boards: bool,
) -> PyResult<Object<'py>> {
    let axes = [own.parents.len()];
    let arrays = with_boards.then(|| boards_and_states(py, shape, &axes, (own.boards, own.states)));
    let (boards, states) = arrays.unzip();
    let (rows_cleared, features) = (!shape.feature_names.is_empty())
        .then(|| ratings(py, shape, &axes, (own.rows_cleared, own.features)))
        .unzip();
    let [parents, actions] = [own.parents, own.actions].map(|numbers| indices(py, numbers));
    let (states, rewards) = (states.flatten(), array(py, own.rewards, &axes));
    record!(
        py,
        "Children",
        parents,
        actions,
        boards,
        states,
        rewards,
        rows_cleared,
        features
    )
}

/// `board` is the shape of one, if there are boards.
pub fn versus_children<'py>(
    py: Python<'py>,
    own: VersusChildren,
    board: Option<[usize; 2]>,
) -> PyResult<Object<'py>> {
    let axes @ [count] = [own.parents.len()];
    let [parents, players, actions] =
        [own.parents, own.players, own.actions].map(|numbers| indices(py, numbers));
    let [rows_cleared, attacks] = [own.rows_cleared, own.attacks].map(|own| array(py, own, &axes));
    let boards = board.map(|[rows, cols]| array(py, own.boards, &[count, rows, cols]));
    let spins = own.spins.into_iter().map(|spin| spin as u8).collect();
    let (spins, rewards) = (array(py, spins, &axes), array(py, own.rewards, &axes));
    let features = own.features.into_flattened();
    let features = array(py, features, &[count, FEATURE_NAMES.len()]);
    record!(
        py,
        "VersusChildren",
        parents,
        players,
        actions,
        boards,
        rewards,
        rows_cleared,
        features,
        spins,
        attacks
    )
}

fn indices(py: Python<'_>, numbers: Vec<usize>) -> Object<'_> {
    let axes = [numbers.len()];
    // This collects in place.
    let signed = numbers.into_iter().map(usize::cast_signed).collect();
    array(py, signed, &axes)
}

pub fn transitions<'py>(py: Python<'py>, shape: &Shape, own: Transitions) -> PyResult<Object<'py>> {
    let axes @ [count] = [own.rewards.len()];
    let (boards, states) = boards_and_states(py, shape, &axes, (own.boards, own.states));
    let (rewards, terminated) = (
        array(py, own.rewards, &axes),
        array(py, own.terminated, &axes),
    );
    let action_mask = array(py, own.masks, &[count, shape.num_actions]);
    record!(
        py,
        "Transitions",
        boards,
        states,
        rewards,
        terminated,
        action_mask
    )
}

/// `best` is the grade's own move, in the form that the caller gave theirs.
pub fn grade<'py>(best: Object<'py>, own: Grade) -> PyResult<Object<'py>> {
    let py = best.py();
    let (rank, unit) = (
        own.rank.into_bound_py_any(py)?,
        own.unit.name().into_bound_py_any(py)?,
    );
    let (regret, quality) = (
        own.regret.into_bound_py_any(py)?,
        own.quality.into_bound_py_any(py)?,
    );
    record!(py, "Grade", best, rank, regret, quality, unit)
}

pub fn grades<'py>(py: Python<'py>, all: &[Option<Grade>]) -> PyResult<Object<'py>> {
    fn column<'py, T: Element + Copy>(
        py: Python<'py>,
        all: &[Option<Grade>],
        (ungraded, field): (T, fn(Grade) -> T),
    ) -> PyResult<Object<'py>> {
        let mut entries = memory::with_capacity(all.len()).map_err(out_of_memory)?;
        entries.extend(all.iter().map(|own| own.map_or(ungraded, field)));
        Ok(array(py, entries, &[all.len()]))
    }
    let best = column(py, all, (-1, |own| own.best as i64))?;
    let rank = column(py, all, (0, |own| own.rank as i64))?;
    let regret = column(py, all, (f64::INFINITY, |own| own.regret))?;
    let quality = column(py, all, (0.0, |own| own.quality))?;
    record!(py, "Grades", best, rank, regret, quality)
}
