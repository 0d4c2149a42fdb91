//! The licence notices of the code that is compiled into a package.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::Checkout;
use crate::setup;

/// Cargo's name for this machine's target.
pub const HOST: &str = "host-tuple";

const CRATES: &str = "LICENSE-CRATES.txt";
const STANDARD_LIBRARY: &str = "LICENSE-RUST.html";
const FONT: &str = "LICENSE-FONT.txt";

/// Pinned, since [`check`] reads its output.
const TOOL: &str = "cargo-bundle-licenses";
const TOOL_VERSION: &str = "5.0.0";
/// What the tool cannot find by itself.
const SUPPLIED: &str = "crates/xtask/src/dist/notices.yaml";

/// Writes to `folder` the notices for the crate that is in `binding`.
pub fn write(shell: &Shell, checkout: &Checkout, binding: &str, folder: &Path) -> Result<()> {
    let _inside = shell.push_dir(checkout.root.join(binding));
    let tool = setup::cargo_tool(shell, TOOL, TOOL_VERSION)?;
    cmd!(shell, "{tool} --format yaml --prefer MIT --output")
        .arg(folder.join(CRATES))
        .args([
            "--previous".as_ref(),
            checkout.root.join(SUPPLIED).as_path(),
        ])
        // Its warnings are mostly of texts and crates that are left out or never linked.
        .env("RUST_LOG", "error")
        .run()?;
    let sysroot = PathBuf::from(cmd!(shell, "rustc --print sysroot").read()?);
    let source = sysroot.join("share/doc/rust/COPYRIGHT-library.html");
    shell
        .copy_file(source, folder.join(STANDARD_LIBRARY))
        .context("the notices of Rust's standard library are needed, which rustup installs")
}

/// [`write`], for a package that draws pictures. The tool sees only the licence of the font's crate.
pub fn write_with_font(
    shell: &Shell,
    checkout: &Checkout,
    binding: &str,
    folder: &Path,
) -> Result<()> {
    write(shell, checkout, binding, folder)?;
    let _inside = shell.push_dir(&checkout.root);
    let crates = cmd!(shell, "cargo metadata --locked --format-version 1").read()?;
    let find = "import json, sys; print(*(own['manifest_path'] \
        for own in json.load(sys.stdin.buffer)['packages'] if own['name'] == 'notosans'))";
    let manifest = shell
        .cmd(&checkout.python)
        .args(["-c", find])
        .stdin(crates)
        .read()?;
    let source = Path::new(&manifest).with_file_name("fonts/LICENSE_OFL.txt");
    Ok(shell.copy_file(source, folder.join(FONT))?)
}

pub fn remove(shell: &Shell, folder: &Path) -> Result<()> {
    shell.remove_path(folder.join(FONT))?;
    shell.remove_path(folder.join(CRATES))?;
    Ok(shell.remove_path(folder.join(STANDARD_LIBRARY))?)
}

/// Fails unless `folder` has a notice for all that `binding` links on these targets.
pub fn check(
    shell: &Shell,
    checkout: &Checkout,
    binding: &str,
    targets: &[&str],
    folder: &Path,
) -> Result<()> {
    ensure!(
        shell
            .read_file(folder.join(STANDARD_LIBRARY))?
            .contains("The Rust Standard Library"),
        "{STANDARD_LIBRARY} is not the notice of Rust's standard library"
    );
    let manifest = checkout.root.join(binding).join("Cargo.toml");
    let tree = cmd!(shell, "cargo tree --locked --manifest-path {manifest}")
        .args(["--edges=normal,no-proc-macro", "--prefix=none"])
        .args(targets.iter().map(|target| format!("--target={target}")))
        .read()?;
    ensure!(
        !tree.contains("notosans ") || shell.path_exists(folder.join(FONT)),
        "{FONT} is missing"
    );
    let missing = without_notice(&tree, &shell.read_file(folder.join(CRATES))?);
    ensure!(
        missing.is_empty(),
        "{CRATES} lacks the licence of {missing:?}: see {SUPPLIED}"
    );
    Ok(())
}

/// The crates in the output of `cargo tree` whose licence text is not in `notices`.
fn without_notice<'a>(tree: &'a str, notices: &str) -> BTreeSet<&'a str> {
    let complete: BTreeSet<_> = notices
        .split("\n- package_name: ")
        .filter(|entry| entry.contains("text: ") && !entry.contains("text: NOT FOUND"))
        .filter_map(|entry| {
            let (name, rest) = entry.split_once("\n  package_version: ")?;
            Some(format!("{name} v{}", rest.lines().next()?))
        })
        .collect();
    tree.lines()
        .filter_map(|line| line.split(" (").next())
        .filter(|name| !name.is_empty() && !name.starts_with("gridrules"))
        .filter(|&name| !complete.contains(name))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notice_needs_the_right_version_and_a_text() {
        let notices = "\
third_party_libraries:
- package_name: noted
  package_version: 1.0.0
  licenses:
  - license: MIT
    text: Copyright
- package_name: textless
  package_version: 1.0.0
  licenses:
  - license: MIT
    text: NOT FOUND
";
        let tree = "\
gridrules-c v0.1.0 (/clone/bindings/c)
noted v1.0.0
noted v1.0.0 (*)
noted v2.0.0

textless v1.0.0
absent v1.0.0
";
        assert_eq!(
            without_notice(tree, notices),
            ["absent v1.0.0", "noted v2.0.0", "textless v1.0.0"].into()
        );
    }
}
