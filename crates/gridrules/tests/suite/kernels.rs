//! Each kernel against the plain reference, at every size, on dealt and given boards.

use std::ops::RangeInclusive;

use gridrules::tetris::{DROP, LEFT, Piece, RIGHT, ROTATE};
use gridrules::{Board, CrossClear, Game, Game2048, Options, Position, Rng, SameGame, Tetris};
use gridrules_reference::Game as Reference;
use gridrules_reference::tetris::basic;
use gridrules_reference::vectors::Snapshot;
use gridrules_reference::{crossclear, samegame, twenty48};
use proptest::prelude::{any, proptest};

use crate::common::{
    below, on_each_kernel, play, scattered, seeded, snapshot, sorted, tetris_with,
};
use crate::pair::Pair;

fn sizes(sides: RangeInclusive<usize>) -> impl Iterator<Item = (usize, usize)> {
    sides
        .clone()
        .flat_map(move |rows| sides.clone().map(move |cols| (rows, cols)))
}

/// One to four neighbouring values up to `max`, so that equal ones meet often.
fn few_values(max: u8, rng: &mut Rng) -> RangeInclusive<u8> {
    let high = 1 + rng.below(max.into()) as u8;
    high.saturating_sub(rng.below(4) as u8).max(1)..=high
}

fn pair_2048(
    rows: usize,
    cols: usize,
    cells: Option<&[u8]>,
    rng: &mut Rng,
) -> Pair<gridrules::twenty48::Rules2048, twenty48::Twenty48> {
    let board = cells.map(|cells| Board::new(rows, cols, cells).unwrap());
    let four_percent = crate::twenty48::FOUR_PERCENTS[below(rng, 7)];
    Pair::new(
        Options::new()
            .rows(rows)
            .cols(cols)
            .set("four_percent", four_percent),
        twenty48::Options {
            rows,
            cols,
            four_percent,
        },
        board,
        rng,
    )
}

/// A search slides through another entry to the kernel than a step does.
fn check_afterstates(game: &Game2048, reference: &twenty48::Twenty48) {
    for action in 0..4 {
        let mut board = twenty48::Board::from_cells(game.rows(), game.cols(), reference.board());
        let expected =
            twenty48::slide(&mut board, action).map(|points| (points, board.cells().to_vec()));
        let after = game.position().afterstate(action);
        assert_eq!(
            after.map(|after| (after.reward(), after.board().cells().to_vec())),
            expected
        );
    }
}

fn check_samegame(rows: usize, cols: usize, colors: usize, most: usize, rng: &mut Rng) {
    let (name, preset) = [
        ("basic", samegame::Preset::Basic),
        ("standard", samegame::Preset::Standard),
        ("tatham", samegame::Preset::Tatham(1)),
        ("tatham", samegame::Preset::Tatham(2)),
    ][below(rng, 4)];
    let mut loose =
        samegame::Board::from_cells(rows, cols, &scattered(rows * cols, few_values(9, rng), rng));
    samegame::settle(&mut loose);
    for board in [None, Some(Board::new(rows, cols, loose.cells()).unwrap())] {
        let options = Options::new()
            .preset(name)
            .rows(rows)
            .cols(cols)
            .colors(colors);
        let options = match preset {
            samegame::Preset::Tatham(subtract) => options.set("subtract", subtract),
            _ => options,
        };
        let plain = samegame::Options {
            preset,
            rows,
            cols,
            colors,
            clearable: false,
        };
        let check_counts = |game: &SameGame, reference: &samegame::SameGame| {
            let mut counts = [0; 10];
            reference
                .board()
                .iter()
                .for_each(|&cell| counts[usize::from(cell)] += 1);
            assert_eq!(game.position().color_counts(), counts[1..]);
        };
        Pair::new(options, plain, board, rng).play_checking(most, rng, check_counts);
    }
}

fn check_crossclear(rows: usize, cols: usize, colors: usize, most: usize, rng: &mut Rng) {
    let cells = scattered(rows * cols, few_values(16, rng), rng);
    let (level, grow) = (1 + below(rng, 22), below(rng, 9));
    let check_clock = |game: &CrossClear, reference: &crossclear::CrossClear| {
        assert_eq!(u64::from(game.time_left_ms()), reference.time_left_ms());
        assert_eq!(u64::from(game.level()), reference.options().level);
        assert_eq!(
            i64::from(game.position().winning_score()),
            reference.winning_score()
        );
    };
    for board in [None, Some(Board::new(rows, cols, &cells).unwrap())] {
        let options = Options::new()
            .rows(rows)
            .cols(cols)
            .colors(colors)
            .level(level)
            .grow(grow);
        let plain = crossclear::Options {
            rows,
            cols,
            colors,
            level: level as u64,
            grow,
            clearable: false,
        };
        let mut pair = Pair::new(options, plain, board, rng);
        pair.play_checking(most, rng, check_clock);
        assert_eq!(pair.game.next_level().is_ok(), pair.reference.next_level());
        pair.play_checking(1, rng, check_clock);
    }
}

fn check_pieces(game: &Tetris, reference: &basic::Tetris) {
    let falling = game.position().falling();
    assert_eq!(
        falling.map(|falling| falling.piece as u8),
        reference.falling_piece()
    );
    assert_eq!(
        falling.map(|falling| falling.cells),
        reference.falling_cells().map(sorted)
    );
    assert_eq!(
        falling.map(|falling| falling.landing),
        reference.landing_cells().map(sorted)
    );
    assert_eq!(game.position().next_piece() as u8, reference.next_piece());
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn twenty48_at_every_size(seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            for (rows, cols) in sizes(2..=8) {
                pair_2048(rows, cols, None, rng).play_checking(300, rng, check_afterstates);
                for _ in 0..10 {
                    let cells = scattered(rows * cols, few_values(40, rng), rng);
                    pair_2048(rows, cols, Some(&cells), rng).play_checking(20, rng, check_afterstates);
                }
            }
        });
    }

    #[test]
    fn samegame_at_every_size(seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            for (rows, cols) in sizes(1..=32) {
                check_samegame(rows, cols, 1 + below(rng, 9), 12, rng);
            }
        });
    }

    #[test]
    fn crossclear_at_every_size(seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            for (rows, cols) in sizes(1..=32) {
                check_crossclear(rows, cols, 1 + below(rng, 16), 6, rng);
            }
        });
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn samegame_to_the_end_with_every_colour_count(rows in 1..=32_usize, cols in 1..=32_usize, seed in any::<u64>()) {
        on_each_kernel(|| {
            for colors in 1..=9 {
                check_samegame(rows, cols, colors, usize::MAX, &mut Rng::new(seed, colors as u64));
            }
        });
    }

    #[test]
    fn crossclear_to_the_end_with_every_colour_count(rows in 1..=32_usize, cols in 1..=32_usize, seed in any::<u64>()) {
        on_each_kernel(|| {
            for colors in 1..=16 {
                check_crossclear(rows, cols, colors, usize::MAX, &mut Rng::new(seed, colors as u64));
            }
        });
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn twenty48_at_the_size_of_the_vector_kernel(seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            let cells = scattered(16, few_values(40, rng), rng);
            pair_2048(4, 4, Some(&cells), rng).play_checking(200, rng, check_afterstates);
        });
    }

    #[test]
    fn tetris_on_dealt_and_ragged_boards(top in 2..20_usize, seed in any::<u64>()) {
        on_each_kernel(|| {
            let rng = &mut Rng::new(seed, 0);
            let mut cells = scattered(200, 1..=7, rng);
            cells[..top * 10].fill(0);
            // A well under the spawn keeps the rows short of full, and lets random play clear some.
            let well = 4..5 + below(rng, 2);
            cells.chunks_mut(10).for_each(|row| row[well.clone()].fill(0));
            for board in [None, Some(Board::new(20, 10, &cells).unwrap())] {
                Pair::new(Options::new(), (), board, rng).play_checking(300, rng, check_pieces);
            }
        });
    }
}

#[test]
fn twenty48_slides_every_pattern_of_a_line() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(0, 0);
        for values in [[0, 1, 2, 3], [0, 14, 15, 16], [0, 38, 39, 40]] {
            for pattern in 0..256 {
                let cells: Vec<u8> = (0..16)
                    .map(|cell| values[pattern >> (2 * ((cell + cell / 4) % 4)) & 3])
                    .collect();
                let mut pair = pair_2048(4, 4, Some(&cells), rng);
                check_afterstates(&pair.game, &pair.reference);
                pair.play(4, rng);
            }
        }
    });
}

/// An upright I fills a well, in which each subset of its four rows is otherwise full.
#[test]
fn tetris_clears_any_of_four_rows_at_any_height() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(0, 0);
        for (top, full) in (3..=16).flat_map(|top| (0..16_u32).map(move |full| (top, full))) {
            let well = below(rng, 10);
            let is_full =
                |row: usize| (top..top + 4).contains(&row) && full >> (row - top) & 1 != 0;
            let mut rows = [[0; 10]; 20];
            for (index, row) in rows.iter_mut().enumerate().skip(3) {
                row.fill_with(|| 1 + rng.below(7) as u8);
                if index < top + 4 {
                    row[well] = 0;
                }
                if !is_full(index) {
                    row[(well + 1 + below(rng, 9)) % 10] = 0;
                }
            }
            let mut game = tetris_with(Piece::I, &rows);
            let mut reference = basic::Tetris::from_board((), rows.as_flattened(), game.seed(), 0);
            let shifts = vec![if well < 4 { LEFT } else { RIGHT }; well.abs_diff(4)];
            let keys = [&[ROTATE], &shifts[..], &[DROP]].concat();
            assert_eq!(play(&mut game, &keys), 100 * i64::from(full.count_ones()));
            let cleared: Vec<usize> = (0..20).filter(|&row| is_full(row)).collect();
            assert_eq!(game.last_step().unwrap().cleared_rows, cleared);

            // Further drops show that the collision masks moved with the cells.
            for &key in &keys {
                reference.step(key);
            }
            for _ in 0..5 {
                assert_eq!(snapshot(&game), Snapshot::of(&reference));
                game.step(DROP).unwrap();
                reference.step(DROP);
            }
        }
    });
}
