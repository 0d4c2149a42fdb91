//! Reads Python's values. Whatever is refused is a `ValueError` or a `TypeError`.

use std::fmt::Display;

use gridrules::Board;
use numpy::{PyUntypedArray, PyUntypedArrayMethods, prelude::*};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyList, PyString, PyTuple};

use crate::errors::{bad_argument, error, wrong_type};

/// `len(value)`, or the largest number for a range that is too long even for that.
pub fn length(value: &Bound<PyAny>) -> Option<usize> {
    match value.len() {
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => Some(usize::MAX),
        length => length.ok(),
    }
}

/// A [`length`] as a message gives it.
pub fn spell_length(length: usize) -> String {
    match length {
        usize::MAX => format!("over {}", isize::MAX),
        _ => length.to_string(),
    }
}

/// What `numpy.asarray` makes of a value, such as a tensor.
pub fn as_array<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    let numpy = value.py().import("numpy")?;
    Ok(numpy.call_method1("asarray", (value,))?.cast_into()?)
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
        bad_argument(format!("{name} {number} is out of range: {cause}"))
    })
}

/// An [`unsigned`] that may be left out.
pub fn optional<T: TryFrom<i128>>(name: &str, value: Option<&Bound<PyAny>>) -> PyResult<Option<T>> {
    value.map(|value| unsigned(name, value)).transpose()
}

/// The argument `episode`, in the form that lets it have a default.
pub fn episode(value: &Bound<PyAny>) -> PyResult<u64> {
    unsigned("episode", value)
}

/// The argument `seed`, likewise.
pub fn seed(value: &Bound<PyAny>) -> PyResult<u64> {
    unsigned("seed", value)
}

/// An `int` or anything with `__index__`, but no truth value.
pub fn integer(name: impl Display, value: &Bound<PyAny>) -> PyResult<i128> {
    let py = value.py();
    // Older numpy lets its own bool pass for an index.
    let numpy_bool = numpy::dtype::<bool>(py).typeobj();
    if value.is_instance_of::<PyBool>() || value.is_exact_instance(&numpy_bool) {
        return Err(wrong_type(name, "an integer", value));
    }
    let number = value.extract::<i64>().map(i128::from);
    number
        // Reading 128 bits shifts the object itself, which a `uint64` of NumPy 1 refuses.
        .or_else(|_| value.extract::<u64>().map(i128::from))
        .or_else(|_| value.extract::<i128>())
        .map_err(|error| {
            if error.is_instance_of::<PyOverflowError>(py) {
                bad_argument(format!("{name} is out of range: it has over 64 bits"))
            } else if error.is_instance_of::<PyTypeError>(py) {
                wrong_type(name, "an integer", value)
            } else {
                error
            }
        })
}

/// The option `board`.
pub fn board(value: &Bound<PyAny>) -> PyResult<Board> {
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
    let check_side = |side: usize| {
        let most = Board::MAX_SIDE;
        let message = || {
            let side = spell_length(side);
            format!("{name} is too large: a side has at most {most} cells, not {side}")
        };
        (side <= most)
            .then_some(side)
            .ok_or_else(|| bad_argument(message()))
    };
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        return value.try_iter()?.take(check_side(value.len()?)?).collect();
    }
    let array = match value.cast::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => {
            if !value.is_instance_of::<PyString>() {
                check_side(length(value).unwrap_or(0))?;
            }
            let array = as_array(value)?;
            if array.ndim() == 0 {
                return Err(wrong_type(name, "a list, a tuple or an array", value));
            }
            array
        }
    };
    if array.ndim() != dimensions {
        let given = array.ndim();
        let message = format!("{name} must be a {dimensions}-D array, not {given}-D");
        return Err(bad_argument(message));
    }
    let longest = check_side(array.shape().iter().copied().fold(0, usize::max))?;
    // `tolist` reads any integer type, byte order and strides.
    let items = array.call_method0("tolist")?;
    items.try_iter()?.take(longest).collect()
}
