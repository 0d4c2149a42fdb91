//! Plays matches of Tetris between two bots, ours or outside programs.

mod command_line;
mod outside;
mod program;
mod words;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::ArgMatches;
use gridrules::tetris::Versus;
use gridrules::words::grouped;
use gridrules_bots::contest::{Contest, Contestant, OwnBot, Summary};

use self::command_line::CommandLine;
pub use self::outside::Outside;
use crate::arguments::{self, output_file, real, whole};
use crate::terminal::{self, Table};
use crate::{files, replay, signals, streams};

const GIF_FRAMES_A_SECOND: f64 = 5.0;

#[derive(clap::Args)]
pub struct Args {
    /// One of our bots, as the next of the two players
    #[arg(long, value_name = "SPEC")]
    bot: Vec<String>,
    /// An outside program that speaks the Tetris Bot Protocol, as the next player: its path and
    /// arguments, which no shell sees
    #[arg(long, value_name = "COMMAND")]
    program: Vec<CommandLine>,
    /// The weights of the first --bot
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// How many matches
    #[arg(long, value_name = "N", default_value = "10", value_parser = whole(1..=1_000_000_u64))]
    matches: u64,
    /// The seed, of which each match is an episode
    #[arg(long, value_name = "N", default_value = "0", value_parser = whole(0..=u64::MAX))]
    seed: u64,
    /// The turns after which it is a draw
    #[arg(long, value_name = "N", default_value = "1000", value_parser = whole(1..=Versus::MAX_TURNS))]
    max_turns: u32,
    /// How long a program thinks about a piece
    #[arg(long, value_name = "N", default_value = "20", value_parser = real(0.0..=600_000.0))]
    ms: f64,
    /// The seconds in which a program must answer
    #[arg(long, value_name = "N", default_value = "5", value_parser = real(0.01..=3600.0))]
    timeout: f64,
    #[command(flatten)]
    rules: arguments::Rules,
    /// Write the first match
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    replay: Option<PathBuf>,
    /// Draw the first match
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    gif: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args, given: &ArgMatches) -> Result<()> {
    let options = (args.rules.options().seed(args.seed)).set("max_turns", args.max_turns);
    let contest = Contest::new(&options, players(args, given)?)?;
    for (path, other) in [(&args.replay, &args.gif), (&args.gif, &args.replay)] {
        if let Some(path) = path {
            let programs = args.program.iter().flat_map(CommandLine::paths);
            let others = other.iter().chain(&args.weights).cloned().chain(programs);
            files::check_writable(path, others)?;
        }
    }
    // A signal must wait until the programs have been dropped, which stops them.
    let (summary, first) =
        signals::deferred(|| signals::stoppable(|| play(contest, args.matches)))?;

    // Neither a failed file nor a closed pipe loses the other half of the output.
    let said = match args.json {
        true => streams::say(serde_json::to_string_pretty(&summary)?),
        false => streams::say(table(&summary)),
    };
    if let Some(path) = &args.replay {
        files::write(path, first.save()?.as_bytes())?;
    }
    if let Some(path) = &args.gif {
        let names = summary
            .players
            .each_ref()
            .map(|player| player.name.as_str());
        let gif = replay::match_gif(&first, names, GIF_FRAMES_A_SECOND)?;
        files::write(path, &gif)?;
    }
    said
}

/// In the order of their flags.
fn players(args: &Args, given: &ArgMatches) -> Result<[Box<dyn Contestant>; 2]> {
    let places = |flag| given.indices_of(flag).into_iter().flatten();
    let mut players: Vec<(usize, Box<dyn Contestant>)> = Vec::new();
    let mut weights = args.weights.as_ref();
    for (place, spec) in places("bot").zip(&args.bot) {
        let bot = arguments::bot(spec, weights.take())?;
        players.push((place, Box::new(OwnBot::new(bot))));
    }
    let [thought, timeout] = [args.ms / 1000.0, args.timeout].map(Duration::from_secs_f64);
    for (place, line) in places("program").zip(&args.program) {
        let mut command = Command::new(&line.program);
        command.args(&line.arguments);
        players.push((place, Box::new(Outside::new(command, thought, timeout))));
    }
    players.sort_by_key(|(place, _)| *place);
    let count = players.len();
    let players: [_; 2] = players.try_into().map_err(|_| {
        anyhow!("a match needs two players, each a --bot or a --program, not {count}")
    })?;
    ensure!(
        weights.is_none(),
        "--weights is for a --bot, and there is none"
    );
    Ok(players.map(|(_, player)| player))
}

/// The results, and the first match.
fn play(mut contest: Contest, matches: u64) -> Result<(Summary, Versus)> {
    let (bar, mut first) = (terminal::progress_bar(matches, "matches"), None);
    for _ in 0..matches {
        let played = contest.play()?;
        for fault in played.faults {
            bar.suspend(|| streams::complain(fault));
        }
        first.get_or_insert(played.versus);
        bar.inc(1);
    }
    Ok((contest.summary(), first.expect("there is at least one")))
}

fn table(summary: &Summary) -> Table {
    let mut table = Table::default();
    table.add("matches", grouped(summary.matches));
    table.add("draws", grouped(summary.draws));
    for (number, player) in (1..).zip(&summary.players) {
        let share = player.wins as f64 / summary.matches as f64;
        let [share, low, high] = [share, player.interval95.0, player.interval95.1]
            .map(|share| format!("{:.0}%", 100.0 * share));
        let (wins, attack) = (grouped(player.wins), player.attack_a_piece);
        let ms: f64 = (format!("{:.2e}", player.ms_a_piece).parse()).expect("it is a number");
        table
            .add(format!("player {number}"), &player.name)
            .add(
                format!("  wins {number}"),
                format!("{wins}: {share} (95% interval {low} to {high})"),
            )
            .add(format!("  attack {number}"), format!("{attack:.3} a piece"))
            .add(format!("  time {number}"), format!("{ms} ms a piece"));
    }
    table
}
