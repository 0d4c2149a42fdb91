//! `cargo xtask generate`: writes the C header and the VBA declarations.

use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "cargo run --quiet --package gridrules-generate").run()?)
}
