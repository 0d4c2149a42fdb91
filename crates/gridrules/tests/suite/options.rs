//! Options as rows, which must say what the games do.

use gridrules::{AnyGame, Detail, Game, OptionType, Options, Spec};

const SPECS: [&str; 9] = [
    "2048",
    "samegame",
    "samegame(preset=standard)",
    "samegame(preset=tatham)",
    "crossclear",
    "tetris",
    "tetris(preset=research)",
    "tetris(preset=guideline)",
    "tetris(preset=placements)",
];

#[test]
fn each_row_has_help_and_gives_the_bounds_and_the_default_that_the_game_keeps() {
    for spec in SPECS.map(|spec| spec.parse::<Spec>().unwrap()) {
        for row in gridrules::options(&spec).unwrap() {
            let mut spec = spec.clone();
            if row.name == "chain" {
                spec.options = spec.options.set("rules", "league");
            }
            let plain = AnyGame::new(&spec).unwrap();
            assert!(row.help.ends_with('.'), "{spec}: {}", row.name);
            let with = |value: &dyn std::fmt::Display| {
                AnyGame::new(&Spec::new(
                    &spec.name,
                    spec.options.clone().set(row.name, value),
                ))
            };
            if let Some(default) = &row.default {
                assert_eq!(with(default).unwrap().any_position(), plain.any_position());
            }
            let (good, bad) = match &row.values {
                &OptionType::Whole(low, high) => (
                    vec![low.to_string(), high.to_string()],
                    vec![(low - 1).to_string(), (high + 1).to_string()],
                ),
                OptionType::Flag => (vec!["true".into(), "0".into()], vec!["yes".into()]),
                OptionType::Choice(words) => (
                    words.iter().map(|&word| word.into()).collect(),
                    vec!["other".into()],
                ),
                &OptionType::Letters(most, all) => (
                    vec![all.repeat(3)[..most].into()],
                    vec![all.repeat(4)[..=most].into(), "x".into()],
                ),
                OptionType::Real(..) | OptionType::Beside(_) => continue,
            };
            for value in good {
                assert!(with(&value).is_ok(), "{spec}: {}={value}", row.name);
            }
            for value in bad {
                assert_eq!(
                    with(&value).unwrap_err().detail(),
                    Some(&Detail::BadOption(row.name.into()))
                );
            }
        }
    }
}

#[test]
fn an_unknown_option_is_named_in_the_error() {
    for name in ["2048", "versus"] {
        let error = gridrules::options(&Spec::new(name, Options::new().grow(1))).unwrap_err();
        assert_eq!(
            (error.code(), error.option()),
            ("unknown_option", Some("grow"))
        );
    }
}

#[test]
fn an_option_of_another_preset_is_refused_with_the_preset_in_force() {
    let error = "tetris(hold=i)".parse::<AnyGame>().unwrap_err();
    assert!(error.to_string().contains("\"hold\" in the preset basic"));
}

#[test]
fn a_later_option_is_in_the_spec_only_when_given() {
    let spec = |text: &str| text.parse::<AnyGame>().unwrap().spec().to_string();
    assert_eq!(
        spec("tetris(preset=guideline)"),
        "tetris(preset=guideline,rows=40,cols=10,level=1,seed=0,episode=0)"
    );
    assert!(
        spec("tetris(preset=guideline,kicks=srs,combo=0,bag=O I)")
            .contains("bag=io,combo=0,kicks=srs")
    );
}
