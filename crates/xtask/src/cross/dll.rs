//! Checks that Excel can load a DLL and find its functions.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::target::Target;

/// Part of every Windows from 10 on, as are the `api-ms-win-core-` sets.
const SYSTEM_DLLS: [&str; 6] = [
    "bcryptprimitives.dll",
    "kernel32.dll",
    "msvcrt.dll",
    "ntdll.dll",
    "userenv.dll",
    "ws2_32.dll",
];

/// Fails unless `dll` exports just the header's functions, and imports just system DLLs.
pub fn check(shell: &Shell, target: &Target, dll: &Path) -> Result<()> {
    let objdump = target.tool("objdump");
    let dump = cmd!(shell, "{objdump} --private-headers {dll}")
        .env("LC_ALL", "C")
        .read()?;
    let exports = check_exports(&dump, &shell.read_file("include/gridrules.h")?)?;
    let imports = check_imports(&dump)?;
    eprintln!("{exports} undecorated exports; imports {imports}");
    Ok(())
}

/// VBA looks a function up by its plain name, so `gr_step@16` would not be found.
fn check_exports(dump: &str, header: &str) -> Result<usize> {
    let declared: BTreeSet<_> = header
        .split("GR_CALL")
        .filter_map(|rest| rest.split_once('('))
        .filter_map(|(before, _)| before.split_whitespace().last())
        .filter(|name| name.starts_with("gr_"))
        .collect();
    let exported: BTreeSet<_> = dump
        .lines()
        .skip_while(|line| !line.starts_with("[Ordinal/Name Pointer] Table"))
        .take_while(|line| !line.is_empty())
        .filter(|line| line.starts_with("\t["))
        .filter_map(|line| line.split_whitespace().last())
        .collect();
    ensure!(!exported.is_empty(), "objdump lists no exports");
    ensure!(
        exported == declared,
        "declared but not exported: {:?}; exported but not declared: {:?}",
        &declared - &exported,
        &exported - &declared
    );
    Ok(exported.len())
}

/// Any other import, such as MinGW's run-time library, would have to ship with the workbook.
fn check_imports(dump: &str) -> Result<String> {
    let imports: Vec<_> = dump
        .lines()
        .filter_map(|line| line.strip_prefix("\tDLL Name: "))
        .map(str::to_ascii_lowercase)
        .collect();
    ensure!(!imports.is_empty(), "objdump lists no imports");
    for name in &imports {
        ensure!(
            SYSTEM_DLLS.contains(&name.as_str()) || name.starts_with("api-ms-win-core-"),
            "the DLL imports {name}, which is not a known part of Windows"
        );
    }
    Ok(imports.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "\
#define GR_CALL __attribute__((stdcall))
int32_t GR_CALL gr_free(int32_t handle);
/** Like gr_free(), for every handle. */
int32_t GR_CALL gr_free_all(void);
";
    const DUMP: &str = "\
\tDLL Name: KERNEL32.dll
\tDLL Name: msvcrt.dll

[Ordinal/Name Pointer] Table
\t[   0] gr_free
\t[   1] gr_free_all

\t[   0] another table
";

    #[test]
    fn a_sound_dll_passes() {
        assert_eq!(check_exports(DUMP, HEADER).unwrap(), 2);
        assert_eq!(check_imports(DUMP).unwrap(), "kernel32.dll, msvcrt.dll");
    }

    #[test]
    fn a_decorated_export_is_named() {
        let dump = DUMP.replace("gr_free_all", "gr_free_all@0");
        let error = check_exports(&dump, HEADER).unwrap_err();
        assert!(error.to_string().contains("gr_free_all@0"));
    }

    #[test]
    fn a_foreign_import_is_named() {
        let error = check_imports(&DUMP.replace("msvcrt", "libgcc_s_dw2-1")).unwrap_err();
        assert!(error.to_string().contains("libgcc_s_dw2-1.dll"));
    }

    #[test]
    fn a_dump_in_another_format_fails() {
        assert!(check_exports("", "").is_err());
        assert!(check_imports("").is_err());
    }
}
