//! `cargo xtask test`: every format check, lint and test.

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::stage::stage;
use crate::{c, setup};

pub fn run(shell: &Shell) -> Result<()> {
    stage("all checks", || {
        let python = &setup::run(shell)?;
        // The VBA tests, among the Python ones, call this library too.
        let c_libraries = stage("C library", || c::build(shell))?;
        // Both kernels get the same selection of packages, so the second run builds nothing.
        let rust_tests = || cmd!(shell, "cargo test --workspace --exclude gridrules-python");
        let pytest = || cmd!(shell, "{python} -m pytest");
        let checks = [
            ("rustfmt", cmd!(shell, "cargo fmt --all --check")),
            (
                "clippy",
                cmd!(
                    shell,
                    "cargo clippy --workspace --all-targets --all-features -- -D warnings"
                )
                .env("PYO3_PYTHON", python),
            ),
            ("Rust tests", tuned(rust_tests())),
            // Doc tests are left out, since they are compiled anew on every run.
            (
                "Rust tests, portable kernel",
                portable(rust_tests().arg("--tests")),
            ),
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
        ];
        checks
            .into_iter()
            .try_for_each(|(name, command)| stage(name, || command.run()))?;
        stage("C tests", || c::test(shell, &c_libraries))
    })
}

const KERNEL_VARIABLE: &str = "GRIDRULES_KERNEL";

fn tuned(command: Cmd) -> Cmd {
    command.env_remove(KERNEL_VARIABLE)
}

fn portable(command: Cmd) -> Cmd {
    command.env(KERNEL_VARIABLE, "portable")
}
