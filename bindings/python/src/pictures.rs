//! Pictures as NumPy arrays.

use gridrules::{Batch, Picture};
use numpy::prelude::*;
use numpy::{PyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::batch_pool::Pool;
use crate::detached::detach_if;
use crate::errors::{bad_argument, error, excerpt, wrong_type};
use crate::{integers, model_records};

/// Fewer bytes take a few microseconds, which is not worth letting go of the GIL for.
const LEAST_BYTES_TO_DETACH: usize = 1 << 15;

/// An array that takes over the picture's memory.
pub fn array(py: Python<'_>, picture: Picture) -> Bound<'_, PyAny> {
    let shape = [picture.height(), picture.width(), 3];
    model_records::array(py, picture.into_bytes(), &shape)
}

/// The arrays that a batch draws in, for the last cell size.
#[derive(Default)]
pub struct Canvases(Option<(usize, Pool<u8>)>);

impl Canvases {
    /// Draws every slot, in `out` if that is given.
    pub fn draw<'py>(
        &mut self,
        py: Python<'py>,
        batch: &mut Batch,
        cell_size: usize,
        out: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (height, width) = batch.picture_size(cell_size).map_err(error)?;
        let shape = [batch.size(), height, width, 3];
        let mut fill = |pixels: &mut [u8]| {
            let is_long = pixels.len() >= LEAST_BYTES_TO_DETACH;
            detach_if(py, is_long, || batch.draw(cell_size, pixels)).map_err(error)
        };
        if let Some(out) = out {
            let mut array = (checked(out, &shape)?.try_readwrite()).map_err(|_| {
                bad_argument("out must be writeable, and not in use by another call")
            })?;
            fill(array.as_slice_mut()?)?;
            return Ok(out.clone());
        }
        self.0.take_if(|(size, _)| *size != cell_size);
        let (_, pool) = (self.0).get_or_insert_with(|| (cell_size, Pool::new(py, &shape)));
        let mut array = pool.lend(py)?;
        fill(array.entries())?;
        Ok(array.finish())
    }
}

fn checked<'a, 'py>(
    out: &'a Bound<'py, PyAny>,
    shape: &[usize],
) -> PyResult<&'a Bound<'py, PyArrayDyn<u8>>> {
    let any =
        (out.cast::<PyUntypedArray>()).map_err(|_| wrong_type("out", "a NumPy array", out))?;
    let Ok(array) = out.cast::<PyArrayDyn<u8>>() else {
        let message = format!("out must hold uint8, not {}", excerpt(&any.dtype())?);
        return Err(PyTypeError::new_err(message));
    };
    if array.shape() != shape {
        let (wanted, given) = (integers::tuple(shape), integers::tuple(array.shape()));
        let message = format!("out must have the shape {wanted}, not {given}");
        return Err(bad_argument(message));
    }
    match array.is_c_contiguous() {
        true => Ok(array),
        false => Err(bad_argument("out must be C-contiguous")),
    }
}
