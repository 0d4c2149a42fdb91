//! The core's handling of text, which the package needs and does not export.

use std::path::PathBuf;

use gridrules::Spec;
use gridrules::quote;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{error, excerpt};

/// A spec's name, and the options that it gives.
#[pyfunction]
#[pyo3(name = "_parse_spec")]
pub fn spec(text: &str) -> PyResult<(String, Vec<(String, String)>)> {
    let Spec { name, options, .. } = text.parse().map_err(error)?;
    let options = options
        .iter()
        .map(|(key, value)| (key.into(), value.into()));
    Ok((name, options.collect()))
}

/// A user's text as a message shows it.
#[pyfunction]
#[pyo3(name = "_quoted")]
pub fn quoted(text: &Bound<PyString>) -> String {
    quote::quoted(&text.to_string_lossy())
}

/// A file's name as a message shows it.
#[pyfunction]
#[pyo3(name = "_quoted_path")]
pub fn quoted_path(path: PathBuf) -> String {
    quote::path(&path)
}

/// Any value of a user's as a message shows it.
#[pyfunction]
#[pyo3(name = "_abridged_repr")]
pub fn abridged_repr(value: &Bound<PyAny>) -> PyResult<String> {
    excerpt(value.repr()?.as_any())
}
