//! What holds for every row of the list of bots.

use gridrules::{Detail, ErrorKind, Game, OptionRow, OptionType, Result, Spec, interrupt};
use gridrules_bots::{Bot, Trainer};

use crate::{bot, game};

#[test]
fn every_option_has_help_and_is_held_to_its_range() {
    let bots = Bot::NAMES
        .iter()
        .map(|&name| (name, Bot::options as fn(&Spec) -> Result<Vec<OptionRow>>));
    for (name, options) in bots.chain(Trainer::names().map(|name| (name, Trainer::options as _))) {
        for row in options(&name.parse().unwrap()).unwrap() {
            assert!(row.help.ends_with('.'), "{name}: {}", row.name);
            if let OptionType::Whole(_, high) = row.values {
                let with =
                    |value| options(&format!("{name}({}={value})", row.name).parse().unwrap());
                assert!(with(high).is_ok());
                assert_eq!(
                    with(high + 1).unwrap_err().detail(),
                    Some(&Detail::BadOption(row.name.into()))
                );
            }
        }
    }
}

#[test]
fn a_bot_places_in_every_preset() {
    for preset in ["basic", "research", "guideline", "placements"] {
        for (name, least_rows) in [("hint", 6), ("random", 0)] {
            let (mut bot, mut game) = (bot(name), game(&format!("tetris(preset={preset})"), 0));
            while game.moves() < 30 && !game.is_over() {
                game.place(&bot.placement(&game.any_position()).unwrap())
                    .unwrap();
            }
            assert!(
                game.rows_cleared().unwrap() >= least_rows,
                "{name} in {preset}"
            );
        }
    }
}

#[test]
fn a_slot_that_no_batch_has_is_refused() {
    let chosen = bot("stacker").act_in_slot(usize::MAX, &game("tetris", 0).any_position());
    crate::assert_refused(chosen, ErrorKind::Game, "no batch has a slot");
}

#[test]
fn every_long_call_is_stopped_in_the_same_way() {
    for (name, spec) in [
        ("expectimax", "2048"),
        ("beam(threads=2)", "samegame"),
        ("attacker", "tetris(preset=guideline)"),
    ] {
        let (mut bot, game) = (bot(name), game(spec, 0));
        let errors = interrupt::during(
            || false,
            || {
                [
                    bot.act(&game).err(),
                    bot.values(&game).err(),
                    bot.advise(&game, None).err(),
                ]
            },
        );
        assert_eq!(
            errors.map(|error| error.unwrap().kind()),
            [ErrorKind::Interrupted; 3]
        );
    }
}
