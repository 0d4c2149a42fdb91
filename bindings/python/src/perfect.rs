//! Perfect clears.

use gridrules::Situation;
use gridrules_bots::perfect::{self, Pattern, Settings};
use pyo3::prelude::*;

use crate::bot::situation_of;
use crate::convert::{self, optional, unsigned};
use crate::detached::interruptible;
use crate::errors::error;
use crate::output::{self, RECORDS};
use crate::placements::Placement;
use crate::types;

fn settings(rows: &types::Index, hold: &types::Flag, threads: &types::Index) -> PyResult<Settings> {
    let mut settings = Settings::default();
    settings.rows = unsigned("rows", rows)?;
    settings.hold = convert::flag("hold", hold)?;
    settings.threads = unsigned("threads", threads)?;
    Ok(settings)
}

/// Does the work of `gridrules.bots.perfect_clears`.
#[pyfunction]
#[pyo3(name = "_perfect_clears")]
pub fn clears(
    game: &types::GameOrPosition,
    rows: &types::Index,
    limit: Option<&types::Index>,
    hold: &types::Flag,
    threads: &types::Index,
    known_pieces: Option<&types::Index>,
) -> PyResult<Vec<Vec<Placement>>> {
    let (situation @ Situation { position, .. }, limit) =
        (situation_of(game)?, optional("limit", limit)?);
    let mut settings = settings(rows, hold, threads)?;
    settings.known_pieces = optional("known_pieces", known_pieces)?;
    let found = interruptible(game.py(), || {
        perfect::perfect_clears(situation, limit, &settings)
    })?;
    let placements = |clear: &perfect::PerfectClear| {
        let turns = clear.placements.iter().zip(clear.positions(&position));
        turns
            .map(|(&own, from)| Placement::new(own, from.into()))
            .collect()
    };
    Ok(found.iter().map(placements).collect())
}

/// Does the work of `gridrules.bots.perfect_clear_chance`.
#[pyfunction]
#[pyo3(name = "_perfect_clear_chance")]
pub fn chance<'py>(
    game: &types::GameOrPosition<'py>,
    pattern: &types::Str,
    rows: &types::Index,
    hold: &types::Flag,
    threads: &types::Index,
    failures: &types::Flag,
) -> PyResult<types::Chance<'py>> {
    let (py, situation, settings) = (
        game.py(),
        situation_of(game)?,
        settings(rows, hold, threads)?,
    );
    let pattern: Pattern = convert::text("pattern", pattern)?.parse().map_err(error)?;
    let lists_failures = convert::flag("failures", failures)?;
    let found = interruptible(py, || {
        perfect::perfect_clear_chance(situation, &pattern, &settings, |_| ())
    })?;
    let queues = found
        .failures
        .iter()
        .map(|queue| Ok(output::text(py, &queue.to_string())?.into_any()));
    let failures = lists_failures
        .then(|| output::list(py, queues))
        .transpose()?;
    let class = py.import(RECORDS)?.getattr("Chance")?;
    class.call1((found.solved, found.total, failures))
}
