//! The command, as a second module in the same library, so that it starts without NumPy.

use std::ffi::OsString;

use pyo3::prelude::*;

#[pymodule]
fn _command(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(run_command, module)?)
}

/// Runs the arguments that follow the program's name, and gives the exit status.
#[pyfunction]
fn run_command(arguments: Vec<OsString>) -> u8 {
    gridrules_cli::main(arguments)
}
