//! The JavaScript package's types for options and values.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use gridrules::tetris::FEATURE_NAMES;
use gridrules::{AnyGame, Game, OptionRow, OptionType, Options, Rng, Spec, Value};

use crate::catalog::{Catalog, Family, pascal_case};

/// The highest whole number that JavaScript's `number` tells from the next.
const MAX_SAFE_INTEGER: i128 = (1 << 53) - 1;

pub fn module(catalog: &Catalog) -> Result<String> {
    let games = options(&catalog.games)?;
    let bots = options([&catalog.bots])?;
    let values = values(&catalog.games)?;
    let features = FEATURE_NAMES.map(camel_case);
    Ok(format!(
        r#"// Written by `cargo xtask generate` from the Rust source. Do not edit.

import type {{ Seed }} from "./check.js";
import type {{ Cell }} from "./records.js";

/** A game's options. They replace those in the spec's text. `options` tells which a game has. */
export interface GameOptions {{
{games}}}

/** A bot's options. They replace those in the spec's text. `botOptions` tells which a bot has. */
export interface BotOptions {{
{bots}}}

/** What a game shows beside its board. Pieces are numbered in the order I, L, J, T, Z, S, O. */
export interface Values {{
{values}}}

/** What each of a placement's features measures. */
export const FEATURE_NAMES = {features:?} as const;
"#
    ))
}

/// An option, over all the games or bots that have one of its name.
#[derive(Default)]
struct Field {
    types: BTreeSet<String>,
    /// Each meaning, and those for whom it holds.
    helps: BTreeMap<&'static str, Vec<&'static str>>,
}

fn options<'a>(families: impl IntoIterator<Item = &'a Family>) -> Result<String> {
    let mut fields: BTreeMap<&str, Field> = BTreeMap::new();
    for family in families {
        for &(member, ref rows) in &family.members {
            let owner = if member.is_empty() {
                family.name
            } else {
                member
            };
            for row in rows {
                let field = fields.entry(row.name).or_default();
                field.types.extend(types_of(row)?);
                field.helps.entry(row.help).or_default().push(owner);
            }
        }
    }
    let declare = |(name, Field { types, helps })| {
        let lines = helps.iter().map(|(&help, owners)| match helps.len() {
            1 => help.to_owned(),
            _ => format!("{}: {help}", owners.join(", ")),
        });
        let help = Vec::from_iter(lines).join(" ");
        format!("  /** {help} */\n{}", property(name, types))
    };
    Ok(fields.into_iter().map(declare).collect())
}

fn types_of(row: &OptionRow) -> Result<Vec<String>> {
    let only = match (&row.values, row.name) {
        (OptionType::Choice(words), _) => {
            return Ok(words.iter().map(|word| format!("{word:?}")).collect());
        }
        (OptionType::Whole(_, ..=MAX_SAFE_INTEGER) | OptionType::Real(..), _) => "number",
        (OptionType::Whole(..), _) => "Seed",
        (OptionType::Flag, _) => "boolean",
        (OptionType::Letters(..), _) => "string",
        (OptionType::Beside(_), "board") => "readonly ArrayLike<number>[]",
        (OptionType::Beside(_), "weights") => "Uint8Array | ArrayBuffer",
        (OptionType::Beside(_), name) => bail!("the option {name} has no TypeScript type"),
    };
    Ok(vec![only.into()])
}

/// A preset under each of its sets of rules, since those show different values.
fn variants((preset, rows): &(&str, Vec<OptionRow>)) -> Vec<Options> {
    let options = match *preset {
        "" => Options::new(),
        _ => Options::new().preset(preset),
    };
    match rows
        .iter()
        .find(|row| row.name == "rules")
        .map(|row| &row.values)
    {
        Some(OptionType::Choice(names)) => {
            Vec::from_iter(names.iter().map(|name| options.clone().set("rules", name)))
        }
        _ => vec![options],
    }
}

/// Plays each preset to its end, since a value may be missing only at first or only at last.
fn values(games: &[Family]) -> Result<String> {
    let mut fields: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for family in games {
        for options in family.members.iter().flat_map(variants) {
            let mut game = AnyGame::new(&Spec::new(family.name, options))?;
            let mut rng = Rng::new(0, 0);
            loop {
                for (name, value) in game.values() {
                    fields
                        .entry(name)
                        .or_default()
                        .insert(type_of(&value)?.into());
                }
                match game.legal_actions().choose(&mut rng) {
                    Some(action) => game.step(action)?,
                    None => break,
                };
            }
        }
    }
    Ok(fields
        .into_iter()
        .map(|(name, types)| property(name, types))
        .collect())
}

fn type_of(value: &Value) -> Result<&'static str> {
    Ok(match value {
        Value::None => "null",
        Value::Number(_) => "number",
        Value::List(_) => "number[]",
        Value::Cells(_) => "Cell[]",
        _ => bail!("{value:?} has no TypeScript type"),
    })
}

fn property(name: &str, types: BTreeSet<String>) -> String {
    let union = Vec::from_iter(types).join(" | ");
    format!("  {}?: {union};\n", camel_case(name))
}

fn camel_case(name: &str) -> String {
    name[..1].to_owned() + &pascal_case(name)[1..]
}
