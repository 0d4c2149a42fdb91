//! The crates.

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use super::{Checkout, Package, VERSION, archive};
use crate::stage::stage;

pub const PACKAGE: Package = Package {
    name: "rust",
    build,
    check,
};

const CRATES: [&str; 3] = ["gridrules", "gridrules-bots", "gridrules-cli"];

fn build(shell: &Shell, checkout: &Checkout) -> Result<()> {
    package(shell, checkout)
        .args(["--no-verify", "--target-dir", "."])
        .run()?;
    for name in CRATES {
        shell.copy_file(format!("package/{name}-{VERSION}.crate"), &checkout.dist)?;
    }
    Ok(())
}

/// Like the other packages, the crates are made of the files as they are, committed or not.
fn package<'a>(shell: &'a Shell, checkout: &Checkout) -> Cmd<'a> {
    let manifest = checkout.root.join("Cargo.toml");
    cmd!(shell, "cargo package --locked --allow-dirty")
        .args(["--manifest-path".as_ref(), manifest.as_os_str()])
        .args(CRATES.map(|name| format!("--package={name}")))
}

fn check(shell: &Shell, checkout: &Checkout) -> Result<()> {
    stage("crate files", || test_crate_files(shell, checkout))?;
    stage("cargo package", || package(shell, checkout).run())?;
    stage("cargo add", || play_from_git(shell, checkout))
}

/// The examples in the docs play games, with bots too, and include the crates' manuals.
fn test_crate_files(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let _inside = shell.push_dir(shell.create_dir("unpacked")?);
    let folders = CRATES.map(|name| format!("{name}-{VERSION}"));
    for folder in &folders {
        archive::unpack(shell, checkout, &checkout.built(shell, folder, ".crate")?)?;
        checkout.check_licence(shell, folder)?;
    }
    let manifest = format!(
        "workspace = {{ resolver = '3', members = {folders:?} }}\n\
         patch.crates-io.gridrules.path = 'gridrules-{VERSION}'\n\
         patch.crates-io.gridrules-bots.path = 'gridrules-bots-{VERSION}'\n"
    );
    shell.write_file("Cargo.toml", manifest)?;
    Ok(cmd!(shell, "cargo test --quiet --doc").run()?)
}

fn play_from_git(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let url = checkout.url(shell)?;
    cmd!(shell, "cargo new --quiet --vcs none play").run()?;
    let _inside = shell.push_dir("play");
    shell.copy_file(checkout.consumer("play.rs"), "src/main.rs")?;
    cmd!(shell, "cargo add --git {url} gridrules gridrules-bots").run()?;
    Ok(cmd!(shell, "cargo run --quiet").run()?)
}
