//! The C header, through cbindgen.
//!
//! cbindgen skips `extern "system"` functions, and cannot put a macro between a return type and a
//! name, where MSVC wants the calling convention. So it reads a copy of the source in which they
//! are `extern "C"`, with the macro as the start of their names.

use anyhow::{Error, Result};
use cbindgen::{Bindings, Builder, Config};
use xshell::Shell;

/// Starts each parsed function's name.
pub const CALL_MARK: &str = "GR_CALL_";

pub fn parse(shell: &Shell) -> Result<Bindings> {
    let copy = shell.create_temp_dir()?;
    let marked = format!(r#"extern "C" fn {CALL_MARK}"#);
    let sources = shell.current_dir().join("bindings/c/src");
    for path in shell.read_dir(&sources)? {
        let source = shell.read_file(&path)?;
        shell.write_file(
            copy.path().join(path.strip_prefix(&sources)?),
            source.replace(r#"extern "system" fn "#, &marked),
        )?;
    }
    let config = Config::from_file(sources.join("../../generate/cbindgen.toml"));
    Ok(Builder::new()
        .with_config(config.map_err(Error::msg)?)
        .with_src(copy.path().join("lib.rs"))
        .generate()?)
}

pub fn text(bindings: &Bindings) -> Result<String> {
    let mut text = Vec::new();
    bindings.write(&mut text);
    Ok(String::from_utf8(text)?.replace(CALL_MARK, "GR_CALL "))
}
