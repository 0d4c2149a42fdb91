//! NumPy arrays that are written again once Python has dropped them.

use numpy::npyffi::{_PyArray_GET_ITEM_DATA, NPY_ARRAY_CARRAY, NPY_ARRAY_OWNDATA};
use numpy::prelude::*;
use numpy::{Element, PY_ARRAY_API, PyArrayDescr, PyArrayDyn};
use pyo3::ffi::Py_REFCNT;
use pyo3::prelude::*;

/// A training loop holds the last step's arrays, and often those of the step before.
const MOST_POOLED: usize = 4;

/// How many references there are to an object.
pub fn references(object: &Bound<'_, PyAny>) -> isize {
    // SAFETY: the object is alive, and this thread is attached.
    unsafe { Py_REFCNT(object.as_ptr()) }
}

/// The type and shape of an array.
pub struct Form<T> {
    shape: Vec<usize>,
    dtype: Py<PyArrayDescr>,
    entries: std::marker::PhantomData<T>,
}

impl<T: Element> Form<T> {
    pub fn new(py: Python<'_>, shape: &[usize]) -> Self {
        Self {
            shape: shape.to_vec(),
            dtype: T::get_dtype(py).unbind(),
            entries: std::marker::PhantomData,
        }
    }

    /// An array of zeros, or of `None`. The constructors of the crate `numpy` panic when memory runs out.
    pub fn make<'py>(&self, py: Python<'py>) -> PyResult<Lent<'py, T>> {
        let (rank, sides) = (self.shape.len() as _, self.shape.as_ptr().cast_mut().cast());
        let dtype = self.dtype.clone_ref(py).into_ptr().cast();
        // SAFETY: the calls only read the sides, take over the type's reference, and give a new
        // array of that type or null.
        unsafe {
            let array = match T::IS_COPY {
                true => PY_ARRAY_API.PyArray_Zeros(py, rank, sides, dtype, 0),
                false => PY_ARRAY_API.PyArray_Empty(py, rank, sides, dtype, 0),
            };
            Ok(Lent(
                Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked(),
            ))
        }
    }

    /// Lends an object again, if it is such an array and has no other `owners` than ours.
    pub fn reclaim<'py>(&self, object: Bound<'py, PyAny>, owners: isize) -> Option<Lent<'py, T>> {
        let is_array = object.is_exact_instance_of::<numpy::PyUntypedArray>();
        // SAFETY: it is an array, and `fits` looks at the type of its entries before any are used.
        let array = is_array.then(|| unsafe { object.cast_into_unchecked() })?;
        self.fits(&array, Some(owners)).then_some(Lent(array))
    }

    /// Whether an array has just so many `owners`, if that matters, and is still as it was made:
    /// Python can change an array's shape, type, strides, flags and even memory in place.
    fn fits(&self, array: &Bound<'_, PyArrayDyn<T>>, owners: Option<isize>) -> bool {
        const AS_MADE: i32 = NPY_ARRAY_CARRAY | NPY_ARRAY_OWNDATA;
        // SAFETY: the pointer is to a live array, and this thread is attached.
        let fields = unsafe { &*_PyArray_GET_ITEM_DATA(array.as_array_ptr()) };
        // Views and exported buffers hold a reference to the array that owns their memory.
        owners.is_none_or(|owners| references(array) == owners && fields.weakreflist.is_null())
            && fields.flags & AS_MADE == AS_MADE
            && fields.descr.cast() == self.dtype.as_ptr()
            && array.shape().iter().eq(&self.shape)
    }
}

/// Arrays of one form.
pub struct Pool<T> {
    form: Form<T>,
    overwrites: bool,
    /// The oldest comes first.
    arrays: Vec<Py<PyArrayDyn<T>>>,
}

impl<T: Element> Pool<T> {
    /// A pool that leaves alone every array that Python holds.
    pub fn new(py: Python<'_>, shape: &[usize]) -> Self {
        Self {
            form: Form::new(py, shape),
            overwrites: false,
            arrays: Vec::new(),
        }
    }

    /// Sets whether arrays are lent again while Python holds them.
    pub fn overwriting(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// An array with any contents, for the caller to fill.
    pub fn lend<'py>(&mut self, py: Python<'py>) -> PyResult<Lent<'py, T>> {
        let owners = (!self.overwrites).then_some(1);
        let mut arrays = self.arrays.iter().map(|array| array.bind(py));
        if let Some(array) = arrays.find(|array| self.form.fits(array, owners)) {
            return Ok(Lent(array.clone()));
        }
        if self.arrays.len() == MOST_POOLED {
            self.arrays.remove(0);
        }
        let array = self.form.make(py)?;
        self.arrays.push(array.0.clone().unbind());
        Ok(array)
    }
}

/// An array that has not yet been handed to Python.
pub struct Lent<'py, T>(Bound<'py, PyArrayDyn<T>>);

impl<'py, T: Element> Lent<'py, T> {
    /// The entries, in row order.
    pub fn entries(&mut self) -> &mut [T] {
        // SAFETY: its form has checked the type, and that no one else can reach the memory. With
        // `copy=False` the user has agreed to keep off it during a call, as with NumPy's `out=`.
        unsafe { self.0.as_slice_mut() }.expect("only contiguous arrays are lent")
    }

    /// Gives up the right to write.
    pub fn finish(self) -> Bound<'py, PyAny> {
        self.0.into_any()
    }
}
