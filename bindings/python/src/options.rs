//! Keywords as the options of a spec, and the options' rows as records.

use std::sync::LazyLock;

use gridrules::{AnyGame, Detail, OptionRow, OptionType, Options, Spec, quote};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyString, PyTuple};

use crate::convert::{board, flag, integer, text};
use crate::errors::{bad_argument, error, labelled, wrong_type};
use crate::output::RECORDS;
use crate::types;

/// No option's name or value is longer than a spec's text can be.
const MAX_WORD_BYTES: usize = 4096;

/// Gives the rows of the game, the bot or the trainer that a spec names.
type Describe = fn(&Spec) -> gridrules::Result<Vec<OptionRow>>;

/// The options of a game, or with the name "versus", of a match. It takes the arguments of `make`.
///
/// The preset decides which there are.
///
/// >>> options = {option.name: option for option in gridrules.options("samegame", preset="standard")}
/// >>> options["colors"].default, options["colors"].range
/// (5, (1, 9))
#[pyfunction]
#[pyo3(name = "options", signature = (name, **options))]
pub fn of_game<'py>(
    name: &types::Str<'py>,
    options: Option<&types::Options>,
) -> PyResult<Vec<types::OptionRecord<'py>>> {
    let spec = spec(text("a game's name", name)?, options)?;
    records(name.py(), gridrules::options(&spec).map_err(error)?)
}

/// The options of a bot or a trainer.
pub fn of_bot<'py>(
    name: &Bound<'py, PyAny>,
    describe: Describe,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let spec = bot_spec(name, None, describe)?;
    records(name.py(), describe(&spec).map_err(error)?)
}

fn records(py: Python<'_>, rows: Vec<OptionRow>) -> PyResult<Vec<Bound<'_, PyAny>>> {
    let class = py.import(RECORDS)?.getattr("Option")?;
    let record = |row: OptionRow| {
        let (mut range, mut choices) = (None, None);
        let kind = match &row.values {
            OptionType::Whole(low, high) => {
                range = Some((low, high).into_bound_py_any(py)?);
                py.get_type::<PyInt>()
            }
            OptionType::Real(low, high) => {
                // Through text, so that 0.1 stays 0.1.
                let float = py.get_type::<PyFloat>();
                let wide = |bound: &f32| float.call1((bound.to_string(),));
                range = Some((wide(low)?, wide(high)?).into_bound_py_any(py)?);
                float
            }
            OptionType::Flag => py.get_type::<PyBool>(),
            OptionType::Choice(words) => {
                choices = Some(PyTuple::new(py, words)?);
                py.get_type::<PyString>()
            }
            OptionType::Letters(..) => py.get_type::<PyString>(),
            OptionType::Beside(_) => py.get_type::<PyAny>(),
        };
        let default = row.default.map(|text| match row.values {
            OptionType::Flag => (text == "true").into_bound_py_any(py),
            _ => kind.call1((text,)),
        });
        let (default, values) = (default.transpose()?, row.values.to_string());
        class.call1((row.name, kind, default, range, choices, values, row.help))
    };
    rows.into_iter().map(record).collect()
}

/// A game's name or spec text, with keyword options laid over it.
pub fn spec(name: &str, options: Option<&Bound<PyDict>>) -> PyResult<Spec> {
    let mut spec: Spec = name.parse().map_err(error)?;
    let options = options.map(PyDictMethods::copy).transpose()?;
    if let Some(options) = &options
        && let Some(given) = options.get_item("board")?.filter(|given| !given.is_none())
    {
        let given = board(&given).map_err(|refusal| labelled(refusal, "board", None))?;
        spec.options = spec.options.board(given);
        options.del_item("board")?;
    }
    let read = |game: &str, key: &str, value: &Bound<PyAny>| match type_of(game, key) {
        Some(OptionType::Flag) => Ok(flag(key, value)?.to_string()),
        Some(OptionType::Choice(_) | OptionType::Letters(..)) => Ok(word(key, value)?.to_owned()),
        Some(OptionType::Real(..)) => number(key, value),
        _ => Ok(integer(key, value)?.to_string()),
    };
    overlay(spec, options.as_ref(), read, gridrules::options)
}

/// Like [`spec`], for a bot or a trainer.
pub fn bot_spec(
    name: &Bound<PyAny>,
    options: Option<&Bound<PyDict>>,
    describe: Describe,
) -> PyResult<Spec> {
    let spec = text("a bot's name", name)?.parse().map_err(error)?;
    overlay(spec, options, |_, key, value| number(key, value), describe)
}

/// The type of an option in any of a game's presets, unless it is a whole number.
fn type_of(game: &str, option: &str) -> Option<&'static OptionType> {
    // Describing a game takes longer than making one.
    static ROWS: LazyLock<Vec<(&str, OptionRow)>> = LazyLock::new(|| {
        let mut found = Vec::new();
        for game in AnyGame::names().map(|(name, _)| name).chain(["versus"]) {
            let describe =
                |options| gridrules::options(&Spec::new(game, options)).unwrap_or_default();
            let mut rows = describe(Options::new());
            for preset in AnyGame::presets(game) {
                rows.extend(describe(Options::new().preset(preset)));
            }
            rows.retain(|row| !matches!(row.values, OptionType::Whole(..)));
            found.extend(rows.into_iter().map(|row| (game, row)));
        }
        found
    });
    let found = ROWS
        .iter()
        .find(|(owner, row)| row.name == option && *owner == game);
    found.map(|(_, row)| &row.values)
}

/// Lays each keyword over the spec: a `str` as it is, and any other as the text that `read` makes
/// of it, given the spec's name and its own. `None` sets nothing.
fn overlay(
    mut spec: Spec,
    keywords: Option<&Bound<PyDict>>,
    read: impl Fn(&str, &str, &Bound<PyAny>) -> PyResult<String>,
    describe: Describe,
) -> PyResult<Spec> {
    let mut unread = None;
    for (key, value) in keywords.into_iter().flatten() {
        if value.is_none() {
            continue;
        }
        let key = word("an option's name", &key)?;
        let shown = quote::excerpt(key);
        let text = if value.is_instance_of::<PyString>() {
            word(&shown, &value).map(str::to_owned)
        } else {
            read(&spec.name, &shown, &value)
        };
        match text {
            Ok(text) => spec.options = spec.options.set(key, text),
            Err(refusal) => _ = unread.get_or_insert((key.to_owned(), refusal)),
        }
    }
    let Some((key, refusal)) = unread else {
        return Ok(spec);
    };
    // The value is at fault only if there is such an option.
    spec.options = spec.options.set(&key, "");
    match describe(&spec) {
        Err(other) if !matches!(other.detail(), Some(Detail::BadOption(name)) if name.eq_ignore_ascii_case(&key)) => {
            Err(error(other))
        }
        _ => Err(labelled(refusal, "bad_option", Some(&key))),
    }
}

/// A whole number or a fraction, as text.
fn number(name: &str, value: &Bound<PyAny>) -> PyResult<String> {
    if value.hasattr("__index__")? {
        return Ok(integer(name, value)?.to_string());
    }
    let numpy_float = value.py().import("numpy")?.getattr("floating")?;
    if value.is_instance_of::<PyFloat>() || value.is_instance(&numpy_float)? {
        // `Debug` keeps the point of 3.0, which is no whole number here.
        return Ok(format!("{:?}", value.extract::<f64>()?));
    }
    Err(wrong_type(name, "a number or a str", value))
}

/// A `str` that is short enough to be copied.
fn word<'a>(name: &str, value: &'a Bound<PyAny>) -> PyResult<&'a str> {
    let word = text(name, value)?;
    if word.len() > MAX_WORD_BYTES {
        let (word, most) = (quote::quoted(word), MAX_WORD_BYTES);
        let message = format!("{name} has at most {most} bytes, so it cannot be {word}");
        return Err(bad_argument(message));
    }
    Ok(word)
}
