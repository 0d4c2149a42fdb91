//! `cargo xtask compare`: builds this checkout and the latest release, and sweeps their calls.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::release::RELEASE;
use crate::stage::stage;
use crate::{js, setup};

const SWEEP: &str = "benches/sweep";

pub fn run(shell: &Shell, options: &[&str]) -> Result<()> {
    let python = setup::tools(shell)?;
    let cache = shell.current_dir().join("target/compare").join(RELEASE);
    let sweep = || {
        cmd!(shell, "{python} {SWEEP}/sweep.py {options...}")
            .args(["--release".as_ref(), cache.as_path()])
            .quiet()
    };
    if let [.., "--help" | "-h"] = options {
        return Ok(sweep().run()?);
    }
    // This checks the options too, so that a slip need not wait for the builds.
    let languages = sweep().arg("--list-languages").read()?;

    let release = &check_out(shell, &cache.join("source"))?;
    let sources = shell.current_dir().join(SWEEP);
    for language in languages.lines() {
        stage(&format!("both builds for {language}"), || {
            match language {
                "python" => {
                    install_wheel(release, &python, &cache)?;
                    setup::run(shell)?;
                }
                "rust" => {
                    copy_changes(release, &sources.join("rust"), "crates/sweep".as_ref())?;
                    // Cargo refuses a feature that the release lacks, even where it is not used.
                    let manifest = release.read_file("crates/sweep/Cargo.toml")?;
                    let manifest = manifest.replace("\"gridrules/pictures\"", "");
                    release.write_file("crates/sweep/Cargo.toml", manifest)?;
                    build(release, &["gridrules-sweep", "--no-default-features"])?;
                    build(shell, &["gridrules-sweep"])?;
                }
                "c" => {
                    build_c_worker(release, &sources)?;
                    build_c_worker(shell, &sources)?;
                }
                _ => {
                    js::build(release)?;
                    js::build(shell)?;
                }
            }
            anyhow::Ok(())
        })?;
    }
    Ok(sweep().run()?)
}

/// Gives a shell in a checkout of the release. It is kept, so that the release is built only once.
fn check_out(shell: &Shell, folder: &Path) -> Result<Shell> {
    if !folder.exists() {
        cmd!(shell, "git clone --quiet --no-checkout . {folder}").run()?;
    }
    let release = shell.clone();
    release.change_dir(folder);
    cmd!(release, "git checkout --quiet {RELEASE}").run()?;
    Ok(release)
}

/// Builds it as pip would.
fn install_wheel(release: &Shell, python: &Path, site: &Path) -> Result<()> {
    if site.join("gridrules").exists() {
        return Ok(());
    }
    cmd!(
        release,
        "{python} -m maturin build --release --interpreter {python} --out wheels"
    )
    .run()?;
    let wheels = release.read_dir("wheels")?;
    Ok(cmd!(
        release,
        "{python} -m pip install --quiet --no-deps --target {site} {wheels...}"
    )
    .run()?)
}

/// Builds a package where the sweep looks for it.
fn build(checkout: &Shell, package: &[&str]) -> Result<()> {
    Ok(cmd!(
        checkout,
        "cargo build --release --target-dir target --package {package...}"
    )
    .run()?)
}

fn build_c_worker(checkout: &Shell, sources: &Path) -> Result<()> {
    build(checkout, &["gridrules-c"])?;
    let source = sources.join("c/worker.c");
    Ok(cmd!(
        checkout,
        "cc -std=c99 -O2 -Iinclude {source} -Ltarget/release -lgridrules"
    )
    .args(["-o", "target/release/sweep-c"])
    .run()?)
}

/// Copies a folder into the release, and leaves alone what is the same, which Cargo would rebuild.
fn copy_changes(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return (shell.read_dir(from)?.iter())
            .try_for_each(|path| copy_changes(shell, path, &to.join(path.strip_prefix(from)?)));
    }
    let text = shell.read_file(from)?;
    if !shell.read_file(to).is_ok_and(|copy| copy == text) {
        shell.write_file(to, text)?;
    }
    Ok(())
}
