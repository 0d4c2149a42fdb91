//! `gridrules tbp`, for the arenas that start a bot with no arguments.

fn main() -> std::process::ExitCode {
    let flags = std::env::args_os().skip(1);
    gridrules_cli::main(["tbp".into()].into_iter().chain(flags)).into()
}
