//! Reads the positions that games start from.

use std::path::Path;

use anyhow::Result;
use gridrules::{Spec, notation};

use crate::arguments::Reading;
use crate::files;

pub const MAX_MIB: u64 = 1;

/// The spec of the position in a file, with its board.
pub fn read_spec(path: &Path, spec: &Spec, reading: &Reading) -> Result<Spec> {
    files::read(path, MAX_MIB, |text| {
        Ok(notation::read_spec(
            text,
            spec,
            reading.cells,
            reading.page,
        )?)
    })
}
