//! The npm package.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Checkout, Package, VERSION, notices};
use crate::js::{self, npm};

pub const PACKAGE: Package = Package {
    name: "js",
    build,
    check,
};

/// It links every crate that the other modules do.
const CRATE: &str = "bindings/js/bots";

fn build(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let _root = shell.push_dir(&checkout.root);
    js::build(shell)?;
    let folder = checkout.root.join(js::FOLDER);
    let _inside = shell.push_dir(&folder);
    let pack = npm(shell).args(["pack", "--silent", "--pack-destination"]);
    let packed = notices::write(shell, checkout, CRATE, &folder)
        .and_then(|()| Ok(pack.arg(&checkout.dist).run()?));
    notices::remove(shell, &folder)?;
    packed
}

fn check(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let tarball = checkout.built(shell, &format!("gridrules-{VERSION}"), ".tgz")?;
    shell.write_file("package.json", r#"{ "type": "module" }"#)?;
    let install = npm(shell).args(["install", "--no-audit", "--no-fund"]);
    install.arg(tarball).run()?;
    let folder = "node_modules/gridrules";
    checkout.check_licence(shell, folder)?;
    notices::check(shell, checkout, CRATE, &[js::TARGET], folder.as_ref())?;
    shell.copy_file(checkout.consumer("play.js"), "play.js")?;
    Ok(cmd!(shell, "node play.js").run()?)
}
