//! What a same-step autoreset keeps of the episodes that end, as Gymnasium's `info` has it.

use gridrules::batch::{self, Layout};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batch_frame::{Keys, Shapes, observation};
use crate::batch_pool::{Form, Lent, Pool, references};
use crate::errors::error;
use crate::output;

type Object<'py> = Bound<'py, PyAny>;
/// One slot's observation, with its board and state to write.
type Blank<'py> = (Option<Object<'py>>, Lent<'py, u8>, Option<Lent<'py, u8>>);

/// The pools for `final_obs` and `final_info`.
pub struct Finals {
    layout: Layout,
    keys: Keys,
    one_hot: bool,
    boards: Pool<u8>,
    states: Pool<u8>,
    masks: Pool<bool>,
    flags: [Pool<bool>; 3],
    observations: Pool<Py<PyAny>>,
    board: Form<u8>,
    state: Option<Form<u8>>,
    /// Observations of single slots that Python has dropped. Making one costs several steps.
    spare: Vec<Py<PyAny>>,
}

/// Where a step leaves the games that end. Python gets only copies of the boards and states.
pub struct Kept<'py> {
    boards: Lent<'py, u8>,
    states: Lent<'py, u8>,
    masks: Lent<'py, bool>,
}

impl Kept<'_> {
    pub fn finals(&mut self) -> batch::Finals<'_> {
        let (boards, states) = (self.boards.entries(), self.states.entries());
        batch::Finals::new(boards, states, self.masks.entries())
    }
}

impl Finals {
    pub fn new(py: Python<'_>, shapes: &Shapes, size: usize, one_hot: bool) -> Self {
        let (planes, all) = (shapes.layout.planes_shape(), |own: &[usize]| {
            [&[size], own].concat()
        });
        Self {
            layout: shapes.layout,
            keys: shapes.keys,
            one_hot,
            boards: Pool::new(py, &all(&shapes.board)),
            states: Pool::new(py, &all(&shapes.state)),
            masks: Pool::new(py, &all(&shapes.mask())),
            flags: [(); 3].map(|()| Pool::new(py, &[size])),
            observations: Pool::new(py, &[size]),
            board: Form::new(py, if one_hot { &planes } else { &shapes.board }),
            state: shapes.has_state().then(|| Form::new(py, &shapes.state)),
            spare: Vec::new(),
        }
    }

    pub fn lend<'py>(&mut self, py: Python<'py>) -> PyResult<Kept<'py>> {
        let mut masks = self.masks.lend(py)?;
        masks.entries().fill(false);
        Ok(Kept {
            boards: self.boards.lend(py)?,
            states: self.states.lend(py)?,
            masks,
        })
    }

    /// Adds what was kept of the ended slots to `info`.
    pub fn report<'py>(
        &mut self,
        mut kept: Kept<'py>,
        ended: &[bool],
        info: &Bound<'py, PyDict>,
    ) -> PyResult<()> {
        let py = info.py();
        let mut observations = self.observations.lend(py)?;
        let entries = observations.entries();
        self.clear(py, entries);
        let (boards, states) = (kept.boards.entries(), kept.states.entries());
        let (cells, length) = (boards.len() / ended.len(), states.len() / ended.len());
        for slot in (0..ended.len()).filter(|&slot| ended[slot]) {
            let board = &boards[slot * cells..][..cells];
            let own = self.observation(py, board, &states[slot * length..][..length])?;
            std::mem::replace(&mut entries[slot], own.unbind()).drop_ref(py);
        }
        let mut flags = |which: usize| {
            let mut flags = self.flags[which].lend(py)?;
            flags.entries().copy_from_slice(ended);
            PyResult::Ok(flags.finish())
        };
        let last = output::dict(py)?;
        last.set_item(intern!(py, "action_mask"), kept.masks.finish())?;
        last.set_item(intern!(py, "_action_mask"), flags(0)?)?;
        info.set_item(intern!(py, "final_obs"), observations.finish())?;
        info.set_item(intern!(py, "_final_obs"), flags(1)?)?;
        info.set_item(intern!(py, "final_info"), last)?;
        info.set_item(intern!(py, "_final_info"), flags(2)?)
    }

    /// Sets every entry to `None`, and keeps those that nothing else holds.
    fn clear(&mut self, py: Python<'_>, entries: &mut [Py<PyAny>]) {
        let none = py.None();
        for entry in entries.iter_mut().filter(|entry| !entry.is(&none)) {
            let old = std::mem::replace(entry, none.clone_ref(py)).into_bound(py);
            if references(&old) == 1 && self.spare.try_reserve(1).is_ok() {
                self.spare.push(old.unbind());
            }
        }
    }

    fn observation<'py>(
        &mut self,
        py: Python<'py>,
        cells: &[u8],
        entries: &[u8],
    ) -> PyResult<Object<'py>> {
        let spare = self.spare.pop();
        let (parts, mut board, mut state) =
            match spare.and_then(|it| self.reclaim(it.into_bound(py))) {
                Some(blank) => blank,
                None => {
                    let state = self.state.as_ref().map(|form| form.make(py)).transpose()?;
                    (None, self.board.make(py)?, state)
                }
            };
        match self.one_hot {
            true => (self.layout.write_planes(cells, board.entries())).map_err(error)?,
            false => board.entries().copy_from_slice(cells),
        }
        if let Some(state) = &mut state {
            state.entries().copy_from_slice(entries);
        }
        parts.map_or_else(|| observation(self.keys, board, state), Ok)
    }

    /// Takes an old observation apart, unless Python has changed it or holds a part.
    fn reclaim<'py>(&self, old: Object<'py>) -> Option<Blank<'py>> {
        let (py, Some(state)) = (old.py(), &self.state) else {
            return Some((None, self.board.reclaim(old, 1)?, None));
        };
        let parts = old.cast_exact::<PyDict>().ok()?;
        if references(parts) != 1 || parts.len() != 2 {
            return None;
        }
        let part = |form: &Form<u8>, name| form.reclaim(parts.get_item(name).ok()??, 2);
        let [board_key, state_key] = self.keys.get(py);
        let (board, state) = (part(&self.board, board_key)?, part(state, state_key)?);
        Some((Some(old), board, Some(state)))
    }
}
