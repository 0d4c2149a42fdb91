//! A run's games are those that a user would play by hand.

use gridrules::{Game, interrupt};
use gridrules_bots::ErrorKind;
use gridrules_bots::run::Run;

use crate::{assert_refused, bot, game};

#[test]
fn game_i_adds_i_to_the_episode_and_the_seed_on_any_threads() {
    let by_hand = Vec::from_iter((0..9).map(|index| {
        let mut game = game("samegame(seed=3)", 4 + index);
        bot("random")
            .with_seed(5 + index)
            .play(&mut game, None)
            .unwrap();
        game
    }));
    for threads in [1, 3] {
        let mut run = Run::new(
            &"samegame(seed=3,episode=4)".parse().unwrap(),
            bot("random(seed=5)"),
        );
        (run.games, run.threads, run.records_best) = (9, threads, true);
        let report = run.play(|_| ()).unwrap();
        assert!(
            report
                .results
                .iter()
                .map(|one| one.score)
                .eq(by_hand.iter().map(Game::score))
        );
        let best = by_hand.iter().rev().max_by_key(|game| game.score());
        assert_eq!(Some(run.best_replay(&report).unwrap().game()), best);
    }
}

#[test]
fn a_run_refuses_what_it_cannot_play_and_can_be_stopped() {
    let with = |change: fn(&mut Run)| {
        let mut run = Run::new(&"2048".parse().unwrap(), bot("random"));
        change(&mut run);
        run.play(|_| ())
    };
    assert_refused(
        with(|run| run.games = 0),
        ErrorKind::Spec,
        "1 to 1,000,000 games",
    );
    assert_refused(
        with(|run| run.threads = 0),
        ErrorKind::Spec,
        "1 to 256 threads",
    );
    assert_refused(
        with(|run| run.max_rows = Some(1)),
        ErrorKind::Spec,
        "for tetris",
    );
    assert_refused(
        with(|run| run.bot = bot("beam")),
        ErrorKind::Game,
        "plays only",
    );
    assert_refused(
        interrupt::during(|| false, || with(|_| ())),
        ErrorKind::Interrupted,
        "interrupted",
    );
}
