//! The placement search of Tetris `guideline`, against the key-by-key search and known counts.

use gridrules::model::Boards;
use gridrules::tetris::{
    Bitboard, DROP, GuidelinePosition, GuidelineTetris, Kicks, LEFT, Piece, PlacementRules, RIGHT,
    ROTATE, ROTATE_CLOCKWISE, Rotation, SOFT_DROP, Spin,
};
use gridrules::{Batch, Board, ErrorKind, Input, Options, Position, Rng, Spec};
use gridrules_reference::tetris::{guideline as plain, research};

use crate::common::{assert_refused, below, on_each_kernel, play, rough_board, sorted, stack};
use crate::guideline::{GuidelinePair, pair, start};
use crate::modern::any_options;
use crate::pair::Pair;

/// Loose cells from row `top` down, which make overhangs and slots, with room to spawn.
fn rubble(top: usize, rng: &mut Rng) -> Board {
    let filled_percent = 15 + rng.below(40);
    let mut rows = [[0; 10]; 40];
    for row in &mut rows[top..] {
        row.fill_with(|| (rng.below(100) < filled_percent).into());
        row[below(rng, 10)] = 0;
    }
    rows[18..20].iter_mut().for_each(|row| row[3..7].fill(0));
    Board::from_rows(rows).unwrap()
}

pub fn check_search(Pair { game, reference }: &GuidelinePair) {
    let placements = game.position().placements();
    let mut found: Vec<_> = placements
        .iter()
        .map(|placement| (placement.cells(), placement.spin() as u8))
        .collect();
    let mut expected = Vec::new();
    if let Some(piece) = reference.falling {
        plain::for_each_placement(reference.cells(), piece, |placed| {
            expected.push((sorted(placed.cells()), placed.spin as u8));
        });
    }
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected, "in\n{game}");
    assert_eq!(
        (placements.len(), placements.is_empty()),
        (found.len(), game.is_over())
    );

    let held = game.position().hold_placements();
    let mut held: Vec<_> = held
        .iter()
        .map(|own| (own.cells(), own.spin() as u8))
        .collect();
    let plain = reference.placements(true).into_iter();
    let mut plain: Vec<_> = plain
        .map(|own| (sorted(own.cells()), own.spin as u8))
        .collect();
    held.sort_unstable();
    plain.sort_unstable();
    assert_eq!(held, plain, "with hold in\n{game}");

    let mut by_cells: Vec<_> = placements
        .ignoring_spin()
        .iter()
        .map(|placement| placement.cells())
        .collect();
    by_cells.sort_unstable();
    expected.dedup_by_key(|&mut (cells, _)| cells);
    assert!(
        by_cells
            .into_iter()
            .eq(expected.into_iter().map(|(cells, _)| cells))
    );
}

/// Plays each placement by its keys and by `place`, and counts the placements by spin.
pub fn check_keys(game: &GuidelineTetris, by_spin: &mut [usize; 3]) {
    let position = game.position();
    for placement in position.placements().iter() {
        let keys = position.keys(&placement).unwrap();
        let (&last, steering) = keys.split_last().unwrap();
        assert_eq!(last, DROP);
        let mut played = game.clone();
        play(&mut played, steering);
        assert_eq!(played.board(), game.board());
        let falling = played.position().falling().unwrap();
        assert_eq!(
            (falling.piece, falling.landing),
            (placement.piece(), placement.cells())
        );

        let drop_points = 2 * i64::from(falling.landing[0].0 - falling.cells[0].0);
        let lock_points = play(&mut played, &[DROP]) - drop_points;
        let after = *played.position();
        assert_eq!(after.last_lock().unwrap().spin, placement.spin());
        assert_eq!(
            position.place(&placement, after.queue()[4]),
            Ok((after, lock_points))
        );
        by_spin[placement.spin() as usize] += 1;
    }
}

#[test]
fn the_search_matches_the_plain_one_and_keys_play_each_placement() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(0, 0);
        let mut by_spin = [0; 3];
        for round in 0..1500 {
            let top = below(rng, 40);
            let board = match round % 3 {
                0 => rough_board(40, 10, top.max(20), rng),
                _ => rubble(top, rng),
            };
            let (options, own) = any_options(rng);
            let mut pair = Pair::new(options, own, Some(board), rng);
            // The search also starts from mid-fall, from rest, and right after a rotation.
            for stop in 0..6 {
                check_search(&pair);
                if stop == round % 12 {
                    check_keys(&pair.game, &mut by_spin);
                }
                for _ in 0..rng.below(12) {
                    pair.apply(Input::Step(
                        [LEFT, RIGHT, SOFT_DROP, SOFT_DROP][below(rng, 4)],
                    ));
                }
                pair.apply(Input::Step(
                    [ROTATE, ROTATE_CLOCKWISE, SOFT_DROP][below(rng, 3)],
                ));
            }
        }
        assert!(by_spin.iter().all(|&count| count > 20), "{by_spin:?}");
    });
}

#[test]
fn a_t_that_has_just_spun_keeps_its_spin_in_the_search() {
    let rng = &mut Rng::new(1, 0);
    let mut by_spin = [0; 3];
    for _ in 0..1000 {
        let mut pair = pair(1, Some(rubble(15 + below(rng, 20), rng)), rng);
        let position = *pair.game.position();
        let placements = position.placements();
        let spun = placements
            .iter()
            .filter(|placement| placement.spin() != Spin::None);
        if let Some(placement) = spun.last() {
            for key in position.keys(&placement).unwrap() {
                if key == DROP {
                    check_keys(&pair.game, &mut by_spin);
                }
                pair.apply(Input::Step(key));
                check_search(&pair);
            }
        }
    }
    assert!(by_spin.iter().all(|&count| count > 20), "{by_spin:?}");
}

#[test]
fn the_actions_are_those_of_the_plain_placements_on_any_stack() {
    on_each_kernel(|| {
        let (rng, mut rows) = (&mut Rng::new(2, 0), 0_u64);
        for _ in 0..300 {
            let (board, (options, own)) = (rubble(below(rng, 40), rng), any_options(rng));
            let mut pair = Pair::<PlacementRules, plain::Placing>::new(
                options,
                (own, plain::Reward::Points),
                Some(board),
                rng,
            );
            for action in pair.game.legal_actions() {
                rows |= 1 << (action / 10 % 24);
            }
            pair.play(2, rng);
        }
        assert_eq!(rows, (1 << 24) - 1);
    });
}

#[test]
fn children_have_the_afterstates_and_the_plain_features_on_any_stack() {
    on_each_kernel(|| {
        let (rng, mut rewards) = (&mut Rng::new(3, 0), 0.0);
        for _ in 0..100 {
            let board = rubble(below(rng, 40), rng);
            let plain = research::Board::from_cells(40, 10, board.cells());
            let options = any_options(rng).0.preset("placements").board(board);
            let batch = Batch::new(&Spec::new("tetris", options), 1, &Default::default()).unwrap();
            let (position, children) = (batch.position(0).unwrap(), batch.children(true).unwrap());
            let placements = position.tetris().unwrap().list_placements(true);
            let entries = children.states.len() / placements.len();
            assert_eq!(children.actions.len(), placements.len());
            for (child, placement) in placements.iter().enumerate() {
                let after = Boards::with_states(
                    &children.boards[400 * child..][..400],
                    &children.states[entries * child..][..entries],
                );
                let after = batch
                    .model()
                    .afterstate(after, children.rewards[child] as i64);
                assert_eq!(after.ok(), position.afterstate(children.actions[child]));
                let cells = placement
                    .cells()
                    .map(|(row, col)| (row as usize, col as usize));
                let locked = research::lock(&plain, placement.piece() as u8, cells).unwrap();
                assert_eq!(children.features[8 * child..][..8], locked.features);
            }
            rewards += children.rewards.iter().sum::<f64>();
        }
        assert!(rewards > 0.0);
    });
}

fn perft(position: &GuidelinePosition, depth: usize) -> usize {
    let placements = position.placements().ignoring_spin();
    if depth == 1 {
        return placements.len();
    }
    placements
        .iter()
        .map(|placement| perft(&position.place(&placement, Piece::I).unwrap().0, depth - 1))
        .sum()
}

/// The counts come from an independent counter that agrees with Kixenon's cobra-movegen (commit
/// 40bea9e).
#[test]
fn perft_gives_the_known_counts() {
    on_each_kernel(|| {
        use Piece::{I, J, L, O, S, T};
        let counts: [(&[Piece], usize); 14] = [
            (&[I], 17),
            (&[I; 2], 289),
            (&[I; 3], 5069),
            (&[I; 4], 92_025),
            (&[I; 5], 1_725_571),
            (&[I, O], 153),
            (&[I, O, L], 5266),
            (&[I, O, L, J], 188_374),
            (&[I, O, L, J, S], 3_497_187),
            (&[T], 34),
            (&[T, I], 600),
            (&[T, I, O], 5578),
            (&[T, I, O, L], 201_082),
            (&[T, I, O, L, J], 7_451_934),
        ];
        let game = GuidelineTetris::new(&Options::new()).unwrap();
        for (queue, count) in counts {
            let position = game.position().with_queue(queue).unwrap();
            assert_eq!(perft(&position, queue.len()), count, "{queue:?}");
        }
    });
}

#[test]
fn foreign_placements_and_bad_queues_are_refused() {
    let empty = *start(Piece::O, &[".........."]).position();
    let placement = empty
        .placements()
        .iter()
        .min_by_key(|placement| placement.cells())
        .unwrap();
    let blocked = *start(Piece::O, &["X........."]).position();
    for position in [blocked, empty.with_queue(&[Piece::T]).unwrap()] {
        assert_eq!(position.keys(&placement), None);
        assert_refused(
            position.place(&placement, Piece::I),
            ErrorKind::Action,
            "no such placement",
        );
    }
    for queue in [&[][..], &[Piece::I; 7]] {
        assert_refused(empty.with_queue(queue), ErrorKind::Action, "1 to 6 pieces");
    }
    let full = Options::new().board(stack(40, &["XXXXXXXXX."; 40]));
    let over = *GuidelineTetris::new(&full).unwrap().position();
    assert!(over.is_over() && over.placements().is_empty());
    assert_refused(
        over.with_queue(&[Piece::O]),
        ErrorKind::State,
        "the game is over",
    );
}

#[test]
fn perft_with_srs_plus_and_half_turns_gives_cobras_counts() {
    fn leaves(board: &Bitboard, queue: &[Piece]) -> usize {
        let placements = board.placements_ignoring_spin(queue[0]);
        let later = placements.iter().map(|placement| {
            let mut next = *board;
            next.place(&placement);
            leaves(&next, &queue[1..])
        });
        if queue.len() == 1 {
            placements.len()
        } else {
            later.sum()
        }
    }

    use Piece::*;
    on_each_kernel(|| {
        let board = Bitboard::empty(Rotation::new(Kicks::SrsPlus, true));
        assert_eq!(leaves(&board, &[I, O, L, J]), 188_561);
        assert_eq!(leaves(&board, &[I, O, L, J, S]), 3_500_883);
        assert_eq!(leaves(&board, &[T, I, O, L, J]), 7_483_300);
    });
}
