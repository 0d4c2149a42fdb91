//! `gridrules review`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gridrules::words::grouped;
use gridrules::{Hint, Spec, notation};
use gridrules_bots::review::{Record, Review, Reviewed, Reviewer, Side};
use serde_json::{Value, json};

use crate::arguments::{Player, whole};
use crate::terminal::{self, Table};
use crate::{files, signals, streams};

const MOST_SKIPPED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, a match, or a fumen of several pages, which may also be typed here [default: stdin]
    file: Option<PathBuf>,
    #[command(flatten)]
    player: Player,
    /// How many of each player's worst moves to list
    #[arg(long, value_name = "N", default_value = "5", value_parser = whole(0..=10_000_000_usize))]
    worst: usize,
    /// The Tetris that a fumen was played in, such as "tetris(rules=league)" [default: guideline]
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// How many moves are graded at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole(1..=256_usize))]
    threads: usize,
    /// Print JSON, with every move's grade
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args) -> Result<()> {
    let bot = args.player.bot()?;
    let game: Option<Spec> = args.game.as_deref().map(str::parse).transpose()?;
    let source = args.file.as_deref().unwrap_or("-".as_ref());
    let mut reviewer = Reviewer::new(&bot, open(source, game.as_ref())?)?;
    signals::deferred(|| {
        let bar = terminal::progress_bar(reviewer.total() as u64, "moves");
        let grade = || reviewer.grade(usize::MAX, args.threads, || bar.inc(1));
        Ok(signals::stoppable(grade)?)
    })?;
    match args.json {
        true => streams::say_json(&as_json(reviewer.review(), args.worst)),
        false => streams::say(in_words(reviewer.review(), args.worst)),
    }
}

fn open(source: &Path, game: Option<&Spec>) -> Result<Record> {
    let read = |text: &str| Ok(Record::open(text, game)?);
    if source == Path::new("-") {
        return files::read_stdin("the fumen", files::MAX_GAME_MIB, read);
    }
    // No file's name looks like a fumen, even a damaged one, or like the rows of a board.
    let is_typed = |text: &&str| {
        source.symlink_metadata().is_err()
            && (text.contains('\n') || notation::fumen_pages(text) != Ok(Vec::new()))
    };
    match source.to_str().filter(is_typed) {
        Some(text) => read(text),
        None => files::read(source, files::MAX_GAME_MIB, read),
    }
}

fn in_words(review: &Review, worst: usize) -> String {
    let mut about = Table::default();
    about.add("game", &review.game).add("bot", &review.bot);
    let mut parts = vec![about.to_string()];
    let name = |number| (review.players.len() > 1).then(|| format!("player {number}"));
    for (side, number) in review.players.iter().zip(1..) {
        let heading = name(number).map_or(String::new(), |name| name + "\n");
        parts.push(format!("{heading}{}", summary(side)));
    }
    for (side, number) in review.players.iter().zip(1..) {
        let mut table = Table::default();
        for own in side.worst(worst) {
            let (regret, unit, quality) = (own.grade.regret, own.grade.unit, own.grade.quality);
            let regret = terminal::figure(regret);
            table
                .add(own.at, format_args!("played  {}", own.played.words))
                .add("", format_args!("better  {}", own.best.words))
                .add(
                    "",
                    format_args!("regret  {regret} {unit}, quality {quality:.2}"),
                );
        }
        if let table = table.to_string()
            && !table.is_empty()
        {
            let whose = name(number).map_or(String::new(), |name| format!(" of {name}"));
            parts.push(format!("worst moves{whose}\n{table}"));
        }
    }
    if !review.skipped.is_empty() {
        let shown = review.skipped.iter().take(MOST_SKIPPED);
        let table = Table::from_iter(shown.map(|own| (own.at, &own.reason)));
        let more = match review.skipped.len().saturating_sub(MOST_SKIPPED) {
            0 => String::new(),
            more => format!("\nand {} more, which --json lists", grouped(more)),
        };
        parts.push(format!("not graded\n{table}{more}"));
    }
    parts.join("\n\n")
}

fn summary(side: &Side) -> Table {
    let mut table = Table::default();
    table.add("graded moves", grouped(side.moves.len()));
    if let Some((quality, share)) = side.mean_quality().zip(side.best_share()) {
        table
            .add("mean quality", format_args!("{quality:.3}"))
            .add("best moves", format_args!("{:.1}%", 100.0 * share));
    }
    table
}

fn as_json(review: &Review, worst: usize) -> Value {
    let side = |side: &Side| {
        json!({
            "mean_quality": side.mean_quality(),
            "best_share": side.best_share(),
            "worst": Value::from_iter(side.worst(worst).into_iter().map(move_as_json)),
            "moves": Value::from_iter(side.moves.iter().map(move_as_json)),
        })
    };
    let skipped = (review.skipped.iter()).map(
        |own| json!({"number": own.at.number, "label": own.at.to_string(), "reason": own.reason}),
    );
    json!({
        "game": review.game.to_string(),
        "bot": review.bot.to_string(),
        "players": Value::from_iter(review.players.iter().map(side)),
        "skipped": Value::from_iter(skipped),
    })
}

fn move_as_json(own: &Reviewed) -> Value {
    let hint = |own: &Hint| json!({"words": own.words, "actions": own.actions, "cells": own.cells});
    json!({
        "number": own.at.number,
        "label": own.at.to_string(),
        "input": own.at.input,
        "wait_ms": own.at.wait_ms,
        "played": hint(&own.played),
        "best": hint(&own.best),
        "rank": own.grade.rank,
        "regret": own.grade.regret,
        "unit": own.grade.unit.to_string(),
        "quality": own.grade.quality,
    })
}
