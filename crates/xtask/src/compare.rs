//! `cargo xtask compare`: times this checkout beside the latest release.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::release::RELEASE;
use crate::setup;
use crate::stage::stage;

pub fn run(shell: &Shell, options: &[&str]) -> Result<()> {
    let python = setup::tools(shell)?;
    let release = stage("the release's package", || build_release(shell, &python))?;
    setup::run(shell)?;
    Ok(cmd!(
        shell,
        "{python} benches/sweep/sweep.py {options...} --release {release}"
    )
    .run()?)
}

/// Builds it as pip would, once, and gives the folder that it is installed in.
fn build_release(shell: &Shell, python: &Path) -> Result<PathBuf> {
    let package = shell.current_dir().join("target/compare").join(RELEASE);
    if package.exists() {
        return Ok(package);
    }
    let scratch = shell.create_temp_dir()?;
    let source = scratch.path().join("source");
    cmd!(shell, "git clone --quiet --no-checkout . {source}").run()?;
    let _inside = shell.push_dir(&source);
    cmd!(shell, "git checkout --quiet {RELEASE}").run()?;
    cmd!(
        shell,
        "{python} -m maturin build --release --interpreter {python} --out wheels"
    )
    .run()?;
    let wheels = shell.read_dir("wheels")?;
    cmd!(
        shell,
        "{python} -m pip install --quiet --no-deps --target {package} {wheels...}"
    )
    .run()?;
    Ok(package)
}
