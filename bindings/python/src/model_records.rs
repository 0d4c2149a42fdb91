//! The model's results as records of NumPy arrays, which take over their memory.

use gridrules::model::{Afterstates, Children, Positions, Shape, Transitions};
use numpy::ndarray::ArrayD;
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyType};

use crate::output::RECORDS;

type Object<'py> = Bound<'py, PyAny>;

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
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let count = own.boards.len() / (shape.rows * shape.cols);
    let arrays = boards_and_states(py, shape, &[count], (own.boards, own.states));
    CLASS.import(py, RECORDS, "Positions")?.call1(arrays)
}

pub fn afterstates<'py>(
    py: Python<'py>,
    shape: &Shape,
    own: Afterstates,
    with_boards: bool,
) -> PyResult<Object<'py>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let axes = [own.legal.len() / shape.num_actions, shape.num_actions];
    let arrays = with_boards.then(|| boards_and_states(py, shape, &axes, (own.boards, own.states)));
    let (boards, states) = arrays.unzip();
    let (legal, rewards) = (array(py, own.legal, &axes), array(py, own.rewards, &axes));
    let own = (own.rows_cleared, own.features);
    let (rows, features) = (!own.0.is_empty())
        .then(|| ratings(py, shape, &axes, own))
        .unzip();
    let states = states
        .flatten()
        .map(|states| [("states", states)].into_py_dict(py))
        .transpose()?;
    let class = CLASS.import(py, RECORDS, "BatchAfterstates")?;
    class.call((legal, boards, rows, features, rewards), states.as_ref())
}

pub fn children<'py>(
    py: Python<'py>,
    shape: &Shape,
    own: Children,
    with_boards: bool,
) -> PyResult<Object<'py>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let axes = [own.parents.len()];
    let arrays = with_boards.then(|| boards_and_states(py, shape, &axes, (own.boards, own.states)));
    let (boards, states) = arrays.unzip();
    let (rows, features) = (!shape.feature_names.is_empty())
        .then(|| ratings(py, shape, &axes, (own.rows_cleared, own.features)))
        .unzip();
    let [parents, actions] = [own.parents, own.actions].map(|numbers| {
        // This collects in place.
        let signed = numbers.into_iter().map(usize::cast_signed).collect();
        array(py, signed, &axes)
    });
    let fields = (
        parents,
        actions,
        boards,
        states.flatten(),
        array(py, own.rewards, &axes),
        rows,
        features,
    );
    CLASS.import(py, RECORDS, "Children")?.call1(fields)
}

pub fn transitions<'py>(py: Python<'py>, shape: &Shape, own: Transitions) -> PyResult<Object<'py>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let axes @ [count] = [own.rewards.len()];
    let (boards, states) = boards_and_states(py, shape, &axes, (own.boards, own.states));
    CLASS.import(py, RECORDS, "Transitions")?.call1((
        boards,
        states,
        array(py, own.rewards, &axes),
        array(py, own.terminated, &axes),
        array(py, own.masks, &[count, shape.num_actions]),
    ))
}
