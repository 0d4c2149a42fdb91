//! `gridrules options`.

use anyhow::{Result, bail};
use gridrules::{AnyGame, OptionRow, Spec, quote};
use gridrules_bots::{Bot, Trainer};
use serde::Serialize;

use crate::streams;
use crate::terminal::Table;

#[derive(clap::Args)]
pub struct Args {
    /// A game, a bot, a trainer or versus, with any preset: "tetris(preset=guideline)" [default: list the names]
    name: Option<String>,
    /// Print JSON
    #[arg(long, requires = "name")]
    json: bool,
}

type Describe = fn(&Spec) -> gridrules::Result<Vec<OptionRow>>;

#[derive(Serialize)]
struct Row {
    /// The kind of thing that has the option.
    of: &'static str,
    name: &'static str,
    values: String,
    default: Option<String>,
    help: &'static str,
}

pub fn main(args: &Args) -> Result<()> {
    let kinds: [(&str, Vec<&str>, Describe); 4] = [
        (
            "game",
            AnyGame::names().map(|(name, _)| name).collect(),
            gridrules::options,
        ),
        ("match", vec!["versus"], gridrules::options),
        ("bot", Bot::NAMES.into(), Bot::options),
        ("trainer", Trainer::names().collect(), Trainer::options),
    ];
    let Some(name) = &args.name else {
        return streams::say(Table::from_iter(
            kinds.map(|(kind, names, _)| (kind, names.join(", "))),
        ));
    };
    let (spec, mut rows): (Spec, Vec<Row>) = (name.parse()?, Vec::new());
    let owners = kinds
        .into_iter()
        .filter(|(_, names, _)| names.contains(&spec.name.as_str()));
    // A bot and its trainer can share a name, and only one may take the spec's options.
    let (found, refused): (Vec<_>, Vec<_>) = owners
        .map(|(of, _, describe)| (of, describe(&spec)))
        .partition(|(_, rows)| rows.is_ok());
    for (of, own) in if found.is_empty() { refused } else { found } {
        rows.extend(own?.into_iter().map(|row| Row {
            of,
            name: row.name,
            values: row.values.to_string(),
            default: row.default,
            help: row.help,
        }));
    }
    if rows.is_empty() {
        bail!(
            "there is no game, bot or trainer {}: `gridrules options` lists them",
            quote::quoted(&spec.name)
        );
    }
    match args.json {
        true => streams::say_json(&rows),
        false => streams::say(
            Vec::from_iter(
                rows.chunk_by(|a, b| a.of == b.of)
                    .map(|own| section(&spec.name, own)),
            )
            .join("\n\n"),
        ),
    }
}

fn section(name: &str, rows: &[Row]) -> String {
    let mut table = Table::default();
    for row in rows {
        let default = row
            .default
            .as_ref()
            .map_or(String::new(), |default| format!(" [default: {default}]"));
        table
            .add(format_args!("  {}", row.name), row.help)
            .add("", format_args!("{}{default}", row.values));
    }
    format!("the {} {name}\n{table}", rows[0].of)
}
