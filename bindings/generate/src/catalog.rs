//! The options of every game, bot and trainer.

use anyhow::Result;
use gridrules::{AnyGame, OptionRow, Options, Spec};
use gridrules_bots::{Bot, Trainer};

pub struct Catalog {
    pub games: Vec<Family>,
    pub versus: Family,
    pub bots: Family,
    pub trainers: Family,
}

/// A game with its presets, or all the bots, or all the trainers.
pub struct Family {
    /// As in a spec.
    pub name: &'static str,
    pub title: &'static str,
    /// Each preset, bot or trainer with its options. A game without presets has one, with no name.
    pub members: Vec<(&'static str, Vec<OptionRow>)>,
}

impl Catalog {
    pub fn read() -> Result<Self> {
        let games = AnyGame::names().map(|(name, title)| Family::game(name, title));
        let versus = gridrules::options(&"versus".parse()?)?;
        Ok(Self {
            games: games.collect::<Result<_>>()?,
            versus: Family {
                name: "versus",
                title: "Matches",
                members: vec![("", versus)],
            },
            bots: Family::of("bot", "Bots", Bot::NAMES.iter().copied(), |name| {
                Bot::options(&name.parse()?)
            })?,
            trainers: Family::of("trainer", "Trainers", Trainer::names(), |name| {
                Trainer::options(&name.parse()?)
            })?,
        })
    }
}

impl Family {
    fn of(
        name: &'static str,
        title: &'static str,
        members: impl IntoIterator<Item = &'static str>,
        options: impl Fn(&str) -> gridrules::Result<Vec<OptionRow>>,
    ) -> Result<Self> {
        let members = members
            .into_iter()
            .map(|member| Ok((member, options(member)?)));
        Ok(Self {
            name,
            title,
            members: members.collect::<Result<_>>()?,
        })
    }

    fn game(name: &'static str, title: &'static str) -> Result<Self> {
        let rows = |options| gridrules::options(&Spec::new(name, options));
        match AnyGame::presets(name) {
            presets if presets.is_empty() => Self::of(name, title, [""], |_| rows(Options::new())),
            presets => Self::of(name, title, presets, |preset| {
                rows(Options::new().preset(preset))
            }),
        }
    }

    /// The first row of each name, among all the members'.
    pub fn options(&self) -> Vec<&OptionRow> {
        let mut found: Vec<&OptionRow> = Vec::new();
        for row in self.members.iter().flat_map(|(_, rows)| rows) {
            if found.iter().all(|known| known.name != row.name) {
                found.push(row);
            }
        }
        found
    }
}

/// `half_turns` as `HalfTurns`.
pub fn pascal_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_').map(capitalised).collect()
}
