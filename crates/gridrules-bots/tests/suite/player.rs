//! A user's own player, under the bots' play loop.

use gridrules::{AnyPosition, Game, Options, Position, engine};
use gridrules_bots::{ErrorKind, Player, Random, Result};

use crate::lights_out::{Lights, LightsOut};
use crate::{assert_refused, bot, game};

struct Lowest;

impl Player for Lowest {
    fn choose(&mut self, position: &AnyPosition) -> Result<usize> {
        Ok(position.legal_actions().first().unwrap())
    }
}

struct Always(usize);

impl Player for Always {
    fn choose(&mut self, _: &AnyPosition) -> Result<usize> {
        Ok(self.0)
    }
}

#[test]
fn plays_as_a_loop_by_hand_does() {
    for spec in ["2048", "samegame", "tetris(preset=research)", "crossclear"] {
        let (mut by_hand, mut actions) = (game(spec, 3), Vec::new());
        while let Some(action) = by_hand.legal_actions().first() {
            by_hand.step(action).unwrap();
            actions.push(action);
        }
        let mut played = game(spec, 3);
        assert_eq!(Lowest.play(&mut played, Some(4)).unwrap(), actions[..4]);
        assert_eq!(Lowest.play(&mut played, None).unwrap(), actions[4..]);
        assert_eq!(played, by_hand);
        assert_refused(Lowest.act(&played), ErrorKind::Game, "the game is over");
    }
}

#[test]
fn stops_when_asked() {
    let (mut played, mut answers) = (game("2048", 0), [true, true, false].into_iter());
    let actions = Lowest.play_while(&mut played, None, || answers.next().unwrap());
    assert_eq!((actions.unwrap().len(), played.moves()), (2, 2));
}

#[test]
fn a_choice_that_is_not_legal_is_an_error_and_no_endless_loop() {
    let mut played = game("tetris", 0);
    let blocked = Always(gridrules::tetris::LEFT).play(&mut played, None);
    assert_refused(blocked, ErrorKind::Game, "action 0, which is not legal");
    assert_eq!(played.moves(), 3);
    assert_refused(Always(5).act(&played), ErrorKind::Game, "action 5");
}

#[test]
fn a_bot_is_the_same_player_behind_the_trait() {
    let mut boxed: Box<dyn Player> = Box::new(bot("stacker"));
    assert_eq!(
        boxed.play(&mut game("tetris", 1), Some(30)).unwrap(),
        bot("stacker")
            .play(&mut game("tetris", 1), Some(30))
            .unwrap()
    );
    assert_refused(boxed.act(&game("2048", 0)), ErrorKind::Game, "plays only");
}

#[test]
fn a_game_from_outside_has_players_too() {
    struct Winning;

    impl Player<Lights> for Winning {
        fn choose(&mut self, lights: &Lights) -> Result<usize> {
            let wins =
                |&action: &usize| lights.afterstate(action).unwrap().board().cells() == [0; 3];
            Ok(lights.legal_actions().iter().find(wins).unwrap())
        }
    }

    let start =
        engine::Game::<LightsOut>::new(&Options::new().board("0 1 1".parse().unwrap())).unwrap();
    assert_eq!(Winning.play(&mut start.clone(), None).unwrap(), [2]);
    let mut game = start;
    let presses = Random::<Lights>::new(7).play(&mut game, None).unwrap();
    assert!(game.is_won() && game.score() == -(presses.len() as i64));
}
