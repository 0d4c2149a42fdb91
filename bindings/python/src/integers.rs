//! Reads arrays of integers, of any type and layout, as slices.

use std::fmt::Display;

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyList, PyRange, PyTuple};

use crate::convert::{as_array, length, spell_length};
use crate::errors::{bad_argument, excerpt};

/// The most entries that a `range` is written out to.
const LONGEST_RANGE: usize = 1 << 28;

/// A type that entries are read as.
pub trait Integer: Element + Copy {
    const RANGE: (i128, i128);
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integer for $type {
            const RANGE: (i128, i128) = (<$type>::MIN as i128, <$type>::MAX as i128);
        }
    )*};
}

integers!(u8, u32, u64, usize, i64);

/// An argument whose shape can be checked before anything is copied.
pub struct Integers<'py> {
    name: &'static str,
    array: Bound<'py, PyUntypedArray>,
}

impl<'py> Integers<'py> {
    /// Takes whatever `numpy.asarray` turns into integers, or into nothing.
    pub fn new(name: &'static str, value: &Bound<'py, PyAny>) -> PyResult<Self> {
        if value.is_instance_of::<PyRange>()
            && let Some(count @ LONGEST_RANGE..) = length(value)
        {
            let message = format!("{name} is too long: it has {} entries", spell_length(count));
            return Err(bad_argument(message));
        }
        let array = match value.cast::<PyUntypedArray>() {
            Ok(array) => array.clone(),
            Err(_) => as_array(value)?,
        };
        let dtype = array.dtype();
        if !matches!(dtype.kind(), b'i' | b'u') && !array.is_empty() {
            // NumPy makes floats of a list with integers on both sides of 2^63.
            if dtype.kind() == b'f'
                && (value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>())
                && let Ok(array) = as_unsigned(value)
            {
                return Ok(Self { name, array });
            }
            let message = format!(
                "{name} must be integers of up to 64 bits, not {}",
                excerpt(&dtype)?
            );
            return Err(PyTypeError::new_err(message));
        }
        Ok(Self { name, array })
    }

    /// The entries of an argument of this shape.
    pub fn of_shape<T: Integer>(
        name: &'static str,
        value: &Bound<'py, PyAny>,
        wanted: &[usize],
    ) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
        let integers = Self::new(name, value)?;
        let shape = integers.array.shape();
        if shape == wanted || shape == [0] && wanted.first() == Some(&0) {
            return integers.read();
        }
        Err(integers.misshapen(wanted))
    }

    /// How many items there are, each of this shape.
    pub fn count(&self, each: &[usize]) -> PyResult<usize> {
        match self.array.shape() {
            // An empty list has no shape to speak of.
            [0] => Ok(0),
            [count, rest @ ..] if rest == each => Ok(*count),
            _ => Err(self.misshapen(
                ["n".to_owned()]
                    .into_iter()
                    .chain(each.iter().map(usize::to_string)),
            )),
        }
    }

    fn misshapen(&self, wanted: impl IntoIterator<Item: Display>) -> PyErr {
        let (name, wanted, given) = (self.name, tuple(wanted), tuple(self.array.shape()));
        bad_argument(format!("{name} must have the shape {wanted}, not {given}"))
    }

    /// The entries in row order. They are copied only if their type or layout is another.
    pub fn read<T: Integer>(&self) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
        let (array, py) = (&self.array, self.array.py());
        if array.is_c_contiguous()
            && array.is_aligned()
            && let Ok(typed) = array.cast::<PyArrayDyn<T>>()
        {
            return Ok(typed.try_readonly()?);
        }
        if !array.is_empty() {
            self.check_range(T::RANGE)?;
        }
        let order = [("order", "C")].into_py_dict(py)?;
        let copy = array.call_method("astype", (T::get_dtype(py),), Some(&order))?;
        Ok(copy.cast_into::<PyArrayDyn<T>>()?.try_readonly()?)
    }

    fn check_range(&self, (lowest, highest): (i128, i128)) -> PyResult<()> {
        for (extreme, place) in [("min", "argmin"), ("max", "argmax")] {
            let value: i128 = self
                .array
                .call_method0(extreme)?
                .call_method0("item")?
                .extract()?;
            if !(lowest..=highest).contains(&value) {
                let entry: usize = self.array.call_method0(place)?.extract()?;
                let index = entry / self.array.shape().iter().skip(1).product::<usize>();
                let name = self.name;
                return Err(bad_argument(format!(
                    "{name}[{index}] holds {value}, which is outside {lowest} to {highest}"
                )));
            }
        }
        Ok(())
    }
}

fn as_unsigned<'py>(items: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    let py = items.py();
    let index = py.import("operator")?.getattr("index")?;
    let integers = py.import("builtins")?.call_method1("map", (index, items))?;
    let numpy = py.import("numpy")?;
    Ok(numpy
        .call_method1("fromiter", (integers, "uint64"))?
        .cast_into()?)
}

/// As Python writes one.
pub fn tuple(items: impl IntoIterator<Item: Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!(
        "({}{})",
        items.join(", "),
        if items.len() == 1 { "," } else { "" }
    )
}
