//! The project's own commands, run as `cargo xtask <command>`.

mod c;
mod compare;
mod cross;
mod demo;
mod dist;
mod generate;
mod heavy;
mod js;
mod limit;
mod release;
mod setup;
mod stage;
mod test;
mod test_build;

use std::env;
use std::path::Path;

use anyhow::{Context, Result, bail};
use xshell::Shell;

const USAGE: &str = "\
Usage: cargo xtask <command>

Commands:
  compare   Time every public call beside a copy of its outputs and the latest release
            Its --help has the flags that narrow it
  cross     Replay the worked games on Windows and aarch64, under Wine and qemu
  demo      Build the Python package into .venv and show the bots playing
  dist      Build the packages into dist/: all, or those named of python, rust, cli, c, excel and js
            With --check, install each outside the checkout instead, and play a game
  freeze    Copy the examples of the released manual into fixtures/manual, where the tests run them
  generate  Write the C header and the VBA declarations
  test      Run the format checks, lints and tests, also on the data in the folder GRIDRULES_DATA if set
            With --all, go on to the heavy checks, which install gigabytes into ~/.cache/gridrules-xtask
            With --only, run one of those: ignored, unoptimised, fuzz, js, python, sb3, ray,
            torchrl, jax or pettingzoo
  web       Build the page that plays the games, and serve it
            With --build, only write it to bindings/js/page/dist
  weights   Train the built-in weights of 2048 and Tetris again, and write them into the bots' crate";

fn main() -> Result<()> {
    let shell = Shell::new()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    shell.change_dir(root.context("xtask is not inside the workspace")?);

    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let words: Vec<_> = arguments
        .iter()
        .map(|word| word.to_string_lossy())
        .collect();
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    match words[..] {
        ["compare", ref options @ ..] => compare::run(&shell, options),
        [] | ["help"] | [.., "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["cross"] => cross::run(&shell),
        ["demo"] => demo::run(&shell),
        ["dist", ref options @ ..] => dist::run(&shell, options),
        ["freeze"] => release::freeze(&shell),
        ["generate"] => generate::run(&shell),
        ["test"] => test::run(&shell),
        ["test", "--all"] => test::run_all(&shell),
        ["test", "--only", name] => test::run_only(&shell, name),
        ["web"] => js::serve(&shell),
        ["web", "--build"] => js::build_page(&shell),
        ["weights"] => generate::weights(&shell),
        _ => bail!("there is no command `{}`\n\n{USAGE}", words.join(" ")),
    }
}
