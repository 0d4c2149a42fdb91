//! Serves a bot on stdin and stdout, by the Tetris Bot Protocol.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};
use gridrules_bots::tbp::{MAX_LINE_BYTES, Server, ToBot};

use crate::arguments;
use crate::streams::{self, Failure};

#[derive(clap::Args)]
pub struct Args {
    /// The bot
    #[arg(long, value_name = "SPEC", default_value = "attacker")]
    bot: String,
    /// Its weights
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    rules: arguments::Rules,
}

pub fn main(args: &Args) -> Result<()> {
    let bot = arguments::bot(&args.bot, args.weights.as_ref())?;
    let mut server = Server::new(bot, &args.rules.options())?;
    streams::say(server.info())?;
    for (number, line) in (1_u64..).zip(lines(io::stdin().lock())) {
        let line = line.map_err(Failure).context("cannot read stdin")?;
        let place = || format!("line {number}");
        let message = ToBot::read(&line).with_context(place)?;
        if message == ToBot::Quit {
            break;
        }
        if let Some(answer) = server.answer(&message).with_context(place)? {
            streams::say(answer)?;
        }
    }
    Ok(())
}

/// A stream's lines. One that never ends is cut just past the protocol's limit.
pub fn lines(mut stream: impl BufRead) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    std::iter::from_fn(move || {
        let (mut line, mut bounded) = (Vec::new(), stream.by_ref().take(MAX_LINE_BYTES as u64 + 1));
        let length = bounded.read_until(b'\n', &mut line);
        length
            .map(|length| (length > 0).then_some(line))
            .transpose()
    })
}
