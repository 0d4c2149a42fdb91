//! `cargo xtask test`: the format checks, lints and tests.

use std::io::{self, Write};
use std::path::Path;
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::limit::limited_stage;
use crate::stage::stage;
use crate::test_build::TestBuild;
use crate::{c, heavy, js, release};

/// In the path of each Rust test that needs `GRIDRULES_DATA`. Cargo reports them as ignored.
pub const NEEDS_DATA: &str = "published";

pub fn run(shell: &Shell) -> Result<()> {
    default_checks(shell).map(drop)
}

pub fn run_all(shell: &Shell) -> Result<()> {
    // The default run would pass over the C tests' check of memory.
    cmd!(shell, "valgrind --version")
        .read()
        .context("--all needs valgrind")?;
    let TestBuild { shell, python, .. } = default_checks(shell)?;
    heavy::CHECKS
        .iter()
        .try_for_each(|(name, check)| stage(name, || check(&shell, &python)))
}

pub fn run_only(shell: &Shell, name: &str) -> Result<()> {
    let check = heavy::find(name)?;
    let TestBuild { shell, python, .. } = TestBuild::new(shell)?;
    stage(name, || check(&shell, &python))
}

fn default_checks(shell: &Shell) -> Result<TestBuild> {
    stage("default checks", || {
        release::check_copy(shell)?;
        let build = TestBuild::new(shell)?;
        let python = &build.python;
        side_by_side(
            &build.shell,
            |shell| check_python(shell, python),
            |shell| {
                check_rust(shell)?;
                limited_stage("C tests", || c::test(shell, &build.libraries))
            },
        )?;
        anyhow::Ok(build)
    })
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

fn check_rust(shell: &Shell) -> Result<()> {
    let tests = || tuned(cmd!(shell, "cargo test --workspace"));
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
        ("clippy", clippy),
        ("rustdoc", doc.env("RUSTDOCFLAGS", "-D warnings")),
        ("Rust tests", tests()),
    ])?;
    if shell.var_os("GRIDRULES_DATA").is_none() {
        eprintln!("== Rust tests on published data: skipped, since GRIDRULES_DATA is not set");
        return Ok(());
    }
    let on_data = tests().args(["--tests", "--", "--ignored", NEEDS_DATA]);
    run_each([("Rust tests on published data", on_data)])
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
        limited_stage(name, || {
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
