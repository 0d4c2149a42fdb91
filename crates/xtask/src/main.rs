//! The project's own commands, run as `cargo xtask <command>`.

mod c;
mod cross;
mod demo;
mod dist;
mod generate;
mod setup;
mod stage;
mod test;

use std::env;
use std::path::Path;

use anyhow::{Context, Result, bail};
use xshell::Shell;

const USAGE: &str = "\
Usage: cargo xtask <command>

Commands:
  cross     Replay the worked games on Windows and aarch64, under Wine and qemu
  demo      Build the Python package into .venv and show the bots playing
  dist      Write the Excel workbook, its modules and the Windows DLLs to dist/
  generate  Write the C header and the VBA declarations
  test      Run every format check, lint and test";

fn main() -> Result<()> {
    let shell = Shell::new()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    shell.change_dir(root.context("xtask is not inside the workspace")?);

    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match arguments.join(" ".as_ref()).to_string_lossy().as_ref() {
        "cross" => cross::run(&shell),
        "demo" => demo::run(&shell),
        "dist" => dist::run(&shell),
        "generate" => generate::run(&shell),
        "test" => test::run(&shell),
        "" | "help" | "--help" | "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        unknown => bail!("there is no command `{unknown}`\n\n{USAGE}"),
    }
}
