//! The checks that are too heavy for the default run. Each sets up what it needs.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{c, js, setup};

/// Is given the Python of `.venv`, which holds a fresh build of the package.
pub type Check = fn(&Shell, &Path) -> Result<()>;

/// A Python partner needs a line here, its tests, and its pin in `requirements-partners.txt`.
pub const CHECKS: &[(&str, Check)] = &[
    ("ignored", |shell, _| ignored_rust_tests(shell)),
    ("unoptimised", |shell, _| unoptimised_kernels(shell)),
    ("js", js::check),
    ("python", every_python_test),
    ("sb3", |shell, python| partner(shell, python, "sb3")),
    ("ray", |shell, python| partner(shell, python, "ray")),
    ("torchrl", |shell, python| partner(shell, python, "torchrl")),
    ("jax", |shell, python| partner(shell, python, "jax")),
    ("pettingzoo", |shell, python| {
        partner(shell, python, "pettingzoo")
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
    Ok(cmd!(
        shell,
        "cargo test --workspace --exclude gridrules-python --tests -- --ignored"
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
    Ok(test().env("RUST_MIN_STACK", stack).run()?)
}

/// The default Python tests again, now with those of plots and video.
fn every_python_test(shell: &Shell, python: &Path) -> Result<()> {
    // The VBA tests call it.
    c::build(shell)?;
    pytest(shell, python, &[])
}

fn partner(shell: &Shell, python: &Path, name: &str) -> Result<()> {
    let tests = format!("bindings/python/tests_trainers/test_{name}.py");
    pytest(shell, python, &[&tests])
}

/// Runs tests with the partners' packages in front of those of `.venv`.
fn pytest(shell: &Shell, python: &Path, paths: &[&str]) -> Result<()> {
    let partners = setup::partners(shell, python)?;
    cmd!(shell, "{python} -m pytest --forbid-skips {paths...}")
        .env("PYTHONPATH", partners)
        .run()?;
    Ok(())
}
