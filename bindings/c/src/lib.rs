//! The C interface. `cargo xtask generate` makes the header and the VBA declarations from it.
//!
//! # Safety
//!
//! Every function has the same contract, which the header states: a pointer is null or valid for
//! what its documentation says, text ends with a NUL, and no other thread changes an argument or
//! reads an output during the call. The types in `pointers` carry that contract from the boundary to
//! the place of use.
//!
//! An output may be uninitialised, and may share memory with another argument. So it is written
//! through a raw pointer, after the last use of any borrowed input. Only `Buffer::zeroed` makes a
//! reference to one, and asks for more.

#![allow(
    clippy::missing_safety_doc,
    reason = "one contract, above, covers every function"
)]

mod batch;
mod bot;
mod document;
mod failure;
mod game;
mod grade;
mod handles;
mod library;
mod model;
mod perfect;
mod pointers;
mod replay;
mod shown;
mod staged;
#[cfg(test)]
mod tests;
mod tetris;
mod versus;
mod versus_batch;
