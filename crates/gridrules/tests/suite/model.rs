//! The model, against the reference.

use gridrules::model::{Boards, Transitions};
use gridrules::{AnyGame, Batch, ErrorKind, Game, Model, Rng};
use gridrules_reference::Game as Reference;
use gridrules_reference::tetris::{basic, guideline, research};
use gridrules_reference::{crossclear, samegame, twenty48};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::common::{assert_refused, below, on_each_kernel, with_seed};
use crate::specs::SPECS;

/// No multiple of any level's lanes, and more than one vector.
const COUNT: usize = 71;

fn model(spec: &str) -> Model {
    spec.parse().unwrap()
}

/// The first word of a seed's episode 0, as the rules define it.
pub fn first_word(seed: u64) -> u32 {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    ChaCha8Rng::from_seed(key).next_u32()
}

fn item<T>(all: &[T], count: usize, index: usize) -> &[T] {
    all.get(index * all.len() / count..(index + 1) * all.len() / count)
        .unwrap()
}

fn one(all: Boards<'_>, count: usize, index: usize) -> Boards<'_> {
    Boards::with_states(
        item(all.cells, count, index),
        item(all.states, count, index),
    )
}

pub fn mask_of(game: &impl Reference) -> Vec<bool> {
    let mut mask = vec![false; game.num_actions()];
    game.write_mask(&mut mask);
    mask
}

fn legal_actions(game: &impl Reference) -> Vec<usize> {
    let mask = mask_of(game);
    (0..mask.len()).filter(|&action| mask[action]).collect()
}

/// Each action's afterstate has the reference's reward, and its board among the outcomes.
fn check_afterstates(model: &Model, now: &Transitions, index: usize, game: &impl Reference) {
    let (count, actions) = (now.rewards.len(), model.shape().num_actions);
    let (after, children) = (
        model.afterstates(now).unwrap(),
        model.children(now).unwrap(),
    );
    assert_eq!(after.legal, now.masks);
    let mut distinct = Vec::new();
    for action in 0..actions {
        let (mut played, entry) = (game.clone(), index * actions + action);
        let (reward, own) = (
            played.step(action),
            one((&after).into(), count * actions, entry),
        );
        assert_eq!(after.rewards[entry], reward.unwrap_or(0) as f64);
        if reward.is_none() {
            assert!(
                own.cells.iter().all(|&cell| cell == 0)
                    && own.states.iter().all(|&entry| entry == 0)
            );
            continue;
        }
        let chances = model.chances(own).unwrap();
        assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-12);
        let mut possible = (0..chances.len()).filter(|&outcome| chances[outcome] > 0.0);
        assert!(possible.any(|outcome| {
            let next = model.apply(own, &[outcome]).unwrap();
            next.boards == played.board() && next.masks == mask_of(&played)
        }));
        distinct.push(own);
    }
    let own_children =
        (0..children.parents.len()).filter(|&child| children.parents[child] == index);
    let mut listed = Vec::new();
    for child in own_children {
        let entry = index * actions + children.actions[child];
        listed.push(one((&children).into(), children.parents.len(), child));
        assert_eq!(
            listed.last(),
            Some(&one((&after).into(), count * actions, entry))
        );
        assert!(after.legal[entry] && after.rewards[entry] == children.rewards[child]);
    }
    assert!(distinct.iter().all(|after| listed.contains(after)));
}

fn check<G: Reference>(spec: &str, options: G::Options, steps: usize) {
    let (mut models, rng) = (Vec::new(), &mut Rng::new(0, 0));
    on_each_kernel(|| models.push(model(spec)));
    let seeds: Vec<u64> = (0..COUNT as u64).collect();
    let mut games: Vec<G> = seeds
        .iter()
        .map(|&seed| G::deal(options, seed, 0))
        .collect();
    let mut now = models[0].deal(&seeds).unwrap();
    for step in 0..steps {
        let (mut actions, mut words, mut rewards) = (Vec::new(), Vec::new(), Vec::new());
        if step % 8 == 3 {
            let index = below(rng, COUNT);
            check_afterstates(&models[step / 8 % models.len()], &now, index, &games[index]);
        }
        for (index, game) in games.iter_mut().enumerate() {
            let legal = legal_actions(game);
            assert_eq!(
                item(&now.boards, COUNT, index),
                game.board(),
                "{spec}, step {step}"
            );
            assert_eq!(item(&now.masks, COUNT, index), mask_of(game));
            assert_eq!(now.terminated[index], legal.is_empty());
            let action = match legal.is_empty() || rng.below(8) == 0 {
                true => below(rng, game.num_actions()),
                false => legal[below(rng, legal.len())],
            };
            let seed = rng.below(u32::MAX).into();
            game.reseed(seed, 0);
            rewards.push(game.step(action).unwrap_or(0) as f64);
            actions.push(action);
            words.push(first_word(seed));
        }
        let next = models[0].step(&now, &actions, &words).unwrap();
        assert_eq!(next.rewards, rewards);
        for model in &models {
            assert_eq!(model.action_masks(&now).unwrap(), now.masks);
            assert_eq!(
                model.step(&now, &actions, &words).unwrap(),
                next,
                "{spec}, step {step}"
            );
        }
        now = next;
    }
    assert!(
        now.terminated.contains(&true),
        "no game of {spec} has ended"
    );
}

#[test]
fn twenty48_plays_as_the_reference() {
    check::<twenty48::Twenty48>("2048", Default::default(), 150);
    check::<twenty48::Twenty48>(
        "2048(rows=2,cols=3,four_percent=25)",
        twenty48::Options {
            rows: 2,
            cols: 3,
            four_percent: 25,
        },
        30,
    );
}

#[test]
fn samegame_plays_as_the_reference() {
    let standard = samegame::Options::STANDARD;
    check::<samegame::SameGame>("samegame(preset=standard)", standard, 65);
    for (rows, cols) in [(16, 3), (2, 16), (3, 18)] {
        let spec = format!("samegame(preset=standard,rows={rows},cols={cols},colors=2)");
        check::<samegame::SameGame>(
            &spec,
            samegame::Options {
                rows,
                cols,
                colors: 2,
                ..standard
            },
            15,
        );
    }
}

#[test]
fn cross_clear_plays_as_the_reference() {
    for (rows, cols) in [(7, 11), (4, 5)] {
        let spec = format!("crossclear(rows={rows},cols={cols},colors=3)");
        let options = crossclear::Options {
            rows,
            cols,
            colors: 3,
            ..Default::default()
        };
        check::<crossclear::CrossClear>(&spec, options, 25);
    }
}

#[test]
fn tetris_plays_as_the_reference() {
    check::<basic::Tetris>("tetris", (), 90);
    check::<guideline::Tetris>("tetris(preset=guideline)", Default::default(), 130);
    check::<research::Tetris>("tetris(preset=research)", Default::default(), 30);
    check::<research::Tetris>(
        "tetris(preset=research,rows=8,cols=4)",
        research::Options { rows: 8, cols: 4 },
        20,
    );
}

#[test]
fn large_tiles_score_exactly_in_every_lane() {
    on_each_kernel(|| {
        for exponent in [10, 11, 30, 50, 55] {
            let boards = [&[exponent, exponent][..], &[0; 14]].concat().repeat(300);
            let (model, points) = (model("2048"), 2_f64.powi(i32::from(exponent) + 1));
            let next = model
                .step(Boards::new(&boards), &[0; 300], &[0; 300])
                .unwrap();
            assert_eq!(next.rewards, [points; 300]);
            let after = model.afterstates(Boards::new(&boards)).unwrap();
            assert_eq!(after.rewards, [points, 0.0, points, 0.0].repeat(300));
        }
    });
}

#[test]
fn chances_are_the_shares_of_all_words() {
    const WORDS: usize = 2520;
    let words: Vec<u32> = (0..WORDS as u64)
        .map(|index| (((2 * index + 1) << 31) / WORDS as u64) as u32)
        .collect();
    for spec in [
        "2048",
        "tetris",
        "tetris(preset=research)",
        "tetris(preset=guideline)",
    ] {
        let (model, drop) = (model(spec), gridrules::tetris::DROP);
        let start = model.deal(&[7]).unwrap();
        let (boards, states) = (start.boards.repeat(WORDS), start.states.repeat(WORDS));
        let next = model
            .step(
                Boards::with_states(&boards, &states),
                &[drop; WORDS],
                &words,
            )
            .unwrap();
        let after = model.afterstates(&start).unwrap();
        let after = one((&after).into(), after.legal.len(), drop);
        for (outcome, chance) in model.chances(after).unwrap().into_iter().enumerate() {
            let Ok(applied) = model.apply(after, &[outcome]) else {
                assert_eq!(chance, 0.0);
                continue;
            };
            let hits =
                (0..WORDS).filter(|&word| one((&next).into(), WORDS, word) == (&applied).into());
            assert!(
                (hits.count() as f64 - chance * WORDS as f64).abs() <= 1.0,
                "{spec}, {outcome}"
            );
        }
    }
}

#[test]
fn a_batch_gives_its_whole_positions() {
    for spec in SPECS {
        let mut batch = Batch::new(&with_seed(spec, 7), 9, &Default::default()).unwrap();
        let (model, mut buffers) = (model(spec), batch.buffers());
        let (rng, mut actions) = (&mut Rng::new(0, 0), [0; 9]);
        for step in 0..120 {
            batch.random_actions(rng, &mut actions).unwrap();
            batch.step(&actions, buffers.output()).unwrap();
            let positions = batch.positions().unwrap();
            for slot in 0..9 {
                let position = model.position(one((&positions).into(), 9, slot));
                assert_eq!(position, batch.position(slot), "{spec}");
            }
            if step % 20 == 0 {
                let (after, bare) = (
                    model.afterstates(&positions).unwrap(),
                    batch.afterstates(false).unwrap(),
                );
                assert_eq!(batch.afterstates(true).unwrap(), after);
                let mut whole = batch.rated_afterstates(true).unwrap();
                (whole.rows_cleared, whole.features) = Default::default();
                assert_eq!(whole, after);
                assert_eq!(
                    (bare.legal, bare.rewards, bare.boards),
                    (after.legal, after.rewards, vec![])
                );
            }
        }
    }
}

#[test]
fn rollouts_are_random_play_from_the_players_keys() {
    let (model, seeds) = (model("samegame"), [3, 4]);
    for max_moves in [None, Some(5)] {
        let points = model
            .rollouts(&model.deal(&seeds).unwrap(), 3, 7, max_moves)
            .unwrap();
        for (index, points) in points.chunks(3).enumerate() {
            let rng = &mut Rng::new(7, index as u64);
            for &points in points {
                let mut game = samegame::SameGame::deal(samegame::Options::BASIC, seeds[index], 0);
                while let legal @ [_, ..] = &legal_actions(&game)[..]
                    && Some(game.moves()) != max_moves
                {
                    game.step(legal[below(rng, legal.len())]);
                }
                assert_eq!(points, game.score());
            }
        }
    }
}

#[test]
fn a_rollout_does_not_know_the_games_future() {
    let (game, model): (AnyGame, _) = ("2048(seed=7)".parse().unwrap(), model("2048"));
    let points = model
        .rollouts(Boards::new(game.board().cells()), 1, 7, None)
        .unwrap();
    let (mut position, rng, mut expected) = (game.any_position(), &mut Rng::new(7, 0), 0);
    while let Some(action) = position.legal_actions().choose(rng) {
        let after = position.afterstate(action).unwrap();
        let outcomes = after.outcomes();
        // The rules' roll: ten for each empty cell, of which the last gives a 4.
        let roll = below(rng, 5 * outcomes.len());
        position = after
            .apply(outcomes[roll / 10 * 2 + roll % 10 / 9])
            .unwrap();
        expected += after.reward();
    }
    assert_eq!(points, [expected]);
}

#[test]
fn a_board_that_no_game_holds_is_named() {
    type Damage = fn(&mut [u8], &mut [u32]);
    let cases: [(&str, Damage, &str); 13] = [
        (
            "2048",
            |cells, _| cells[5] = 57,
            "holds 57 at row 1, column 1",
        ),
        (
            "2048",
            |cells, _| cells[..2].fill(56),
            "sum to more than 2^56",
        ),
        (
            "samegame",
            |cells, _| cells[99] = 10,
            "holds 10 at row 9, column 9",
        ),
        (
            "samegame",
            |cells, _| cells[13] = 0,
            "row 1, column 4 is above a gap",
        ),
        (
            "samegame",
            |cells, _| cells.iter_mut().step_by(10).for_each(|cell| *cell = 0),
            "column 1 is empty",
        ),
        (
            "crossclear",
            |cells, _| cells[251] = 17,
            "holds 17 at row 11, column 20",
        ),
        (
            "crossclear",
            |_, state| state[0] = 1,
            "tiles_at_start must be from",
        ),
        (
            "tetris",
            |cells, _| cells[199] = 8,
            "holds 8 at row 19, column 9",
        ),
        ("tetris", |cells, _| cells[190..].fill(1), "row 19 is full"),
        ("tetris", |_, state| state[4] = 7, "it is an afterstate"),
        (
            "tetris(preset=research)",
            |_, state| state[0] = 8,
            "piece must be from 0 to 7, not 8",
        ),
        (
            "tetris(preset=guideline)",
            |cells, _| {
                cells[181..230]
                    .iter_mut()
                    .skip(3)
                    .step_by(10)
                    .for_each(|cell| *cell = 1)
            },
            "does not fit",
        ),
        (
            "tetris(preset=guideline)",
            |_, state| state[12] = 0,
            "bag must be from 1",
        ),
    ];
    on_each_kernel(|| {
        for (spec, damage, cause) in cases {
            for index in [0, 40, COUNT - 1] {
                let model = model(spec);
                let mut all = model.deal(&[7; COUNT]).unwrap();
                let (cells, entries) = (all.boards.len() / COUNT, all.states.len() / COUNT);
                damage(
                    &mut all.boards[index * cells..][..cells],
                    &mut all.states[index * entries..][..entries],
                );
                for part in [cause, &format!("board {index}: ")] {
                    assert_refused(
                        model.step(&all, &[0; COUNT], &[0; COUNT]),
                        ErrorKind::Board,
                        part,
                    );
                    assert_refused(model.afterstates(&all), ErrorKind::Board, part);
                }
            }
        }
    });
}

#[test]
fn any_board_and_state_is_played_or_refused_alike_on_every_kernel() {
    for spec in SPECS {
        let (mut models, rng) = (Vec::new(), &mut Rng::new(1, 0));
        on_each_kernel(|| models.push(model(spec)));
        let mut now = models[0].deal(&[3; 17]).unwrap();
        for _ in 0..300 {
            let mut changed = now.clone();
            let (cell, entry) = (
                below(rng, changed.boards.len()),
                below(rng, changed.states.len()),
            );
            match changed.states.get_mut(entry).filter(|_| rng.below(2) == 0) {
                Some(entry) => *entry = rng.below(12) << (rng.below(8) / 7 * rng.below(28)),
                None => changed.boards[cell] = rng.below(11) as u8,
            }
            let actions: Vec<_> = (0..17)
                .map(|_| below(rng, models[0].shape().num_actions))
                .collect();
            let next = models[0].step(&changed, &actions, &[9; 17]);
            for model in &models[1..] {
                assert_eq!(model.step(&changed, &actions, &[9; 17]), next, "{spec}");
            }
            if let Ok(next) = next {
                assert_eq!(models[0].action_masks(&next).unwrap(), next.masks);
                now = next;
            }
        }
    }
}

#[test]
fn arrays_that_do_not_fit_are_refused() {
    let (plain, tetris, board) = (model("2048"), model("tetris"), [1; 16]);
    let (one, batch) = (Boards::new(&board), ErrorKind::Batch);
    assert_refused(
        plain.action_masks(Boards::new(&[0; 17])),
        batch,
        "17 cells are no whole number",
    );
    assert_refused(
        plain.action_masks(Boards::with_states(&board, &[0])),
        batch,
        "has no state",
    );
    assert_refused(
        tetris.action_masks(Boards::new(&[0; 200])),
        batch,
        "give its state too",
    );
    assert_refused(
        plain.step(one, &[0, 0], &[0]),
        batch,
        "1 boards, but 2 actions",
    );
    assert_refused(plain.step(one, &[0], &[]), batch, "1 boards, but 0 words");
    assert_refused(
        plain.step(one, &[-1], &[0]),
        ErrorKind::Action,
        "board 0: action -1 is out of range",
    );
    assert_refused(plain.chances(one), ErrorKind::Board, "it is full");
    assert_refused(
        plain.rollouts(one, usize::MAX, 0, None),
        batch,
        "at most 2 GiB",
    );
    let large = model("samegame(rows=32,cols=32)");
    assert_refused(
        large.afterstates(Boards::new(&vec![0; 2048 * 1024])),
        batch,
        "at most 2 GiB",
    );
    assert!(
        tetris
            .children(Boards::new(&[]))
            .unwrap()
            .parents
            .is_empty()
    );
}
