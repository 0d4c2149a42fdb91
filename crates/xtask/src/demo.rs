//! `cargo xtask demo`: shows the bots playing, through the installed Python package.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;

pub fn run(shell: &Shell) -> Result<()> {
    let python = setup::run(shell)?;
    Ok(cmd!(shell, "{python} bindings/python/examples/demo.py").run()?)
}
