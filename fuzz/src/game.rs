//! Plays a game on, and reads all that it shows.

use std::hint::black_box;

use gridrules::{AnyGame, AnyPosition, Game, Rng};

use crate::{bots, index, pick};

const INPUTS: usize = 12;

/// Panics if the game does, or if it breaks a promise of [`Game`].
pub fn play(mut game: AnyGame, rng: &mut Rng) {
    inspect(&game, rng);
    bots::ask_any(&game, rng);
    for _ in 0..INPUTS {
        match rng.below(10) {
            0 => {
                let action = index(rng, game.num_actions() + 1);
                step(&mut game, action);
            }
            1 => {
                game.advance(pick(rng, &[1, 499, 1000, 60_000, 1 << 32, u64::MAX]));
            }
            2 => next_level(&mut game),
            _ => match game.legal_actions().choose(rng) {
                Some(action) => step(&mut game, action),
                None => assert!(game.is_over()),
            },
        }
        black_box(game.last_step());
    }
    inspect(&game, rng);
}

fn step(game: &mut AnyGame, action: usize) {
    let before = game.clone();
    let in_range = action < game.num_actions();
    assert_eq!(game.would_remove(action).is_ok(), in_range);
    let step = game.step(action);
    assert_eq!(step.is_ok(), in_range);
    let legal = step.is_ok_and(|step| step.legal);
    assert_eq!(legal, before.legal_actions().contains(action));
    assert_eq!(legal, before.why_illegal(action).is_none());
    if !legal {
        assert_eq!(*game, before);
    }
}

fn next_level(game: &mut AnyGame) {
    let allowed = matches!(game, AnyGame::CrossClear(_)) && game.is_over();
    assert_eq!(game.next_level().is_ok(), allowed);
}

fn inspect(game: &AnyGame, rng: &mut Rng) {
    let save = game.save();
    assert_eq!(AnyGame::load(&save).expect(&save), *game);
    black_box((game.picture(), game.last_step()));
    black_box(match rng.below(8) {
        0 => format!("{game}"),
        1 => format!("{game:#}"),
        2 => game.labelled(),
        _ => format!("{:?}", game.values()),
    });
    search(&game.any_position(), rng);
}

fn search(position: &AnyPosition, rng: &mut Rng) {
    if let Some(action) = position.distinct_actions().choose(rng) {
        let afterstate = position.afterstate(action).unwrap();
        let outcome = pick(rng, &afterstate.outcomes());
        black_box((afterstate.board(), afterstate.apply(outcome).unwrap()));
    }
    match position {
        AnyPosition::SameGame(position) => {
            let mut successors = 0;
            position.for_each_successor(|_| successors += 1);
            assert_eq!(successors, position.groups().count());
        }
        AnyPosition::ResearchTetris(position) => {
            for placement in position.placements().iter() {
                black_box(placement.afterstate());
            }
        }
        _ => {}
    }
    if let Ok(tetris) = position.tetris()
        && let ratings @ [_, ..] = &tetris.ratings(true)[..]
    {
        let rating = pick(rng, ratings);
        assert_eq!(tetris.rating(&rating.placement), Ok(rating));
        black_box(tetris.actions(&rating.placement).unwrap());
    }
}
