//! 2048 in lanes, as a batch and the model play it, against the reference at every size.

use gridrules::batch::Settings;
use gridrules::model::{Afterstates, Boards};
use gridrules::{AnyGame, Batch, Game, Model, Outcome, Rng};
use gridrules_reference::Game as _;
use gridrules_reference::twenty48::{Board, Options, Twenty48, slide};

use crate::common::{below, on_each_kernel, scattered};
use crate::model::{first_word, mask_of};

pub const FOUR_PERCENTS: [usize; 7] = [0, 1, 10, 25, 50, 99, 100];

/// Each size at some odds and 4 × 4 at all, with its spec, and a number of games that fills no level's last vector.
fn sizes() -> impl Iterator<Item = (Options, String, usize)> {
    let sizes = (2..=8).flat_map(|rows| (2..=8).map(move |cols| (rows, cols)));
    let cases = sizes.chain([(4, 4); 7]).zip(FOUR_PERCENTS.repeat(8));
    cases.map(|((rows, cols), four_percent)| {
        let count = if rows == cols {
            259
        } else {
            3 * rows * cols / 2
        } | 1;
        let spec = format!("2048(rows={rows},cols={cols},four_percent={four_percent},seed=5)");
        (
            Options {
                rows,
                cols,
                four_percent,
            },
            spec,
            count,
        )
    })
}

/// Three neighbouring values, so that equal ones meet often, on each side of every limit on points.
fn random_board(Options { rows, cols, .. }: Options, rng: &mut Rng) -> Vec<u8> {
    let lowest = [1, 1, 4, 6, 8, 11, 13, 15, 38][below(rng, 9)];
    scattered(rows * cols, lowest..=lowest + 2, rng)
}

fn check_afterstates(after: &Afterstates, Options { rows, cols, .. }: Options, games: &[Twenty48]) {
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
        let spec = "2048(rows=3,cols=5,four_percent=50,seed=1)"
            .parse()
            .unwrap();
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

/// The first and the last word of every roll, for each count of empty cells that a slide can leave.
#[test]
fn every_roll_gives_the_tile_of_the_rule() {
    on_each_kernel(|| {
        for (side, percent) in [4, 8]
            .into_iter()
            .flat_map(|side| FOUR_PERCENTS.map(|it| (side, it)))
        {
            let spec = format!("2048(rows={side},cols={side},four_percent={percent})");
            let (model, cells): (Model, usize) = (spec.parse().unwrap(), side * side);
            for empty in (1..cells).filter(|empty| side == 4 || empty % 31 == 1) {
                // No neighbours are equal, and a slide to the right moves only the last tile.
                let mut slid = vec![0; cells];
                let places = (0..cells).map(|at| at / side * side + side - 1 - at % side);
                let places: Vec<_> = places.take(cells - empty).collect();
                places.iter().for_each(|&at| slid[at] = 3 + (at % 7) as u8);
                let (mut board, last) = (slid.clone(), places[places.len() - 1]);
                if last % side == 0 {
                    continue;
                }
                board.swap(last, last - 1);
                let gaps: Vec<_> = (0..cells).filter(|&at| slid[at] == 0).collect();
                let (mut words, mut expected, rolls) = (Vec::new(), Vec::new(), 100 * empty);
                let first_word = |roll: usize| ((roll as u64) << 32).div_ceil(rolls as u64);
                for roll in 0..rolls {
                    let mut next = slid.clone();
                    next[gaps[roll / 100]] = if roll % 100 < 100 - percent { 1 } else { 2 };
                    words.extend([first_word(roll) as u32, (first_word(roll + 1) - 1) as u32]);
                    expected.extend(next.repeat(2));
                }
                // Many boards go in lanes, and a few one at a time.
                for count in [words.len(), 4] {
                    let (boards, actions) = (board.repeat(count), vec![2; count]);
                    for (words, expected) in words.chunks(count).zip(expected.chunks(count * cells))
                    {
                        let next = model.step(Boards::new(&boards), &actions, words).unwrap();
                        assert!(next.boards == expected, "{spec}, {empty} empty");
                    }
                }
            }
        }
    });
}

#[test]
fn outcomes_have_the_stated_odds_and_none_is_impossible() {
    for percent in FOUR_PERCENTS {
        let spec = format!("2048(rows=2,cols=2,four_percent={percent})");
        let (model, board): (Model, _) = (spec.parse().unwrap(), [1, 1, 2, 3]);
        let position = model.position(Boards::new(&board)).unwrap();
        let (after, slid) = (position.afterstate(0).unwrap(), Boards::new(&[2, 0, 2, 3]));
        let [two, four] = [100 - percent, percent].map(|times| times as f64 / 100.0);
        assert_eq!(model.chances(slid).unwrap()[..4], [0.0, 0.0, two, four]);
        let mut listed = after.outcomes().into_iter();
        for (exponent, chance) in [(1, two), (2, four)] {
            let outcome = Outcome::new(Some(1), Some(exponent), chance);
            assert_eq!(after.apply(outcome).is_ok(), chance > 0.0);
            assert_eq!(model.apply(slid, &[1 + exponent]).is_ok(), chance > 0.0);
            if chance > 0.0 {
                assert_eq!(
                    listed.next().map(|it| (it.value, it.probability)),
                    Some((Some(exponent), chance))
                );
            }
        }
        assert_eq!(listed.next(), None);
    }
}

#[test]
fn a_position_keeps_its_odds_and_the_usual_ones_go_unsaid() {
    let game = |options: &str| format!("2048(seed=7{options})").parse::<AnyGame>().unwrap();
    let (usual, ten, eleven) = (game(""), game(",four_percent=10"), game(",four_percent=11"));
    assert_eq!(usual.any_position(), ten.any_position());
    assert_eq!(usual.board(), eleven.board());
    assert_ne!(usual.any_position(), eleven.any_position());
    let model_spec = |game: &AnyGame| game.any_position().model_spec().to_string();
    assert_eq!(model_spec(&ten), "2048(rows=4,cols=4)");
    assert_eq!(model_spec(&eleven), "2048(rows=4,cols=4,four_percent=11)");
}
