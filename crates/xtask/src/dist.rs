//! `cargo xtask dist`: the folder that an Excel user gets.

use std::env::consts::ARCH;
use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::cross::target::{DLL, WIN32, WIN64, build_native_dll};
use crate::setup;
use crate::stage::stage;

const VBA: &str = "bindings/vba";
const WORKBOOK: &str = "dist/gridrules.xlsm";
const MODULES: &str = "dist/modules";

pub fn run(shell: &Shell) -> Result<()> {
    let python = setup::run(shell)?;
    let dist = shell.create_dir("dist")?;
    stage("workbook", || {
        cmd!(shell, "{python} {VBA}/build_workbook.py {WORKBOOK}").run()
    })?;
    stage("modules", || write_modules(shell))?;
    shell.copy_file("LICENSE", &dist)?;

    let mut summary = vec![format!("Wrote {WORKBOOK} and {MODULES}")];
    for (folder, arch, target) in [("win64", "x86_64", WIN64), ("win32", "x86", WIN32)] {
        let shipped = format!("dist/{folder}/{DLL}");
        // An earlier run's DLL must not pass for this one's.
        shell.remove_path(&shipped)?;
        let built = if cfg!(windows) && arch == ARCH {
            stage(folder, || build_native_dll(shell))?
        } else if let Err(missing) = target.prepare(shell) {
            summary.push(format!("Left out {shipped}: {missing}"));
            continue;
        } else {
            stage(folder, || target.build(shell))?
        };
        shell.copy_file(built, shell.create_dir(dist.join(folder))?)?;
        summary.push(format!("Wrote {shipped}"));
    }
    println!("{}", summary.join("\n"));
    Ok(())
}

/// Copies the modules that users import into workbooks of their own.
fn write_modules(shell: &Shell) -> Result<()> {
    shell.remove_path(MODULES)?;
    let sources = shell.current_dir().join(VBA);
    for path in shell.read_dir(&sources)? {
        if path
            .extension()
            .is_some_and(|end| end == "bas" || end == "cls")
        {
            let source = shell.read_file(&path)?;
            // The VBA editor misreads a class file's heading unless its lines end in CRLF.
            let text: String = source.lines().flat_map(|line| [line, "\r\n"]).collect();
            shell.write_file(Path::new(MODULES).join(path.strip_prefix(&sources)?), text)?;
        }
    }
    Ok(())
}
