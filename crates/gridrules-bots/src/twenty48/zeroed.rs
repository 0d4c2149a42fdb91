//! Large tables that start as 0.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::{Error, ErrorKind, Result};

#[cfg(not(target_family = "wasm"))]
mod system {
    use std::marker::PhantomData;

    use memmap2::MmapMut;

    pub(super) type Memory<T> = (MmapMut, PhantomData<T>);

    pub(super) fn allocate<T>(count: usize) -> Option<Memory<T>> {
        let memory = MmapMut::map_anon(count * size_of::<T>()).ok()?;
        // The lookups are scattered, so large pages speed them up. It is only advice.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Some((memory, PhantomData))
    }
}

#[cfg(target_family = "wasm")]
mod system {
    pub(super) type Memory<T> = (Box<[T]>,);

    pub(super) fn allocate<T: bytemuck::Pod>(count: usize) -> Option<Memory<T>> {
        Some((bytemuck::try_zeroed_slice_box(count).ok()?,))
    }
}

/// Where the system allows, its memory is taken only as it is touched.
pub(super) struct Zeroed<T>(system::Memory<T>);

impl<T: Pod> Zeroed<T> {
    pub(super) fn new(count: usize, what: &str) -> Result<Self> {
        system::allocate(count).map(Self).ok_or_else(|| {
            let what = format_args!("{what} of {} MiB", (count * size_of::<T>()) >> 20);
            Error::out_of_memory(ErrorKind::Weights, what)
        })
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0.0)
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0.0)
    }
}
