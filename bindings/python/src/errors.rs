//! The exceptions for what is refused.

use std::fmt::Display;
use std::io;
use std::path::Path;

use gridrules::{Detail, Error, ErrorKind, quote};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// The `ValueError` for what the rules or the bots refuse.
#[cold]
pub fn error(error: Error) -> PyErr {
    let raised = PyValueError::new_err(error.to_string());
    labelled(raised, error.code(), error.option())
}

/// The `ValueError` for an argument that never reaches them.
#[cold]
pub fn bad_argument(message: impl Display) -> PyErr {
    labelled(PyValueError::new_err(message.to_string()), "argument", None)
}

/// Gives a `ValueError` the attributes `kind` and `option`.
pub fn labelled(error: PyErr, kind: &str, option: Option<&str>) -> PyErr {
    Python::attach(|py| {
        if !error.is_instance_of::<PyValueError>(py) {
            return error;
        }
        let value = error.value(py);
        let set = (value.setattr("kind", kind)).and_then(|()| value.setattr("option", option));
        set.err().unwrap_or(error)
    })
}

/// Like [`error`], but if the file failed, the `OSError` that `open` would give.
pub fn file_error(py: Python, path: &Path, failure: Error) -> PyErr {
    let (ErrorKind::File(kind), Some(Detail::File { os_code, cause })) =
        (failure.kind(), failure.detail())
    else {
        return error(failure);
    };
    let (name, cause) = (path.as_os_str().to_owned(), cause.clone());
    let os_error = || match *os_code {
        // Python works out the errno from a code of Windows.
        Some(code) if cfg!(windows) => Ok(PyOSError::new_err((0, cause, name, code))),
        Some(code) => {
            let cause = py.import("os")?.call_method1("strerror", (code,))?;
            Ok(PyOSError::new_err((code, cause.unbind(), name)))
        }
        None => {
            let code = py.import("errno")?.getattr(match kind {
                io::ErrorKind::IsADirectory => "EISDIR",
                io::ErrorKind::InvalidInput => "EINVAL",
                _ => "EIO",
            })?;
            Ok(PyOSError::new_err((code.unbind(), cause, name)))
        }
    };
    os_error().unwrap_or_else(|error: PyErr| error)
}

/// The `MemoryError` for an allocation of the binding's own.
pub fn out_of_memory<E>(_: E) -> PyErr {
    PyMemoryError::new_err("there is not enough memory")
}

/// The `TypeError` for a `value` that is not the `wanted` kind of thing.
#[cold]
pub fn wrong_type(name: impl Display, wanted: &str, value: &Bound<PyAny>) -> PyErr {
    match value.get_type().name().and_then(|kind| excerpt(&kind)) {
        Ok(kind) => PyTypeError::new_err(format!("{name} must be {wanted}, not {kind}")),
        Err(error) => error,
    }
}

/// `str(value)` as a message shows it.
pub fn excerpt(value: &Bound<PyAny>) -> PyResult<String> {
    Ok(quote::excerpt(&value.str()?.to_string_lossy()))
}

/// Any value of a user's as a message shows it.
#[pyfunction]
#[pyo3(name = "_abridged_repr")]
pub fn abridged_repr(value: &Bound<PyAny>) -> PyResult<String> {
    excerpt(value.repr()?.as_any())
}
