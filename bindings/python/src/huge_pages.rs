//! Large results get huge pages, as NumPy's own arrays do. With small ones, faults take longer than
//! filling them.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::RangeInclusive;

/// From NumPy's threshold. A larger result can be mostly empty, as the afterstates of `placements`
/// are, and small pages leave those parts out of memory.
const ADVISED: RangeInclusive<usize> = 4 << 20..=64 << 20;
/// A multiple of every system's small page.
const PAGE: usize = 64 << 10;

#[global_allocator]
static ALLOCATOR: Advising = Advising;

/// The system's allocator, with advice on large zeroed blocks, which is what results start as.
struct Advising;

// SAFETY: each call is passed on to `System`, and the advice changes no byte.
unsafe impl GlobalAlloc for Advising {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        let block = unsafe { System.alloc_zeroed(layout) };
        if ADVISED.contains(&layout.size()) && !block.is_null() {
            let skipped = block.addr().next_multiple_of(PAGE) - block.addr();
            let (start, length) = (block.wrapping_add(skipped), layout.size() - skipped);
            // SAFETY: that range is within the block. A refusal does no harm.
            unsafe { libc::madvise(start.cast(), length, libc::MADV_HUGEPAGE) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}
