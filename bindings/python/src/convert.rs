//! Reads Python's values. Whatever is refused is a `ValueError` or a `TypeError`.

use std::fmt::Display;
use std::{io, mem};

use gridrules::{Board, Options, Spec};
use gridrules_bots::ErrorKind;
use numpy::{PyUntypedArray, PyUntypedArrayMethods, prelude::*};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

/// The `ValueError` for what the rules refuse.
pub fn error(error: gridrules::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The matching `OSError` for a file that failed, and a `ValueError` for all else that bots refuse.
pub fn bot_error(error: gridrules_bots::Error) -> PyErr {
    match error.kind() {
        ErrorKind::File(kind) => io::Error::new(kind, error).into(),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// The `TypeError` for a `value` that is not the `wanted` kind of thing.
#[cold]
pub fn wrong_type(name: impl Display, wanted: &str, value: &Bound<PyAny>) -> PyErr {
    match value.get_type().name() {
        Ok(kind) => PyTypeError::new_err(format!("{name} must be {wanted}, not {kind}")),
        Err(error) => error,
    }
}

/// A game's name or spec text, with keyword options laid over it.
pub fn spec(name: &str, options: Option<&Bound<PyDict>>) -> PyResult<Spec> {
    overlay(name, options, |options, key, value| {
        Ok(if key == "board" {
            options.board(board(value)?)
        } else if key == "preset" || value.is_instance_of::<PyString>() {
            options.set(key, text(key, value)?)
        } else {
            options.set(key, integer(key, value)?)
        })
    })
}

/// Like [`spec`], for a bot or a trainer, whose options may be fractions.
pub fn bot_spec(name: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Spec> {
    let numpy_float = name.py().import("numpy")?.getattr("floating")?;
    overlay(
        text("a bot's name", name)?,
        options,
        |options, key, value| {
            Ok(if value.is_instance_of::<PyString>() {
                options.set(key, text(key, value)?)
            } else if value.is_instance_of::<PyFloat>() || value.is_instance(&numpy_float)? {
                // `Debug` keeps the point of 3.0, which is no whole number here.
                options.set(key, format_args!("{:?}", value.extract::<f64>()?))
            } else if value.hasattr("__index__")? {
                options.set(key, integer(key, value)?)
            } else {
                return Err(wrong_type(key, "a number or a str", value));
            })
        },
    )
}

/// Reads spec text, and has `set` lay each keyword over it. `None` sets nothing.
fn overlay(
    spec: &str,
    keywords: Option<&Bound<PyDict>>,
    set: impl Fn(Options, &str, &Bound<PyAny>) -> PyResult<Options>,
) -> PyResult<Spec> {
    let mut spec: Spec = spec.parse().map_err(error)?;
    for (key, value) in keywords.into_iter().flatten() {
        if !value.is_none() {
            let key = text("an option's name", &key)?;
            spec.options = set(mem::take(&mut spec.options), key, &value)?;
        }
    }
    Ok(spec)
}

/// A `str`. A lone surrogate is a `UnicodeEncodeError`, which is a `ValueError`.
pub fn text<'a>(name: &str, value: &'a Bound<PyAny>) -> PyResult<&'a str> {
    match value.cast::<PyString>() {
        Ok(text) => text.to_str(),
        Err(_) => Err(wrong_type(name, "a str", value)),
    }
}

/// `True` or `False`.
pub fn flag(name: &str, value: &Bound<PyAny>) -> PyResult<bool> {
    let flag = value.extract();
    flag.map_err(|_| wrong_type(name, "True or False", value))
}

/// An integer from 0 up, such as an action, a seed or a time.
#[inline(always)]
pub fn unsigned<T: TryFrom<i128>>(name: &str, value: &Bound<PyAny>) -> PyResult<T> {
    // Every step reads an action, so a plain `int` takes the shortest way.
    if value.is_exact_instance_of::<PyInt>()
        && let Ok(number) = value.extract::<i64>()
        && let Ok(number) = T::try_from(number.into())
    {
        return Ok(number);
    }
    any_unsigned(name, value)
}

#[inline(never)]
fn any_unsigned<T: TryFrom<i128>>(name: &str, value: &Bound<PyAny>) -> PyResult<T> {
    let number = integer(name, value)?;
    T::try_from(number).map_err(|_| {
        let cause = if number < 0 {
            "it is negative".to_owned()
        } else {
            let bits = (0..).take_while(|bit| T::try_from(1 << bit).is_ok());
            format!("it has over {} bits", bits.count())
        };
        PyValueError::new_err(format!("{name} {number} is out of range: {cause}"))
    })
}

/// The argument `episode`, in the form that lets it have a default.
pub fn episode(value: &Bound<PyAny>) -> PyResult<u64> {
    unsigned("episode", value)
}

/// An `int` or anything with `__index__`, but no truth value.
fn integer(name: impl Display, value: &Bound<PyAny>) -> PyResult<i128> {
    let py = value.py();
    // Older numpy lets its own bool pass for an index.
    let numpy_bool = numpy::dtype::<bool>(py).typeobj();
    if value.is_instance_of::<PyBool>() || value.is_exact_instance(&numpy_bool) {
        return Err(wrong_type(name, "an integer", value));
    }
    let number = value.extract::<i64>().map(i128::from);
    number
        .or_else(|_| value.extract::<i128>())
        .map_err(|error| {
            if error.is_instance_of::<PyOverflowError>(py) {
                PyValueError::new_err(format!("{name} is out of range: it has over 64 bits"))
            } else if error.is_instance_of::<PyTypeError>(py) {
                wrong_type(name, "an integer", value)
            } else {
                error
            }
        })
}

fn board(value: &Bound<PyAny>) -> PyResult<Board> {
    let mut rows = Vec::new();
    for (row, cells) in items("the board", 2, value)?.iter().enumerate() {
        let cells = items(&format!("the board's row {row}"), 1, cells)?;
        let numbers = cells
            .iter()
            .enumerate()
            .map(|(col, cell)| integer(format_args!("the board at row {row}, column {col}"), cell));
        rows.push(numbers.collect::<PyResult<Vec<_>>>()?);
    }
    Board::from_rows(rows).map_err(error)
}

/// A board's rows or a row's cells. The length is checked before anything is read.
fn items<'py>(
    name: &str,
    dimensions: usize,
    value: &Bound<'py, PyAny>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let array = value.cast::<PyUntypedArray>().ok();
    let longest = match array {
        Some(array) if array.ndim() != dimensions => {
            let given = array.ndim();
            let message = format!("{name} must be a {dimensions}-D array, not {given}-D");
            return Err(PyValueError::new_err(message));
        }
        Some(array) => array.shape().iter().copied().fold(0, usize::max),
        None if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() => {
            value.len()?
        }
        None => return Err(wrong_type(name, "a list, a tuple or an array", value)),
    };
    if longest > Board::MAX_SIDE {
        return Err(PyValueError::new_err(format!(
            "{name} is too large: a side has at most {} cells, not {longest}",
            Board::MAX_SIDE
        )));
    }
    // `tolist` reads any integer type, byte order and strides.
    let items = match array {
        Some(array) => &array.call_method0("tolist")?,
        None => value,
    };
    items.try_iter()?.take(longest).collect()
}
