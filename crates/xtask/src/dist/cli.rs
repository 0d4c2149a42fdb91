//! The archive of the command's two programs.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{Checkout, Package, archive, notices};
use crate::stage::stage;

pub const PACKAGE: Package = Package {
    name: "cli",
    build,
    check,
};

const CRATE: &str = "crates/gridrules-cli";
const PROGRAMS: [&str; 2] = ["gridrules", "gridrules-tbp"];

fn build(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let (name, root) = (archive::native_folder(shell, "cli")?, &checkout.root);
    let folder = shell.create_dir(&name)?;
    notices::write_with_font(shell, checkout, CRATE, &folder)?;
    cmd!(shell, "cargo build --release --locked --manifest-path {root}/{CRATE}/Cargo.toml --target-dir {root}/target").run()?;
    for program in PROGRAMS {
        shell.copy_file(
            root.join(format!("target/release/{program}{EXE_SUFFIX}")),
            &folder,
        )?;
    }
    shell.copy_file(root.join("LICENSE"), &folder)?;
    archive::pack(shell, checkout, &name, archive::NATIVE)
}

fn check(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let name = archive::native_folder(shell, "cli")?;
    let folder = shell.current_dir().join(&name);
    archive::unpack(
        shell,
        checkout,
        &checkout.built(shell, &name, archive::NATIVE)?,
    )?;
    checkout.check_licence(shell, &folder)?;
    notices::check(shell, checkout, CRATE, &[notices::HOST], &folder)?;
    stage("archive", || play(shell, &folder))?;
    stage("cargo install", || {
        let url = checkout.url(shell)?;
        cmd!(
            shell,
            "cargo install --locked --root . --git {url} gridrules-cli"
        )
        .run()?;
        play(shell, &shell.current_dir().join("bin"))
    })
}

/// Has one program play a match against the other.
fn play(shell: &Shell, folder: &Path) -> Result<()> {
    let [command, server] = PROGRAMS.map(|program| folder.join(format!("{program}{EXE_SUFFIX}")));
    let report = cmd!(
        shell,
        "{command} versus --program {server} --bot random --json"
    )
    .args(["--matches", "1", "--max-turns", "2", "--timeout", "300"])
    .read()?;
    ensure!(
        report.contains("gridrules attacker") && !report.contains("turn "),
        "the match failed: {report}"
    );
    Ok(())
}
