//! The one build that the Rust, C and Python tests share.
//!
//! Its Python package is less optimised than a user's, so it stays out of `.venv` and the sources.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::setup;
use crate::stage::stage;

const PACKAGES: [&str; 3] = ["gridrules", "gridrules_verifiers", "_gridrules_command"];
const MODULE: &str = if cfg!(windows) {
    "gridrules/_native.pyd"
} else {
    "gridrules/_native.abi3.so"
};

pub struct TestBuild {
    /// In this, `cargo test --workspace` reuses the build, and `python` imports its package.
    pub shell: Shell,
    pub python: PathBuf,
    /// The folder of the C libraries.
    pub libraries: PathBuf,
}

impl TestBuild {
    pub fn new(shell: &Shell) -> Result<Self> {
        let (python, shell) = (setup::tools(shell)?, shell.clone());
        shell.set_var("PYO3_PYTHON", &python);
        if cfg!(target_os = "linux") {
            // The interpreter may have no shared library to link.
            shell.set_var("PYO3_BUILD_EXTENSION_MODULE", "1");
        }
        // maturin would build the core again, since the tests turn on other features.
        stage("build", || {
            cmd!(shell, "cargo build --workspace --lib --bins --tests").run()
        })?;
        let target = shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
        let libraries = shell.current_dir().join(target).join("debug");
        let site = stage("Python package", || lay_out(&shell, &python, &libraries))?;
        shell.set_var("PYTHONPATH", site);
        Ok(Self {
            shell,
            python,
            libraries,
        })
    }
}

/// Puts what a wheel would install in a folder of its own, and its dependencies beside `python`.
fn lay_out(shell: &Shell, python: &Path, libraries: &Path) -> Result<PathBuf> {
    let site = libraries.join("python");
    shell.remove_path(&site)?;
    for package in PACKAGES {
        let sources = Path::new("bindings/python").join(package);
        copy_sources(shell, &sources, &site.join(package))?;
    }
    let module = libraries.join(format!("{DLL_PREFIX}_native{DLL_SUFFIX}"));
    shell.copy_file(module, site.join(MODULE))?;

    let written = cmd!(shell, "{python} -m maturin pep517 write-dist-info")
        .args(["--interpreter".as_ref(), python])
        .args(["--metadata-directory".as_ref(), site.as_path()])
        .read()?;
    let folder = written.lines().last().context("maturin named no folder")?;
    let metadata = shell.read_file(site.join(folder).join("METADATA"))?;
    let dependencies = (metadata.lines())
        .filter_map(|line| line.strip_prefix("Requires-Dist: "))
        .filter(|requirement| !requirement.contains("extra =="));
    cmd!(shell, "{python} -m pip install --quiet {dependencies...}").run()?;
    Ok(site)
}

fn copy_sources(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    let to = shell.create_dir(to)?;
    for path in shell.read_dir(from)? {
        let name = path.file_name().context("a source has no name")?;
        match path.extension().and_then(|end| end.to_str()) {
            Some("py" | "pyi" | "typed") => shell.copy_file(&path, &to)?,
            None if path.is_dir() && name != "__pycache__" => {
                copy_sources(shell, &path, &to.join(name))?;
            }
            _ => {}
        }
    }
    Ok(())
}
