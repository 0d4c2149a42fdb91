//! The command `gridrules`.

fn main() -> std::process::ExitCode {
    gridrules_cli::main(std::env::args_os().skip(1)).into()
}
