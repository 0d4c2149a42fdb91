//! The wheel and the sdist.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{Checkout, Package, VERSION, archive, notices};
use crate::setup;
use crate::stage::stage;

pub const PACKAGE: Package = Package {
    name: "python",
    build,
    check,
};

/// The crate of the native module.
const CRATE: &str = "bindings/python";

/// A Python, and the libraries to install beside the package.
struct Environment {
    python: &'static str,
    /// Names the interpreter, where it is not `python3.x` on the path.
    variable: &'static str,
    requirements: &'static [&'static str],
}

/// The oldest of everything that `pyproject.toml` allows.
const OLD: Environment = Environment {
    python: "3.10",
    variable: "PYTHON_3_10",
    requirements: &["numpy==1.26.*", "gymnasium==1.1.*"],
};

const NEW: Environment = Environment {
    python: "3.13",
    variable: "PYTHON_3_13",
    requirements: &["numpy==2.*"],
};

fn build(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let Checkout { root, dist, python } = checkout;
    let _inside = shell.push_dir(root);
    cmd!(shell, "{python} -m maturin sdist --out {dist}").run()?;
    // maturin takes licence files only from the project's folder, where they would go stale.
    let built = notices::write_with_font(shell, checkout, CRATE, root)
        .and_then(|()| build_wheel(shell, checkout));
    notices::remove(shell, root)?;
    built
}

fn build_wheel(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let Checkout { dist, python, .. } = checkout;
    cmd!(shell, "{python} -m maturin build --release --locked")
        .args(["--interpreter".as_ref(), python.as_os_str()])
        .args(["--out".as_ref(), dist.as_os_str()])
        .run()?;
    Ok(())
}

fn check(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let wheel = checkout.built(shell, &format!("gridrules-{VERSION}-"), ".whl")?;
    let sdist = checkout.built(shell, &format!("gridrules-{VERSION}"), ".tar.gz")?;
    let git = format!("git+{}", checkout.url(shell)?);
    check_licences(shell, checkout, &wheel)?;
    // The sdist is the first to be compiled, so it can borrow nothing from the build of the clone.
    for (name, environment, source) in [
        ("wheel", OLD, wheel.as_os_str()),
        ("wheel", NEW, wheel.as_os_str()),
        ("sdist", NEW, sdist.as_os_str()),
        ("git", NEW, git.as_ref()),
    ] {
        let name = format!("{name}-{}", environment.python);
        let _inside = shell.push_dir(shell.create_dir(&name)?);
        stage(&name, || environment.play(shell, checkout, source))?;
    }
    Ok(())
}

fn check_licences(shell: &Shell, checkout: &Checkout, wheel: &Path) -> Result<()> {
    let _inside = shell.push_dir(shell.create_dir("unpacked")?);
    archive::unpack(shell, checkout, wheel)?;
    let folder = format!("gridrules-{VERSION}.dist-info/licenses");
    checkout.check_licence(shell, &folder)?;
    notices::check(shell, checkout, CRATE, &[notices::HOST], folder.as_ref())
}

impl Environment {
    /// Installs `source` in a new virtual environment, and plays there.
    fn play(&self, shell: &Shell, checkout: &Checkout, source: &OsStr) -> Result<()> {
        let Self {
            python: version,
            variable,
            requirements,
        } = *self;
        let interpreter = shell.var_os(variable);
        let interpreter = interpreter.unwrap_or(format!("python{version}").into());
        cmd!(shell, "{interpreter} -m venv venv")
            .run()
            .with_context(|| format!("Python {version} is needed: set {variable} to its path"))?;
        let python = setup::python_in(&shell.current_dir().join("venv"));
        // pip's cache could hold a wheel from an earlier sdist of the same name.
        cmd!(shell, "{python} -m pip install --quiet --no-cache-dir")
            .args(["--no-compile".as_ref(), source])
            .args(requirements)
            .run()?;
        let program = checkout.consumer("play.py");
        let examples = checkout.root.join("bindings/python/examples");
        Ok(cmd!(shell, "{python} -I {program} {version} {examples}").run()?)
    }
}
