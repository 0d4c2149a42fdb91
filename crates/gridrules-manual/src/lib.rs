//! The pages that have Rust examples. A published crate cannot include a file outside its folder.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Rust;

#[cfg(doctest)]
#[doc = include_str!("../../../fixtures/manual/README.md")]
struct ReleasedReadme;

#[cfg(doctest)]
#[doc = include_str!("../../../fixtures/manual/docs/rust.md")]
struct ReleasedRust;
