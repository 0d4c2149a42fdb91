//! The class `Trainer`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use gridrules_bots::CurvePoint;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{self, bot_error, unsigned};
use crate::detached::{Watch, exclusive};
use crate::output::RECORDS;
use crate::weights::Weights;

/// Learns the weights of "ntuple" or "linear" from nothing. It takes a name or spec text, and options.
///
/// A step is a game of `ntuple`, or a generation of `linear`. The weights depend only on the spec and
/// the number of steps: not on threads, stops or resumes.
///
/// >>> trainer = gridrules.bots.Trainer("linear", rows=6, population=20, elite=4, trials=2)
/// >>> trainer.train(3)
/// >>> trainer.steps, len(trainer.curve), trainer.weights.bot
/// (3, 3, 'linear')
#[pyclass(module = "gridrules.bots", frozen)]
pub struct Trainer(Mutex<Box<gridrules_bots::Trainer>>);

impl Trainer {
    fn wrap(trainer: gridrules_bots::Result<gridrules_bots::Trainer>) -> PyResult<Self> {
        Ok(Self(Mutex::new(trainer.map_err(bot_error)?.into())))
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
    fn new(name: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let spec = convert::bot_spec(name, options)?;
        Self::wrap(gridrules_bots::Trainer::new(&spec))
    }

    /// Goes on from where `save` left off.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        Self::wrap(py.detach(|| gridrules_bots::Trainer::load(path)))
    }

    /// Writes the weights, with all that `load` needs. The file is never left half written.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let trainer = &mut **self.lock()?;
        py.detach(move || trainer.save(path)).map_err(bot_error)
    }

    /// Makes this many more steps, without the GIL. Ctrl-C stops it, and whole steps are kept.
    ///
    /// `linear` uses up to `threads`, from 1 to 256. `ntuple` always has one.
    #[pyo3(signature = (steps, *, threads = 1))]
    fn train(
        &self,
        steps: &Bound<PyAny>,
        #[pyo3(from_py_with = threads)] threads: usize,
    ) -> PyResult<()> {
        let (py, steps) = (steps.py(), unsigned("steps", steps)?);
        let (trainer, mut watch) = (&mut **self.lock()?, Watch::new(None));
        trainer.set_threads(threads).map_err(bot_error)?;
        let trained = py.detach(|| trainer.train_while(steps, || watch.keep_going()));
        watch.finish()?;
        trained.map_err(bot_error)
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

    /// The most steps that it makes in all.
    #[getter]
    fn _max_steps(&self) -> PyResult<u64> {
        Ok(self.lock()?.max_steps())
    }

    /// The learning curve. The last point of `ntuple` grows until it has its 1,000 games.
    #[getter]
    fn curve<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = py.import(RECORDS)?.getattr("CurvePoint")?;
        let record = |at: CurvePoint| class.call1((at.games, at.moves, at.points, at.wins));
        let curve = self.lock()?.curve().to_vec();
        curve.into_iter().map(record).collect()
    }

    /// The weights as they stand. Further training does not change them.
    #[getter]
    fn weights(&self) -> PyResult<Weights> {
        Ok(Weights(self.lock()?.weights()))
    }

    fn __repr__(&self) -> String {
        match self.lock() {
            Ok(it) => format!("<gridrules trainer {}: steps {}>", it.spec(), it.steps()),
            Err(_) => "<gridrules trainer in use>".into(),
        }
    }
}
