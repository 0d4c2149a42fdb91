//! What one part gives, the next takes.

use gridrules::model::Boards;
use gridrules::tetris::{HOLD, LEFT};
use gridrules::{Allow, AnyGame, Batch, ErrorKind, Game, Input, Model, Replay, Rng};

use crate::common::assert_refused;

const PRESETS: [&str; 4] = ["basic", "research", "guideline", "placements"];

fn tetris(preset: &str) -> AnyGame {
    format!("tetris(preset={preset},seed=5)").parse().unwrap()
}

#[test]
fn in_every_preset_a_placement_does_what_its_actions_do() {
    for preset in PRESETS {
        let (mut game, rng) = (tetris(preset), &mut Rng::new(1, 0));
        let mut replay = Replay::new(&game.spec()).unwrap();
        while !game.is_over() {
            let position = game.any_position();
            let position = position.tetris().unwrap();
            let routes = position.routes(true);
            assert_eq!(routes.len(), position.list_placements(true).len());
            for (placement, actions) in &routes {
                let (mut placed, mut stepped) = (game.clone(), game.clone());
                placed.place(placement).unwrap();
                assert!(
                    actions
                        .iter()
                        .all(|&action| stepped.step(action).unwrap().legal)
                );
                assert_eq!(placed.any_position(), stepped.any_position());
                let cleared = placed.rows_cleared().unwrap() - game.rows_cleared().unwrap();
                assert_eq!(
                    cleared,
                    u64::from(position.rating(placement).unwrap().rows_cleared)
                );
            }
            let (placement, _) = routes[rng.below(routes.len() as u32) as usize];
            game.place(&placement).unwrap();
            replay.play(placement.into()).unwrap();
        }
        // Where a placement is an action, any player could have made it.
        let verified = Replay::verify(&replay.save().unwrap(), replay.spec(), Allow::Steps);
        assert_eq!(
            verified.is_ok(),
            ["research", "placements"].contains(&preset)
        );
        assert_eq!(
            Replay::load(&replay.save().unwrap())
                .unwrap()
                .game()
                .any_position(),
            game.any_position()
        );
    }
}

#[test]
fn a_typed_replay_records_what_any_other_does() {
    let spec = "tetris(preset=placements)".parse().unwrap();
    let mut replay =
        gridrules::engine::Replay::<gridrules::tetris::PlacementTetris>::new(&spec).unwrap();
    let placement = replay.game().placements(false)[0];
    replay.play(placement.into()).unwrap();
    assert_eq!(replay.inputs(), [Input::Step(placement.action().unwrap())]);
}

#[test]
fn guideline_and_placements_go_on_alike_after_a_conversion() {
    let mut keyed = tetris("guideline");
    keyed.step(LEFT).unwrap();
    let mut placing = keyed.to_preset("placements").unwrap();
    while !placing.is_over() {
        let placement = placing
            .any_position()
            .tetris()
            .unwrap()
            .list_placements(true)[0];
        assert_eq!(placing.place(&placement), keyed.place(&placement));
        assert_eq!(
            placing.to_preset("guideline").unwrap().any_position(),
            keyed.any_position()
        );
        assert_eq!(AnyGame::load(&placing.save()).as_ref(), Ok(&placing));
    }
    let mut held = tetris("guideline");
    held.step(HOLD).unwrap();
    assert_refused(
        held.to_preset("placements"),
        ErrorKind::State,
        "hold has been used",
    );
    assert_refused(
        tetris("basic").to_preset("guideline"),
        ErrorKind::State,
        "only guideline",
    );
}

#[test]
fn a_conversion_counts_the_reward_that_it_is_given() {
    let mut game: AnyGame = "tetris(preset=placements,reward=rows,queue=ooooo)"
        .parse()
        .unwrap();
    for col in [0, 2, 4, 6, 8] {
        game.step((38 - 16) * 10 + col).unwrap();
    }
    let keyed = game.to_preset("guideline").unwrap();
    let back = keyed.to_preset("placements(reward=rows)").unwrap();
    assert_eq!((back.score(), back.spec()), (2, game.spec()));
    assert_eq!(game.to_preset("placements").as_ref(), Ok(&game));
    assert_refused(
        keyed.to_preset("placements(level=2)"),
        ErrorKind::Spec,
        "no option",
    );
}

#[test]
fn a_position_and_its_state_make_the_same_position_in_the_model() {
    let others = [
        "2048",
        "samegame(preset=tatham)",
        "crossclear",
        "tetris(queue=iloszjt)",
    ];
    for mut game in PRESETS
        .map(tetris)
        .into_iter()
        .chain(others.map(|spec| spec.parse().unwrap()))
    {
        game.step(game.legal_actions().first().unwrap()).unwrap();
        let position = game.any_position();
        let (board, state) = (position.board(), position.state());
        let model = Model::new(&position.model_spec()).unwrap();
        assert_eq!(
            model.position(Boards::with_states(board.cells(), &state)),
            Ok(position)
        );
    }
}

#[test]
fn the_children_of_a_batch_are_its_games_moves_with_their_features() {
    for spec in [
        "tetris(preset=research,rows=6)",
        "tetris(preset=placements)",
        "samegame",
        "2048",
    ] {
        let mut batch = Batch::new(&spec.parse().unwrap(), 40, &Default::default()).unwrap();
        let (mut buffers, mut actions) = (batch.buffers(), [0; 40]);
        for step in 0..6 {
            batch
                .random_actions(&mut Rng::new(step, 0), &mut actions)
                .unwrap();
            batch.step(&actions, buffers.output()).unwrap();
        }
        let (mut moves, mut features) = (Vec::new(), Vec::new());
        for slot in 0..batch.size() {
            let position = batch.position(slot).unwrap();
            for action in position.distinct_actions() {
                moves.push((
                    slot,
                    action,
                    position.afterstate(action).unwrap().reward() as f64,
                ));
                if let Ok(own) = position.tetris() {
                    let plays_it = |rating: &_| {
                        own.action(&gridrules::tetris::Rating::clone(rating).placement)
                            == Some(action)
                    };
                    features.extend(
                        own.ratings(true)
                            .into_iter()
                            .find(plays_it)
                            .unwrap()
                            .features,
                    );
                }
            }
        }
        let children = batch.children(false).unwrap();
        let listed = (children
            .parents
            .iter()
            .zip(&children.actions)
            .zip(&children.rewards))
        .map(|((&slot, &action), &reward)| (slot, action, reward));
        assert_eq!(listed.collect::<Vec<_>>(), moves, "{spec}");
        assert_eq!(
            (children.features, children.boards),
            (features, vec![]),
            "{spec}"
        );
        assert_eq!(
            batch.children(true),
            batch.model().children(&batch.positions().unwrap())
        );
    }
}

#[test]
fn a_replay_is_cut_at_any_input() {
    let mut replay = Replay::new(&"tetris".parse().unwrap()).unwrap();
    let mut earlier = vec![replay.clone()];
    for input in [Input::Step(3), Input::Advance(900), Input::Step(3)] {
        replay.play(input).unwrap();
        earlier.push(replay.clone());
    }
    for (count, own) in earlier.into_iter().enumerate() {
        assert_eq!(replay.up_to(count), Ok(own));
    }
    assert_refused(replay.up_to(4), ErrorKind::Action, "from 0 to 3");
}
