//! The arrays of one step or reset, and the shapes that Gymnasium wants them in.

use gridrules::batch::{Layout, Output};
use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batch_planes;
use crate::batch_pool::{Lent, Pool};
use crate::output::zeros;

type Object<'py> = Bound<'py, PyAny>;

/// A pool for each array of a [`Frame`].
pub struct Frames {
    layout: Layout,
    boards: Pool<u8>,
    planes: Option<Pool<u8>>,
    states: Option<Pool<u8>>,
    masks: Pool<bool>,
    has_mask: Pool<bool>,
    rewards: Pool<f64>,
    terminated: Pool<bool>,
    truncated: Pool<bool>,
}

impl Frames {
    /// Without `copy`, the large arrays are overwritten. Wrappers count on keeping the others.
    pub fn new(py: Python<'_>, layout: Layout, size: usize, copy: bool, one_hot: bool) -> Self {
        let entries = layout.state_max.len();
        let [planes, rows, cols] = batch_planes::shape(&layout);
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

    /// An array for the masks alone.
    pub fn lend_masks<'py>(&mut self, py: Python<'py>) -> PyResult<Lent<'py, bool>> {
        self.masks.lend(py)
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

    /// Copies the ended slots into `final_obs` and `final_info`, before they are dealt over.
    pub fn keep_final(&mut self, ended: &[bool]) -> PyResult<()> {
        let (py, layout, info) = (self.py, self.layout, self.info.clone());
        let one_hot = self.planes.is_some();
        let output = self.output();
        let (cells, entries, actions) = (
            layout.rows * layout.cols,
            layout.state_max.len(),
            layout.num_actions,
        );
        let mut observations: Vec<Py<PyAny>> = ended.iter().map(|_| py.None()).collect();
        let mut masks = zeros::<bool>(py, &[ended.len(), actions])?.readwrite();
        let mask_entries = masks.as_slice_mut()?;
        for slot in (0..ended.len()).filter(|&slot| ended[slot]) {
            let board = &output.observations[slot * cells..][..cells];
            let board = if one_hot {
                let planes = zeros(py, &batch_planes::shape(&layout))?;
                batch_planes::write(&layout, board, planes.readwrite().as_slice_mut()?);
                planes.into_any()
            } else {
                let board = PyArray1::from_slice(py, board);
                board.reshape([layout.rows, layout.cols])?.into_any()
            };
            let state = (entries > 0).then(|| {
                PyArray1::from_slice(py, &output.states[slot * entries..][..entries]).into_any()
            });
            observations[slot] = observation(board, state)?.unbind();
            let mask = slot * actions..(slot + 1) * actions;
            mask_entries[mask.clone()].copy_from_slice(&output.masks[mask]);
        }
        let flags = || PyArray1::from_slice(py, ended).into_any();
        let final_info = PyDict::new(py);
        add_masks(&final_info, masks.as_any(), &flags())?;
        info.set_item(
            intern!(py, "final_obs"),
            PyArray1::from_vec(py, observations),
        )?;
        info.set_item(intern!(py, "_final_obs"), flags())?;
        info.set_item(intern!(py, "final_info"), final_info)?;
        info.set_item(intern!(py, "_final_info"), flags())
    }

    /// The observations, rewards, terminations, truncations and info.
    pub fn finish(mut self) -> PyResult<[Object<'py>; 5]> {
        if let Some(planes) = &mut self.planes {
            let (layout, boards, planes) = (self.layout, self.boards.entries(), planes.entries());
            self.py
                .detach(|| batch_planes::write(&layout, boards, planes));
        }
        let boards = self.planes.unwrap_or(self.boards);
        add_masks(&self.info, &self.masks.finish(), &self.has_mask.finish())?;
        Ok([
            observation(boards.finish(), self.states.map(Lent::finish))?,
            self.rewards.finish(),
            self.terminated.finish(),
            self.truncated.finish(),
            self.info.into_any(),
        ])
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

fn add_masks(info: &Bound<'_, PyDict>, masks: &Object<'_>, present: &Object<'_>) -> PyResult<()> {
    info.set_item(intern!(info.py(), "action_mask"), masks)?;
    info.set_item(intern!(info.py(), "_action_mask"), present)
}
