//! The batch against the plain batch and against single games.

use gridrules::batch::{Buffers, Settings};
use gridrules::kernel;
use gridrules::{AnyGame, Batch, Board, ErrorKind, Game, Rng, Spec, tetris};
use gridrules_reference::tetris::{guideline, research};
use gridrules_reference::{self as reference, crossclear, samegame, twenty48};

use crate::common::{assert_refused, below, make, snapshot, step_plainly, with_board, with_seed};
use crate::specs::SPECS;

const SEED: u64 = 7;

fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

fn start(spec: &str, size: usize, settings: &Settings) -> (Batch, Buffers) {
    let batch = Batch::new(&with_seed(spec, SEED), size, settings).unwrap();
    let buffers = observe(&batch);
    (batch, buffers)
}

fn observe(batch: &Batch) -> Buffers {
    let mut buffers = batch.buffers();
    batch.observe(buffers.output()).unwrap();
    let mut masks = vec![false; buffers.masks.len()];
    batch.write_masks(&mut masks).unwrap();
    assert_eq!(masks, buffers.masks);
    assert_refused(
        batch.write_masks(&mut masks[1..]),
        ErrorKind::Batch,
        "masks",
    );
    buffers
}

fn games(batch: &Batch) -> Vec<AnyGame> {
    (0..batch.size())
        .map(|slot| batch.game(slot).unwrap())
        .collect()
}

/// Legal actions, but for one in five that may be any.
fn mixed_actions(batch: &Batch, rng: &mut Rng) -> Vec<u32> {
    let mut actions = vec![0; batch.size()];
    batch.random_actions(rng, &mut actions).unwrap();
    for action in &mut actions {
        if rng.below(5) == 0 {
            *action = below(rng, batch.layout().num_actions) as u32;
        }
    }
    actions
}

fn check_against_plain<G: reference::Game>(spec: &str, options: G::Options) {
    kernel::for_each(|kernel| check_kernel_against_plain::<G>(kernel, spec, options));
}

fn check_kernel_against_plain<G: reference::Game>(kernel: &str, spec: &str, options: G::Options) {
    let rng = &mut Rng::new(0, 0);
    for (size, steps) in [(1, 400), (2, 400), (7, 400), (75, 80), (259, 30)] {
        let (mut batch, mut buffers) = start(spec, size, &Settings::default());
        let mut plain = reference::Batch::<G>::new(options, SEED, size).unwrap();
        let mut expected = batch.buffers();
        for _ in 0..steps {
            let actions = mixed_actions(&batch, rng);
            batch.step(&actions, buffers.output()).unwrap();
            step_plainly(&mut plain, &actions, &mut expected);
            expected.states.clone_from(&buffers.states);
            assert_eq!(buffers, expected, "{spec} in {size} slots, {kernel}");
        }
        for (slot, progress) in batch.progress().enumerate() {
            let game = plain.game(slot);
            assert_eq!(
                (progress.episode, progress.score, progress.moves),
                (plain.episode(slot), game.score(), game.moves())
            );
        }
        assert!(size > 7 || plain.episode(0) > 0, "no game of {spec} ended");
    }
}

#[test]
fn every_game_matches_the_plain_batch() {
    use samegame::{Options, SameGame};
    check_against_plain::<twenty48::Twenty48>("2048", Default::default());
    check_against_plain::<twenty48::Twenty48>(
        "2048(rows=3,cols=2,four_percent=25)",
        twenty48::Options {
            rows: 3,
            cols: 2,
            four_percent: 25,
        },
    );
    check_against_plain::<SameGame>("samegame", Options::BASIC);
    check_against_plain::<SameGame>("samegame(preset=standard)", Options::STANDARD);
    check_against_plain::<SameGame>(
        "samegame(rows=17,cols=3)",
        Options {
            rows: 17,
            cols: 3,
            ..Options::BASIC
        },
    );
    check_against_plain::<reference::tetris::basic::Tetris>("tetris", ());
    check_against_plain::<research::Tetris>("tetris(preset=research)", Default::default());
    check_against_plain::<guideline::Tetris>("tetris(preset=guideline)", Default::default());
    check_against_plain::<crossclear::CrossClear>("crossclear", Default::default());
}

#[test]
fn deals_that_are_over_from_the_start_are_passed_over() {
    let options = samegame::Options {
        rows: 1,
        cols: 2,
        colors: 9,
        ..samegame::Options::BASIC
    };
    check_against_plain::<samegame::SameGame>("samegame(rows=1,cols=2,colors=9)", options);
    let options = crossclear::Options {
        rows: 2,
        cols: 2,
        ..Default::default()
    };
    check_against_plain::<crossclear::CrossClear>("crossclear(rows=2,cols=2)", options);
}

#[test]
fn a_thousand_dead_deals_are_an_error() {
    let full = Board::from_rows([[1, 2], [2, 1]]).unwrap();
    for spec in [
        with_seed("samegame(rows=1,cols=1)", 0),
        with_board("2048", full),
    ] {
        assert_refused(
            Batch::new(&spec, 3, &Settings::default()),
            ErrorKind::Spec,
            "1000 deals in a row",
        );
    }
}

#[test]
fn the_thousandth_dead_deal_is_the_first_too_many() {
    // About one deal in 116 is playable, so a long enough run of dead ones can be found.
    let options = crossclear::Options {
        rows: 1,
        cols: 3,
        colors: 16,
        ..Default::default()
    };
    let mut playable = (0..).filter(|&episode| {
        use reference::Game;
        !crossclear::CrossClear::deal(options, SEED, episode).is_over()
    });
    let (mut before, mut after) = (0, playable.next().unwrap());
    while after - before <= 1000 {
        (before, after) = (after, playable.next().unwrap());
    }

    let (mut batch, mut buffers) = start(
        "crossclear(rows=1,cols=3,colors=16)",
        1,
        &Settings::default(),
    );
    batch.seed_slot(0, SEED, after - 999).unwrap();
    assert_refused(
        batch.seed_slot(0, SEED, after - 1000),
        ErrorKind::Spec,
        "1000 deals",
    );
    assert_eq!(batch.game(0).unwrap().episode(), after);

    batch.seed_slot(0, SEED, before).unwrap();
    batch.step(&[1], buffers.output()).unwrap();
    assert_refused(
        batch.step(&[1], buffers.output()),
        ErrorKind::Spec,
        "1000 deals",
    );
    assert_refused(
        batch.reset(&[true], buffers.output()),
        ErrorKind::Spec,
        "1000 deals",
    );
}

/// A slot, played as a single game by what the docs of [`Batch`] say.
struct Single {
    spec: Spec,
    game: AnyGame,
    steps: u32,
    idle_steps: u32,
    ended: bool,
}

impl Single {
    fn deal(spec: &Spec, first_episode: u64) -> Self {
        let deal = |episode| {
            AnyGame::new(&Spec::new(
                &spec.name,
                spec.options.clone().episode(episode),
            ))
            .unwrap()
        };
        let game = (first_episode..)
            .map(deal)
            .find(|game| !game.is_over())
            .unwrap();
        Self {
            spec: spec.clone(),
            game,
            steps: 0,
            idle_steps: 0,
            ended: false,
        }
    }

    fn deal_next(&mut self) {
        *self = Self::deal(&self.spec, self.game.episode() + 1);
    }

    /// Returns the reward, and whether the episode terminated and whether it was truncated.
    fn step(&mut self, action: u32, settings: &Settings) -> (f64, bool, bool) {
        if self.ended {
            self.deal_next();
            return (0.0, false, false);
        }
        let board = self.game.board();
        let reward =
            self.game.step(action as usize).unwrap().reward + self.game.advance(settings.step_ms);
        self.steps += 1;
        self.idle_steps = if self.game.board() == board {
            self.idle_steps + 1
        } else {
            0
        };
        let truncated = Some(self.steps) == settings.max_episode_steps
            || Some(self.idle_steps) == settings.max_idle_steps;
        self.ended = truncated || self.game.is_over();
        (reward as f64, self.game.is_over(), truncated)
    }

    fn compare(&self, batch: &Batch, buffers: &Buffers, slot: usize) {
        let (game, layout) = (batch.game(slot).unwrap(), batch.layout());
        let state = |game: &AnyGame| serde_json::to_value(game).unwrap()["state"].take();
        assert_eq!(state(&game), state(&self.game));
        assert_eq!(batch.progress().nth(slot).unwrap().ended, self.ended);

        let observation = buffers
            .observations
            .chunks(layout.rows * layout.cols)
            .nth(slot)
            .unwrap();
        assert_eq!(observation, self.game.picture().cells());
        assert!(observation.iter().all(|&cell| cell <= layout.max_cell));
        let entries = &buffers.states[slot * layout.state_max.len()..];
        assert!(
            entries
                .iter()
                .zip(layout.state_max)
                .all(|(entry, max)| entry <= max)
        );
        let mask: Vec<bool> = snapshot(&self.game)
            .mask
            .iter()
            .map(|&legal| legal || self.game.is_over())
            .collect();
        assert_eq!(
            buffers.masks.chunks(layout.num_actions).nth(slot).unwrap(),
            mask
        );
    }
}

fn check_against_singles(spec: &Spec, settings: &Settings) {
    let rng = &mut Rng::new(0, 0);
    let mut batch = Batch::new(spec, 3, settings).unwrap();
    let mut buffers = observe(&batch);
    let mut singles = [0, 1, 2].map(|slot| Single::deal(spec, slot << 32));
    for _ in 0..150 {
        let actions = mixed_actions(&batch, rng);
        batch.step(&actions, buffers.output()).unwrap();
        for (slot, single) in singles.iter_mut().enumerate() {
            let reported = (
                buffers.rewards[slot],
                buffers.terminated[slot],
                buffers.truncated[slot],
            );
            assert_eq!(
                reported,
                single.step(actions[slot], settings),
                "{spec} with {settings:?}"
            );
            single.compare(&batch, &buffers, slot);
        }
        // Slot 1 starts again within the step that ends it, and slot 2 now and then in mid-game.
        let chosen = [false, singles[1].ended, rng.below(40) == 0];
        batch.reset(&chosen, buffers.output()).unwrap();
        for (slot, single) in singles
            .iter_mut()
            .enumerate()
            .filter(|&(slot, _)| chosen[slot])
        {
            single.deal_next();
            single.compare(&batch, &buffers, slot);
        }
    }
}

#[test]
fn slots_play_as_single_games_with_time_limits_and_resets() {
    let all = [
        settings(|settings| settings.max_idle_steps = None),
        settings(|settings| settings.step_ms = 1300),
        settings(|settings| settings.step_ms = u64::MAX),
        settings(|settings| settings.max_episode_steps = Some(1)),
        settings(|settings| {
            (settings.max_episode_steps, settings.max_idle_steps) = (Some(17), Some(2))
        }),
    ];
    for (spec, settings) in SPECS
        .iter()
        .flat_map(|spec| all.map(|settings| (spec, settings)))
    {
        check_against_singles(&with_seed(spec, SEED), &settings);
    }
}

#[test]
fn every_deal_starts_from_a_given_board() {
    let large = Board::from_rows([
        [40, 40, 39, 39],
        [15, 15, 16, 0],
        [1, 2, 3, 4],
        [4, 3, 2, 1],
    ])
    .unwrap();
    let tiles = Board::from_rows([[9, 0, 0], [9, 9, 7], [1, 7, 7]]).unwrap();
    for spec in [
        with_board("2048", large),
        with_board("samegame", tiles.clone()),
        with_board("crossclear", tiles),
    ] {
        check_against_singles(&spec, &Settings::default());
    }
}

#[test]
fn a_stuck_policy_is_truncated_after_a_thousand_steps() {
    let (mut batch, mut buffers) = start("tetris", 1, &Settings::default());
    for step in 1..=1001 {
        batch.step(&[tetris::ROTATE], buffers.output()).unwrap();
        assert_eq!(
            (buffers.truncated[0], buffers.terminated[0]),
            (step == 1000, false)
        );
    }
    assert_eq!(batch.game(0).unwrap().episode(), 1);
}

#[test]
fn a_research_piece_that_clears_only_itself_is_an_idle_step() {
    let spec = "tetris(preset=research,cols=4)";
    let idle_once = settings(|settings| settings.max_idle_steps = Some(1));
    let (mut batch, mut buffers) = start(spec, 50, &idle_once);
    let is_i = |&piece: &u8| piece == tetris::Piece::I as u8;
    let flat_i: Vec<bool> = buffers.states.iter().map(is_i).collect();
    assert!(flat_i.contains(&true) && flat_i.contains(&false));
    batch.step(&[0; 50], buffers.output()).unwrap();
    assert_eq!(buffers.truncated, flat_i);
    assert!(
        buffers
            .rewards
            .iter()
            .copied()
            .eq(flat_i.into_iter().map(f64::from))
    );
}

#[test]
fn the_tetris_state_is_piece_turns_pivot_and_next_piece() {
    let (mut batch, mut buffers) = start("tetris", 1, &Settings::default());
    let plain = <reference::tetris::basic::Tetris as reference::Game>::deal((), SEED, 0);
    for action in [tetris::ROTATE, tetris::TICK, tetris::TICK, tetris::RIGHT] {
        batch.step(&[action], buffers.output()).unwrap();
    }
    assert_eq!(
        buffers.states,
        [plain.falling_piece().unwrap(), 1, 3, 5, plain.next_piece()]
    );
}

#[test]
fn threads_change_no_result() {
    // Even the smallest boards are then worth waking threads for. The last part is a single slot.
    const SIZE: usize = (1 << 15) + 1;
    for spec in [
        "2048",
        "samegame(rows=4,cols=4)",
        "tetris",
        "tetris(preset=research,rows=5)",
        "tetris(preset=guideline)",
        "crossclear(rows=4,cols=5)",
    ] {
        let rng = &mut Rng::new(0, 0);
        let mut runs = [1, 3, 8].map(|threads| {
            start(
                spec,
                SIZE,
                &settings(|settings| {
                    (settings.threads, settings.max_episode_steps) = (threads, Some(2))
                }),
            )
        });
        for step in 0..6 {
            let actions = mixed_actions(&runs[0].0, rng);
            let chosen: Vec<_> = actions.iter().map(|action| action % 2 == 0).collect();
            for (batch, buffers) in &mut runs {
                match step {
                    4 => batch.reset(&chosen, buffers.output()).unwrap(),
                    _ => batch.step(&actions, buffers.output()).unwrap(),
                }
            }
            for (batch, buffers) in &runs[1..] {
                assert!(*buffers == runs[0].1, "{spec} in {batch:?}");
                assert!(batch.progress().eq(runs[0].0.progress()));
            }
        }
    }
}

#[test]
fn threads_name_the_first_bad_action_and_move_no_slot() {
    const SIZE: usize = 1 << 17;
    let (mut batch, mut buffers) = start("2048", SIZE, &settings(|settings| settings.threads = 4));
    let mut actions = vec![0_i128; SIZE];
    (actions[70_000], actions[SIZE - 1]) = (-1, 4);
    let error = batch.step(&actions, buffers.output()).unwrap_err();
    assert!(
        error.to_string().starts_with("slot 70000: action -1"),
        "{error}"
    );
    assert!(batch.progress().all(|slot| slot.moves == 0));
}

#[test]
fn every_call_keeps_the_planes_in_step_with_the_observations() {
    let limited = settings(|settings| settings.max_episode_steps = Some(2));
    for spec in ["2048(rows=3)", "tetris"] {
        let ((mut batch, mut buffers), rng) = (start(spec, 300, &limited), &mut Rng::new(0, 0));
        let (mut finals, count) = (batch.buffers(), batch.layout().planes_shape()[0]);
        let [mut planes, mut expected] =
            [9, 0].map(|n| vec![n; count * buffers.observations.len()]);
        for call in 0..15 {
            let actions = mixed_actions(&batch, rng);
            let chosen: Vec<_> = actions.iter().map(|&action| action == 0).collect();
            let output = buffers.output().with_planes(&mut planes);
            match call % 5 {
                0 => batch.observe(output),
                1 => batch.step(&actions, output),
                2 => batch.step_and_reset(&actions, output, finals.finals()),
                3 => batch.reset(&chosen, output),
                _ => batch.restart(&chosen, &|slot| Some((slot as u64, 1)), output),
            }
            .unwrap();
            let boards = observe(&batch).observations;
            batch.layout().write_planes(&boards, &mut expected).unwrap();
            assert!(planes == expected, "{spec} after call {call}");
        }
        let too_short = buffers.output().with_planes(&mut planes[1..]);
        assert!(batch.observe(too_short).is_err());
    }
}

#[test]
fn seeding_starts_slots_again_and_a_clone_goes_its_own_way() {
    let rng = &mut Rng::new(0, 0);
    let (mut batch, mut buffers) = start(
        "2048",
        3,
        &settings(|settings| settings.max_episode_steps = Some(5)),
    );
    let fresh = batch.clone();
    for _ in 0..5 {
        batch
            .step(&mixed_actions(&batch, rng), buffers.output())
            .unwrap();
    }
    let mut expected = games(&batch);
    expected[1] = make("2048(seed=99,episode=4)");
    batch.seed_slot(1, 99, 4).unwrap();
    assert_eq!(games(&batch), expected);
    assert!(
        batch
            .progress()
            .map(|slot| slot.ended)
            .eq([true, false, true])
    );
    batch
        .reset(&[false, true, false], buffers.output())
        .unwrap();
    assert_eq!(batch.game(1).unwrap(), make("2048(seed=99,episode=5)"));

    batch.seed(SEED).unwrap();
    assert_eq!(games(&batch), games(&fresh));
    assert!(batch.progress().eq(fresh.progress()));
}

#[test]
fn bad_sizes_and_settings_are_refused() {
    let (spec, usual) = (with_seed("2048", 0), Settings::default());
    for (size, settings, cause) in [
        (0, usual, "slots, not 0"),
        (Batch::MAX_SIZE + 1, usual, "slots, not 1048577"),
        (
            1,
            settings(|settings| settings.threads = 0),
            "threads, not 0",
        ),
        (
            1,
            settings(|settings| settings.threads = 257),
            "threads, not 257",
        ),
        (
            1,
            settings(|settings| settings.max_episode_steps = Some(0)),
            "max_episode_steps",
        ),
        (
            1,
            settings(|settings| settings.max_idle_steps = Some(0)),
            "max_idle_steps",
        ),
    ] {
        assert_refused(Batch::new(&spec, size, &settings), ErrorKind::Batch, cause);
    }
    assert_refused(
        Batch::new(&with_seed("2048(episode=1)", 0), 1, &usual),
        ErrorKind::Spec,
        "episode must be 0",
    );
}

#[test]
fn bad_calls_move_no_slot() {
    let (mut batch, mut buffers) = start("2048", 3, &Settings::default());
    let before = (games(&batch), buffers.clone());
    for action in [4, -1, 1 << 16, i64::MIN] {
        let cause = format!("slot 2: action {action} is out of range");
        assert_refused(
            batch.step(&[0, 1, action], buffers.output()),
            ErrorKind::Action,
            &cause,
        );
    }
    let mut short = buffers.clone();
    short.masks.pop();
    for (result, cause) in [
        (batch.step(&[0, 1], buffers.output()), "there are 2 actions"),
        (
            batch.step(&[0; 3], short.output()),
            "masks must have 12 entries, not 11",
        ),
        (batch.observe(short.output()), "masks must have 12"),
        (
            batch.reset(&[true; 3], short.output()),
            "masks must have 12",
        ),
        (batch.reset(&[true], buffers.output()), "there are 1 flags"),
        (batch.seed_slot(3, 0, 0), "no slot 3"),
        (batch.game(3).map(drop), "no slot 3"),
    ] {
        assert_refused(result, ErrorKind::Batch, cause);
    }
    assert_eq!((games(&batch), buffers), before);
}

#[test]
fn a_loaded_batch_goes_on_as_the_saved_one() {
    let mut settings = Settings::default();
    (
        settings.step_ms,
        settings.max_episode_steps,
        settings.max_idle_steps,
    ) = (130, Some(37), Some(5));
    let given =
        gridrules::Options::new().board(gridrules::Board::from_rows([[30, 1], [0, 2]]).unwrap());
    let specs = crate::specs::SPECS.iter().map(|spec| spec.parse().unwrap());
    for spec in specs.chain([gridrules::Spec::new("2048", given)]) {
        let mut batch = Batch::new(&spec, 9, &settings).unwrap();
        let (mut expected, mut found) = (batch.buffers(), batch.buffers());
        let (mut rng, mut actions) = (gridrules::Rng::new(3, 0), [0; 9]);
        let mut loaded = batch.clone();
        for step in 0..90 {
            if step % 7 == 0 {
                let text = batch.save().unwrap();
                loaded = Batch::load(&text).unwrap();
                assert_eq!(
                    (loaded.save().unwrap(), loaded.layout()),
                    (text, batch.layout())
                );
            }
            batch.random_actions(&mut rng, &mut actions).unwrap();
            batch.step(&actions, expected.output()).unwrap();
            loaded.step(&actions, found.output()).unwrap();
            assert_eq!(found, expected, "{spec} at step {step}");
        }
    }
}

#[test]
fn a_saved_batch_survives_a_text_editor() {
    let (batch, _) = start("2048", 2, &Settings::default());
    let text = batch.save().unwrap();
    let padded = format!("\u{feff}\r\n{}", text.replace('\n', " \r\n\r\n\t"));
    for edited in [&padded, text.trim_end()] {
        assert_eq!(Batch::load(edited).unwrap().save().unwrap(), text);
    }
}

#[test]
fn a_saved_batch_is_not_taken_for_a_save() {
    let (batch, _) = start("2048", 2, &Settings::default());
    let loaded = AnyGame::load(&batch.save().unwrap());
    assert_refused(loaded, ErrorKind::Save, "this is not a save");
}

#[test]
fn a_broken_saved_batch_is_refused_for_its_cause() {
    let text = Batch::new(&"2048".parse().unwrap(), 2, &Settings::default())
        .unwrap()
        .save()
        .unwrap();
    for (from, to, cause) in [
        (r#""version":1"#, r#""version":2"#, "later release"),
        (r#""threads":1"#, r#""threads":0"#, "threads"),
        (r#""score":0"#, r#""score":3"#, "slot 0"),
        (r#""rows":4"#, r#""rows":5"#, "rows is 5"),
        (r#""slots":2"#, r#""slots":3"#, "3 slots, but has fewer"),
        (r#""slots":2"#, r#""slots":1"#, "1 slots, but has more"),
        (",", ",\n", "first line must be a whole JSON object"),
        (&text, "", "first line must be a whole JSON object"),
        (&text, &make("2048").save(), "not a saved batch"),
    ] {
        let error = Batch::load(&text.replace(from, to))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}
