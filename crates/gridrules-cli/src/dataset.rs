//! `gridrules dataset`.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gridrules::quote;
use gridrules::words::grouped;
use gridrules_bots::dataset::{Dataset, Part};

use crate::arguments::{self, whole};
use crate::terminal::{self, Table};
use crate::{files, signals, streams};

#[derive(clap::Args)]
pub struct Args {
    /// The game, with any seed, such as "2048(seed=7)" or "tetris(preset=placements)"
    #[arg(value_name = "GAME")]
    spec: String,
    /// The folder for train.jsonl, test.jsonl and README.md
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many positions to train on
    #[arg(long, value_name = "N", default_value = "1000", value_parser = whole(1..=Dataset::MAX_ROWS))]
    train: usize,
    /// How many positions to test on
    #[arg(long, value_name = "N", default_value = "100", value_parser = whole(1..=Dataset::MAX_ROWS))]
    test: usize,
    /// The bot that grades [default: hint, or in SameGame and Cross Clear a lighter beam]
    #[arg(long, value_name = "SPEC")]
    bot: Option<String>,
    /// The weights of a bot that learns
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// List the legal moves in each prompt
    #[arg(long)]
    legal_moves: bool,
    /// How many positions are graded at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole(1..=256_usize))]
    threads: usize,
    /// Replace those three files, if the folder has them
    #[arg(long)]
    force: bool,
}

pub fn main(args: &Args) -> Result<()> {
    let named = (args.bot.as_deref()).or(args.weights.as_ref().map(|_| "hint"));
    let bot = named.map(|spec| arguments::bot(spec, args.weights.as_ref()));
    let mut dataset = Dataset::new(&args.spec.parse()?, bot.transpose()?)?;
    (dataset.train, dataset.test) = (args.train, args.test);
    (dataset.legal_moves, dataset.threads) = (args.legal_moves, args.threads);

    let names = [Part::Train.file_name(), Part::Test.file_name(), "README.md"];
    let paths = names.map(|name| args.out.join(name));
    signals::deferred(|| in_folder(&args.out, || write(&dataset, &paths, args)))?;

    let rows = |count, path| format!("{} positions in {}", grouped(count), quote::path(path));
    let labels = format!("by {}; no person checked them", dataset.labeller());
    streams::say(
        Table::default()
            .add("game", &dataset.spec)
            .add("labels", labels)
            .add("train", rows(dataset.train, &paths[0]))
            .add("test", rows(dataset.test, &paths[1]))
            .add("card", quote::path(&paths[2])),
    )
}

/// Makes a folder for some work. If that fails, it removes those that it made.
fn in_folder(folder: &Path, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let is_missing = |own: &&Path| own.symlink_metadata().is_err();
    let made = Vec::from_iter(folder.ancestors().take_while(is_missing));
    ensure!(
        !made.is_empty() || folder.is_dir(),
        "{}: this is not a folder",
        quote::path(folder)
    );
    let done = files::writing(folder, fs::create_dir_all(folder)).and_then(|()| work());
    if done.is_err() {
        made.into_iter().for_each(|own| _ = fs::remove_dir(own));
    }
    done
}

/// No file takes its place until all three are written.
fn write(dataset: &Dataset, paths: &[PathBuf; 3], args: &Args) -> Result<()> {
    let check_free = || {
        paths.iter().try_for_each(|path| {
            ensure!(
                args.force || path.symlink_metadata().is_err(),
                "{}: the file exists: choose another folder, or replace it with --force",
                quote::path(path)
            );
            Ok(())
        })
    };
    check_free()?;
    for (index, path) in paths.iter().enumerate() {
        files::check_writable(path, paths[..index].iter().chain(&args.weights))?;
    }
    let [train_path, test_path, card_path] = paths;
    files::fill(card_path, |card| {
        files::writing(card_path, card.write_all(dataset.card().as_bytes()))?;
        files::fill(test_path, |test| {
            files::fill(train_path, |train| {
                let mut parts = [(train, train_path), (test, test_path)]
                    .map(|(file, path)| (BufWriter::new(file), path));
                let bar = terminal::progress_bar((args.train + args.test) as u64, "positions");
                signals::stoppable(|| {
                    dataset.generate(
                        || bar.inc(1),
                        |part, row| {
                            let (file, path) = &mut parts[usize::from(part == Part::Test)];
                            files::writing(path, writeln!(file, "{}", row.to_json()))
                        },
                    )
                })?;
                for (file, path) in &mut parts {
                    files::writing(path, file.flush())?;
                }
                // The work can take hours.
                check_free()
            })
        })
    })
}
