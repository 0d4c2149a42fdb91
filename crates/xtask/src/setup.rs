//! The virtual environment that holds the development tools and a fresh build of the package.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::stage::stage;

const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };
const VENV: &str = ".venv";
const REQUIREMENTS: &str = "requirements-dev.txt";

/// The interpreter of a virtual environment.
pub fn python_in(venv: &Path) -> PathBuf {
    venv.join(VENV_PROGRAMS).join("python")
}

/// Brings the tools in `.venv` up to date, and gives the path of its Python.
pub fn tools(shell: &Shell) -> Result<PathBuf> {
    let venv = shell.current_dir().join(VENV);
    let python = python_in(&venv);
    stage("Python tools", || install_tools(shell, &venv, &python))?;
    Ok(python)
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

fn install_tools(shell: &Shell, venv: &Path, python: &Path) -> Result<()> {
    let requirements = shell.read_file(REQUIREMENTS)?;
    let stamp = venv.join(REQUIREMENTS);
    if shell
        .read_file(&stamp)
        .is_ok_and(|installed| installed == requirements)
    {
        return Ok(());
    }
    // This keeps what an existing environment holds, and finishes one that was left half made.
    cmd!(shell, "{SYSTEM_PYTHON} -m venv {venv}")
        .run()
        .context("Python 3.10 or newer is needed, with its venv module")?;
    cmd!(
        shell,
        "{python} -m pip install --quiet --requirement {REQUIREMENTS}"
    )
    .run()?;
    Ok(shell.write_file(stamp, requirements)?)
}
