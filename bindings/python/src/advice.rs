//! The records of advice and hints.

use gridrules::Hint;
use gridrules_bots::{Advice, Landing, Move};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

use crate::output::{self, RECORDS};

pub fn advice(py: Python<'_>, advice: Advice) -> PyResult<Bound<'_, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let moves = output::list(py, advice.moves.into_iter().map(|own| advised(py, own)))?;
    let class = CLASS.import(py, RECORDS, "Advice")?;
    class.call1((advice.bot.to_string(), moves))
}

pub fn hint(py: Python<'_>, hint: Hint) -> PyResult<Bound<'_, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let class = CLASS.import(py, RECORDS, "Hint")?;
    class.call1((hint.actions, hint.words, hint.cells))
}

fn advised(py: Python<'_>, own: Move) -> PyResult<Bound<'_, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let actions = own.actions().to_vec();
    let landing = own.landing.map(|own| landing(py, own)).transpose()?;
    let class = CLASS.import(py, RECORDS, "Move")?;
    class.call1((
        own.action, actions, own.value, own.words, own.cells, landing,
    ))
}

fn landing(py: Python<'_>, own: Landing) -> PyResult<Bound<'_, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let class = CLASS.import(py, RECORDS, "Landing")?;
    class.call1((own.piece as u8, own.cells, own.spin.name(), own.hold))
}
