//! Writes the generated files: what repeats the Rust source, and the built-in weights.

use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "cargo run --quiet --package gridrules-generate").run()?)
}

pub fn weights(shell: &Shell) -> Result<()> {
    let example = "--release --package gridrules-bots --example built_in_weights".split(' ');
    Ok(cmd!(shell, "cargo run {example...}").run()?)
}
