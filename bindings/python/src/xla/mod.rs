//! The model as a custom call of XLA, which `gridrules.jax` registers. It runs without Python.

mod abi;

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::Arc;

use gridrules::Model;
use gridrules::memory;
use gridrules::model::{Boards, Transitions};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use self::abi::{Frame, Result};

/// The handler, as `jax.ffi.register_ffi_target` takes it.
#[pyfunction]
#[pyo3(name = "_xla_handler")]
pub fn capsule(py: Python<'_>) -> PyResult<Bound<'_, PyCapsule>> {
    let pointer = NonNull::new(handler as *mut c_void).expect("a function has an address");
    // SAFETY: a function lives for ever, and needs no destructor.
    unsafe { PyCapsule::new_with_pointer(py, pointer, c"xla._CUSTOM_CALL_TARGET") }
}

/// # Safety
///
/// Only XLA calls this.
unsafe extern "C" fn handler(frame: &Frame) -> *mut c_void {
    frame.serve(|| {
        let done = catch_unwind(AssertUnwindSafe(|| call(frame)));
        done.unwrap_or_else(|_| Err("a bug in gridrules".into()))
    })
}

fn model(spec: &str) -> Result<Arc<Model>> {
    static MODELS: Mutex<BTreeMap<String, Arc<Model>>> = Mutex::new(BTreeMap::new());
    let mut models = MODELS.lock();
    if !models.contains_key(spec) {
        models.insert(spec.into(), Arc::new(spec.parse()?));
    }
    Ok(Arc::clone(&models[spec]))
}

/// The arrays are in the order that `gridrules/jax.py` gives them.
fn call(frame: &Frame) -> Result<()> {
    let model = model(frame.text("spec")?)?;
    let boards = || Result::Ok(Boards::with_states(frame.argument(0)?, frame.argument(1)?));
    match frame.text("call")? {
        "deal" => {
            let halves = frame.argument::<u32>(0)?.as_chunks().0.iter();
            let seeds = halves.map(|&[high, low]| u64::from(high) << 32 | u64::from(low));
            set_transitions(frame, model.deal(&memory::collect(seeds)?)?)
        }
        "action_masks" => frame.set(0, model.action_masks(boards()?)?.into_iter()),
        "afterstates" => {
            let after = model.afterstates(boards()?)?;
            set_moves(frame, after.boards, after.states, after.rewards)?;
            frame.set(3, after.legal.into_iter())
        }
        "chances" => frame.set(0, narrow(model.chances(boards()?)?)),
        "apply" => set_transitions(frame, model.apply(boards()?, frame.argument::<i32>(2)?)?),
        "step" => {
            let (actions, words) = (frame.argument::<i32>(2)?, frame.argument(3)?);
            set_transitions(frame, model.step(boards()?, actions, words)?)
        }
        _ => Err("there is no such call".into()),
    }
}

fn set_moves(frame: &Frame, boards: Vec<u8>, states: Vec<u32>, rewards: Vec<f64>) -> Result<()> {
    frame.set(0, boards.into_iter())?;
    frame.set(1, states.into_iter())?;
    frame.set(2, narrow(rewards))
}

fn set_transitions(frame: &Frame, next: Transitions) -> Result<()> {
    set_moves(frame, next.boards, next.states, next.rewards)?;
    frame.set(3, next.terminated.into_iter())?;
    frame.set(4, next.masks.into_iter())
}

fn narrow(numbers: Vec<f64>) -> impl ExactSizeIterator<Item = f32> {
    numbers.into_iter().map(|number| number as f32)
}
