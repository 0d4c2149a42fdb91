//! Zip and gzipped tar files, through Python's standard library, which every platform has alike.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Checkout, VERSION};

/// The extension that this platform's users expect.
pub const NATIVE: &str = if cfg!(windows) { "zip" } else { "tar.gz" };

/// The name of a package's archive for this platform, and of the one folder in it.
pub fn native_folder(shell: &Shell, package: &str) -> Result<String> {
    let platform = cmd!(shell, "rustc --print host-tuple").read()?;
    Ok(format!("gridrules-{package}-{VERSION}-{platform}"))
}

/// Writes `folder`, which is in the current one, to `dist/{folder}.{extension}`.
pub fn pack(shell: &Shell, checkout: &Checkout, folder: &str, extension: &str) -> Result<()> {
    let archive = checkout.dist.join(format!("{folder}.{extension}"));
    let (python, module) = (&checkout.python, module(&archive));
    Ok(cmd!(shell, "{python} -m {module} --create {archive} {folder}").run()?)
}

/// Unpacks `archive` into the current folder.
pub fn unpack(shell: &Shell, checkout: &Checkout, archive: &Path) -> Result<()> {
    let (python, module) = (&checkout.python, module(archive));
    Ok(cmd!(shell, "{python} -m {module} --extract {archive} .").run()?)
}

fn module(archive: &Path) -> &'static str {
    match archive.extension().and_then(|end| end.to_str()) {
        Some("zip" | "whl") => "zipfile",
        _ => "tarfile",
    }
}
