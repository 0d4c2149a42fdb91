//! `gridrules replay`.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::iter;
use std::path::PathBuf;

use anyhow::{Result, bail};
use gridrules::tetris::Versus;
use gridrules::words::grouped;
use gridrules::{Allow, AnyGame, DocumentKind, Game, Replay, Spec, notation, quote};

use crate::arguments::{output_file, real, whole};
use crate::terminal::{self, Table};
use crate::{files, gif, streams};

const GIVEN: &str = "given, not dealt";

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,
    /// Refuse it unless a player could have made it from this deal, such as "2048(seed=7)"
    #[arg(long, value_name = "SPEC")]
    deal: Option<String>,
    /// With --deal, let whole placements pass
    #[arg(long)]
    allow_place: bool,
    /// Refuse it if an action is not legal
    #[arg(long)]
    strict: bool,
    /// Play it in the terminal
    #[arg(long)]
    show: bool,
    /// Print a Tetris replay as a fumen, and nothing else
    #[arg(long)]
    fumen: bool,
    /// Take the game of this player of a match, 1 or 2, as a replay
    #[arg(long, value_name = "N", value_parser = whole(1..=2_u32))]
    player: Option<u32>,
    /// Write a GIF of at most 300 frames
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    gif: Option<PathBuf>,
    /// Frames a second; a GIF goes up to 50
    #[arg(long, value_name = "N", default_value = "10", value_parser = real(0.1..=10_000.0))]
    speed: f64,
}

pub fn main(args: &Args) -> Result<()> {
    if args.allow_place && args.deal.is_none() {
        bail!("--allow-place needs --deal");
    }
    let deal: Option<Spec> = args.deal.as_deref().map(str::parse).transpose()?;
    // A fault of the deal comes first, so that the file is not blamed for it.
    deal.as_ref().map(Replay::new).transpose()?;
    if let Some(path) = &args.gif {
        files::check_writable(path, [&args.file])?;
    }
    let record = files::read(&args.file, files::MAX_GAME_MIB, |text| {
        open(text, deal.as_ref(), args)
    })?;

    let mut table = Table::default();
    let fairness = if deal.is_some() {
        ", and could have been played from that deal"
    } else {
        ""
    };
    table.add(
        "replay",
        format_args!("{} is valid{fairness}", quote::path(&args.file)),
    );
    match &record {
        Record::Game(replay, _) => describe_game(replay, &mut table)?,
        Record::Match(versus) => describe_match(versus, &mut table),
    }
    if let Some(path) = &args.gif {
        files::write(path, &record.gif(args.speed)?)?;
        table.add("gif", quote::path(path));
    }
    if args.show {
        let mut frames = record.pictures()?;
        match io::stdout().is_terminal() {
            true => terminal::animate(frames, args.speed)?,
            false => frames.try_for_each(|frame| streams::say(frame?))?,
        }
    }
    match record {
        Record::Game(_, Some(fumen)) => streams::say(fumen),
        _ => streams::say(table),
    }
}

#[allow(clippy::large_enum_variant, reason = "there is only one")]
enum Record {
    /// With its fumen, if that was asked for.
    Game(Replay, Option<String>),
    Match(Versus),
}

fn open(text: &str, deal: Option<&Spec>, args: &Args) -> Result<Record> {
    let allow = if args.allow_place {
        Allow::WholeMoves
    } else {
        Allow::Steps
    };
    let replay = match (DocumentKind::of(text) == Some(DocumentKind::Match), deal) {
        (true, Some(_)) => bail!("--deal is for a replay of one game, not a match"),
        (true, None) => match args.player {
            Some(player) => Versus::load(text)?.replay(player as usize - 1)?,
            None if args.fumen => {
                bail!("a fumen holds one game, not a match: add --player 1 or --player 2")
            }
            None => return Ok(Record::Match(Versus::load(text)?)),
        },
        (false, _) if args.player.is_some() => {
            bail!("--player is for a match, and this is not one")
        }
        (false, Some(deal)) => Replay::verify(text, deal, allow)?,
        (false, None) => Replay::load(text)?,
    };
    if args.strict {
        replay.check_legal()?;
    }
    let fumen = args
        .fumen
        .then(|| notation::replay_fumen(&replay))
        .transpose()?;
    Ok(Record::Game(replay, fumen))
}

fn describe_game(replay: &Replay, table: &mut Table) -> Result<()> {
    let (game, audit) = (replay.game(), replay.audit()?);
    table.add("game", replay.spec());
    if audit.has_board {
        table.add("board", GIVEN);
    }
    table
        .add("score", grouped(game.score()))
        .add("moves", grouped(game.moves()));
    for (name, count) in [
        ("illegal moves", audit.illegal_moves),
        ("placements", audit.whole_moves),
        ("reseeds", audit.reseeds),
        ("garbage", audit.outside_changes),
    ] {
        if count > 0 {
            table.add(name, grouped(count));
        }
    }
    table.add(
        "time",
        terminal::tenths(audit.time_ms as f64 / 1000.0) + " s",
    );
    let won = if game.is_won() { "won, " } else { "" };
    table.add(
        "state",
        won.to_owned() + if game.is_over() { "over" } else { "not over" },
    );
    Ok(())
}

fn describe_match(versus: &Versus, table: &mut Table) {
    table.add("match", versus.games()[0].spec());
    if (versus.options().given_board())
        .is_some_and(|board| board.cells().iter().any(|&cell| cell > 0))
    {
        table.add("board", GIVEN);
    }
    let attacks = versus
        .games()
        .each_ref()
        .map(|game| grouped(game.position().attack()));
    table
        .add("turns", grouped(versus.turns().len()))
        .add("attack", attacks.join(" and "));
    match versus.winner() {
        _ if !versus.is_over() => table.add("state", "not over"),
        Some(player) => table.add("state", format_args!("won by player {}", player + 1)),
        None => table.add("state", "a draw"),
    };
}

impl Record {
    fn gif(&self, per_second: f64) -> Result<Vec<u8>> {
        match self {
            Self::Game(replay, _) => {
                let states = game_states(replay, gif::MAX_FRAMES)?.collect::<Result<Vec<_>>>()?;
                gif::encode(&states, AnyGame::draw, per_second)
            }
            Self::Match(versus) => match_gif(versus, Versus::NAMES, per_second),
        }
    }

    fn pictures(&self) -> Result<Box<dyn Iterator<Item = Result<String>> + '_>> {
        let picture = |state: &dyn Display| terminal::picture(&state) + "\n";
        Ok(match self {
            Self::Game(replay, _) => {
                Box::new(game_states(replay, usize::MAX)?.map(move |game| Ok(picture(&game?))))
            }
            Self::Match(versus) => {
                Box::new(match_states(versus, usize::MAX)?.map(move |state| Ok(picture(&state?))))
            }
        })
    }
}

pub fn match_gif(versus: &Versus, names: [&str; 2], per_second: f64) -> Result<Vec<u8>> {
    let states = match_states(versus, gif::MAX_FRAMES)?.collect::<Result<Vec<_>>>()?;
    gif::encode(&states, |state| state.view(names).draw(), per_second)
}

fn game_states(replay: &Replay, most: usize) -> Result<impl Iterator<Item = Result<AnyGame>>> {
    Ok(states(
        AnyGame::new(replay.spec())?,
        replay.inputs(),
        most,
        AnyGame::play,
    ))
}

fn match_states(versus: &Versus, most: usize) -> Result<impl Iterator<Item = Result<Versus>>> {
    Ok(states(
        Versus::new(versus.options())?,
        versus.turns(),
        most,
        Versus::play,
    ))
}

/// The state at the start and after each input, or an even sample of `most` that has both ends.
fn states<S: Clone, I: Copy, T>(
    mut state: S,
    inputs: &[I],
    most: usize,
    play: impl Fn(&mut S, I) -> gridrules::Result<T>,
) -> impl Iterator<Item = Result<S>> {
    let count = inputs.len().min(most - 1) as u64;
    let end = move |stretch: u64| (stretch * inputs.len() as u64 / count) as usize;
    iter::once(Ok(state.clone())).chain((0..count).map(move |stretch| {
        for &input in &inputs[end(stretch)..end(stretch + 1)] {
            play(&mut state, input)?;
        }
        Ok(state.clone())
    }))
}

#[test]
fn a_long_record_is_sampled_evenly_with_both_ends() {
    let count = |sum: &mut u32, one: u32| {
        *sum += one;
        Ok(())
    };
    let sample = Vec::from_iter(states(0, &[1; 1001], 300, count).flatten());
    assert_eq!((sample.len(), sample[0], sample[299]), (300, 0, 1001));
    assert!(
        sample
            .windows(2)
            .all(|pair| (3..=4).contains(&(pair[1] - pair[0])))
    );
}
