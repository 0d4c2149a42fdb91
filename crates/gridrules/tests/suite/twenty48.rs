//! 2048 in lanes, as a batch and the model play it, against the reference at every size.

use gridrules::batch::Settings;
use gridrules::model::{Afterstates, Boards};
use gridrules::{Batch, Model, Rng};
use gridrules_reference::Game as _;
use gridrules_reference::twenty48::{Board, Options, Twenty48, slide};

use crate::common::{below, on_each_kernel, scattered};
use crate::model::{first_word, mask_of};

/// Each size with its spec, and a number of games that fills no level's last vector.
fn sizes() -> impl Iterator<Item = (Options, String, usize)> {
    let sizes = (2..=8).flat_map(|rows| (2..=8).map(move |cols| (rows, cols)));
    sizes.map(|(rows, cols)| {
        let count = if rows == cols {
            259
        } else {
            3 * rows * cols / 2
        } | 1;
        let spec = format!("2048(rows={rows},cols={cols},seed=5)");
        (Options { rows, cols }, spec, count)
    })
}

/// Three neighbouring values, so that equal ones meet often, on each side of every limit on points.
fn random_board(Options { rows, cols }: Options, rng: &mut Rng) -> Vec<u8> {
    let lowest = [1, 1, 4, 6, 8, 11, 13, 15, 38][below(rng, 9)];
    scattered(rows * cols, lowest..=lowest + 2, rng)
}

fn check_afterstates(after: &Afterstates, Options { rows, cols }: Options, games: &[Twenty48]) {
    let mut expected = Afterstates::default();
    for (game, action) in games
        .iter()
        .flat_map(|game| [0, 1, 2, 3].map(|n| (game, n)))
    {
        let mut board = Board::from_cells(rows, cols, game.board());
        let points = slide(&mut board, action);
        expected.legal.push(points.is_some());
        expected.rewards.push(points.unwrap_or(0) as f64);
        let cells = board.cells().iter();
        (expected.boards).extend(cells.map(|&cell| points.map_or(0, |_| cell)));
    }
    assert_eq!(*after, expected, "{rows} x {cols}");
}

fn boards_of(games: &[Twenty48]) -> Vec<u8> {
    games.iter().flat_map(Twenty48::board).copied().collect()
}

/// Plays random actions, legal or not, and gives them with their points.
fn play(games: &mut [Twenty48], rng: &mut Rng) -> (Vec<usize>, Vec<f64>) {
    let step = |game: &mut Twenty48| {
        let action = below(rng, 4);
        (action, game.step(action).unwrap_or(0) as f64)
    };
    games.iter_mut().map(step).unzip()
}

fn is_over(game: &Twenty48) -> bool {
    !mask_of(game).contains(&true)
}

#[test]
fn the_model_plays_as_the_reference() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(0, 0);
        for (size, spec, count) in sizes() {
            let (model, seeds): (Model, _) = (spec.parse().unwrap(), 0..count as u64);
            let start = |seed| Twenty48::from_board(size, &random_board(size, rng), seed, 0);
            let mut games: Vec<_> = seeds.clone().map(start).collect();
            let cells = boards_of(&games);
            let boards = Boards::new(&cells);
            let after = model.afterstates(boards).unwrap();
            check_afterstates(&after, size, &games);
            let children = model.children(boards).unwrap();
            let legal: Vec<_> = (0..4 * count).filter(|&entry| after.legal[entry]).collect();
            let length = size.rows * size.cols;
            assert_eq!(children.boards.len(), legal.len() * length);
            for (child, &entry) in legal.iter().enumerate() {
                assert_eq!(4 * children.parents[child] + children.actions[child], entry);
                assert_eq!(children.rewards[child], after.rewards[entry]);
                assert_eq!(
                    children.boards[child * length..][..length],
                    after.boards[entry * length..][..length]
                );
            }
            let dealt = model.deal(&Vec::from_iter(seeds.clone())).unwrap();
            let starts = seeds.clone().map(|seed| Twenty48::deal(size, seed, 0));
            assert_eq!(dealt.boards, boards_of(&Vec::from_iter(starts)), "{spec}");
            assert_eq!(model.action_masks(boards).unwrap(), after.legal, "{spec}");

            let (actions, rewards) = play(&mut games, rng);
            let words: Vec<_> = seeds.map(first_word).collect();
            let next = model.step(boards, &actions, &words).unwrap();
            assert_eq!(
                (next.boards, next.rewards),
                (boards_of(&games), rewards),
                "{spec}"
            );
            assert!(games.iter().flat_map(mask_of).eq(next.masks), "{spec}");
            assert!(games.iter().map(is_over).eq(next.terminated), "{spec}");
        }
    });
}

#[test]
fn a_batch_plays_as_the_reference() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(1, 0);
        for (size, spec, count) in sizes() {
            let mut settings = Settings::default();
            settings.max_cell = Some(u8::MAX);
            let mut batch = Batch::new(&spec.parse().unwrap(), count, &settings).unwrap();
            let mut episodes: Vec<_> = (0..count).map(Batch::first_episode).collect();
            let deal = |&episode: &u64| Twenty48::deal(size, 5, episode);
            let (mut games, mut buffers): (Vec<_>, _) =
                (episodes.iter().map(deal).collect(), batch.buffers());
            for slot in (0..count).step_by(2) {
                let cells = random_board(size, rng);
                if batch.start_on(&[slot], &cells).is_ok() {
                    episodes[slot] += 1;
                    games[slot] = Twenty48::from_board(size, &cells, 5, episodes[slot]);
                }
            }
            let after = batch.afterstates(true).unwrap();
            check_afterstates(&after, size, &games);
            let bare = batch.afterstates(false).unwrap();
            assert_eq!((bare.legal, bare.rewards), (after.legal, after.rewards));

            for _ in 0..4 {
                let ended: Vec<_> = (0..count).filter(|&slot| is_over(&games[slot])).collect();
                let (actions, rewards) = play(&mut games, rng);
                for slot in ended {
                    episodes[slot] += 1;
                    games[slot] = deal(&episodes[slot]);
                }
                batch.step(&actions, buffers.output()).unwrap();
                assert_eq!(buffers.observations, boards_of(&games), "{spec}");
                assert_eq!(buffers.rewards, rewards, "{spec}");
                for (slot, (game, progress)) in games.iter().zip(batch.progress()).enumerate() {
                    let mask = (0..4).map(|action| game.is_legal(action) || is_over(game));
                    assert!(mask.eq(buffers.masks[4 * slot..][..4].to_vec()), "{spec}");
                    assert_eq!(buffers.terminated[slot], is_over(game), "{spec}");
                    assert_eq!(
                        (progress.score, progress.moves),
                        (game.score(), game.moves())
                    );
                }
            }
            assert_eq!(batch.positions().unwrap().boards, boards_of(&games));
        }
    });
}

/// A batch that is too large for the cache fetches ahead, and a reset of every slot deals in lanes.
#[test]
fn a_large_batch_restarts_and_plays_as_a_small_one() {
    let mut settings = Settings::default();
    settings.max_episode_steps = Some(3);
    on_each_kernel(|| {
        let spec = "2048(rows=3,cols=5,seed=1)".parse().unwrap();
        let [small, large] = [7, 8200].map(|count| {
            let mut batch = Batch::new(&spec, count, &settings).unwrap();
            let (mut buffers, mut seen) = (batch.buffers(), Vec::new());
            for step in 0..7 {
                if step == 2 {
                    batch.copy_slots(&[0], &[1], None).unwrap();
                    batch.reset(&vec![true; count], buffers.output()).unwrap();
                }
                (batch.step(&vec![step % 4; count], buffers.output())).unwrap();
                let progress: Vec<_> = batch.progress().take(7).collect();
                seen.push((buffers.observations[..7 * 15].to_vec(), progress));
            }
            seen
        });
        assert_eq!(small, large);
    });
}
