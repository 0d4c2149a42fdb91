//! Reads a batch's actions from Python. The core checks them against the batch.

use std::fmt::Display;

use gridrules::Batch;
use gridrules::batch::{Finals, Output};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::batch_slots::Slots;
use crate::convert::{as_array, length, spell_length, unsigned};
use crate::errors::{bad_argument, excerpt, out_of_memory};
use crate::integers::Integers;

/// A copy of a step's actions, which no other thread can change or free while the batch steps.
#[derive(Default)]
pub struct Actions {
    /// An array of int64 whose entries all fit, which is a quarter of the work to write and check.
    narrow: Vec<u16>,
    /// Any other actions, or else empty.
    wide: Vec<i64>,
}

impl Actions {
    #[inline]
    pub fn read(&mut self, actions: &Bound<'_, PyAny>) -> PyResult<()> {
        self.narrow.clear();
        self.wide.clear();
        if let Ok(array) = actions.cast::<PyArray1<i64>>()
            && array.len() <= Batch::MAX_SIZE
            && self.narrow.try_reserve(array.len()).is_ok()
            // SAFETY: the slice ends with this block, in which the thread stays attached and runs no
            // Python, so the array keeps its memory.
            && let Ok(entries) = unsafe { array.as_slice() }
        {
            let mut bits = 0;
            self.narrow.extend(entries.iter().map(|&action| {
                bits |= action;
                action as u16
            }));
            if u16::try_from(bits).is_ok() {
                return Ok(());
            }
            self.narrow.clear();
        }
        convert(actions, &mut self.wide)
    }

    /// Reads an action for each player of so many matches.
    pub fn read_pairs(&mut self, actions: &Bound<'_, PyAny>, size: usize) -> PyResult<()> {
        let pairs = Integers::of_shape::<i64>("actions", actions, &[size, 2])?;
        self.narrow.clear();
        self.wide.clear();
        self.wide.try_reserve(2 * size).map_err(out_of_memory)?;
        self.wide.extend_from_slice(pairs.as_slice()?);
        Ok(())
    }

    /// Steps a batch by them. With `finals`, a slot that ends is dealt again at once.
    #[inline]
    pub fn play(
        &self,
        batch: &mut impl Slots,
        output: Output<'_>,
        finals: Option<Finals<'_>>,
    ) -> gridrules::Result<()> {
        match self.wide.is_empty() {
            true => batch.step(&self.narrow, output, finals),
            false => batch.step(&self.wide, output, finals),
        }
    }
}

fn convert(actions: &Bound<'_, PyAny>, copy: &mut Vec<i64>) -> PyResult<()> {
    // A copy of very many could use up the memory.
    let count = length(actions).unwrap_or(0);
    if count > Batch::MAX_SIZE {
        let (most, count) = (Batch::MAX_SIZE, spell_length(count));
        let message = format!("a batch has at most {most} slots, but there are {count} actions");
        return Err(bad_argument(message));
    }
    copy.try_reserve(count).map_err(out_of_memory)?;
    if let Ok(array) = actions.cast::<PyUntypedArray>() {
        return read_array(array, copy);
    }
    // NumPy would turn a bool among ints into an int, and a huge int into a float.
    if actions.is_instance_of::<PyList>() || actions.is_instance_of::<PyTuple>() {
        for action in actions.try_iter()? {
            let action = action?;
            if action.is_instance_of::<PyList>() || action.is_instance_of::<PyTuple>() {
                let message = "actions must have the shape (num_envs,), not be a nested list";
                return Err(bad_argument(message));
            }
            copy.push(unsigned("action", &action)?);
        }
        return Ok(());
    }
    read_array(&as_array(actions)?, copy)
}

fn read_array(array: &Bound<'_, PyUntypedArray>, copy: &mut Vec<i64>) -> PyResult<()> {
    let dtype = array.dtype();
    let widen = match (dtype.kind(), dtype.itemsize()) {
        (b'i', 8) => widen::<i64>,
        (b'i', 4) => widen::<i32>,
        (b'i', 2) => widen::<i16>,
        (b'i', 1) => widen::<i8>,
        (b'u', 8) => widen::<u64>,
        (b'u', 4) => widen::<u32>,
        (b'u', 2) => widen::<u16>,
        (b'u', 1) => widen::<u8>,
        _ => {
            let message = format!("actions must be integers, not {}", excerpt(&dtype)?);
            return Err(PyTypeError::new_err(message));
        }
    };
    if array.ndim() != 1 {
        let shape = array.getattr("shape")?;
        let message = format!("actions must have the shape (num_envs,), not {shape}");
        return Err(bad_argument(message));
    }
    if array.is_c_contiguous() && array.is_aligned() && dtype.is_native_byteorder() != Some(false) {
        return widen(array, copy);
    }
    let native = dtype.call_method1("newbyteorder", ("=",))?;
    widen(array.call_method1("astype", (native,))?.cast()?, copy)
}

fn widen<T>(array: &Bound<'_, PyUntypedArray>, copy: &mut Vec<i64>) -> PyResult<()>
where
    T: Element + Copy + Display + TryInto<i64>,
{
    let array = array.cast::<PyArray1<T>>()?.try_readonly()?;
    let actions = array.as_slice()?;
    let is_too_large = |&action: &T| action.try_into().is_err();
    if let Some(action) = actions.iter().copied().find(is_too_large) {
        let message = format!("action {action} is out of range: it is too large");
        return Err(bad_argument(message));
    }
    copy.extend(
        actions
            .iter()
            .map(|&action| action.try_into().unwrap_or(i64::MAX)),
    );
    Ok(())
}
