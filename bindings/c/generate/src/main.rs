//! Writes the C header and the VBA declarations from one reading of the C library's source.

mod header;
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
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.."));
    Ok(shell)
}

/// Each generated file's path and text.
fn generate(shell: &Shell) -> Result<[(&'static str, String); 2]> {
    let bindings = header::parse(shell)?;
    Ok([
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
