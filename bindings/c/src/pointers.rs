//! The caller's memory. Each type is checked when made and cannot fail once it starts to write, so
//! a function that makes them all first writes its outputs only on success.

use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::ptr::NonNull;

use crate::failure::{
    Failure, GR_ERROR_CAPACITY, GR_ERROR_POINTER, GR_ERROR_TEXT, Result, unsigned,
};

#[inline]
fn non_null<T>(pointer: *const T, name: &str) -> Result<NonNull<T>> {
    NonNull::new(pointer.cast_mut())
        .ok_or_else(|| Failure::new(GR_ERROR_POINTER, format_args!("{name} is a null pointer")))
}

/// # Safety
///
/// `text` is null, or ends with a NUL and stays as it is for `'a`.
pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    let text = non_null(text, name)?;
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(text.as_ptr()) };
    text.to_str()
        .map_err(|error| Failure::new(GR_ERROR_TEXT, format_args!("{name} is not UTF-8: {error}")))
}

/// Like [`text`], but null and empty text give none.
pub(crate) unsafe fn optional_text<'a>(
    start: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    let given = (!start.is_null()).then(|| unsafe { text(start, name) });
    Ok(given.transpose()?.filter(|given| !given.is_empty()))
}

/// # Safety
///
/// `items` is null, or holds `length` items that stay as they are for `'a`.
pub(crate) unsafe fn array<'a, T>(items: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    let items = non_null(items, name)?;
    if !items.is_aligned() {
        return Err(Failure::new(
            GR_ERROR_POINTER,
            format_args!("{name} is not aligned"),
        ));
    }
    // SAFETY: the caller's promise, and the pointer is aligned.
    Ok(unsafe { std::slice::from_raw_parts(items.as_ptr(), length) })
}

/// Room for one value. It need not be aligned, as 32-bit VBA aligns a `Double` to 4 bytes.
pub(crate) struct Out<T>(NonNull<T>);

impl<T> Out<T> {
    /// # Safety
    ///
    /// `pointer` is null or writable for as long as the result lives.
    #[inline]
    pub(crate) unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        non_null(pointer, name).map(Self)
    }

    #[inline]
    pub(crate) fn set(self, value: T) {
        // SAFETY: the promise made to `new`.
        unsafe { self.0.write_unaligned(value) }
    }
}

/// Writes each size to its own output.
pub(crate) fn set_sizes<const N: usize>(outputs: [Out<i32>; N], sizes: [usize; N]) {
    for (output, size) in outputs.into_iter().zip(sizes) {
        output.set(size as i32);
    }
}

/// Room for several values.
pub(crate) struct Buffer<T> {
    start: NonNull<T>,
    capacity: usize,
    name: &'static str,
}

impl<T: Copy> Buffer<T> {
    /// # Safety
    ///
    /// `start` is null, or has room for `capacity` values for as long as the result lives.
    pub(crate) unsafe fn new(start: *mut T, capacity: usize, name: &'static str) -> Result<Self> {
        let start = if capacity == 0 {
            NonNull::dangling()
        } else {
            non_null(start, name)?
        };
        Ok(Self {
            start,
            capacity,
            name,
        })
    }

    pub(crate) fn check(&self, length: usize) -> Result<()> {
        let Self { capacity, name, .. } = self;
        if length > *capacity {
            let message = format_args!("{name} needs a capacity of {length}, but has {capacity}");
            return Err(Failure::new(GR_ERROR_CAPACITY, message));
        }
        Ok(())
    }

    pub(crate) fn fill<U: Copy>(&self, values: &[U]) -> Result<()>
    where
        T: From<U>,
    {
        self.check(values.len())?;
        for (index, &value) in values.iter().enumerate() {
            // SAFETY: the index is within the capacity that was promised to `new`.
            unsafe { self.start.add(index).write_unaligned(value.into()) }
        }
        Ok(())
    }

    pub(crate) fn extent(&self) -> Extent {
        let room = std::ptr::slice_from_raw_parts(self.start.as_ptr(), self.capacity);
        Extent::of(room, self.name)
    }

    /// Clears the whole buffer, whose bytes need not have been values of `T`, and lends it.
    ///
    /// # Safety
    ///
    /// A zero byte is a `T`, and nothing else uses the buffer's memory while the result lives.
    pub(crate) unsafe fn zeroed(&mut self) -> &mut [T] {
        const { assert!(size_of::<T>() == 1) };
        // SAFETY: `new` was promised the room, a byte needs no alignment, and the caller promises the rest.
        unsafe {
            self.start.write_bytes(0, self.capacity);
            std::slice::from_raw_parts_mut(self.start.as_ptr(), self.capacity)
        }
    }
}

/// Where an argument lies.
#[derive(Clone)]
pub(crate) struct Extent {
    addresses: Range<usize>,
    name: &'static str,
}

impl Extent {
    pub(crate) fn of<T>(items: *const [T], name: &'static str) -> Self {
        let addresses = items.addr()..items.addr() + items.len() * size_of::<T>();
        Self { addresses, name }
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (one, other) = (&self.addresses, &other.addresses);
        one.start.max(other.start) < one.end.min(other.end)
    }
}

pub(crate) fn check_apart(extents: impl Iterator<Item = Extent> + Clone) -> Result<()> {
    for (index, one) in extents.clone().enumerate() {
        let mut earlier = extents.clone().take(index);
        if let Some(other) = earlier.find(|other| one.overlaps(other)) {
            let message = format_args!("{} and {} overlap", other.name, one.name);
            return Err(Failure::new(GR_ERROR_POINTER, message));
        }
    }
    Ok(())
}

pub(crate) fn capacity(capacity: i32) -> Result<usize> {
    unsigned(capacity, "capacity", GR_ERROR_CAPACITY)
}

/// Whether to write `length` items to buffers that share a capacity, where 0 asks for the length alone.
pub(crate) fn is_wanted(capacity: usize, length: usize, items: &str) -> Result<bool> {
    if (1..length).contains(&capacity) {
        let message = format_args!("the {items} need a capacity of {length}, but have {capacity}");
        return Err(Failure::new(GR_ERROR_CAPACITY, message));
    }
    Ok(capacity > 0)
}

/// Checks each pointer, and then copies each array to its own.
macro_rules! copy_out {
    ($($pointer:ident = $values:expr),* $(,)?) => {{
        $(
            // SAFETY: the header's contract.
            let $pointer = unsafe { $crate::pointers::Buffer::new($pointer, $values.len(), stringify!($pointer)) }?;
        )*
        $($pointer.fill(&$values)?;)*
        $crate::failure::Result::<()>::Ok(())
    }};
}

pub(crate) use copy_out;

/// A buffer with a place for its length. A capacity of 0 asks for the length alone.
pub(crate) struct SizedBuffer<T> {
    buffer: Buffer<T>,
    length: Out<i32>,
}

impl<T: Copy> SizedBuffer<T> {
    /// # Safety
    ///
    /// As for [`Buffer::new`] and [`Out::new`].
    pub(crate) unsafe fn new(
        start: *mut T,
        room: i32,
        length: *mut i32,
        name: &'static str,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe {
            Ok(Self {
                buffer: Buffer::new(start, capacity(room)?, name)?,
                length: Out::new(length, "length")?,
            })
        }
    }

    pub(crate) fn fill(self, values: &[T]) -> Result<()> {
        if self.buffer.capacity > 0 {
            self.buffer.fill(values)?;
        }
        self.length.set(values.len() as i32);
        Ok(())
    }
}

impl SizedBuffer<c_char> {
    /// Fails if [`Self::fill_text`] would.
    pub(crate) fn check_text(&self, text: &str) -> Result<()> {
        match self.buffer.capacity {
            0 => Ok(()),
            _ => self.buffer.check(text.len() + 1),
        }
    }

    /// Writes the text and a NUL, which the length leaves out.
    pub(crate) fn fill_text(self, text: &str) -> Result<()> {
        self.check_text(text)?;
        if self.buffer.capacity > 0 {
            for (index, byte) in text.bytes().chain([0]).enumerate() {
                // SAFETY: the index is within the capacity that was promised to `new`.
                unsafe { self.buffer.start.add(index).write(byte as c_char) }
            }
        }
        self.length.set(text.len() as i32);
        Ok(())
    }
}
