//! The rules `league` against the reference, in random and greedy play on awkward boards.

use std::collections::BTreeMap;

use gridrules::model::Boards;
use gridrules::notation::read_game;
use gridrules::tetris::{
    GARBAGE, GuidelinePosition, GuidelineRules, Piece, Placement, PlacementRules, Reward, Spin,
    TetrisInput, Versus,
};
use gridrules::{AnyGame, Batch, Board, Game, Input, Model, Options, Position, Rng, Spec, engine};
use gridrules_reference::Game as Reference;
use gridrules_reference::tetris::guideline as plain;

use crate::common::{below, on_each_kernel, random_input, rough_board};
use crate::guideline::check_shown;
use crate::model::mask_of;
use crate::modern::{all_placements, any_options, check_totals, numbers};
use crate::pair::Pair;
use crate::placements::{check_keys, check_search};

/// How often play has met each rule, so that a test cannot pass by missing one.
#[derive(Debug, Default)]
struct Met(BTreeMap<&'static str, usize>);

impl Met {
    fn note(&mut self, name: &'static str, happened: bool) {
        *self.0.entry(name).or_default() += usize::from(happened);
    }

    fn note_lock(&mut self, chain_before: u64, game: &plain::Tetris) {
        let Some(lock) = game.last_lock else { return };
        self.note(
            "mini clear",
            lock.spin == plain::Spin::Mini && lock.rows > 0,
        );
        self.note("perfect clear", lock.perfect);
        self.note("surge", chain_before >= 5 && game.chain == 0);
        let top = |piece: plain::Piece| piece.cells().map(|cell| cell.0).into_iter().min();
        self.note(
            "higher spawn",
            game.falling.and_then(top).is_some_and(|row| row < 18),
        );
    }

    #[track_caller]
    fn assert_all(&self) {
        assert!(self.0.values().all(|&count| count > 0), "{self:?}");
    }
}

fn league_options(rng: &mut Rng) -> (Options, plain::Options) {
    let (options, mut own) = any_options(rng);
    own.rotation.league = true;
    own.chain *= [1, 3, 4, 5, 6, 7, 30, 300][below(rng, 8)];
    own.combo = [0, 0, 1, 1, 2, 5, 15, 42][below(rng, 8)];
    let options = options.set("rules", "league").set("chain", own.chain);
    (options.set("combo", own.combo), own)
}

/// Loose cells, a stack near the spawn, a well that a piece or two empty, or a stack of any height.
fn awkward_board(rng: &mut Rng) -> Board {
    let mut rows = [[0; 10]; 40];
    match rng.below(5) {
        0 => {
            let (top, percent) = (below(rng, 36), 15 + rng.below(45));
            for row in &mut rows[top..] {
                row.fill_with(|| GARBAGE * u8::from(rng.below(100) < percent));
                row[below(rng, 10)] = 0;
            }
        }
        1 => {
            let (height, width) = [(1, 4), (2, 2), (2, 4), (4, 1), (4, 2), (8, 1)][below(rng, 6)];
            let well = below(rng, 11 - width);
            for row in &mut rows[40 - height..] {
                row.fill([1, GARBAGE][below(rng, 2)]);
                row[well..well + width].fill(0);
            }
        }
        2 => return rough_board(40, 10, 14 + below(rng, 8), rng),
        3 => return rough_board(40, 10, 20 + below(rng, 16), rng),
        _ => return rough_board(40, 10, below(rng, 40), rng),
    }
    Board::from_rows(rows).unwrap()
}

/// Mostly the placement that sends the most, clears the most, spins and lies lowest.
fn greedy(position: &GuidelinePosition, all: Vec<Placement>, rng: &mut Rng) -> Placement {
    let rating = |own: &Placement| {
        let lock = position
            .place(own, Piece::I)
            .unwrap()
            .0
            .last_lock()
            .unwrap();
        let holes = position.features(own).unwrap()[4] as i32;
        (
            lock.attack,
            lock.rows,
            own.cells()[0].0 + own.spin() as i32 - 3 * holes,
        )
    };
    match rng.below(12) {
        0 => all[below(rng, all.len())],
        _ => all.into_iter().max_by_key(rating).unwrap(),
    }
}

/// One of those that have an action.
fn greedy_low(position: &GuidelinePosition, rng: &mut Rng) -> Placement {
    let mut all = all_placements(position);
    all.retain(|placement| placement.action().is_some());
    greedy(position, all, rng)
}

fn any_garbage(rng: &mut Rng) -> Input {
    let (rows, hole) = ([1, 1, 2, 3, 4, 9, 21][below(rng, 7)], below(rng, 10));
    [
        TetrisInput::Garbage { rows, hole },
        TetrisInput::Rise { rows, hole },
    ][below(rng, 2)]
    .into()
}

/// Equality leaves out the last lock's attack, which a save has.
fn check_save(game: impl Into<AnyGame>) {
    let game = game.into();
    let save = game.save();
    let loaded = AnyGame::load(&save).unwrap();
    assert_eq!((loaded.save(), loaded), (save, game));
}

#[test]
fn the_search_finds_every_spin_and_keys_play_it() {
    on_each_kernel(|| {
        let (rng, mut by_spin) = (&mut Rng::new(0, 0), [0; 3]);
        for round in 0..700 {
            let (options, own) = league_options(rng);
            let mut pair = Pair::new(options, own, Some(awkward_board(rng)), rng);
            check_search(&pair);
            if pair.game.is_over() {
                continue;
            }
            // The search also starts on the way to the best spin, and in it.
            let position = *pair.game.position();
            let spun = position
                .placements()
                .iter()
                .max_by_key(|own| own.spin())
                .unwrap();
            let keys = position.keys(&spun).unwrap();
            let stop = keys.len() - 1 - below(rng, keys.len().min(3));
            keys[..stop]
                .iter()
                .for_each(|&key| pair.apply(Input::Step(key)));
            check_search(&pair);
            if round % 4 == 0 {
                check_keys(&pair.game, &mut by_spin);
            }
            keys[stop..]
                .iter()
                .for_each(|&key| pair.apply(Input::Step(key)));
            check_shown(&pair.game, &pair.reference);
        }
        assert!(by_spin.iter().all(|&count| count > 5), "{by_spin:?}");
    });
}

#[test]
fn a_picture_of_any_stack_is_read_back() {
    let (rng, mut higher) = (&mut Rng::new(5, 0), 0);
    for preset in ["guideline", "placements"].repeat(150) {
        let options = league_options(rng)
            .0
            .preset(preset)
            .board(awkward_board(rng));
        let game = AnyGame::new(&Spec::new("tetris", options)).unwrap();
        if game.is_over() {
            continue;
        }
        let spec = Spec::new("tetris", Options::new().preset(preset));
        let read = read_game(&game.to_string(), &spec, None, None).unwrap();
        let [before, after] = [&game, &read].map(|game| {
            let own = *game.any_position().guideline().unwrap();
            (
                own.falling(),
                own.board(),
                own.queue(),
                own.held(),
                own.streak(),
                own.rule_set(),
            )
        });
        assert_eq!(after, before, "{game}");
        higher += usize::from(before.0.unwrap().cells[0].0 < 18);
    }
    assert!(higher > 5, "{higher}");
}

#[test]
fn keys_time_placements_and_garbage_play_as_the_reference() {
    on_each_kernel(|| {
        let (rng, mut met) = (&mut Rng::new(1, 0), Met::default());
        for round in 0..200 {
            let (mut options, mut own) = league_options(rng);
            own.level = 1 + u64::from(rng.below(20));
            options = options.set("level", own.level);
            if round % 4 == 0 {
                (options, own.max_piece_ms) = (options.set("max_piece_ms", 900), Some(900));
            }
            let mut pair = Pair::<GuidelineRules, plain::Tetris>::new(
                options,
                own,
                Some(awkward_board(rng)),
                rng,
            );
            for _ in 0..25 {
                let (position, chain) = (*pair.game.position(), pair.reference.chain);
                if position.is_over() {
                    break;
                }
                let best = greedy(&position, all_placements(&position), rng);
                let inputs = match rng.below(12) {
                    0 => vec![any_garbage(rng)],
                    1..4 => vec![best.into()],
                    4..7 => position
                        .keys(&best)
                        .unwrap()
                        .into_iter()
                        .map(Input::Step)
                        .collect(),
                    _ => vec![random_input(&pair.game, rng)],
                };
                inputs.into_iter().for_each(|input| pair.apply(input));
                check_shown(&pair.game, &pair.reference);
                check_totals(pair.game.position(), &pair.reference);
                check_save(pair.game.clone());
                met.note_lock(chain, &pair.reference);
            }
        }
        met.assert_all();
    });
}

/// Each action's reward and afterstate in the model are those of the reference and of the position.
fn check_model(game: &engine::Game<PlacementRules>, reference: &plain::Placing, rng: &mut Rng) {
    let any = AnyGame::from(game.clone());
    let (model, position) = (Model::new(&game.spec()).unwrap(), any.any_position());
    let (board, state) = (game.board(), position.state());
    assert_eq!(state.last(), Some(&(reference.game.chain as u32)));
    let now = Boards::with_states(board.cells(), &state);
    assert_eq!(model.position(now), Ok(position));
    assert_eq!(model.action_masks(now).unwrap(), mask_of(reference));
    let children = model.children(now).unwrap();
    for (child, &action) in children.actions.iter().enumerate() {
        let after = position.afterstate(action).unwrap();
        let cells = &children.boards[400 * child..][..400];
        assert_eq!(cells, after.board().cells());
        assert_eq!(
            children.states[state.len() * child..][..state.len()],
            after.state()
        );
        assert_eq!(children.rewards[child], after.reward() as f64);
        if game.position().placement(action).unwrap().spin() != Spin::None || rng.below(40) == 0 {
            let mut played = reference.clone();
            assert_eq!(
                (played.step(action), played.board()),
                (Some(after.reward()), cells)
            );
        }
    }
}

#[test]
fn the_preset_placements_and_its_model_play_as_the_reference() {
    on_each_kernel(|| {
        let (rng, mut met) = (&mut Rng::new(2, 0), Met::default());
        for round in 0..150 {
            let (options, own) = league_options(rng);
            let (reward, plain_reward) = [
                (Reward::Points, plain::Reward::Points),
                (Reward::Rows, plain::Reward::Rows),
                (Reward::Attack, plain::Reward::Attack),
            ][round % 3];
            let (options, board) = (options.set("reward", reward), Some(awkward_board(rng)));
            let mut pair = Pair::<PlacementRules, plain::Placing>::new(
                options,
                (own, plain_reward),
                board,
                rng,
            );
            while !pair.game.is_over() && pair.game.moves() < 8 {
                if rng.below(4) == 0 {
                    check_model(&pair.game, &pair.reference, rng);
                }
                let chain = pair.reference.game.chain;
                pair.apply(match rng.below(10) {
                    0 => any_garbage(rng),
                    _ => Input::Step(
                        greedy_low(pair.game.position().guideline(), rng)
                            .action()
                            .unwrap(),
                    ),
                });
                check_totals(pair.game.position().guideline(), &pair.reference.game);
                met.note_lock(chain, &pair.reference.game);

                let keyed = pair.game.to_guideline();
                check_totals(keyed.position(), &pair.reference.game);
                assert_eq!(
                    keyed.to_placements(reward).unwrap().position(),
                    pair.game.position()
                );
                check_save(keyed);
                check_save(pair.game.clone());
            }
            met.note(
                "no action",
                pair.game.is_over() && !pair.reference.game.is_over(),
            );
        }
        met.assert_all();
    });
}

/// Steers each slot of a batch greedily, beside its reference until that ends.
fn check_batch<R: Reference>(
    spec: &Spec,
    mut references: Vec<R>,
    chain: impl Fn(&R) -> u64,
    rng: &mut Rng,
) {
    if references.iter().any(R::is_over) {
        return;
    }
    let mut batch = Batch::new(spec, references.len(), &Default::default()).unwrap();
    let (mut buffers, slots) = (batch.buffers(), references.len());
    let (actions, entries) = (batch.layout().num_actions, buffers.states.len() / slots);
    let (mut plans, model) = (vec![Vec::new(); slots], Model::new(spec).unwrap());
    for _ in 0..if actions == 1920 { 6 } else { 60 } {
        let games = Vec::from_iter((0..slots).map(|slot| batch.game(slot).unwrap()));
        let mut chosen = vec![0; slots];
        for (slot, game) in games.iter().enumerate().filter(|(_, game)| !game.is_over()) {
            let position = *game.any_position().guideline().unwrap();
            if plans[slot].is_empty() && actions == 1920 {
                plans[slot].extend(greedy_low(&position, rng).action());
            } else if plans[slot].is_empty() {
                plans[slot] = position
                    .keys(&greedy(&position, all_placements(&position), rng))
                    .unwrap();
            }
            chosen[slot] = plans[slot].remove(0);
        }
        let rated = batch.rated_afterstates(false).unwrap();
        batch.step(&chosen, buffers.output()).unwrap();
        let positions = batch.positions().unwrap();
        for (slot, (mut game, reference)) in games.into_iter().zip(&mut references).enumerate() {
            if reference.is_over() {
                continue;
            }
            let reward = reference.step(chosen[slot]).unwrap() as f64;
            assert_eq!(buffers.rewards[slot], reward);
            assert_eq!(rated.rewards[actions * slot + chosen[slot]], reward);
            assert_eq!(buffers.terminated[slot], reference.is_over());
            let mut picture = [0; 400];
            reference.write_observation(&mut picture);
            assert_eq!(buffers.observations[400 * slot..][..400], picture);
            if !reference.is_over() {
                assert_eq!(
                    buffers.masks[actions * slot..][..actions],
                    mask_of(reference)
                );
            }
            let shown = buffers.states[entries * (slot + 1) - 1];
            assert_eq!((entries, u64::from(shown)), (18, chain(reference).min(255)));

            game.step(chosen[slot]).unwrap();
            let stored =
                |game: &AnyGame| serde_json::to_value(game).unwrap()["state"]["position"].take();
            assert_eq!(stored(&batch.game(slot).unwrap()), stored(&game));
            let state = game.any_position().state();
            let own = &positions.states[state.len() * slot..][..state.len()];
            let own = Boards::with_states(reference.board(), own);
            assert_eq!(model.position(own), Ok(game.any_position()));
        }
    }
    let save = batch.save().unwrap();
    assert_eq!(Batch::load(&save).unwrap().save().unwrap(), save);
}

#[test]
fn batches_of_both_presets_play_as_the_reference() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(3, 0);
        for seed in 0..24 {
            let ((options, own), board) = (league_options(rng), awkward_board(rng));
            let options = options.seed(seed).board(board.clone());
            let (spec, cells) = (
                |preset| Spec::new("tetris", options.clone().preset(preset)),
                board.cells(),
            );
            let keyed = (0..5).map(|slot| plain::Tetris::from_board(own, cells, seed, slot << 32));
            check_batch(&spec("guideline"), keyed.collect(), |game| game.chain, rng);
            let own = (own, plain::Reward::Points);
            let placing =
                (0..3).map(|slot| plain::Placing::from_board(own, cells, seed, slot << 32));
            check_batch(
                &spec("placements"),
                placing.collect(),
                |own| own.game.chain,
                rng,
            );
        }
    });
}

#[test]
fn matches_play_as_the_reference() {
    on_each_kernel(|| {
        let (rng, mut met) = (&mut Rng::new(4, 0), Met::default());
        for seed in 0..100 {
            let ((options, own), board) = (league_options(rng), awkward_board(rng));
            let mut reference = plain::Versus::from_board(own, board.cells(), seed, 3);
            let options = options.seed(seed).episode(3).set("max_turns", 30);
            let mut versus = Versus::new(&options.board(board)).unwrap();
            while !versus.is_over() {
                let turn = versus
                    .games()
                    .each_ref()
                    .map(|game| greedy_low(game.position(), rng));
                let before = reference.clone();
                let sent = versus.play(turn).unwrap().map(|rows| rows as usize);
                assert_eq!(sent, reference.play(turn.map(numbers)));
                assert_eq!(versus.losers(), reference.losers());
                for (player, game) in versus.games().iter().enumerate() {
                    let (defence, own) = (&versus.defences()[player], &reference.games[player]);
                    check_totals(game.position(), own);
                    assert_eq!(defence.sent as usize, reference.sent[player]);
                    assert_eq!(u64::from(defence.placed), own.moves());
                    if !own.is_over() {
                        check_shown(game, own);
                        assert_eq!(game.board().cells(), own.board());
                        let holes = defence
                            .waiting
                            .iter()
                            .flat_map(|own| vec![own.hole as usize; own.rows as usize]);
                        assert_eq!(Vec::from_iter(holes), reference.waiting[player]);
                    }
                    let (lock, waited) = (own.last_lock.unwrap(), before.waiting[player].len());
                    let left = reference.waiting[player].len() - sent[1 - player];
                    met.note_lock(before.games[player].chain, own);
                    met.note(
                        "double cancel",
                        lock.rows > 0 && waited - left > lock.attack,
                    );
                    met.note(
                        "late cancel",
                        own.moves() > 14 && sent[player] < lock.attack,
                    );
                    met.note("rise", lock.rows == 0 && left < waited);
                }
            }
            assert_eq!(versus.losers(), reference.losers());
            met.note("win", versus.winner().is_some());
            for (player, game) in versus.games().iter().enumerate() {
                assert_eq!(versus.replay(player).unwrap().game().save(), game.save());
            }
            assert_eq!(Versus::load(&versus.save().unwrap()), Ok(versus));
        }
        met.assert_all();
    });
}
