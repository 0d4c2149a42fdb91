//! `gridrules hint`.

mod json;
mod question;
mod text;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gridrules::{AnyGame, Game, Spec, notation};
use gridrules_bots::{Bot, Landing, Unit};

use crate::arguments::{Player, Reading};
use crate::{signals, streams, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The game, such as 2048 or "samegame(preset=standard)"
    #[arg(value_name = "GAME")]
    spec: String,
    /// A file, or the board's text itself [default: stdin]
    board: Option<OsString>,
    /// Give a move for each board in this file, or with - in stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "page"])]
    positions: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Tetris: the falling piece and those to come, as in TIO
    #[arg(long, value_name = "PIECES")]
    queue: Option<String>,
    /// Tetris: the piece in hold
    #[arg(long, value_name = "PIECE")]
    hold: Option<String>,
    /// SameGame and Cross Clear: print the whole line
    #[arg(long)]
    solve: bool,
    #[command(flatten)]
    player: Player,
    /// Print JSON, with rows and columns counted from 0
    #[arg(long)]
    json: bool,
}

/// What a bot makes of a position.
struct Answer {
    game: AnyGame,
    /// The one that judged.
    bot: Spec,
    /// The best first. There are none in a game that is over.
    moves: Vec<Move>,
    /// What their regrets count, if they have any.
    unit: Option<Unit>,
    line: Option<Line>,
}

#[derive(Clone)]
struct Move {
    action: usize,
    words: String,
    value: Option<f64>,
    regret: Option<f64>,
    landing: Option<Landing>,
}

/// A whole game.
struct Line {
    moves: Vec<Move>,
    end: AnyGame,
    is_proved: bool,
}

pub fn main(args: &Args) -> Result<()> {
    let (bot, spec) = (args.player.bot()?, question::spec(args)?);
    let Some(path) = &args.positions else {
        let game = question::game(args, &spec)?;
        check(&game, args)?;
        let answer = Answer::new(game, bot, args)?;
        return match args.json {
            true => streams::say_json(&json::Answer::of(&answer)),
            false => streams::say(text::in_full(&answer)),
        };
    };
    let (games, at) = (question::games(path, args, &spec)?, |number: usize| {
        format!("position {number}")
    });
    for (game, number) in games.iter().zip(1..) {
        check(game, args)
            .and_then(|()| Ok(bot.check(game)?))
            .with_context(|| at(number))?;
    }
    let answers = signals::deferred(|| {
        let bar = terminal::progress_bar(games.len() as u64, "positions");
        // A fresh bot for each gives what it would for that board alone.
        let answer = |game| Answer::new(game, bot.clone(), args);
        signals::stoppable(|| {
            bar.wrap_iter(games.into_iter())
                .map(answer)
                .collect::<Result<Vec<_>>>()
        })
    })?;
    match args.json {
        true => streams::say_json(&json::Positions::of(&answers)),
        false => streams::say(text::in_brief(&answers)),
    }
}

fn check(game: &AnyGame, args: &Args) -> Result<()> {
    ensure!(
        !args.solve || is_clicked(game),
        "--solve is for samegame and crossclear, which leave nothing to chance"
    );
    ensure!(
        game.rows_cleared().is_none() || known_pieces(game) > 0,
        "which piece is falling? Give it, and any that follow, as in --queue TIO"
    );
    Ok(())
}

fn is_clicked(game: &AnyGame) -> bool {
    matches!(game, AnyGame::SameGame(_) | AnyGame::CrossClear(_))
}

/// Whether actions are directions or keys, whose names count nothing from 1.
fn has_plain_names(game: &AnyGame) -> bool {
    matches!(
        game,
        AnyGame::Game2048(_) | AnyGame::Tetris(_) | AnyGame::GuidelineTetris(_)
    )
}

/// How many Tetris pieces the user gave. The seed deals the rest, which nothing may show.
fn known_pieces(game: &AnyGame) -> usize {
    game.spec().options.get("queue").map_or(0, str::len)
}

impl Answer {
    fn new(game: AnyGame, mut bot: Bot, args: &Args) -> Result<Self> {
        if args.solve {
            let line = Line::new(&game, &mut bot)?;
            let moves = line.moves.iter().take(1).cloned().collect();
            return Ok(Self {
                game,
                bot: bot.spec().clone(),
                moves,
                unit: None,
                line: Some(line),
            });
        }
        let known = Some(known_pieces(&game));
        let advice = bot.advise(&game, known)?;
        // A line for each position shows only the best move.
        let shows_others = args.json || args.positions.is_none();
        let graded = match shows_others && bot.can_grade(&game) {
            true => Some(bot.regrets(&game, known, &advice)?),
            false => None,
        };
        let moves = advice
            .moves
            .into_iter()
            .enumerate()
            .map(|(at, advised)| Move {
                action: advised.action,
                words: advised.words,
                value: Some(advised.value),
                regret: graded.as_ref().map(|(regrets, _)| regrets[at]),
                landing: advised.landing,
            });
        let mut moves = Vec::from_iter(moves);
        moves.sort_by(|a, b| a.regret.unwrap_or(0.0).total_cmp(&b.regret.unwrap_or(0.0)));
        Ok(Self {
            game,
            bot: advice.bot,
            moves,
            unit: graded.map(|(_, unit)| unit),
            line: None,
        })
    }

    /// The position for other programs, where they can hold it.
    fn fumen(&self) -> Option<String> {
        notation::fumen_with_pieces(&self.game, known_pieces(&self.game)).ok()
    }

    fn game_id(&self) -> Option<String> {
        notation::game_id(&self.game).ok()
    }
}

impl Line {
    fn new(game: &AnyGame, bot: &mut Bot) -> Result<Self> {
        let solution = (!game.is_over()).then(|| bot.solve(game)).transpose()?;
        let (mut end, mut moves) = (game.clone(), Vec::new());
        for &action in solution.iter().flat_map(|solution| &solution.actions) {
            let words = end.action_name(action)?;
            moves.push(Move {
                action,
                words,
                value: None,
                regret: None,
                landing: None,
            });
            end.step(action)?;
        }
        let is_proved = solution.is_some_and(|solution| solution.is_proved);
        Ok(Self {
            moves,
            end,
            is_proved,
        })
    }
}
