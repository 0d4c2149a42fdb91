//! The arrays of one step or reset, and the shapes that Gymnasium wants them in.

use gridrules::batch::{Finals, Layout, Output};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use crate::batch_pool::{Lent, Pool};
use crate::errors::error;
use crate::output;

type Object<'py> = Bound<'py, PyAny>;

/// A pool for each array of a [`Frame`].
pub struct Frames {
    layout: Layout,
    boards: Pool<u8>,
    planes: Option<Pool<u8>>,
    states: Option<Pool<u8>>,
    pub masks: Pool<bool>,
    has_mask: Pool<bool>,
    rewards: Pool<f64>,
    terminated: Pool<bool>,
    truncated: Pool<bool>,
}

impl Frames {
    /// Without `copy`, the large arrays are overwritten. Wrappers count on keeping the others.
    pub fn new(py: Python<'_>, layout: Layout, size: usize, copy: bool, one_hot: bool) -> Self {
        let entries = layout.state_max.len();
        let [planes, rows, cols] = layout.planes_shape();
        Self {
            layout,
            boards: Pool::new(py, &[size, rows, cols]).overwriting(!copy),
            planes: one_hot.then(|| Pool::new(py, &[size, planes, rows, cols]).overwriting(!copy)),
            states: (entries > 0).then(|| Pool::new(py, &[size, entries]).overwriting(!copy)),
            masks: Pool::new(py, &[size, layout.num_actions]).overwriting(!copy),
            has_mask: Pool::new(py, &[size]),
            rewards: Pool::new(py, &[size]),
            terminated: Pool::new(py, &[size]),
            truncated: Pool::new(py, &[size]),
        }
    }

    /// Arrays for the batch to fill.
    pub fn lend<'py>(&mut self, py: Python<'py>) -> PyResult<Frame<'py>> {
        let mut has_mask = self.has_mask.lend(py)?;
        has_mask.entries().fill(true);
        Ok(Frame {
            py,
            layout: self.layout,
            boards: self.boards.lend(py)?,
            planes: self.planes.as_mut().map(|pool| pool.lend(py)).transpose()?,
            states: self.states.as_mut().map(|pool| pool.lend(py)).transpose()?,
            masks: self.masks.lend(py)?,
            has_mask,
            rewards: self.rewards.lend(py)?,
            terminated: self.terminated.lend(py)?,
            truncated: self.truncated.lend(py)?,
            info: PyDict::new(py),
        })
    }
}

/// What one step or reset returns, while it is being written.
pub struct Frame<'py> {
    py: Python<'py>,
    layout: Layout,
    boards: Lent<'py, u8>,
    planes: Option<Lent<'py, u8>>,
    states: Option<Lent<'py, u8>>,
    masks: Lent<'py, bool>,
    has_mask: Lent<'py, bool>,
    rewards: Lent<'py, f64>,
    terminated: Lent<'py, bool>,
    truncated: Lent<'py, bool>,
    info: Bound<'py, PyDict>,
}

impl<'py> Frame<'py> {
    /// Lends the arrays to a batch.
    pub fn output(&mut self) -> Output<'_> {
        Output::new(
            self.boards.entries(),
            self.states.as_mut().map_or(&mut [], Lent::entries),
            self.masks.entries(),
            self.rewards.entries(),
            self.terminated.entries(),
            self.truncated.entries(),
        )
    }

    /// Sets the flags of the slots that the step has ended, and tells whether there are any.
    pub fn find_ended(&mut self, ended: &mut [bool]) -> bool {
        let flags = self
            .terminated
            .entries()
            .iter()
            .zip(self.truncated.entries());
        let mut any = false;
        for (ended, (terminated, truncated)) in ended.iter_mut().zip(flags) {
            *ended = *terminated | *truncated;
            any |= *ended;
        }
        any
    }

    pub fn rewards_and_info(&mut self) -> (&[f64], &Bound<'py, PyDict>) {
        (self.rewards.entries(), &self.info)
    }

    /// Lends the large arrays to a batch, for the games that end.
    pub fn finals(&mut self) -> Finals<'_> {
        Finals::new(
            self.boards.entries(),
            self.states.as_mut().map_or(&mut [], Lent::entries),
            self.masks.entries(),
        )
    }

    /// Keeps what [`Self::finals`] was given for the ended slots.
    pub fn into_ended(mut self, ended: &[bool]) -> PyResult<Ended<'py>> {
        if let Some(planes) = &mut self.planes {
            let cells = self.layout.rows * self.layout.cols;
            let (boards, planes) = (self.boards.entries().chunks_exact(cells), planes.entries());
            let planes = planes.chunks_exact_mut(planes.len() / ended.len());
            for ((board, planes), _) in boards.zip(planes).zip(ended).filter(|(_, ended)| **ended) {
                self.layout.write_planes(board, planes).map_err(error)?;
            }
        }
        Ok(Ended {
            boards: self.planes.unwrap_or(self.boards).finish(),
            states: self.states.map(Lent::finish),
            masks: self.masks.finish(),
            flags: output::array(self.py, ended.iter().copied())?.into_any(),
        })
    }

    /// The observations, rewards, terminations, truncations and info.
    pub fn finish(mut self) -> PyResult<[Object<'py>; 5]> {
        if let Some(planes) = &mut self.planes {
            let (layout, boards, planes) = (self.layout, self.boards.entries(), planes.entries());
            self.py
                .detach(|| layout.write_planes(boards, planes))
                .map_err(error)?;
        }
        let boards = self.planes.unwrap_or(self.boards);
        let (py, info) = (self.py, self.info);
        info.set_item(intern!(py, "action_mask"), self.masks.finish())?;
        info.set_item(intern!(py, "_action_mask"), self.has_mask.finish())?;
        Ok([
            observation(boards.finish(), self.states.map(Lent::finish))?,
            self.rewards.finish(),
            self.terminated.finish(),
            self.truncated.finish(),
            info.into_any(),
        ])
    }
}

/// The last observations and masks of the episodes that a step has ended.
pub struct Ended<'py> {
    boards: Object<'py>,
    states: Option<Object<'py>>,
    masks: Object<'py>,
    flags: Object<'py>,
}

impl<'py> Ended<'py> {
    /// Adds `final_obs` and `final_info`. This runs Python code, and so signal handlers too.
    pub fn add_to(self, info: &Object<'py>) -> PyResult<()> {
        static FINAL_ENTRIES: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let entries = FINAL_ENTRIES
            .import(info.py(), "gridrules._final", "final_entries")?
            .call1((self.boards, self.states, self.masks, self.flags))?;
        info.cast::<PyDict>()?.update(entries.cast()?)
    }
}

fn observation<'py>(board: Object<'py>, state: Option<Object<'py>>) -> PyResult<Object<'py>> {
    let Some(state) = state else {
        return Ok(board);
    };
    let py = board.py();
    let parts = PyDict::new(py);
    parts.set_item(intern!(py, "board"), board)?;
    parts.set_item(intern!(py, "state"), state)?;
    Ok(parts.into_any())
}
