//! `gridrules._native`: converts between Python's types and those of the rules and the bots.
//!
//! Doc comments on what Python can see become its docstrings, so their examples are Python.

mod advice;
mod afterstates;
mod batch;
mod batch_actions;
mod batch_finals;
mod batch_frame;
mod batch_infos;
mod batch_pool;
mod batch_runner;
mod batch_slots;
mod bot;
mod classes;
mod command;
mod convert;
mod detached;
mod episode_stats;
mod errors;
mod game;
#[cfg(target_os = "linux")]
mod huge_pages;
mod integers;
mod model;
mod model_records;
mod notation;
mod options;
mod output;
mod perfect;
mod pictures;
mod placements;
mod replay;
mod review;
mod search;
mod session;
mod shared;
mod text_env;
mod trainer;
mod turns;
mod types;
mod versus;
mod versus_batch;
mod weights;
mod xla;

use gridrules::tetris::FEATURE_NAMES;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// The kernels in use, such as "avx2", "neon" or "portable". All give the same results.
///
/// The environment variable GRIDRULES_KERNEL, set before the import, asks for others by name.
#[pyfunction]
fn kernel_name() -> &'static str {
    gridrules::kernel_name()
}

/// The compiled part of gridrules. Import its names from `gridrules`.
// The pool of arrays and `Shared` are sound only under the GIL.
#[pymodule(gil_used = true)]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    // This runs Python code, which Ctrl-C can stop. Left to the first array, that would be a panic.
    numpy::get_array_module(module.py())?;
    turns::watch_forks(module)?;

    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("FEATURE_NAMES", PyTuple::new(module.py(), FEATURE_NAMES)?)?;
    for function in [
        wrap_pyfunction!(kernel_name, module)?,
        wrap_pyfunction!(game::make, module)?,
        wrap_pyfunction!(game::load, module)?,
        wrap_pyfunction!(options::of_game, module)?,
        wrap_pyfunction!(notation::open_document, module)?,
        wrap_pyfunction!(notation::read_board, module)?,
        wrap_pyfunction!(notation::read_boards, module)?,
        wrap_pyfunction!(notation::read_game, module)?,
    ] {
        // A pickle names `load` by its module, which should be the public one.
        function.setattr("__module__", "gridrules")?;
        module.add_function(function)?;
    }
    module.add_class::<game::Game>()?;
    classes::add_to(module)?;
    module.add_class::<search::Position>()?;
    module.add_class::<search::Afterstate>()?;
    module.add_class::<search::Outcome>()?;
    module.add_class::<placements::Placement>()?;
    module.add_class::<replay::Replay>()?;
    module.add_class::<session::Session>()?;
    module.add_class::<versus::Versus>()?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<versus_batch::VersusBatch>()?;
    module.add_class::<text_env::TextEnv>()?;
    module.add_class::<model::Model>()?;
    module.add_function(wrap_pyfunction!(xla::capsule, module)?)?;

    let bot_names = PyTuple::new(module.py(), gridrules_bots::Bot::NAMES)?;
    module.add("_BOT_NAMES", bot_names)?;
    module.add_function(wrap_pyfunction!(bot::make, module)?)?;
    module.add_function(wrap_pyfunction!(bot::list_options, module)?)?;
    module.add_function(wrap_pyfunction!(bot::interval95, module)?)?;
    module.add_function(wrap_pyfunction!(perfect::clears, module)?)?;
    module.add_function(wrap_pyfunction!(perfect::chance, module)?)?;
    module.add_class::<bot::Bot>()?;
    module.add_class::<trainer::Trainer>()?;
    module.add_class::<weights::Weights>()?;

    module.add_function(wrap_pyfunction!(errors::abridged_repr, module)?)?;
    Ok(())
}
