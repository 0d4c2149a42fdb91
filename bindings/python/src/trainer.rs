//! The class `Trainer`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use gridrules::memory;
use gridrules_bots::CurvePoint;
use pyo3::prelude::*;

use crate::convert::unsigned;
use crate::detached::{exclusive, interruptible};
use crate::errors::{error, file_error, out_of_memory};
use crate::output::{self, RECORDS};
use crate::weights::Weights;
use crate::{options, types};

/// Learns a bot's weights. It takes a trainer's name or spec text, and options.
///
/// A step is a game of `ntuple`, or a generation of the others. The weights depend only on the spec and
/// the number of steps: not on threads, stops or resumes.
///
/// >>> trainer = gridrules.bots.Trainer("linear", rows=6, population=20, elite=4, trials=2)
/// >>> trainer.train(3)
/// >>> trainer.steps, len(trainer.curve), trainer.weights.bot
/// (3, 3, 'linear')
#[pyclass(module = "gridrules.bots", frozen)]
pub struct Trainer(Mutex<Box<gridrules_bots::Trainer>>);

impl Trainer {
    fn wrap(trainer: gridrules_bots::Trainer) -> Self {
        Self(Mutex::new(trainer.into()))
    }

    fn lock(&self) -> PyResult<MutexGuard<'_, Box<gridrules_bots::Trainer>>> {
        exclusive("trainer", &self.0)
    }
}

fn threads(value: &Bound<PyAny>) -> PyResult<usize> {
    unsigned("threads", value)
}

#[pymethods]
impl Trainer {
    #[new]
    #[pyo3(signature = (name, **options))]
    fn new(name: &types::Str, options: Option<&types::TrainerOptions>) -> PyResult<Self> {
        let spec = options::bot_spec(name, options, gridrules_bots::Trainer::options)?;
        gridrules_bots::Trainer::new(&spec)
            .map(Self::wrap)
            .map_err(error)
    }

    /// The options of the trainer of this name.
    ///
    /// >>> "population" in [option.name for option in gridrules.bots.Trainer.options("linear")]
    /// True
    #[staticmethod]
    fn options<'py>(name: &types::Str<'py>) -> PyResult<Vec<types::OptionRecord<'py>>> {
        options::of_bot(name, gridrules_bots::Trainer::options)
    }

    /// Goes on from where `save` left off.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| gridrules_bots::Trainer::load(&path))
            .map(Self::wrap)
            .map_err(|error| file_error(py, &path, error))
    }

    /// Writes the weights, with all that `load` needs. The file is never left half written.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let trainer = &mut **self.lock()?;
        py.detach(|| trainer.save(&path))
            .map_err(|error| file_error(py, &path, error))
    }

    /// Makes this many more steps, without the GIL. Ctrl-C stops it, and whole steps are kept.
    ///
    /// It uses up to `threads`, from 1 to 256: `coherence` and `ntuple` at most four, and `contour` one.
    #[pyo3(signature = (steps, *, threads = 1))]
    fn train(
        &self,
        steps: &types::Index,
        #[pyo3(from_py_with = threads)] threads: usize,
    ) -> PyResult<()> {
        let (py, steps) = (steps.py(), unsigned("steps", steps)?);
        let trainer = &mut **self.lock()?;
        trainer.set_threads(threads).map_err(error)?;
        interruptible(py, || trainer.train(steps))
    }

    /// The bot's name and every option, as text that `Trainer` takes.
    #[getter]
    fn spec(&self) -> PyResult<String> {
        Ok(self.lock()?.spec().to_string())
    }

    /// The steps made so far.
    #[getter]
    fn steps(&self) -> PyResult<u64> {
        Ok(self.lock()?.steps())
    }

    /// The learning curve. The last point of `ntuple` grows until it has its 1,000 games.
    #[getter]
    fn curve<'py>(&self, py: Python<'py>) -> PyResult<types::Curve<'py>> {
        let class = py.import(RECORDS)?.getattr("CurvePoint")?;
        let curve = memory::collect(self.lock()?.curve().iter().copied()).map_err(out_of_memory)?;
        let record = |at: CurvePoint| {
            class.call1(output::tuple(
                py,
                None,
                &[at.games, at.moves, at.points, at.wins],
            )?)
        };
        output::list(py, curve.into_iter().map(record))
    }

    /// The weights as they stand. Further training does not change them.
    #[getter]
    fn weights(&self) -> PyResult<Weights> {
        self.lock()?.try_weights().map(Weights).map_err(error)
    }

    fn __repr__(&self) -> String {
        match self.lock() {
            Ok(it) => format!("<gridrules trainer {}: steps {}>", it.spec(), it.steps()),
            Err(_) => "<gridrules trainer in use>".into(),
        }
    }
}
