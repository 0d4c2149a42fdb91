//! Reads Python's values. Whatever is refused is a `ValueError` or a `TypeError`.

use std::fmt::Display;

use gridrules::plumbing::quote;
use gridrules::{AnyGame, Board, Options, Spec};
use numpy::{PyUntypedArray, PyUntypedArrayMethods, prelude::*};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::errors::{error, wrong_type};

/// No option's name or value is longer than a spec's text can be.
const MAX_WORD_BYTES: usize = 4096;
/// The options that are not numbers. A value of the wrong type is a `TypeError`.
const WORDS: [&str; 6] = ["preset", "queue", "bag", "hold", "kicks", "reward"];
const FLAGS: [&str; 2] = ["back_to_back", "half_turns"];

/// A game's name or spec text, with keyword options laid over it.
pub fn spec(name: &str, options: Option<&Bound<PyDict>>) -> PyResult<Spec> {
    spec_for(name, options, |spec| {
        Some(AnyGame::new(spec).err()?.to_string())
    })
}

/// [`spec`], for whatever `refusal` gives the errors of.
pub fn spec_for(
    name: &str,
    options: Option<&Bound<PyDict>>,
    refusal: impl Fn(&Spec) -> Option<String>,
) -> PyResult<Spec> {
    let read = |key: &str, value: &Bound<PyAny>| {
        Ok(
            if WORDS.contains(&key) || value.is_instance_of::<PyString>() {
                word(key, value)?.to_owned()
            } else if FLAGS.contains(&key) {
                flag(key, value)?.to_string()
            } else {
                integer(key, value)?.to_string()
            },
        )
    };
    let mut spec: Spec = name.parse().map_err(error)?;
    let options = options.map(PyDictMethods::copy).transpose()?;
    if let Some(options) = &options
        && let Some(given) = options.get_item("board")?.filter(|given| !given.is_none())
    {
        spec.options = spec.options.board(board(&given)?);
        options.del_item("board")?;
    }
    overlay(spec, options.as_ref(), read, refusal)
}

/// Like [`spec`], for what `make` makes: a bot or a trainer, whose options may be fractions.
pub fn bot_spec<T>(
    name: &Bound<PyAny>,
    options: Option<&Bound<PyDict>>,
    make: impl Fn(&Spec) -> gridrules_bots::Result<T>,
) -> PyResult<Spec> {
    let numpy_float = name.py().import("numpy")?.getattr("floating")?;
    let read = |key: &str, value: &Bound<PyAny>| {
        Ok(if value.is_instance_of::<PyString>() {
            word(key, value)?.to_owned()
        } else if value.is_instance_of::<PyFloat>() || value.is_instance(&numpy_float)? {
            // `Debug` keeps the point of 3.0, which is no whole number here.
            format!("{:?}", value.extract::<f64>()?)
        } else if value.hasattr("__index__")? {
            integer(key, value)?.to_string()
        } else {
            return Err(wrong_type(key, "a number or a str", value));
        })
    };
    let spec = text("a bot's name", name)?.parse().map_err(error)?;
    let refusal = |spec: &Spec| Some(make(spec).err()?.to_string());
    overlay(spec, options, read, refusal)
}

/// Lays each keyword over the spec, as the text that `read` makes of it. `None` sets nothing.
fn overlay(
    mut spec: Spec,
    keywords: Option<&Bound<PyDict>>,
    read: impl Fn(&str, &Bound<PyAny>) -> PyResult<String>,
    refusal: impl Fn(&Spec) -> Option<String>,
) -> PyResult<Spec> {
    let mut unread = None;
    for (key, value) in keywords.into_iter().flatten() {
        if value.is_none() {
            continue;
        }
        let key = word("an option's name", &key)?;
        match read(&quote::excerpt(key), &value) {
            Ok(text) => spec.options = spec.options.set(key, text),
            Err(error) => _ = unread.get_or_insert((key.to_owned(), error)),
        }
    }
    let Some((key, error)) = unread else {
        return Ok(spec);
    };
    // If any value is refused in the same words, the fault lies elsewhere: there is no such option.
    let with = |value| Options::set(spec.options.clone(), &key, value);
    match ["?", "??"].map(|value| refusal(&Spec::new(&spec.name, with(value)))) {
        [Some(first), Some(second)] if first == second => Err(PyValueError::new_err(first)),
        _ => Err(error),
    }
}

/// A `str` that is short enough to be copied.
fn word<'a>(name: &str, value: &'a Bound<PyAny>) -> PyResult<&'a str> {
    let word = text(name, value)?;
    if word.len() > MAX_WORD_BYTES {
        let (word, most) = (quote::quoted(word), MAX_WORD_BYTES);
        let message = format!("{name} has at most {most} bytes, so it cannot be {word}");
        return Err(PyValueError::new_err(message));
    }
    Ok(word)
}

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
        PyValueError::new_err(format!("{name} {number} is out of range: {cause}"))
    })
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
fn integer(name: impl Display, value: &Bound<PyAny>) -> PyResult<i128> {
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
    let check_side = |side: usize| {
        let most = Board::MAX_SIDE;
        let message = || {
            let side = spell_length(side);
            format!("{name} is too large: a side has at most {most} cells, not {side}")
        };
        (side <= most)
            .then_some(side)
            .ok_or_else(|| PyValueError::new_err(message()))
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
        return Err(PyValueError::new_err(message));
    }
    let longest = check_side(array.shape().iter().copied().fold(0, usize::max))?;
    // `tolist` reads any integer type, byte order and strides.
    let items = array.call_method0("tolist")?;
    items.try_iter()?.take(longest).collect()
}
