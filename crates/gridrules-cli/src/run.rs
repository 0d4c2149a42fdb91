//! `gridrules run`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use gridrules::words::grouped;
use gridrules::{AnyGame, Game, Spec, notation};
use gridrules_bots::run::{Report, Run, Spread};

use crate::arguments::{ANY_COUNT, Player, Reading, output_file, whole};
use crate::terminal::{self, Table, tenths};
use crate::{boards, files, signals, streams};

const DEFAULT_GAMES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The game, such as 2048 or "tetris(preset=research,rows=10)"
    spec: String,
    #[command(flatten)]
    player: Player,
    /// How many games [default: 10, or 1 for each board that is given]
    #[arg(long, value_name = "N", value_parser = whole(1..=Run::MAX_GAMES))]
    games: Option<usize>,
    /// How many games are played at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole(1..=256_usize))]
    threads: usize,
    /// Stop a game after this many moves [default: 10,000 in 2048 on over 16 cells]
    #[arg(long, value_name = "N", value_parser = whole(1..=ANY_COUNT))]
    max_moves: Option<u64>,
    /// Stop Tetris at this many cleared rows [default, with no other limit: 10,000 on over 120 cells]
    #[arg(long, value_name = "N", value_parser = whole(1..=ANY_COUNT))]
    max_rows: Option<u64>,
    /// Start from the board in this text file
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Play each board in this file
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    positions: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Write the replay of the best game
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    replay: Option<PathBuf>,
    /// Print JSON, with each game's result
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args) -> Result<()> {
    let run = planned(args)?;
    if let Some(path) = &args.replay {
        files::check_writable(
            path,
            [&args.player.weights, &args.board, &args.positions]
                .into_iter()
                .flatten(),
        )?;
    }
    let report = signals::deferred(|| {
        let bar = terminal::progress_bar(run.total() as u64, "games");
        Ok(signals::stoppable(|| run.play(|_| bar.inc(1)))?)
    })?;
    // Neither a failed replay nor a closed pipe loses the other half of the output.
    let write = |path: &PathBuf| files::write(path, run.best_replay(&report)?.save()?.as_bytes());
    let written = args.replay.as_ref().map_or(Ok(()), write);
    written.and(if args.json {
        streams::say_json(&report)
    } else {
        streams::say(table(&report))
    })
}

fn planned(args: &Args) -> Result<Run> {
    let mut spec: Spec = args.spec.parse()?;
    // A fault of the spec alone comes first, so that a board's file is not blamed for it.
    let game = AnyGame::new(&spec)?;
    ensure!(
        args.max_rows.is_none() || game.rows_cleared().is_some(),
        "--max-rows is for tetris, not {}",
        game.name()
    );
    ensure!(
        args.reading.page.is_none() || args.board.is_some(),
        "--page is for --board"
    );
    if let Some(path) = &args.board {
        spec = boards::read_spec(path, &spec, &args.reading)?;
    }
    let read = |text: &str| Ok(notation::read_boards(text, &spec, args.reading.cells)?);
    let readings = args
        .positions
        .as_ref()
        .map(|path| files::read(path, boards::MAX_MIB, read))
        .transpose()?;

    let mut run = Run::new(&spec, args.player.bot()?);
    let is_dealt = args.board.is_none() && readings.is_none();
    run.boards = readings
        .into_iter()
        .flatten()
        .map(|reading| reading.board)
        .collect();
    run.games = args
        .games
        .unwrap_or(if is_dealt { DEFAULT_GAMES } else { 1 });
    (run.max_moves, run.max_rows) = (args.max_moves, args.max_rows);
    (run.threads, run.records_best) = (args.threads, args.replay.is_some());
    Ok(run)
}

fn table(report: &Report) -> Table {
    let (mut table, games) = (Table::default(), grouped(report.games));
    let share = |count: usize| {
        format!(
            "{} of {games} ({:.1}%)",
            grouped(count),
            100.0 * count as f64 / report.games as f64
        )
    };
    table
        .add("game", &report.game)
        .add("bot", &report.bot)
        .add("games", &games);
    add_positions(&mut table, &report.positions);
    add_spread(&mut table, "score", &report.score);
    if let Some(rows) = &report.rows {
        add_spread(&mut table, "rows", rows);
    }
    if let Some((rows, count)) = report.max_rows.zip(report.reached_max_rows) {
        table.add(
            "reached",
            format_args!(
                "{} rows in {} of {games} games",
                grouped(rows),
                grouped(count)
            ),
        );
    }
    for (tile, &count) in &report.reached_tile {
        table.add(format_args!("reached {tile}"), share(count));
    }
    if let Some(wins) = report.wins {
        table.add("wins", share(wins));
    }
    if report.cut_short > 0 || report.rows.is_some() {
        table.add("cut short", share(report.cut_short));
    }
    let is_clicked = ["samegame", "crossclear"]
        .iter()
        .any(|name| report.game.starts_with(name));
    let moves = format!(
        "{}, or {} a game",
        grouped(report.moves.total),
        tenths(report.moves.mean)
    );
    table
        .add(if is_clicked { "clicks" } else { "moves" }, moves)
        .add("wall time", duration(report.seconds));
    if let Some(seconds) = report.seconds_per_move {
        table.add("time a move", duration(seconds));
    }
    table
}

fn add_positions(table: &mut Table, positions: &[Vec<i64>]) {
    for (scores, number) in positions.iter().zip(1..) {
        table.add(
            format_args!("position {number}"),
            Vec::from_iter(scores.iter().map(grouped)).join("  "),
        );
    }
    if let Some(games @ 2..) = positions.first().map(Vec::len) {
        let sum: f64 = positions.iter().flatten().map(|&score| score as f64).sum();
        let bests = positions
            .iter()
            .filter_map(|scores| scores.iter().copied().max());
        table.add("sum of means", tenths(sum / games as f64));
        table.add("sum of bests", grouped(bests.map(i128::from).sum::<i128>()));
    }
}

fn add_spread(table: &mut Table, name: &str, spread: &Spread) {
    let interval = match spread.interval95 {
        Some((low, high)) => format!(
            "95% interval {} to {}, by Student's t",
            tenths(low),
            tenths(high)
        ),
        None => "one game has no interval".into(),
    };
    let (min, median, max) = (
        grouped(spread.min),
        grouped(spread.median),
        grouped(spread.max),
    );
    table
        .add(
            format_args!("mean {name}"),
            format_args!("{} ({interval})", tenths(spread.mean)),
        )
        .add(
            format_args!("range of {name}"),
            format_args!("min {min}, median {median}, max {max}"),
        )
        .add(format_args!("total {name}"), grouped(spread.total));
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.2} us", seconds * 1e6),
        ..1.0 => format!("{:.2} ms", seconds * 1e3),
        _ => grouped(format_args!("{seconds:.2} s")),
    }
}
