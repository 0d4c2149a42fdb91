//! SameGame's batch and model against the reference, at random sizes and on every kernel.

use gridrules::batch::Settings;
use gridrules::model::Boards;
use gridrules::{Batch, Board, Model, Rng, Spec};
use gridrules_reference::samegame::{self, Options, Preset, SameGame};
use gridrules_reference::{self as reference, Game as _};

use crate::common::{below, on_each_kernel, scattered, step_plainly, with_board, with_seed};

/// More than one of the runs that the kernels take together, and odd.
const SLOTS: usize = 19;

/// The sides at which a kernel changes, and then random ones, with each number of colours.
fn cases(rng: &mut Rng) -> Vec<(Spec, Options)> {
    let mut sizes = vec![
        (16, 16),
        (17, 17),
        (32, 32),
        (32, 32),
        (1, 32),
        (32, 1),
        (1, 17),
    ];
    sizes.extend(
        [16, 32]
            .repeat(10)
            .iter()
            .map(|&most| (1 + below(rng, most), 2 + below(rng, most - 1))),
    );
    let case = |(number, (rows, cols))| {
        let colors = [3, 2, 1, 4, 9, 2, 5, 3, 7, 6, 8][number % 11];
        let (name, preset) = [
            ("standard", Preset::Standard),
            ("basic", Preset::Basic),
            ("tatham,subtract=1", Preset::Tatham(1)),
        ][number % 3];
        let spec = format!("samegame(preset={name},rows={rows},cols={cols},colors={colors})");
        (
            with_seed(&spec, 5),
            Options {
                preset,
                rows,
                cols,
                colors,
                clearable: false,
            },
        )
    };
    sizes.into_iter().enumerate().map(case).collect()
}

fn legal_actions(game: &SameGame) -> Vec<usize> {
    Vec::from_iter((0..game.num_actions()).filter(|&action| game.is_legal(action)))
}

/// A settled board with about half of its tiles.
fn ragged(options: Options, rng: &mut Rng) -> SameGame {
    let Options {
        rows, cols, colors, ..
    } = options;
    let cells = scattered(rows * cols, 1..=colors as u8, rng);
    let mut board = samegame::Board::from_cells(rows, cols, &cells);
    samegame::settle(&mut board);
    SameGame::from_board(options, board.cells(), 0, 0)
}

#[test]
fn a_batch_plays_and_chooses_as_the_reference() {
    let rng = &mut Rng::new(1, 0);
    for (spec, options) in cases(rng) {
        let mut batches = Vec::new();
        on_each_kernel(|| batches.push(Batch::new(&spec, SLOTS, &Settings::default()).unwrap()));
        let mut plain = reference::Batch::<SameGame>::new(options, 5, SLOTS).unwrap();
        let (mut buffers, mut expected) = (batches[0].buffers(), batches[0].buffers());
        for step in 0..70 {
            let (mut twin, mut chosen) = (Rng::new(2, step), [0; SLOTS]);
            let mut actions =
                Vec::from_iter(
                    (0..SLOTS).map(|slot| match &legal_actions(plain.game(slot))[..] {
                        [] => 0,
                        legal => legal[below(&mut twin, legal.len())] as u32,
                    }),
                );
            for batch in &batches {
                batch
                    .random_actions(&mut Rng::new(2, step), &mut chosen)
                    .unwrap();
                assert_eq!(chosen, *actions, "{spec}, step {step}");
            }
            actions[below(rng, SLOTS)] = below(rng, options.rows * options.cols) as u32;
            step_plainly(&mut plain, &actions, &mut expected);
            for batch in &mut batches {
                batch.step(&actions, buffers.output()).unwrap();
                assert_eq!(buffers, expected, "{spec}, step {step}");
            }
        }
        for batch in &batches {
            let loaded = Batch::load(&batch.save().unwrap()).unwrap();
            assert_eq!(loaded.positions().unwrap().boards, expected.observations);
        }
    }
}

#[test]
fn the_model_masks_steps_and_lists_children_as_the_reference() {
    let rng = &mut Rng::new(3, 0);
    for (spec, options) in cases(rng) {
        let length = options.rows * options.cols;
        let games = Vec::from_iter((0..SLOTS).map(|_| ragged(options, rng)));
        let cells = Vec::from_iter(games.iter().flat_map(|game| game.board().to_vec()));
        let masks = games
            .iter()
            .flat_map(|game| (0..length).map(|cell| game.is_legal(cell)));
        let masks = Vec::from_iter(masks);
        let actions =
            Vec::from_iter((0..SLOTS).map(|_| length - 1 - below(rng, length.div_ceil(2))));
        let play = |moves: &[(usize, usize)]| {
            let (mut boards, mut rewards) = (Vec::new(), Vec::new());
            for &(index, action) in moves {
                let mut game = games[index].clone();
                rewards.push(game.step(action).unwrap_or(0) as f64);
                boards.extend(game.board());
            }
            (boards, rewards)
        };
        let stepped = play(&Vec::from_iter(actions.iter().copied().enumerate()));
        let firsts = (0..3)
            .flat_map(|index| first_cells(&games[index], options).map(move |cell| (index, cell)));
        let firsts = Vec::from_iter(firsts);
        let born = play(&firsts);
        on_each_kernel(|| {
            let model = Model::new(&spec).unwrap();
            assert_eq!(
                model.action_masks(Boards::new(&cells)).unwrap(),
                masks,
                "{spec}"
            );
            let next = model.step(Boards::new(&cells), &actions, &[]).unwrap();
            assert_eq!((next.boards, next.rewards), stepped, "{spec}");
            let children = model.children(Boards::new(&cells[..3 * length])).unwrap();
            assert_eq!(
                Vec::from_iter(children.parents.into_iter().zip(children.actions)),
                firsts
            );
            assert_eq!((children.boards, children.rewards), born, "{spec}");
        });
    }
}

/// The lowest tile of each group's leftmost column, in ascending order.
fn first_cells(
    game: &SameGame,
    Options { rows, cols, .. }: Options,
) -> impl Iterator<Item = usize> {
    let (mut board, mut firsts) = (
        samegame::Board::from_cells(rows, cols, game.board()),
        Vec::new(),
    );
    for (col, row) in (0..cols).flat_map(|col| (0..rows).rev().map(move |row| (col, row))) {
        if board.cells()[row * cols + col] != 0 && samegame::flood_fill(&mut board, row, col) > 1 {
            firsts.push(row * cols + col);
        }
    }
    firsts.sort_unstable();
    firsts.into_iter()
}

#[test]
fn the_model_refuses_just_the_boards_that_no_game_holds() {
    let rng = &mut Rng::new(4, 0);
    for (spec, options) in cases(rng) {
        let (Options { rows, cols, .. }, mut models) = (options, Vec::new());
        on_each_kernel(|| models.push(Model::new(&spec).unwrap()));
        for _ in 0..20 {
            let mut cells = ragged(options, rng).board().to_vec();
            match (rng.below(3), below(rng, rows * cols)) {
                (0, cell) => (0..rows).for_each(|row| cells[row * cols + cell % cols] = 0),
                (_, cell) => cells[cell] = [0, 0, 1, 9, 10, 17, 128, 255][below(rng, 8)],
            }
            let mut settled = samegame::Board::from_cells(rows, cols, &cells);
            samegame::settle(&mut settled);
            let is_valid = settled.cells() == cells && cells.iter().all(|&cell| cell <= 9);
            for model in &models {
                let masked = model.action_masks(Boards::new(&cells)).is_ok();
                let stepped = model.step(Boards::new(&cells), &[0], &[]).is_ok();
                assert_eq!([masked, stepped], [is_valid; 2], "{spec}: {cells:?}");
            }
        }
    }
}

#[test]
fn a_large_given_board_may_hold_other_colours_than_are_dealt() {
    let rng = &mut Rng::new(5, 0);
    for (dealt, colors) in [(2, 9), (9, 1)] {
        let options = Options {
            rows: 21,
            cols: 19,
            colors,
            ..Options::BASIC
        };
        let start = ragged(options, rng);
        let board = Board::new(21, 19, start.board()).unwrap();
        let spec = with_board(&format!("samegame(colors={dealt})"), board);
        on_each_kernel(|| {
            let mut batch = Batch::new(&spec, 2, &Settings::default()).unwrap();
            let (mut game, mut buffers) = (start.clone(), batch.buffers());
            while let Some(&action) = legal_actions(&game).last() {
                batch.step(&[action; 2], buffers.output()).unwrap();
                assert_eq!(buffers.rewards, [game.step(action).unwrap() as f64; 2]);
                assert_eq!(buffers.observations, game.board().repeat(2));
            }
            batch.step(&[0; 2], buffers.output()).unwrap();
            assert_eq!(buffers.observations, start.board().repeat(2));
        });
    }
}
