//! The manual's page of options.

use gridrules::{OptionRow, OptionType};

use crate::catalog::{Catalog, Family};

const PREAMBLE: &str = "<!-- Written by `cargo xtask generate` from the source. Do not edit. -->
# Options

A spec is a name, alone or with options: `samegame(seed=7,colors=4)`. [The rules](rules.md) say exactly what a game's
options do. A program gets these rows from `gridrules.options(...)`.
";

pub fn page(catalog: &Catalog) -> String {
    let is_shared = |row: &OptionRow| {
        catalog
            .games
            .iter()
            .all(|game| game.members.iter().all(|(_, rows)| rows.contains(row)))
    };
    let is_of_game = |row: &OptionRow| {
        catalog
            .games
            .iter()
            .any(|game| game.options().iter().any(|own| own.name == row.name))
    };
    let mut text = PREAMBLE.to_owned() + &section("Every game", &catalog.versus, is_shared);
    for game in &catalog.games {
        text += &section(&format!("`{}`", game.name), game, |row| !is_shared(row));
    }
    text += &section(
        "Matches, beside those of `guideline`",
        &catalog.versus,
        |row| !is_of_game(row),
    );
    for family in [&catalog.bots, &catalog.trainers] {
        text += &section(family.title, family, |_| true);
    }
    text
}

fn section(title: &str, family: &Family, is_shown: impl Fn(&OptionRow) -> bool) -> String {
    let mut text = format!(
        "\n## {title}\n\n| option | values | default | meaning |\n| --- | --- | --- | --- |\n"
    );
    for first in family.options().into_iter().filter(|row| is_shown(row)) {
        let own = |(member, rows): &(&'static str, Vec<OptionRow>)| {
            Some((
                *member,
                rows.iter().find(|row| row.name == first.name)?.clone(),
            ))
        };
        let rows: Vec<_> = family.members.iter().filter_map(own).collect();
        let only = match rows.len() < family.members.len() {
            true => format!(
                " ({})",
                Vec::from_iter(rows.iter().map(|own| own.0)).join(", ")
            ),
            false => String::new(),
        };
        text += &format!(
            "| `{}`{only} | {} | {} | {} |\n",
            first.name,
            column(&rows, values),
            match first.name {
                "preset" => rows[0].0.into(),
                _ => column(&rows, |row| row.default.clone().unwrap_or_default()),
            },
            column(&rows, |row| row.help.into()),
        );
    }
    text
}

/// The one entry that all members have, or else each with the members that have it.
fn column(rows: &[(&str, OptionRow)], entry: impl Fn(&OptionRow) -> String) -> String {
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for (member, entry) in rows.iter().map(|(member, row)| (member, entry(row))) {
        match groups.iter_mut().find(|group| group.0 == entry) {
            Some((_, members)) => members.push(member),
            None => groups.push((entry, vec![member])),
        }
    }
    let labelled =
        |(entry, members): &(String, Vec<&str>)| format!("{}: {entry}", members.join(", "));
    match &groups[..] {
        [(only, _)] => only.clone(),
        several => Vec::from_iter(several.iter().map(labelled)).join("<br>"),
    }
}

fn values(row: &OptionRow) -> String {
    match row.values {
        OptionType::Whole(0, high) if high == u64::MAX.into() => "below 2^64".into(),
        OptionType::Whole(low, high) if low < high => format!("{low}–{high}"),
        OptionType::Real(low, high) => format!("{low:?}–{high:?}"),
        OptionType::Choice(ref words) => words.join(", "),
        ref other => other.to_string(),
    }
}
