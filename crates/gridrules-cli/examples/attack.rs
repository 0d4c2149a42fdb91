//! Measures the attack of Tetris bots that play alone, for 500 pieces a game.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use gridrules::Options;
use gridrules::tetris::{GuidelinePosition, GuidelineTetris, Placement};
use gridrules_bots::contest::Contestant;
use gridrules_bots::{Bot, interval};
use gridrules_cli::Outside;

const PIECES: u32 = 500;
const TIMEOUT: Duration = Duration::from_secs(5);

/// Measure the attack of Tetris bots that play alone
#[derive(Parser)]
struct Args {
    /// A built program that speaks the Tetris Bot Protocol
    #[arg(long)]
    program: Option<PathBuf>,
    /// Its time for a piece
    #[arg(long, default_value_t = 15.0)]
    ms: f64,
    /// How many games each plays
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!("| bot | attack a piece | ms a piece |\n| --- | ---: | ---: |");
    for name in ["stacker", "attacker"] {
        let mut bot: Bot = name.parse()?;
        let figures = measure(args.games, |position, _| {
            let start = Instant::now();
            Ok((bot.placement(position)?, start.elapsed()))
        })?;
        println!("| {} | {figures} |", bot.spec());
    }
    if let Some(path) = args.program {
        let thought = Duration::try_from_secs_f64(args.ms / 1000.0)?;
        let mut program = Outside::new(Command::new(path), thought, TIMEOUT);
        let figures = measure(args.games, |position, is_first| {
            if is_first {
                program.begin(0)?;
            }
            program.show_alone(position);
            Ok(program.choose_alone(position)?)
        })?;
        println!("| {} | {figures} |", program.name());
    }
    Ok(())
}

/// The two figures of a row. `choose` is told whether the piece is a game's first.
fn measure(
    games: u64,
    mut choose: impl FnMut(&GuidelinePosition, bool) -> Result<(Placement, Duration)>,
) -> Result<String> {
    let (mut attacks, mut thought) = (Vec::new(), Duration::ZERO);
    for episode in 0..games {
        let mut game = GuidelineTetris::new(&Options::new().episode(episode))?;
        while game.moves() < PIECES.into() && !game.is_over() {
            let (placement, time) = choose(game.position(), game.moves() == 0)?;
            game.place(&placement)?;
            thought += time;
        }
        attacks.push(f64::from(game.position().attack()) / f64::from(PIECES));
    }
    let mean = attacks.iter().sum::<f64>() / games as f64;
    let margin = interval::of_mean(&attacks).map(|(_, high)| format!(" +/- {:.3}", high - mean));
    let ms = 1000.0 * thought.as_secs_f64() / games as f64 / f64::from(PIECES);
    Ok(format!("{mean:.3}{} | {ms:.2}", margin.unwrap_or_default()))
}
