//! The class `Weights`.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};

use crate::errors::{bad_argument, error, file_error, out_of_memory, wrong_type};
use crate::types;

/// What a bot that learns plays by. They never change, and bots share them.
///
/// `Weights.load` reads them from a file, and a `Trainer` has them as `weights`.
#[pyclass(module = "gridrules.bots", frozen, eq)]
#[derive(PartialEq)]
pub struct Weights(pub gridrules_bots::Weights);

#[pymethods]
impl Weights {
    /// Reads and checks a file that `Trainer.save` or `gridrules train` wrote.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let weights = py.detach(|| gridrules_bots::Weights::load(&path));
        weights
            .map(Self)
            .map_err(|error| file_error(py, &path, error))
    }

    /// The name of the bot that plays by them.
    #[getter]
    fn bot(&self) -> &'static str {
        self.0.bot()
    }

    /// The eight numbers of `linear`, in the order of `FEATURE_NAMES`; None for another bot.
    #[getter]
    fn linear<'py>(&self, py: Python<'py>) -> PyResult<Option<types::Numbers<'py>>> {
        let numbers = self.0.as_linear();
        numbers.map(|numbers| PyTuple::new(py, numbers)).transpose()
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    /// Rebuilds pickled weights. Pickles name this method.
    #[staticmethod]
    fn _restore(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| gridrules_bots::Weights::read(bytes))
            .map(Self)
            .map_err(error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let bytes = PyBytes::new_with_writer(py, 0, |to| self.0.write(to).map_err(out_of_memory))?;
        (py.get_type::<Self>().getattr("_restore")?, (bytes,)).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!("<gridrules weights for {}>", self.bot())
    }
}

/// The argument `weights`: a `Weights`, a path, or the eight numbers of `linear`.
pub fn from_argument(value: &Bound<PyAny>) -> PyResult<gridrules_bots::Weights> {
    if let Ok(weights) = value.cast::<Weights>() {
        return Ok(weights.get().0.clone());
    }
    if value.is_instance_of::<PyString>() || value.hasattr("__fspath__")? {
        return Ok(Weights::load(value.py(), value.extract()?)?.0);
    }
    let refusal = || wrong_type("weights", "a path, a Weights or eight numbers", value);
    match value.len() {
        _ if value.is_instance_of::<PyBytes>() => Err(refusal()),
        Err(_) => Err(refusal()),
        Ok(8) => {
            let numbers = value.extract().map_err(|_| refusal())?;
            gridrules_bots::Weights::linear(numbers).map_err(error)
        }
        Ok(count) => Err(bad_argument(format!(
            "linear has eight weights, not {count}"
        ))),
    }
}
