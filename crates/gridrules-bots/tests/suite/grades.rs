//! Grades, against exact answers and against players of known strength.

use gridrules::tetris::{DROP, LEFT, RIGHT, Versus};
use gridrules::{AnyGame, AnyPosition, Batch, Game, Options, SameGame};
use gridrules_bots::{Bot, ErrorKind, Grade, Unit};

use crate::{assert_refused, bot, game};

/// Each game with a light bot of each kind that plays it.
const PAIRS: [(&str, &str); 13] = [
    ("2048", "ntuple"),
    ("2048(rows=3,cols=3)", "expectimax(depth=2)"),
    ("samegame(rows=7,cols=7)", "beam(nodes=2000)"),
    (
        "samegame(rows=7,cols=7,colors=5)",
        "beam(nodes=2000,goal=clear)",
    ),
    ("crossclear(rows=6,cols=8,colors=3)", "beam(nodes=500)"),
    ("tetris(preset=research)", "bcts"),
    ("tetris(preset=research,rows=10)", "hint"),
    ("tetris(preset=basic)", "hint"),
    ("tetris(preset=guideline)", "stacker"),
    (
        "tetris(preset=guideline,half_turns=true)",
        "attacker(width=4)",
    ),
    ("tetris(preset=placements)", "stacker"),
    ("tetris(preset=placements)", "attacker(width=4)"),
    (
        "tetris(preset=placements,rules=league)",
        "attacker(width=4,previews=2)",
    ),
];

/// The games that random play passes through, to its end.
fn walk(spec: &str, most: usize) -> Vec<AnyGame> {
    let (mut game, mut random) = (game(spec, 3), bot("random"));
    let mut all = Vec::new();
    while !game.is_over() {
        all.push(game.clone());
        game.step(random.act(&game).unwrap()).unwrap();
    }
    let every = all.len().div_ceil(most);
    all.into_iter().rev().step_by(every).collect()
}

#[track_caller]
fn assert_full(grade: Grade) {
    assert_eq!((grade.rank, grade.regret, grade.quality), (1, 0.0, 1.0));
}

#[test]
fn every_bot_grades_every_move_by_one_rule() {
    for (spec, name) in PAIRS {
        let mut seen: Vec<Grade> = Vec::new();
        for game in walk(spec, 8) {
            let (own, mut judge) = (bot(name).act(&game).unwrap(), bot(name));
            assert_full(judge.grade(&game, own).unwrap());
            let all = judge.grade_all(&game).unwrap();
            for &(action, grade) in all.iter().step_by(3) {
                assert_eq!(judge.grade(&game, action), Ok(grade), "{spec} {name}");
            }
            for &(_, grade) in &all {
                assert_eq!(grade.best, own, "{spec} {name}\n{game}");
                assert!(
                    (1..=all.len()).contains(&grade.rank),
                    "{spec} {name} {grade:?}"
                );
                assert_eq!(grade.rank == 1, grade.regret == 0.0);
                assert!(grade.unit != Unit::Own || grade.regret <= 100.0);
                assert_eq!(grade.best_placement.is_some(), spec.starts_with("tetris"));
                seen.push(grade);
            }
        }
        seen.sort_by(|a, b| a.regret.total_cmp(&b.regret));
        assert!(seen.is_sorted_by(|a, b| a.quality >= b.quality), "{spec}");
        assert!(
            (0.0..0.8).contains(&seen[seen.len() - 1].quality),
            "{spec} {name}"
        );
    }
}

#[test]
fn a_move_that_it_has_planned_is_its_own() {
    for (spec, name) in PAIRS {
        let (mut game, mut bot) = (game(spec, 1), bot(name));
        while !game.is_over() && game.moves() < 25 {
            let own = bot.act(&game).unwrap();
            let grade = bot.grade(&game, own).unwrap();
            assert_eq!((grade.best, grade.rank), (own, 1), "{spec} {name}");
            game.step(own).unwrap();
        }
    }
}

/// The most that the rest of a game can be worth, by trying every line.
fn most(position: &AnyPosition, worth: &impl Fn(&AnyPosition, usize) -> i64) -> i64 {
    let lines = position.distinct_actions().into_iter();
    lines
        .map(|action| line(position, action, worth))
        .max()
        .unwrap_or(0)
}

fn line(position: &AnyPosition, action: usize, worth: &impl Fn(&AnyPosition, usize) -> i64) -> i64 {
    worth(position, action) + most(&after(position, action), worth)
}

fn after(position: &AnyPosition, action: usize) -> AnyPosition {
    let after = position.afterstate(action).unwrap();
    after.apply(after.outcomes()[0]).unwrap()
}

#[test]
fn on_small_boards_a_regret_is_the_exact_loss_in_points_or_clicks() {
    let points = |position: &AnyPosition, action| position.afterstate(action).unwrap().reward();
    let clicks = |position: &AnyPosition, action| match after(position, action) {
        next if next.is_over() && !next.is_won() => -1000,
        _ => -1,
    };
    let mut regrets = [0.0; 2];
    for episode in 0..12 {
        let (same, cross) = (
            game("samegame(rows=4,cols=5,colors=3)", episode).any_position(),
            game("crossclear(rows=4,cols=5,colors=3)", episode).any_position(),
        );
        for action in same.legal_actions() {
            let grade = bot("hint").grade(&same, action).unwrap();
            let lost = most(&same, &points) - line(&same, action, &points);
            assert_eq!((grade.regret, grade.unit), (lost as f64, Unit::Points));
            regrets[0] += grade.regret;
        }
        let fewest = most(&cross, &clicks);
        for action in cross.legal_actions().iter().filter(|_| fewest > -1000) {
            let grade = bot("hint").grade(&cross, action).unwrap();
            match fewest - line(&cross, action, &clicks) {
                lost @ ..500 => assert_eq!((grade.regret, grade.unit), (lost as f64, Unit::Clicks)),
                _ => assert!(grade.regret > 8.0, "a loss is worse than the slowest win"),
            }
            regrets[1] += grade.regret;
        }
    }
    assert!(regrets.iter().all(|&sum| sum > 0.0), "{regrets:?}");
}

#[test]
fn more_random_moves_mean_a_lower_quality() {
    for (spec, name) in PAIRS {
        let quality = |random_in_four: u64| {
            let (mut judge, mut sum, mut count) = (bot(name), 0.0, 0.0);
            for episode in 0..3 {
                let (mut game, mut players) = (game(spec, episode), [bot(name), bot("random")]);
                while !game.is_over() && game.moves() < 30 {
                    let player = &mut players[usize::from(game.moves() % 4 < random_in_four)];
                    let action = player.act(&game).unwrap();
                    (sum, count) = (
                        sum + judge.grade(&game, action).unwrap().quality,
                        count + 1.0,
                    );
                    game.step(action).unwrap();
                }
            }
            sum / count
        };
        let qualities = [0, 2, 4].map(quality);
        assert!(
            qualities.is_sorted_by(|a, b| a > b),
            "{spec} {name} {qualities:?}"
        );
    }
}

#[test]
fn stalling_with_keys_does_not_earn_full_marks() {
    for (spec, name) in [
        ("tetris(preset=basic)", "hint"),
        ("tetris(preset=guideline)", "hint"),
    ] {
        let (mut game, mut judge) = (game(spec, 0), bot(name));
        let mut grade = |key| {
            let grade = judge.grade(&game, key).unwrap();
            game.step(key).unwrap();
            grade.regret
        };
        assert!(grade(LEFT) + grade(RIGHT) >= 1.0, "{spec}");
    }
}

#[test]
fn a_placement_has_the_grade_of_the_action_that_plays_it() {
    for (spec, name) in PAIRS
        .into_iter()
        .filter(|(spec, _)| spec.starts_with("tetris"))
    {
        let (game, mut judge) = (&walk(spec, 2)[1], bot(name));
        let position = game.any_position();
        let own = judge.placement(&position).unwrap();
        assert_full(judge.grade_placement(&position, &own, None).unwrap());
        for (placement, actions) in position.tetris().unwrap().routes(true) {
            let grade = judge.grade_placement(&position, &placement, None).unwrap();
            assert_eq!(grade.best_placement, Some(own));
            if let [action] = actions[..] {
                assert_eq!(
                    judge.grade(game, action).unwrap().regret,
                    grade.regret,
                    "{spec}"
                );
            }
        }
    }
}

#[test]
fn a_placement_that_left_the_beam_is_searched_all_the_same() {
    let (game, mut judge) = (
        game("tetris(preset=placements)", 0),
        bot("attacker(width=4)"),
    );
    let values = judge.values(&game).unwrap();
    let all = judge.grade_all(&game).unwrap();
    assert!(all.iter().any(|&(action, _)| values[action] < -900.0));
    assert!(
        all.iter().all(|(_, grade)| grade.regret < 10.0),
        "no first move is a disaster"
    );
}

#[test]
fn a_match_is_graded_with_its_waiting_rows() {
    for rules in ["guideline", "league"] {
        let mut versus = Versus::new(&Options::new().set("rules", rules)).unwrap();
        let mut players = [bot("attacker(width=6)"), bot("stacker")];
        while !versus.is_over() && versus.turns().len() < 60 {
            let own = |player: &mut Bot, at| {
                let placement = player.placement_in(versus.seat(at)).unwrap();
                assert_full(player.grade_in(versus.seat(at), &placement).unwrap());
                placement
            };
            let turn = [own(&mut players[0], 0), own(&mut players[1], 1)];
            versus.play(turn).unwrap();
        }
    }
}

#[test]
fn a_batch_is_graded_as_its_games_are() {
    let batch = Batch::new(&"2048".parse().unwrap(), 64, &Default::default()).unwrap();
    let (mut judge, actions) = (bot("ntuple"), Vec::from_iter((0..64).map(|slot| slot % 4)));
    let grades = judge.grade_in_batch(&batch, &actions).unwrap();
    for (slot, &grade) in grades.iter().enumerate() {
        assert_eq!(
            judge.grade(&batch.game(slot).unwrap(), slot % 4).ok(),
            grade
        );
    }
    assert!(grades.contains(&None));
    assert_refused(
        judge.grade_in_batch(&batch, &[0]),
        ErrorKind::Action,
        "as many actions",
    );
}

#[test]
fn what_cannot_be_graded_is_refused() {
    let mut hint = bot("hint");
    let lone = SameGame::new(&Options::new().board("122".parse().unwrap())).unwrap();
    assert_refused(hint.grade(&lone, 0), ErrorKind::Action, "not legal");
    assert_refused(hint.grade(&lone, 3), ErrorKind::Action, "3");
    assert_refused(
        bot("random").grade(&lone, 1),
        ErrorKind::Game,
        "cannot grade",
    );
    assert_refused(bot("bcts").grade(&lone, 1), ErrorKind::Game, "plays only");
    let mut timed = game("crossclear", 0);
    let click = timed.legal_actions().first().unwrap();
    timed.advance(u64::MAX);
    assert_refused(hint.grade(&timed, click), ErrorKind::Game, "over");

    let mut tetris = game("tetris(preset=guideline)", 0);
    let position = tetris.any_position();
    let all = position.tetris().unwrap().list_placements(true);
    let held = all.iter().find(|own| own.holds()).unwrap();
    assert_refused(
        hint.grade_placement(&position, held, Some(1)),
        ErrorKind::Action,
        "not known",
    );
    tetris.step(DROP).unwrap();
    let later = tetris.any_position();
    assert_refused(
        hint.grade_placement(&later, &all[0], None),
        ErrorKind::Action,
        "no such placement",
    );
}
