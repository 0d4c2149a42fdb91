//! Writes each file that repeats what the Rust source declares.

mod builders;
mod catalog;
mod header;
mod manual;
mod python;
mod python_source;
mod python_types;
mod typescript;
mod vba;

use std::path::Path;

use anyhow::Result;
use xshell::Shell;

fn main() -> Result<()> {
    let shell = workspace()?;
    for (path, text) in generate(&shell)? {
        shell.write_file(path, text)?;
        println!("Wrote {path}");
    }
    Ok(())
}

fn workspace() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    Ok(shell)
}

/// Each generated file's path and text.
fn generate(shell: &Shell) -> Result<Vec<(&'static str, String)>> {
    let bindings = header::parse(shell)?;
    let catalog = catalog::Catalog::read()?;
    Ok(vec![
        (
            "crates/gridrules/src/any/builders.rs",
            builders::module(&catalog),
        ),
        ("docs/options.md", manual::page(&catalog)),
        (
            "bindings/js/src/generated.ts",
            typescript::module(&catalog)?,
        ),
        (
            "bindings/python/gridrules/_native.pyi",
            python::stub(shell, &catalog)?,
        ),
        ("include/gridrules.h", header::text(&bindings)?),
        ("bindings/vba/GridRulesApi.bas", vba::module(&bindings)?),
    ])
}

#[test]
fn the_committed_files_are_fresh() -> Result<()> {
    let shell = workspace()?;
    for (path, text) in generate(&shell)? {
        // Git may convert line endings.
        assert!(
            shell.read_file(path)?.lines().eq(text.lines()),
            "{path} is stale: run `cargo xtask generate`"
        );
    }
    Ok(())
}
