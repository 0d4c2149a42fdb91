//! `cargo xtask test`: the format checks, lints and tests.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::stage::stage;
use crate::{c, heavy, js, release, setup};

pub fn run(shell: &Shell) -> Result<()> {
    stage("default checks", || {
        release::check_copy(shell)?;
        // The VBA tests, among the Python ones, call the C library too.
        let (python, c_libraries) = side_by_side(shell, quick_setup, |shell| {
            stage("C library", || c::build(shell))
        })?;
        side_by_side(
            shell,
            |shell| check_python(shell, &python),
            |shell| {
                check_rust(shell, &python)?;
                stage("C tests", || c::test(shell, &c_libraries))
            },
        )
    })?;
    Ok(())
}

pub fn run_all(shell: &Shell) -> Result<()> {
    // The default run would pass over the C tests' check of memory.
    cmd!(shell, "valgrind --version")
        .read()
        .context("--all needs valgrind")?;
    run(shell)?;
    let python = setup::tools(shell)?;
    heavy::CHECKS
        .iter()
        .try_for_each(|(name, check)| stage(name, || check(shell, &python)))
}

pub fn run_only(shell: &Shell, name: &str) -> Result<()> {
    let check = heavy::find(name)?;
    let python = quick_setup(shell)?;
    stage(name, || check(shell, &python))
}

/// The last of the optimiser's passes cost more time than a cold test run can spare.
fn quick_setup(shell: &Shell) -> Result<PathBuf> {
    let shell = shell.clone();
    shell.set_var("CARGO_PROFILE_RELEASE_LTO", "off");
    shell.set_var("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "4");
    setup::run(&shell)
}

/// Most steps keep only one core busy, so two lines of them run at once.
fn side_by_side<A: Send, B>(
    shell: &Shell,
    first: impl FnOnce(&Shell) -> Result<A> + Send,
    second: impl FnOnce(&Shell) -> Result<B>,
) -> Result<(A, B)> {
    let own_shell = shell.clone();
    thread::scope(|scope| {
        let first = scope.spawn(move || first(&own_shell));
        let second = second(shell);
        let first = first.join().map_err(|_| anyhow!("a step panicked"))?;
        Ok((first?, second?))
    })
}

fn check_rust(shell: &Shell, python: &Path) -> Result<()> {
    // The tests select the packages that the C library was built with, and so reuse that build.
    let tests = cmd!(shell, "cargo test --workspace --exclude gridrules-python");
    let clippy = cmd!(
        shell,
        "cargo clippy --workspace --all-targets --all-features -- -D warnings"
    );
    let doc = cmd!(
        shell,
        "cargo doc --no-deps --package gridrules --package gridrules-bots"
    );
    let rustfmt = || cmd!(shell, "cargo fmt --all --check");
    let modules = format!("--manifest-path={}/Cargo.toml", js::FOLDER);
    run_each([
        ("rustfmt", rustfmt()),
        ("rustfmt, WebAssembly", rustfmt().arg(modules)),
        ("clippy", clippy.env("PYO3_PYTHON", python)),
        ("rustdoc", doc.env("RUSTDOCFLAGS", "-D warnings")),
        ("Rust tests", tuned(tests)),
    ])
}

fn check_python(shell: &Shell, python: &Path) -> Result<()> {
    let pytest = || cmd!(shell, "{python} -m pytest");
    run_each([
        ("ruff check", cmd!(shell, "{python} -m ruff check")),
        (
            "ruff format",
            cmd!(shell, "{python} -m ruff format --check"),
        ),
        ("mypy", cmd!(shell, "{python} -m mypy")),
        ("Python tests", tuned(pytest())),
        (
            "Python worked games, portable kernel",
            portable(pytest().arg("bindings/python/tests/test_vectors.py")),
        ),
    ])
}

/// Prints each command's output whole, so that the other line's does not break it up.
fn run_each<'a>(checks: impl IntoIterator<Item = (&'a str, Cmd<'a>)>) -> Result<()> {
    checks.into_iter().try_for_each(|(name, command)| {
        stage(name, || {
            let heading = format!("$ {command}\n");
            let output = command.ignore_status().output()?;
            io::stdout()
                .write_all(&[heading.into_bytes(), output.stderr, output.stdout].concat())?;
            ensure!(output.status.success(), "{}", output.status);
            Ok(())
        })
    })
}

const KERNEL_VARIABLE: &str = "GRIDRULES_KERNEL";

fn tuned(command: Cmd) -> Cmd {
    command.env_remove(KERNEL_VARIABLE)
}

fn portable(command: Cmd) -> Cmd {
    command.env(KERNEL_VARIABLE, "portable")
}
