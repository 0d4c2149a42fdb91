//! Rust's typed builders.

use gridrules::{OptionRow, OptionType};

use crate::catalog::{Catalog, pascal_case};

const PREAMBLE: &str =
    "//! Written by `cargo xtask generate` from each game's `configure`. Do not edit.

use super::options::typed_options;
use super::{crossclear::*, samegame::*, tetris::*, twenty48::*};
use crate::games::tetris::Letters;
";

/// A game's name, the one preset of these rules if they have only that, and the three types.
const BUILDERS: [(&str, Option<&str>, &str); 7] = [
    ("2048", None, "Options2048 for Game2048, rules Rules2048"),
    (
        "samegame",
        None,
        "SameGameOptions for SameGame, rules SameGameRules",
    ),
    (
        "crossclear",
        None,
        "CrossClearOptions for CrossClear, rules CrossClearRules",
    ),
    (
        "tetris",
        Some("basic"),
        "BasicOptions for Tetris, rules BasicRules",
    ),
    (
        "tetris",
        Some("research"),
        "ResearchOptions for ResearchTetris, rules ResearchRules",
    ),
    (
        "tetris",
        Some("guideline"),
        "GuidelineOptions for GuidelineTetris, rules GuidelineRules",
    ),
    (
        "tetris",
        Some("placements"),
        "PlacementOptions for PlacementTetris, rules PlacementRules",
    ),
];

pub fn module(catalog: &Catalog) -> String {
    let mut text = PREAMBLE.to_owned();
    for (name, preset, types) in BUILDERS {
        let game = catalog
            .games
            .iter()
            .find(|game| game.name == name)
            .expect("the game is listed");
        let (rows, with_preset, fixed) = match game.members.iter().find(|own| Some(own.0) == preset)
        {
            Some((preset, rows)) => (
                rows.iter().filter(|row| row.name != "preset").collect(),
                format!(" with the preset `{preset}`"),
                format!(", preset {preset:?}"),
            ),
            None => (game.options(), String::new(), String::new()),
        };
        let (title, setters): (_, String) = (
            format!("`{name}`"),
            rows.into_iter().filter_map(setter).collect(),
        );
        text += &format!(
            "\ntyped_options! {{\n    /// The options of {title}{with_preset}.\n    {types}{fixed};\n{setters}}}\n"
        );
    }
    text
}

fn setter(
    OptionRow {
        name, values, help, ..
    }: &OptionRow,
) -> Option<String> {
    let argument = match *values {
        OptionType::Whole(only, high) if only == high => return None,
        OptionType::Beside(_) => return None,
        OptionType::Whole(_, ..=0xffff) => "usize".into(),
        OptionType::Whole(_, ..=0xffff_ffff) => "u32".into(),
        OptionType::Whole(..) => "u64".into(),
        OptionType::Real(..) => "f32".into(),
        OptionType::Flag => "bool".into(),
        // `Rules` is the trait.
        OptionType::Choice(_) if *name == "rules" => "RuleSet".into(),
        OptionType::Choice(_) => pascal_case(name),
        OptionType::Letters(1, _) => "Piece as Piece::letter".into(),
        OptionType::Letters(..) => "&[Piece] as Letters::of".into(),
    };
    Some(format!("    /// {help}\n    {name}: {argument},\n"))
}
