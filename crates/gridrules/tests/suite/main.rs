//! Tests of the public interface, in one binary to keep builds short.
//!
//! Run them again with `GRIDRULES_KERNEL=portable` to cover the portable kernels.

mod batch;
mod common;
mod contract;
mod faults;
mod formats;
mod input;
mod kernels;
mod published;
mod shown;
mod specs;
mod vectors;
