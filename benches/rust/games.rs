//! Whole games of random legal actions, the deal included. Both sides play the very same games.

use gridrules::crossclear::CrossClearPosition;
use gridrules::samegame::SameGamePosition;
use gridrules::tetris::BasicPosition;
use gridrules::twenty48::Position2048;
use gridrules::{Game, Options, Position, Rng, engine};
use gridrules_reference as plain;

use crate::contest::{Contests, Work};

const GAMES: u64 = 200;

pub fn random_games(contests: &mut Contests) {
    contest::<Position2048, plain::twenty48::Twenty48>(
        contests,
        "2048",
        Options::new(),
        Default::default(),
    );
    contest::<SameGamePosition, plain::samegame::SameGame>(
        contests,
        "samegame 15x15",
        Options::new().preset("standard"),
        plain::samegame::Options::STANDARD,
    );
    contest::<BasicPosition, plain::tetris::basic::Tetris>(contests, "tetris", Options::new(), ());
    contest::<CrossClearPosition, plain::crossclear::CrossClear>(
        contests,
        "crossclear 12x21",
        Options::new(),
        Default::default(),
    );
}

fn contest<P: Position, G: plain::Game>(
    contests: &mut Contests,
    case: &str,
    options: Options,
    plain_options: G::Options,
) where
    gridrules::AnyPosition: From<P>,
{
    let options: Vec<Options> = (0..GAMES)
        .map(|episode| options.clone().episode(episode))
        .collect();
    contests.run(
        Work {
            group: "random_games",
            case,
            unit: "game",
            count: GAMES as usize,
        },
        || {
            let mut rng = Rng::new(1, 0);
            (0..GAMES)
                .map(|episode| play_plain(G::deal(plain_options, 0, episode), &mut rng))
                .sum::<i64>()
        },
        || {
            let mut rng = Rng::new(1, 0);
            options
                .iter()
                .map(|options| {
                    play_tuned(engine::Game::<P::Rules>::new(options).unwrap(), &mut rng)
                })
                .sum()
        },
    );
}

/// Each of these returns the score plus the moves, for the check that both sides agree.
fn play_plain(mut game: impl plain::Game, rng: &mut Rng) -> i64 {
    let mask = &mut [false; 1024][..game.num_actions()];
    loop {
        game.write_mask(mask);
        let count = mask.iter().filter(|&&legal| legal).count();
        if count == 0 {
            return game.score() + game.moves() as i64;
        }
        let rank = rng.below(count as u32) as usize;
        game.step(
            (0..mask.len())
                .filter(|&action| mask[action])
                .nth(rank)
                .unwrap(),
        );
    }
}

fn play_tuned(mut game: impl Game, rng: &mut Rng) -> i64 {
    while let Some(action) = game.legal_actions().choose(rng) {
        game.step(action).unwrap();
    }
    game.score() + game.moves() as i64
}
