//! `gridrules._native`: converts between Python's types and those of the rules crate.
//!
//! Doc comments on what Python can see become its docstrings, so their examples are Python.

mod convert;

use pyo3::prelude::*;

/// The kernels in use, such as "avx2" or "portable". All give the same results.
///
/// Set the environment variable GRIDRULES_KERNEL=portable before the import to force that one.
#[pyfunction]
fn kernel_name() -> &'static str {
    gridrules::kernel_name()
}

/// The compiled part of gridrules. Import its names from `gridrules`.
#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(kernel_name, module)?)?;
    Ok(())
}
