//! The checks that are too heavy for the default run. Each sets up what it needs.

use std::env;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use crate::limit::limited_stage;
use crate::test::NEEDS_DATA;
use crate::{js, setup};

const PARTNERS: &str = "partners";

/// Is given the shell and the Python of the tests' build.
pub type Check = fn(&Shell, &Path) -> Result<()>;

/// A Python partner needs a line here, its tests, and its pin in `requirements-partners.txt`.
pub const CHECKS: &[(&str, Check)] = &[
    ("ignored", |shell, _| ignored_rust_tests(shell)),
    ("unoptimised", |shell, _| unoptimised_kernels(shell)),
    ("fuzz", |shell, _| fuzz_targets(shell)),
    ("js", js::check),
    // The default Python tests again, now with those of plots and video.
    ("python", |shell, python| {
        pytest(shell, python, PARTNERS, &[])
    }),
    ("sb3", |shell, python| partner(shell, python, "sb3")),
    ("ray", |shell, python| partner(shell, python, "ray")),
    ("torchrl", |shell, python| partner(shell, python, "torchrl")),
    ("jax", |shell, python| partner(shell, python, "jax")),
    ("pettingzoo", |shell, python| {
        partner(shell, python, "pettingzoo")
    }),
    ("datasets", |shell, python| {
        partner(shell, python, "datasets")
    }),
    ("openenv", |shell, python| partner(shell, python, "openenv")),
    // It downloads a model from Hugging Face, and plays it through OpenEnv.
    ("language-model", |shell, python| {
        partner(shell, python, "language_model")
    }),
    // It cannot be installed beside OpenEnv, so it has requirements of its own.
    ("verifiers", |shell, python| {
        pytest(shell, python, "verifiers", &[&tests_of("verifiers")])
    }),
];

pub fn find(name: &str) -> Result<Check> {
    let found = CHECKS.iter().find(|(known, _)| *known == name);
    found.map(|&(_, check)| check).with_context(|| {
        let names: Vec<_> = CHECKS.iter().map(|&(name, _)| name).collect();
        format!(
            "there is no check `{name}`: the checks are {}",
            names.join(", ")
        )
    })
}

fn ignored_rust_tests(shell: &Shell) -> Result<()> {
    let tests = cmd!(shell, "cargo test --workspace --tests");
    run_tests(tests.args(["--", "--ignored", "--skip", NEEDS_DATA]))
}

/// To run them takes a nightly compiler, but any can tell that they still compile.
fn fuzz_targets(shell: &Shell) -> Result<()> {
    Ok(cmd!(
        shell,
        "cargo check --locked --manifest-path fuzz/Cargo.toml"
    )
    .run()?)
}

/// Every game on every kernel as a user's `cargo run` builds them, where frames are far larger.
fn unoptimised_kernels(shell: &Shell) -> Result<()> {
    const WINDOWS_MAIN_STACK: usize = 1 << 20;
    let test = || {
        cmd!(shell, "cargo test --package gridrules --test lanes")
            .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG_ASSERTIONS", "true")
    };
    // Built first, as the compiler reads the same variable and needs more.
    test().arg("--no-run").run()?;
    let stack = WINDOWS_MAIN_STACK.to_string();
    run_tests(test().env("RUST_MIN_STACK", stack))
}

fn partner(shell: &Shell, python: &Path, name: &str) -> Result<()> {
    pytest(shell, python, PARTNERS, &[&tests_of(name)])
}

fn tests_of(partner: &str) -> String {
    format!("bindings/python/tests_trainers/test_{partner}.py")
}

/// Runs tests with a set of partners' packages in front of those of `.venv`.
fn pytest(shell: &Shell, python: &Path, set: &str, paths: &[&str]) -> Result<()> {
    let site = shell.var_os("PYTHONPATH").context("no package was built")?;
    let folders = env::join_paths([site.into(), setup::partners(shell, python, set)?])?;
    let tests = cmd!(shell, "{python} -m pytest --forbid-skips {paths...}");
    run_tests(tests.env("PYTHONPATH", folders))
}

fn run_tests(command: Cmd) -> Result<()> {
    limited_stage("tests", || Ok(command.run()?))
}
