//! What every game promises, checked during random play of each of [`SPECS`].

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};

use gridrules::{AnyGame, AnyPosition, ErrorKind, Game, Input, Replay, Rng, Value};
use gridrules_reference::samegame;

use crate::common::{assert_refused, below, random_input, with_seed};
use crate::specs::SPECS;

/// Plays a few seeded games of each spec, and calls `check` at the start and after every input.
fn during_play(mut check: impl FnMut(&Replay, &mut Rng)) {
    for (spec, seed) in SPECS
        .iter()
        .flat_map(|spec| [0, 1, u64::MAX].map(|seed| (spec, seed)))
    {
        let rng = &mut Rng::new(seed, 0);
        let mut replay = Replay::new(&with_seed(spec, seed)).unwrap();
        check(&replay, rng);
        for _ in 0..200 {
            let input = if replay.game().is_over() {
                Input::NextLevel
            } else {
                random_input(replay.game(), rng)
            };
            if replay.play(input).is_err() {
                assert_eq!(input, Input::NextLevel);
                break;
            }
            check(&replay, rng);
        }
    }
}

/// Calls `check` with a game, a legal action and the game after it.
fn for_legal_steps(mut check: impl FnMut(&AnyGame, usize, &AnyGame)) {
    during_play(|replay, rng| {
        let before = replay.game();
        if let Some(action) = before.legal_actions().choose(rng) {
            let mut after = before.clone();
            after.step(action).unwrap();
            check(before, action, &after);
        }
    });
}

#[test]
fn the_list_has_every_game() {
    let listed: BTreeSet<String> = SPECS.iter().map(|spec| with_seed(spec, 0).name).collect();
    assert_eq!(
        listed,
        AnyGame::names().map(|(name, _)| name.to_owned()).collect()
    );
}

#[test]
fn the_mask_tells_which_steps_count_and_the_others_change_nothing() {
    during_play(|replay, _| {
        let before = replay.game();
        let legal = before.legal_actions();
        assert_eq!(before.is_over(), legal.is_empty());
        for action in 0..before.num_actions() {
            let mut game = before.clone();
            let step = game.step(action).unwrap();
            assert_eq!(step.legal, legal.contains(action), "{action} in\n{before}");
            assert_eq!(step.is_over, game.is_over());
            assert_eq!(step.reward, game.score() - before.score());
            assert_eq!(game.moves(), before.moves() + u64::from(step.legal));
            if !step.legal {
                assert_eq!(&game, before);
                assert_eq!(game.would_remove(action), Ok(vec![]));
            }
        }
    });
}

#[test]
fn an_action_out_of_range_is_an_error_and_changes_nothing() {
    during_play(|replay, _| {
        let mut game = replay.game().clone();
        for action in [game.num_actions(), 1 << 16, usize::MAX] {
            let cause = format!("action {action} is out of range");
            assert_refused(game.step(action), ErrorKind::Action, &cause);
            assert_refused(game.would_remove(action), ErrorKind::Action, &cause);
            assert_eq!(game.any_position().afterstate(action), None);
        }
        assert_eq!(&game, replay.game());
    });
}

#[test]
fn a_save_loads_to_an_equal_game_with_an_equal_hash() {
    let hasher = RandomState::new();
    during_play(|replay, _| {
        let game = replay.game();
        let save = game.save();
        let loaded = AnyGame::load(&save).unwrap();
        assert_eq!(loaded.save(), save);
        assert_eq!(&loaded, game);
        assert_eq!(loaded.last_step(), game.last_step());
        assert_eq!(
            hasher.hash_one(loaded.any_position()),
            hasher.hash_one(game.any_position())
        );
    });
}

#[test]
fn clone_save_and_replay_continue_alike() {
    during_play(|replay, rng| {
        if replay.inputs().len() % 7 != 0 {
            return;
        }
        let replayed = Replay::load(&replay.save().unwrap()).unwrap();
        assert_eq!(&replayed, replay);
        let mut game = replay.game().clone();
        let mut copies = [
            AnyGame::load(&game.save()).unwrap(),
            replayed.game().clone(),
        ];
        for _ in 0..20 {
            let input = random_input(&game, rng);
            let points = input.apply(&mut game);
            for copy in &mut copies {
                assert_eq!(input.apply(copy), points);
                assert_eq!(*copy, game);
            }
        }
    });
}

#[test]
fn time_can_be_split_anywhere() {
    during_play(|replay, rng| {
        let mut span = || u64::from(rng.below(1 << 18) >> rng.below(18));
        let (a, b) = (span(), span());
        for (a, b) in [(a, b), (0, b), (a, u64::MAX - a), (u64::MAX, u64::MAX)] {
            let (mut whole, mut split) = (replay.game().clone(), replay.game().clone());
            let points = whole.advance(a.saturating_add(b));
            assert_eq!(split.advance(a) + split.advance(b), points);
            assert_eq!(split, whole);
            assert_eq!(whole.score(), replay.game().score() + points);
            assert_eq!(whole.moves(), replay.game().moves());
        }
    });
}

#[test]
fn endless_time_ends_a_running_clock_and_changes_nothing_else() {
    during_play(|replay, _| {
        let before = replay.game();
        let (mut soon, mut never) = (before.clone(), before.clone());
        soon.advance(1);
        never.advance(u64::MAX);
        if before.is_over() || soon == *before {
            assert_eq!(never, *before);
        } else {
            assert!(never.is_over());
        }
    });
}

#[test]
fn reseeding_changes_only_the_generator() {
    during_play(|replay, _| {
        let (before, mut game) = (replay.game(), replay.game().clone());
        game.reseed(5, u64::MAX);
        assert_eq!((game.seed(), game.episode()), (5, u64::MAX));
        assert_eq!(game.any_position(), before.any_position());
        assert_eq!(game.to_string(), before.to_string());
        assert_eq!(game.last_step(), before.last_step());
    });
}

#[test]
fn outcomes_sum_to_one_and_cover_play() {
    for_legal_steps(|before, action, after| {
        let afterstate = before.any_position().afterstate(action).unwrap();
        assert_eq!(afterstate.reward(), after.score() - before.score());
        let outcomes = afterstate.outcomes();
        assert!(outcomes.iter().all(|outcome| outcome.probability > 0.0));
        let sum: f64 = outcomes.iter().map(|outcome| outcome.probability).sum();
        assert!((sum - 1.0).abs() < 1e-12, "the sum is {sum}");
        let reached = outcomes
            .iter()
            .map(|&outcome| afterstate.apply(outcome).unwrap());
        assert_eq!(
            reached
                .filter(|&position| position == after.any_position())
                .count(),
            1
        );
    });
}

#[test]
fn the_last_step_rebuilds_the_board() {
    for_legal_steps(|before, action, after| {
        let last = after.last_step().unwrap();
        assert_eq!(
            (last.action, last.points),
            (action, after.score() - before.score())
        );
        assert_eq!(before.would_remove(action).unwrap(), last.cleared_cells);
        for list in [
            &last.merged,
            &last.spawned,
            &last.locked,
            &last.cleared_cells,
            &last.cleared_rows,
        ] {
            assert!(list.is_sorted_by(|a, b| a < b), "{last:?}");
        }

        let (old, new, cols) = (before.board(), after.board(), before.cols());
        let mut cells = old.cells().to_vec();
        // In the preset `placements`, the later half of the actions place the piece from hold.
        let names = match before.num_actions() == 1920 && action >= 960 {
            true => &["held_piece", "next_piece"][..],
            false => &["piece"],
        };
        let values = before.values();
        let piece =
            names.iter().find_map(
                |wanted| match values.iter().find(|(name, _)| name == wanted) {
                    Some((_, Value::Number(piece))) => Some(piece),
                    _ => None,
                },
            );
        if let Some(piece) = piece {
            last.locked
                .iter()
                .for_each(|&cell| cells[cell] = *piece as u8 + 1);
        }
        for &cell in &last.cleared_cells {
            assert_ne!(std::mem::take(&mut cells[cell]), 0);
        }
        for &row in &last.cleared_rows {
            cells[..(row + 1) * cols].rotate_right(cols);
        }
        last.moved.iter().for_each(|&(from, _)| cells[from] = 0);
        last.moved
            .iter()
            .for_each(|&(from, to)| cells[to] = old.cells()[from]);
        last.merged.iter().for_each(|&cell| cells[cell] += 1);
        let afterstate = before.any_position().afterstate(action).unwrap();
        assert_eq!(
            cells,
            afterstate.board().cells(),
            "{last:?} after\n{before}"
        );
        for &cell in &last.spawned {
            assert_eq!(cells[cell], 0);
            cells[cell] = new.cells()[cell];
        }
        assert_eq!(cells, new.cells());
    });
}

#[test]
fn distinct_actions_are_one_for_each_group_or_else_all() {
    during_play(|replay, rng| {
        let (game, position) = (replay.game(), replay.game().any_position());
        let AnyPosition::SameGame(tiles) = position else {
            return assert_eq!(position.distinct_actions(), position.legal_actions());
        };
        let (board, cols) = (game.board(), game.cols());
        let mut plain = samegame::Board::from_cells(game.rows(), cols, board.cells());
        let mut covered = Vec::new();
        for group in tiles.groups() {
            let cells = position.would_remove(group.action);
            let size = samegame::flood_fill(&mut plain, group.action / cols, group.action % cols);
            assert_eq!((group.size, cells.len()), (size, size));
            assert_eq!(group.color, board.cells()[group.action]);
            assert_eq!(tiles.group(cells[below(rng, size)]), Some(group));
            covered.extend(cells);
        }
        covered.sort_unstable();
        assert!(covered.into_iter().eq(position.legal_actions()));
        assert!(
            tiles
                .groups()
                .map(|group| group.action)
                .eq(position.distinct_actions())
        );
    });
}

#[test]
fn the_picture_has_a_line_for_each_row_and_colour_only_on_request() {
    during_play(|replay, _| {
        let game = replay.game();
        let (plain, coloured) = (game.to_string(), format!("{game:#}"));
        assert!(!plain.contains('\x1b') && coloured.contains('\x1b'));
        let lines: Vec<&str> = plain.lines().collect();
        let (figures, rows) = lines.split_last().unwrap();
        let board = game.board();
        let hidden = board.iter_rows().take(game.hidden_rows());
        let left_out = hidden.take_while(|row| row.iter().all(|&cell| cell == 0));
        assert_eq!(rows.len(), game.rows() - left_out.count());
        assert!(
            rows.iter()
                .all(|row| row.split_whitespace().count() == game.cols())
        );
        assert!(figures.starts_with(&format!("score {}, moves {}", game.score(), game.moves())));
        assert_eq!(figures.ends_with("game over"), game.is_over());
    });
}
