//! `gridrules train`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use gridrules::words::grouped;
use gridrules::{Spec, quote};
use gridrules_bots::Trainer;

use crate::arguments::{ANY_COUNT, output_file, real, whole};
use crate::files::{self, Claim};
use crate::terminal::{self, tenths};
use crate::{plot, signals, streams};

#[derive(clap::Args)]
pub struct Args {
    /// The trainer and its options, as in "coherence(seed=1)"
    spec: String,
    /// Where the weights go
    #[arg(long, value_name = "FILE", value_parser = output_file())]
    out: PathBuf,
    /// The total to reach, for ntuple [default: 100,000]
    #[arg(long, value_name = "N", value_parser = whole(1..=ANY_COUNT))]
    games: Option<u64>,
    /// The total to reach [default: 2,000 for coherence, 100 for contour, 40 for linear, 60 for attacker]
    #[arg(long, value_name = "N", value_parser = whole(1..=ANY_COUNT))]
    generations: Option<u64>,
    /// The threads to train on; contour has one
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole(1..=256_usize))]
    threads: usize,
    /// How often FILE is written, as it is at the end and on a signal to stop
    #[arg(long, value_name = "S", default_value = "60", value_parser = real(0.0..=1e6))]
    checkpoint_seconds: f64,
    /// Go on from FILE
    #[arg(long)]
    resume: bool,
    /// Start afresh even though FILE exists
    #[arg(long, conflicts_with = "resume")]
    force: bool,
    /// Draw the learning curve
    #[arg(long, value_name = "FILE.png", value_parser = output_file())]
    plot: Option<PathBuf>,
}

pub fn main(args: &Args) -> Result<()> {
    files::check_writable(&args.out, None::<&Path>)?;
    if let Some(path) = &args.plot {
        let is_png = path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("png"));
        ensure!(
            is_png,
            "{}: the plot is a PNG, so its name must end in .png",
            quote::path(path)
        );
        files::check_writable(path, [&args.out])?;
    }
    signals::deferred(|| {
        let _claim = Claim::new(&args.out)?;
        reach_total(args)
    })
}

fn reach_total(args: &Args) -> Result<()> {
    let (spec, out) = (args.spec.parse()?, quote::path(&args.out));
    let mut trainer = match args.resume {
        true => signals::stoppable(|| resume(&spec, &args.out))?,
        false => Trainer::new(&spec)?,
    };
    ensure!(
        !args.out.exists() || args.resume || args.force,
        "{out} exists: --resume goes on from it, and --force replaces it"
    );
    trainer.set_threads(args.threads)?;
    let (units, total) = goal(&trainer, args)?;
    let outcome = if trainer.steps() < total {
        files::keep_game(&args.out)?;
        train(&mut trainer, units, total, args)?
    } else {
        Some(format!(
            "{out} already has {} {units}",
            grouped(trainer.steps())
        ))
    };
    // Neither a failed plot nor a closed pipe loses the other half of the output.
    let plot = args.plot.as_ref().filter(|_| signals::received().is_none());
    let drawn = plot.map_or(Ok(()), |path| {
        files::write(path, &plot::learning_curve(&trainer)?)
    });
    drawn.and(outcome.map_or(Ok(()), streams::say))
}

fn resume(given: &Spec, path: &Path) -> Result<Trainer> {
    let trainer = Trainer::load(path)?;
    let stored = trainer.spec();
    // A trainer spells the options, so that 0.10 agrees with 0.1.
    let merged = (given.options.iter()).fold(stored.options.clone(), |options, (name, value)| {
        options.set(name, value)
    });
    if given.name != stored.name || Trainer::new(&Spec::new(&given.name, merged))?.spec() != stored
    {
        let (path, given) = (quote::path(path), quote::quoted(&given.to_string()));
        bail!("{path} holds {stored}, which disagrees with {given}");
    }
    Ok(trainer)
}

/// What its steps are called, and how many it is to reach.
fn goal(trainer: &Trainer, args: &Args) -> Result<(&'static str, u64)> {
    let (games, generations) = (("games", args.games), ("generations", args.generations));
    let ((units, total), other) = match trainer.steps_a_point() {
        1 => (generations, games),
        _ => (games, generations),
    };
    let (name, total, most) = (
        &trainer.spec().name,
        total.unwrap_or(trainer.usual_steps()),
        trainer.max_steps(),
    );
    ensure!(
        other.1.is_none(),
        "{name} takes --{units}, not --{}",
        other.0
    );
    ensure!(
        total <= most,
        "{name} trains for at most {} {units}",
        grouped(most)
    );
    Ok((units, total))
}

/// Trains until the total or a signal, and saves. Gives the closing line, if a step was made.
fn train(trainer: &mut Trainer, units: &str, total: u64, args: &Args) -> Result<Option<String>> {
    let (first_steps, first_moves, mut spent) = (trainer.steps(), moves(trainer), Duration::ZERO);
    let (mut saved_steps, mut saved_at) = (first_steps, Instant::now());
    let bar = terminal::progress_bar(total, units).with_position(first_steps);
    bar.reset_eta();
    loop {
        let (start, a_point) = (Instant::now(), trainer.steps_a_point());
        let steps = (a_point - trainer.steps() % a_point).min(total - trainer.steps());
        let trained = trainer.train_while(steps, || signals::received().is_none());
        spent += start.elapsed();
        let is_last = trained.is_err() || trainer.steps() == total || signals::received().is_some();
        let is_due = saved_at.elapsed().as_secs_f64() >= args.checkpoint_seconds;
        if (is_last || is_due) && trainer.steps() > saved_steps {
            trainer.save(&args.out)?;
            (saved_steps, saved_at) = (trainer.steps(), Instant::now());
        }
        trained?;
        if is_last {
            break;
        }
        bar.set_message(format!("(recent mean {})", tenths(recent_mean(trainer))));
        bar.set_position(trainer.steps());
    }
    let (steps, moves) = (trainer.steps() - first_steps, moves(trainer) - first_moves);
    let seconds = spent.as_secs_f64();
    // Fewer games may all have been played before this run, or be a small part of what it played.
    let speed = match steps >= trainer.steps_a_point() {
        true => format!(
            "; {} moves in {} s, {} moves a second",
            grouped(moves),
            tenths(seconds),
            grouped((moves as f64 / seconds).round()),
        ),
        false => String::new(),
    };
    Ok((steps > 0).then(|| {
        format!(
            "{}: {} {units}, recent mean {}{speed}",
            quote::path(&args.out),
            grouped(trainer.steps()),
            tenths(recent_mean(trainer)),
        )
    }))
}

fn moves(trainer: &Trainer) -> u128 {
    trainer
        .curve()
        .iter()
        .map(|point| u128::from(point.moves))
        .sum()
}

fn recent_mean(trainer: &Trainer) -> f64 {
    (trainer.curve().last()).map_or(0.0, |last| last.points as f64 / last.games as f64)
}
