//! The arrays of one step or reset, and the shapes that Gymnasium wants them in.

use gridrules::batch::{Layout, Output};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::batch_pool::{Lent, Pool};
use crate::output;

type Object<'py> = Bound<'py, PyAny>;

/// What an observation calls its two parts.
#[derive(Clone, Copy)]
pub enum Keys {
    Game,
    Match,
}

impl Keys {
    #[inline]
    pub fn get(self, py: Python<'_>) -> [&Bound<'_, PyString>; 2] {
        match self {
            Self::Game => [intern!(py, "board"), intern!(py, "state")],
            Self::Match => [intern!(py, "boards"), intern!(py, "states")],
        }
    }
}

/// The axes of one slot's arrays.
pub struct Shapes {
    pub layout: Layout,
    pub keys: Keys,
    /// Those of its action and reward: none, or one for a match's two players.
    pub players: &'static [usize],
    pub board: Vec<usize>,
    pub state: Vec<usize>,
}

impl Shapes {
    pub fn mask(&self) -> Vec<usize> {
        [self.players, &[self.layout.num_actions]].concat()
    }

    pub fn has_state(&self) -> bool {
        !self.layout.state_max.is_empty()
    }
}

/// A pool for each array of a [`View`].
pub struct Views {
    keys: Keys,
    boards: Pool<u8>,
    planes: Option<Pool<u8>>,
    states: Option<Pool<u8>>,
    pub masks: Pool<bool>,
}

impl Views {
    /// `axes` come before one slot's own. Without `copy`, the arrays are overwritten.
    pub fn new(py: Python<'_>, shapes: &Shapes, axes: &[usize], copy: bool, one_hot: bool) -> Self {
        let pool = |own: &[usize]| Pool::new(py, &[axes, own].concat()).overwriting(!copy);
        Self {
            keys: shapes.keys,
            boards: pool(&shapes.board),
            planes: one_hot.then(|| pool(&shapes.layout.planes_shape())),
            states: shapes.has_state().then(|| pool(&shapes.state)),
            masks: Pool::new(py, &[axes, &shapes.mask()].concat()).overwriting(!copy),
        }
    }

    #[inline]
    pub fn lend<'py>(&mut self, py: Python<'py>) -> PyResult<View<'py>> {
        Ok(View {
            keys: self.keys,
            boards: self.boards.lend(py)?,
            planes: self.planes.as_mut().map(|pool| pool.lend(py)).transpose()?,
            states: self.states.as_mut().map(|pool| pool.lend(py)).transpose()?,
            masks: self.masks.lend(py)?,
            info: output::dict(py)?,
        })
    }
}

/// The observations and the info, while they are being written.
pub struct View<'py> {
    keys: Keys,
    boards: Lent<'py, u8>,
    planes: Option<Lent<'py, u8>>,
    states: Option<Lent<'py, u8>>,
    masks: Lent<'py, bool>,
    pub info: Bound<'py, PyDict>,
}

impl<'py> View<'py> {
    /// Lends the arrays to a batch.
    #[inline]
    pub fn output<'a>(
        &'a mut self,
        rewards: &'a mut [f64],
        [terminated, truncated]: [&'a mut [bool]; 2],
    ) -> Output<'a> {
        let states = self.states.as_mut().map_or(&mut [][..], Lent::entries);
        let (boards, masks) = (self.boards.entries(), self.masks.entries());
        Output::new(boards, states, masks, rewards, terminated, truncated)
            .with_planes(self.planes.as_mut().map_or(&mut [], Lent::entries))
    }

    /// The observations and the info.
    #[inline]
    pub fn finish(self) -> PyResult<(Object<'py>, Bound<'py, PyDict>)> {
        let (py, boards) = (self.info.py(), self.planes.unwrap_or(self.boards));
        (self.info).set_item(intern!(py, "action_mask"), self.masks.finish())?;
        Ok((observation(self.keys, boards, self.states)?, self.info))
    }
}

/// A pool for each array of a [`Frame`].
pub struct Frames {
    pub views: Views,
    has_mask: Pool<bool>,
    rewards: Pool<f64>,
    terminated: Pool<bool>,
    truncated: Pool<bool>,
}

impl Frames {
    /// Without `copy`, the large arrays are overwritten. Wrappers count on keeping the others.
    pub fn new(py: Python<'_>, shapes: &Shapes, size: usize, copy: bool, one_hot: bool) -> Self {
        Self {
            views: Views::new(py, shapes, &[size], copy, one_hot),
            has_mask: Pool::new(py, &[size]),
            rewards: Pool::new(py, &[&[size], shapes.players].concat()),
            terminated: Pool::new(py, &[size]),
            truncated: Pool::new(py, &[size]),
        }
    }

    /// Arrays for the batch to fill.
    #[inline]
    pub fn lend<'py>(&mut self, py: Python<'py>) -> PyResult<Frame<'py>> {
        Ok(Frame {
            view: self.views.lend(py)?,
            has_mask: self.has_mask.lend(py)?,
            rewards: self.rewards.lend(py)?,
            terminated: self.terminated.lend(py)?,
            truncated: self.truncated.lend(py)?,
        })
    }
}

/// What one step or reset of a batch returns, while it is being written.
pub struct Frame<'py> {
    pub view: View<'py>,
    has_mask: Lent<'py, bool>,
    pub rewards: Lent<'py, f64>,
    terminated: Lent<'py, bool>,
    truncated: Lent<'py, bool>,
}

impl<'py> Frame<'py> {
    /// Lends the arrays to a batch.
    #[inline]
    pub fn output(&mut self) -> Output<'_> {
        let flags = [self.terminated.entries(), self.truncated.entries()];
        self.view.output(self.rewards.entries(), flags)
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

    /// The observations, rewards, terminations, truncations and info.
    #[inline]
    pub fn finish(mut self) -> PyResult<[Object<'py>; 5]> {
        let (observations, info) = self.view.finish()?;
        self.has_mask.entries().fill(true);
        info.set_item(intern!(info.py(), "_action_mask"), self.has_mask.finish())?;
        Ok([
            observations,
            self.rewards.finish(),
            self.terminated.finish(),
            self.truncated.finish(),
            info.into_any(),
        ])
    }
}

/// The board alone, or with a state a dict of both.
pub fn observation<'py>(
    keys: Keys,
    board: Lent<'py, u8>,
    state: Option<Lent<'py, u8>>,
) -> PyResult<Object<'py>> {
    let board = board.finish();
    let Some(state) = state else {
        return Ok(board);
    };
    let py = board.py();
    let (parts, [board_key, state_key]) = (output::dict(py)?, keys.get(py));
    parts.set_item(board_key, board)?;
    parts.set_item(state_key, state.finish())?;
    Ok(parts.into_any())
}
