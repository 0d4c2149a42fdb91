//! Installs what the commands need: the tools and the package in `.venv`, and what is heavy in a cache.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::stage::stage;

const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };
const VENV: &str = ".venv";
const TOOLS: &str = "requirements-dev.txt";

/// The interpreter of a virtual environment.
pub fn python_in(venv: &Path) -> PathBuf {
    venv.join(VENV_PROGRAMS).join("python")
}

/// Brings the tools in `.venv` up to date, and gives the path of its Python.
pub fn tools(shell: &Shell) -> Result<PathBuf> {
    let venv = shell.current_dir().join(VENV);
    stage("Python tools", || {
        install(shell, SYSTEM_PYTHON.as_ref(), &venv, TOOLS)
    })?;
    Ok(python_in(&venv))
}

/// Does [`tools`], and builds the package into `.venv`.
pub fn run(shell: &Shell) -> Result<PathBuf> {
    let python = tools(shell)?;
    stage("Python package", || {
        // maturin installs into the active environment, which may be another, and refuses to choose
        // between a virtual and a conda one.
        cmd!(shell, "{python} -m maturin develop --release")
            .env("VIRTUAL_ENV", shell.current_dir().join(VENV))
            .env_remove("CONDA_PREFIX")
            .run()
    })?;
    Ok(python)
}

/// Brings the packages of `requirements-{set}.txt` up to date, and gives the folder from which `python` can import them.
///
/// They take gigabytes, so all checkouts share them. No build of gridrules is among them.
pub fn partners(shell: &Shell, python: &Path, set: &str) -> Result<PathBuf> {
    let ask = |python: &Path, expression: &str| {
        let code = format!("import sys, sysconfig; print({expression})");
        cmd!(shell, "{python} -c {code}").read()
    };
    let version = ask(python, "sys.implementation.cache_tag")?;
    let venv = cache()?.join(format!("{set}-{version}"));
    stage("Python partners", || {
        install(shell, python, &venv, &format!("requirements-{set}.txt"))
    })?;
    Ok(ask(&python_in(&venv), "sysconfig.get_path('platlib')")?.into())
}

/// Builds a program from crates.io unless some checkout already has, and gives its path.
pub fn cargo_tool(shell: &Shell, name: &str, version: &str) -> Result<PathBuf> {
    let root = cache()?.join(format!("{name}-{version}"));
    stage(name, || {
        // Optimising would take longer than it saves, and a tool may ask for it even in a debug build.
        cmd!(
            shell,
            "cargo install --locked --debug --root {root} {name}@{version}"
        )
        .args(["--config", "profile.dev.debug=false"])
        .args(["--config", r#"profile.dev.package."*".opt-level=0"#])
        .run()
    })?;
    Ok(root.join("bin").join(name))
}

/// The folder of what is too heavy for each checkout to have its own.
pub fn cache() -> Result<PathBuf> {
    let home = env::home_dir().context("there is no home folder to keep the heavy tools in")?;
    Ok(home.join(".cache/gridrules-xtask"))
}

/// Makes `venv` with `maker`, and installs a file of requirements, unless that was done before.
fn install(shell: &Shell, maker: &Path, venv: &Path, file: &str) -> Result<()> {
    let requirements = shell.read_file(file)?;
    let stamp = venv.join(file);
    if shell
        .read_file(&stamp)
        .is_ok_and(|installed| installed == requirements)
    {
        return Ok(());
    }
    // This keeps what an existing environment holds, and finishes one that was left half made.
    cmd!(shell, "{maker} -m venv {venv}")
        .run()
        .context("Python 3.10 or newer is needed, with its venv module")?;
    let python = python_in(venv);
    cmd!(
        shell,
        "{python} -m pip install --quiet --requirement {file}"
    )
    .run()?;
    Ok(shell.write_file(stamp, requirements)?)
}
