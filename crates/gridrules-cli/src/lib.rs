//! The command `gridrules`: arguments, files, signals, the terminal and outside programs.
//!
//! It is a library so that the Python package can run the same code.

mod arguments;
mod boards;
mod dataset;
mod files;
mod gif;
mod hint;
mod options;
mod pc;
mod play;
mod plot;
mod replay;
mod review;
mod run;
mod signals;
mod streams;
mod tbp;
mod terminal;
mod train;
mod versus;

use std::ffi::OsString;
use std::io;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use crate::signals::Stopped;
pub use crate::versus::Outside;

const FAILED: u8 = 1;
const MISUSED: u8 = 2;
/// What a shell reports of a program that SIGPIPE ended.
const PIPE_CLOSED: u8 = 141;

/// Play, get hints, and measure and train bots.
#[derive(Parser)]
#[command(
    name = "gridrules",
    bin_name = "gridrules",
    version,
    no_binary_name = true
)]
#[command(args_override_self = true, arg_required_else_help = false)]
enum Command {
    /// Play a game in the terminal
    Play(play::Args),
    /// Read a board, and give the best move
    Hint(hint::Args),
    /// Find the perfect clears of a Tetris board, and their chance
    Pc(pc::Args),
    /// Have a bot play games, and report how well it did
    Run(run::Args),
    /// Train a bot's weights
    Train(train::Args),
    /// Check a replay or a match, and show it in the terminal or as a GIF
    Replay(replay::Args),
    /// Grade the moves of a replay, a match or a fumen, and list the worst
    Review(review::Args),
    /// Write positions with prompts and a bot's grades, for a language model
    Dataset(dataset::Args),
    /// Play matches of Tetris between two bots, ours or outside programs
    Versus(versus::Args),
    /// Serve a bot on stdin and stdout, by the Tetris Bot Protocol
    Tbp(tbp::Args),
    /// List the options of a game, a bot or a trainer
    Options(options::Args),
    /// Print a script with which a shell completes this command
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Runs the arguments that follow the program's name, and gives the exit status.
///
/// It takes over the process's signals, and may end the process at one.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let done = streams::prepare().and_then(|()| {
        signals::watch()?;
        match Command::command().try_get_matches_from(arguments) {
            Ok(matches) => dispatch(&matches),
            Err(help) if !help.use_stderr() => streams::write(help.to_string().as_bytes()),
            Err(misuse) => Err(misuse.into()),
        }
    });
    signals::defer_to_the_end();
    done.map_or_else(report, |()| 0)
}

fn dispatch(matches: &ArgMatches) -> Result<()> {
    let (_, own_matches) = matches.subcommand().expect("one is required");
    match Command::from_arg_matches(matches)? {
        Command::Play(args) => play::main(&args),
        Command::Hint(args) => hint::main(&args),
        Command::Pc(args) => pc::main(&args),
        Command::Run(args) => run::main(&args),
        Command::Train(args) => train::main(&args),
        Command::Replay(args) => replay::main(&args),
        Command::Review(args) => review::main(&args),
        Command::Dataset(args) => dataset::main(&args),
        Command::Versus(args) => versus::main(&args, own_matches),
        Command::Tbp(args) => tbp::main(&args),
        Command::Options(args) => options::main(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "gridrules", &mut script);
            streams::write(&script)
        }
    }
}

/// Says what failed in one line, and gives the status.
fn report(error: anyhow::Error) -> u8 {
    let is_closed_pipe = |error: &streams::Failure| error.kind() == io::ErrorKind::BrokenPipe;
    if let Some(stop) = Stopped::behind(&error) {
        return stop.announce();
    }
    if error.downcast_ref().is_some_and(is_closed_pipe) {
        return PIPE_CLOSED;
    }
    let (message, status) = match error.downcast() {
        Ok(misuse) => (arguments::complaint(misuse), MISUSED),
        Err(error) => (format!("{error:#}"), FAILED),
    };
    streams::complain(message);
    status
}

#[test]
fn the_flags_are_consistent() {
    Command::command().debug_assert();
}
