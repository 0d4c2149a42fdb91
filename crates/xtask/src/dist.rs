//! `cargo xtask dist`: builds the packages, or tries them as their users would.

mod archive;
mod c;
mod cli;
mod excel;
mod js;
mod notices;
mod python;
mod rust;

use std::path::{Path, PathBuf};
use std::process;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::setup;
use crate::stage::stage;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The programs that play a game with an installed package.
const CONSUMERS: &str = "crates/xtask/consumers";

/// What the users of one language get. Both functions start in an empty folder.
struct Package {
    name: &'static str,
    build: fn(&Shell, &Checkout) -> Result<()>,
    check: fn(&Shell, &Checkout) -> Result<()>,
}

const PACKAGES: [&Package; 6] = [
    &python::PACKAGE,
    &rust::PACKAGE,
    &cli::PACKAGE,
    &c::PACKAGE,
    &excel::PACKAGE,
    &js::PACKAGE,
];

/// The clone that the packages come from. Its paths are absolute.
struct Checkout {
    root: PathBuf,
    dist: PathBuf,
    /// The interpreter that has the development tools.
    python: PathBuf,
}

pub fn run(shell: &Shell, arguments: &[&str]) -> Result<()> {
    let (flags, names): (Vec<&str>, Vec<&str>) =
        arguments.iter().partition(|&&word| word == "--check");
    let packages = select(&names)?;
    let checkout = Checkout {
        root: shell.current_dir(),
        dist: shell.current_dir().join("dist"),
        python: setup::tools(shell)?,
    };
    let scratch = shell.create_temp_dir()?;
    let checking = !flags.is_empty();
    if checking {
        build_cheaply(shell, scratch.path());
    } else if names.is_empty() {
        shell.remove_path(&checkout.dist)?;
    }
    shell.create_dir(&checkout.dist)?;

    for package in packages {
        let _inside = shell.push_dir(shell.create_dir(scratch.path().join(package.name))?);
        let (verb, work) = if checking {
            ("check", package.check)
        } else {
            ("build", package.build)
        };
        stage(&format!("{verb} {}", package.name), || {
            work(shell, &checkout)
        })?;
    }
    if !checking {
        for file in shell.read_dir(&checkout.dist)? {
            println!("{}", file.strip_prefix(&checkout.root)?.display());
        }
    }
    Ok(())
}

/// The packages with these names, or all of them if there is no name.
fn select(names: &[&str]) -> Result<Vec<&'static Package>> {
    let known = PACKAGES.map(|package| package.name);
    for name in names {
        ensure!(
            known.contains(name),
            "`dist` takes --check, {}, but not `{name}`",
            known.join(", ")
        );
    }
    let wanted = |package: &&Package| names.is_empty() || names.contains(&package.name);
    Ok(PACKAGES.into_iter().filter(wanted).collect())
}

/// A build from source shows that nothing is missing, which takes no optimiser.
fn build_cheaply(shell: &Shell, scratch: &Path) {
    // Cargo goes by a packaged crate's path and version, so a path used before could be stale.
    let target = scratch.join(format!("target-{}", process::id()));
    shell.set_var("CARGO_TARGET_DIR", target);
    shell.set_var("CARGO_INCREMENTAL", "0");
    shell.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    shell.set_var("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
    shell.set_var("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
    shell.set_var("CARGO_PROFILE_RELEASE_LTO", "off");
    shell.set_var("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "256");
}

impl Checkout {
    /// The one file in `dist/` whose name starts and ends so.
    fn built(&self, shell: &Shell, start: &str, end: &str) -> Result<PathBuf> {
        let mut files = shell.read_dir(&self.dist)?;
        files.retain(|file| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(start) && name.ends_with(end)
        });
        let [file] = files.try_into().ok().with_context(|| {
            format!("dist/ should hold one {start}*{end}: run `cargo xtask dist`")
        })?;
        Ok(file)
    }

    fn consumer(&self, file: &str) -> PathBuf {
        self.root.join(CONSUMERS).join(file)
    }

    /// The `file://` address from which Git fetches the last commit.
    fn url(&self, shell: &Shell) -> Result<String> {
        let Self { root, python, .. } = self;
        let code = "import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())";
        Ok(cmd!(shell, "{python} -c {code} {root}").read()?)
    }

    /// Fails unless `folder` has the project's licence.
    fn check_licence(&self, shell: &Shell, folder: impl AsRef<Path>) -> Result<()> {
        let copy = folder.as_ref().join("LICENSE");
        ensure!(
            shell.read_file(&copy)? == shell.read_file(self.root.join("LICENSE"))?,
            "{} differs from the project's LICENSE",
            copy.display()
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selected(names: &[&str]) -> Result<Vec<&'static str>> {
        Ok(select(names)?.iter().map(|package| package.name).collect())
    }

    #[test]
    fn packages_are_chosen_by_name() {
        assert_eq!(
            selected(&[]).unwrap(),
            ["python", "rust", "cli", "c", "excel", "js"]
        );
        assert_eq!(selected(&["c", "rust", "c"]).unwrap(), ["rust", "c"]);
        let error = selected(&["c", "--chekc"]).unwrap_err();
        assert!(error.to_string().contains("`--chekc`"));
    }

    /// Cargo packs only what is in a crate's folder, and a link would not survive a Windows clone.
    #[test]
    fn each_published_crate_has_a_copy_of_the_licence() {
        let licence = include_str!("../../../LICENSE");
        assert_eq!(include_str!("../../gridrules/LICENSE"), licence);
        assert_eq!(include_str!("../../gridrules-bots/LICENSE"), licence);
        assert_eq!(include_str!("../../gridrules-cli/LICENSE"), licence);
    }
}
