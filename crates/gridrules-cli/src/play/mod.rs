//! `gridrules play`: plays a game in the terminal.

mod adviser;
mod app;
mod console;
mod duel;
mod keys;
mod opening;
mod outputs;
mod pictures;
mod record;
mod screen;
mod text;
mod view;

use std::env;
use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};

use self::console::{Console, SPEEDS};
use self::outputs::Outputs;
use self::view::Page;
use crate::arguments::{self, Player, Reading};
use crate::terminal::{self, Table};
use crate::{signals, streams};

#[derive(clap::Args)]
pub struct Args {
    /// 2048, samegame, crossclear, tetris, or versus for a match of Tetris against the bot, with any
    /// options: "tetris(preset=guideline)"
    #[arg(value_name = "GAME")]
    spec: Option<String>,
    /// Start from the board in this file
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Go on from this save, replay or match
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Save the game here, with Ctrl-S and on leaving
    #[arg(long, value_name = "FILE", value_parser = arguments::output_file())]
    save: Option<PathBuf>,
    /// Write a replay on leaving
    #[arg(long, value_name = "FILE", value_parser = arguments::output_file())]
    replay: Option<PathBuf>,
    #[command(flatten)]
    player: Player,
    /// The bot's moves a second
    #[arg(long, value_name = "N", default_value_t = 8.0, value_parser = arguments::real(SPEEDS))]
    speed: f64,
}

pub fn main(args: &Args) -> Result<()> {
    let start = opening::first(args)?;
    let outputs = Outputs::new(args, start.record())?;
    let bot = args.player.bot()?;
    bot.check(start.session.game())?;
    let mut console = Console::new(start, bot, outputs, args.speed);
    check_terminal(&console)?;
    signals::deferred(|| {
        let played = without_panic(|| app::run(&mut console));
        // The files come first, since the terminal may be gone.
        let written = console.write_files();
        written.and(played).and(sum_up(&console))
    })
}

fn check_terminal(console: &Console) -> Result<()> {
    for (name, is_terminal) in [
        ("stdin", io::stdin().is_terminal()),
        ("stdout", io::stdout().is_terminal()),
    ] {
        ensure!(is_terminal, "play needs a terminal, and {name} is not one");
    }
    ensure!(
        env::var_os("TERM").is_none_or(|name| name != "dumb"),
        "play needs a terminal that can move its cursor, and TERM is dumb"
    );
    match Page::new(console, screen::size()?).complaint() {
        Some(complaint) => bail!(complaint),
        None => Ok(()),
    }
}

/// A panic must not lose the game, and its own message goes with the screen that it was written on.
fn without_panic(work: impl FnOnce() -> Result<()>) -> Result<()> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message
            .or(payload.downcast_ref().copied())
            .unwrap_or_default();
        Err(anyhow!("internal error: {message}"))
    })
}

fn sum_up(console: &Console) -> Result<()> {
    let game = [("game".to_owned(), console.record().spec().to_string())];
    let table = Table::from_iter(game.into_iter().chain(console.outputs.written()));
    streams::say(match &console.duel {
        Some(duel) => terminal::picture(&duel.versus.view(["You", &duel.bots_name])),
        None => terminal::picture(console.game()),
    })?;
    streams::say(table)
}

#[test]
fn a_panic_becomes_an_error_with_its_message() {
    let word = String::from("made");
    let errors = [
        without_panic(|| panic!("fixed")),
        without_panic(|| panic!("{word}")),
    ];
    assert_eq!(
        errors.map(|error| error.unwrap_err().to_string()),
        ["internal error: fixed", "internal error: made"]
    );
}
