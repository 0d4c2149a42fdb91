//! A dict for each slot, as Stable-Baselines3 wants. Making them anew would take ten times a step.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList};

use crate::batch_pool::references;
use crate::errors::out_of_memory;
use crate::output;

/// The dicts of two steps, since a training loop holds the last step's during the next.
#[derive(Default)]
pub struct Infos([Vec<Py<PyDict>>; 2]);

impl Infos {
    /// So many dicts that say that an episode goes on, each of which Python has to itself.
    pub fn running<'py>(&mut self, py: Python<'py>, count: usize) -> PyResult<Bound<'py, PyList>> {
        self.0.reverse();
        let (dicts, key) = (&mut self.0[0], intern!(py, "TimeLimit.truncated"));
        let no = PyBool::new(py, false);
        let make = || {
            let dict = output::dict(py)?;
            dict.set_item(key, no).map(|()| dict.unbind())
        };
        for dict in dicts.iter_mut() {
            let old = dict.bind(py);
            let is_as_made = || PyResult::Ok(old.get_item(key)?.is_some_and(|value| value.is(no)));
            if references(old) != 1 || old.len() != 1 || !is_as_made()? {
                *dict = make()?;
            }
        }
        (dicts.try_reserve_exact(count - dicts.len())).map_err(out_of_memory)?;
        while dicts.len() < count {
            dicts.push(make()?);
        }
        output::list(
            py,
            dicts
                .iter()
                .map(|dict| Ok(dict.bind(py).clone().into_any())),
        )
    }
}
