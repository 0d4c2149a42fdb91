//! Builds and checks the JavaScript package and its page.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use crate::limit::limited_stage;
use crate::setup;
use crate::stage::stage;

/// A Cargo workspace of its own, and the npm package.
pub const FOLDER: &str = "bindings/js";
pub const TARGET: &str = "wasm32-unknown-unknown";

const PROFILES: [(&str, [&str; 2]); 2] = [
    ("small", ["rules", "notation"]),
    ("release", ["batch", "bots"]),
];
const NETWORKS: &str = "../../crates/gridrules-bots/src/twenty48";
/// conda-forge has this version with the target.
const CONDA_RUST: &str = "1.96.0";
const GECKODRIVER: &str = "0.37.1";

/// `cargo xtask web`.
pub fn serve(shell: &Shell) -> Result<()> {
    build_page(shell)?;
    script(&inside(shell), "serve")
}

pub fn build_page(shell: &Shell) -> Result<()> {
    build(shell)?;
    script(&inside(shell), "build:page")
}

/// Writes the package's `wasm/` and `dist/`.
pub fn build(shell: &Shell) -> Result<()> {
    let shell = &inside(shell);
    stage("npm packages", || install(shell))?;
    stage("WebAssembly", || {
        compile(shell)?;
        cmd!(shell, "cargo run --locked --package gridrules-js-glue").run()?;
        let read = |name| shell.read_binary_file(format!("{NETWORKS}/{name}.weights"));
        let both = [read("built_in")?, read("endgame")?].concat();
        anyhow::Ok(shell.write_file("wasm/network.weights", both)?)
    })?;
    shell.remove_path("dist")?;
    script(shell, "build")
}

/// `python` opens what the page downloads.
pub fn check(shell: &Shell, python: &Path) -> Result<()> {
    build_page(shell)?;
    let shell = &inside(shell);
    shell.set_var("PYTHON", python);
    find_geckodriver(shell)?;
    cmd!(shell, "cargo clippy --locked --workspace -- -D warnings").run()?;
    check_without_kernels(shell)?;
    ["lint", "test", "test:page", "test:engines"]
        .into_iter()
        .try_for_each(|name| limited_stage(name, || script(shell, name)))
}

/// Debian has no package of it.
fn find_geckodriver(shell: &Shell) -> Result<()> {
    if cmd!(shell, "geckodriver --version").read().is_ok() {
        return Ok(());
    }
    let prefix = setup::cache()?.join(format!("geckodriver-{GECKODRIVER}"));
    if !shell.path_exists(prefix.join("bin/geckodriver")) {
        from_conda_forge(shell, &prefix, &[format!("geckodriver={GECKODRIVER}")])
            .context("Firefox's test needs geckodriver or micromamba")?;
    }
    let path = shell.var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain([prefix.join("bin")]);
    shell.set_var("PATH", env::join_paths(folders)?);
    Ok(())
}

fn from_conda_forge(shell: &Shell, prefix: &Path, packages: &[String]) -> xshell::Result<()> {
    cmd!(shell, "micromamba create --yes --quiet --prefix {prefix}")
        .args(["--channel", "conda-forge"])
        .args(packages)
        .run()
}

pub fn npm(shell: &Shell) -> Cmd<'_> {
    shell.cmd(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

fn script(shell: &Shell, name: &str) -> Result<()> {
    Ok(npm(shell).args(["run", "--silent", name]).run()?)
}

fn inside(shell: &Shell) -> Shell {
    let inside = shell.clone();
    inside.change_dir(FOLDER);
    // The glue's program looks for the modules there.
    inside.set_var("CARGO_TARGET_DIR", inside.current_dir().join("target"));
    inside
}

fn install(shell: &Shell) -> Result<()> {
    let (lock, stamp) = (shell.read_file("package-lock.json")?, "node_modules/.lock");
    if shell.read_file(stamp).is_ok_and(|done| done == lock) {
        return Ok(());
    }
    (npm(shell).args(["ci", "--no-audit", "--no-fund"]).run())
        .context("Node.js 20.19 or newer is needed, with npm")?;
    Ok(shell.write_file(stamp, lock)?)
}

fn compile(shell: &Shell) -> Result<()> {
    for (profile, modules) in PROFILES {
        cargo_for_wasm(shell, "build")?
            .args(["--profile", profile])
            .args(modules.map(|name| format!("--package=gridrules-js-{name}")))
            .run()?;
    }
    Ok(())
}

/// The core has no kernels for WebAssembly without simd128, as for 32-bit Windows and many others.
fn check_without_kernels(shell: &Shell) -> Result<()> {
    let check = cargo_for_wasm(shell, "check")?.arg("--package=gridrules-js-bots");
    Ok(check.env("RUSTFLAGS", "-Dwarnings").run()?)
}

fn cargo_for_wasm<'a>(shell: &'a Shell, command: &str) -> Result<Cmd<'a>> {
    let [cargo, rustc] = toolchain(shell)?;
    let cargo = cmd!(shell, "{cargo} {command} --locked --target {TARGET}");
    // The variable would replace the flags in `.cargo/config.toml`.
    Ok(cargo.env("RUSTC", rustc).env_remove("RUSTFLAGS"))
}

/// A Cargo and a compiler that have the target: rustup's, or conda-forge's where rustup cannot add it.
fn toolchain(shell: &Shell) -> Result<[PathBuf; 2]> {
    let usual = ["cargo", "rustc"].map(PathBuf::from);
    let libraries = cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?;
    if shell.path_exists(libraries) {
        return Ok(usual);
    }
    let prefix = setup::cache()?.join(format!("rust-{CONDA_RUST}-{TARGET}"));
    if !shell.path_exists(prefix.join("lib/rustlib").join(TARGET)) {
        if cmd!(shell, "rustup target add {TARGET}").run().is_ok() {
            return Ok(usual);
        }
        let packages = ["rust".to_owned(), format!("rust-std-{TARGET}")];
        let packages = packages.map(|name| format!("{name}={CONDA_RUST}"));
        from_conda_forge(shell, &prefix, &packages)
            .with_context(|| format!("Rust's target {TARGET} needs rustup or micromamba"))?;
    }
    Ok(usual.map(|program| prefix.join("bin").join(program)))
}
