//! The flags and the kinds of value that several subcommands take.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{self, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use gridrules::notation::Cells;
use gridrules::tetris::RuleSet;
use gridrules::words::grouped;
use gridrules::{Options, quote};
use gridrules_bots::{Bot, Weights};

/// The most that a count can be.
pub const ANY_COUNT: u64 = 10_u64.pow(18);

/// A whole number in a range.
pub fn whole<T: Number>(range: RangeInclusive<T>) -> impl TypedValueParser<Value = T> {
    within("a whole number", range)
}

/// Any number in a range.
pub fn real(range: RangeInclusive<f64>) -> impl TypedValueParser<Value = f64> {
    within("a number", range)
}

pub trait Number: Copy + Display + FromStr + PartialOrd + Send + Sync + 'static {}

impl<T: Copy + Display + FromStr + PartialOrd + Send + Sync + 'static> Number for T {}

fn within<T: Number>(
    what: &'static str,
    range: RangeInclusive<T>,
) -> impl TypedValueParser<Value = T> {
    move |text: &str| {
        let number = text.trim().replace('_', "").parse().ok();
        let (low, high) = (grouped(range.start()), grouped(range.end()));
        (number.filter(|number| range.contains(number)))
            .ok_or(format!("it must be {what} from {low} to {high}"))
    }
}

/// The number of a fumen's page.
pub fn page() -> impl TypedValueParser<Value = usize> {
    whole(1..=1_000_000)
}

/// A file to write. A name that ends in a slash was meant as a folder.
pub fn output_file() -> impl TypedValueParser<Value = PathBuf> {
    OsStringValueParser::new().try_map(|name| {
        match name.to_string_lossy().rsplit(path::is_separator).next() {
            Some("" | ".") => Err(format!(
                "it must name a file, not the folder {}",
                quote::excerpt(&name.to_string_lossy())
            )),
            _ => Ok(name.into()),
        }
    })
}

/// The flags that decide how a position is read.
#[derive(clap::Args)]
pub struct Reading {
    /// What the board's numbers mean [default: their likely meaning]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Cells::names()).try_map(|name| name.parse::<Cells>()))]
    pub cells: Option<Cells>,
    /// The page of a fumen, from 1
    #[arg(long, value_name = "N", value_parser = page())]
    pub page: Option<usize>,
}

/// The flags that choose a bot.
#[derive(clap::Args)]
pub struct Player {
    #[arg(long, value_name = "SPEC", default_value = "hint", help = bot_help())]
    pub bot: String,
    /// The weights of a bot that learns
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
}

fn bot_help() -> String {
    format!(
        r#"The bot, as a name or a spec such as "expectimax(depth=3)": {}"#,
        Bot::NAMES.join(", ")
    )
}

impl Player {
    pub fn bot(&self) -> Result<Bot> {
        bot(&self.bot, self.weights.as_ref())
    }
}

/// The bot of a spec, with the weights in a file.
pub fn bot(spec: &str, weights: Option<&PathBuf>) -> Result<Bot> {
    let (spec, weights) = (spec.parse()?, weights.map(Weights::load).transpose()?);
    Ok(Bot::new(&spec, weights.as_ref())?)
}

/// The flags for the rules of modern Tetris.
#[derive(clap::Args)]
pub struct Rules {
    /// Whose rules decide spins, attack and the end [default: guideline]
    #[arg(long, ignore_case = true, value_parser = RuleSet::ALL.map(RuleSet::name))]
    rules: Option<String>,
    /// The kicks [default: srs, or srs+ under the rules league]
    #[arg(long, ignore_case = true, value_parser = ["srs", "srs+"])]
    kicks: Option<String>,
    /// Let pieces make half a turn at once, as the rules league always do
    #[arg(long)]
    half_turns: bool,
}

impl Rules {
    /// The game's options for those that were given.
    pub fn options(&self) -> Options {
        let given = [
            ("rules", self.rules.as_deref()),
            ("kicks", self.kicks.as_deref()),
            ("half_turns", self.half_turns.then_some("true")),
        ];
        let given = given
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)));
        given.fold(Options::new(), |options, (name, value)| {
            options.set(name, value)
        })
    }
}

/// What is wrong with a command line, in one line that cuts and escapes the user's words.
pub fn complaint(mut error: clap::Error) -> String {
    for kind in [
        ContextKind::InvalidArg,
        ContextKind::InvalidValue,
        ContextKind::InvalidSubcommand,
    ] {
        if let Some(ContextValue::String(text)) = error.get(kind) {
            let shown = quote::excerpt(text);
            if shown != *text {
                // A tip would repeat the word as it came.
                error.remove(ContextKind::Suggested);
            }
            error.insert(kind, ContextValue::String(shown));
        }
    }
    error.remove(ContextKind::Usage);
    let text = error.to_string();
    let parts = text.trim_start_matches("error: ").split("\n\n");
    Vec::from_iter(parts.map(|part| Vec::from_iter(part.split_whitespace()).join(" "))).join(". ")
}
