//! The arguments and the records of a review.

use gridrules::Spec;
use gridrules_bots::review::{Record, Review, Reviewed, Side};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::detached::interruptible;
use crate::errors::{bad_argument, error, wrong_type};
use crate::output::{self, RECORDS};
use crate::replay::Replay;
use crate::versus::Versus;
use crate::{advice, convert};

/// A copy of a `Replay` or a `Versus`, or what a text holds.
pub fn record(value: &Bound<PyAny>, game: Option<&Bound<PyAny>>) -> PyResult<Record> {
    if value.is_instance_of::<PyString>() {
        let spec = |game| convert::text("game", game)?.parse::<Spec>().map_err(error);
        let (text, game) = (convert::text("record", value)?, game.map(spec).transpose()?);
        return interruptible(value.py(), || Record::open(text, game.as_ref()));
    }
    let record = match (value.cast::<Replay>(), value.cast::<Versus>()) {
        (Ok(replay), _) => replay.get().snapshot()?.into(),
        (_, Ok(versus)) => versus.get().snapshot().into(),
        _ => return Err(wrong_type("record", "a Replay, a Versus or a str", value)),
    };
    match game {
        Some(_) => Err(bad_argument("game is only for a fumen")),
        None => Ok(record),
    }
}

pub fn review(py: Python<'_>, review: Review, worst: usize) -> PyResult<Bound<'_, PyAny>> {
    let records = py.import(RECORDS)?;
    let reviewed = |own: &Reviewed| {
        let (at, grade) = (own.at, own.grade);
        records.getattr("Reviewed")?.call1((
            at.number,
            at.to_string(),
            at.input,
            at.wait_ms,
            advice::hint(py, own.played.clone())?,
            advice::hint(py, own.best.clone())?,
            grade.rank,
            grade.regret,
            grade.unit.name(),
            grade.quality,
        ))
    };
    let side = |side: &Side| {
        records.getattr("Side")?.call1((
            side.mean_quality(),
            side.best_share(),
            output::list(py, side.worst(worst).into_iter().map(reviewed))?,
            output::list(py, side.moves.iter().map(reviewed))?,
        ))
    };
    let skipped = review.skipped.iter().map(|own| {
        let fields = (own.at.number, own.at.to_string(), &own.reason);
        records.getattr("Skipped")?.call1(fields)
    });
    records.getattr("Review")?.call1((
        review.game.to_string(),
        review.bot.to_string(),
        output::list(py, review.players.iter().map(side))?,
        output::list(py, skipped)?,
    ))
}
