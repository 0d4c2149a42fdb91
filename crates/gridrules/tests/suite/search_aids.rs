//! The shortcuts that bots use, against the same thing worked out a step at a time.

use std::collections::{BTreeSet, HashMap, HashSet};

use gridrules::samegame::{Census, Spread};
use gridrules::tetris::{DROP, GuidelineTetris, Piece, TetrisPosition};
use gridrules::{Board, ErrorKind, Options, Outcome, Position, Rng, SameGame, Tetris};
use gridrules_reference::tetris::research;

use crate::common::{assert_refused, below, on_each_kernel, play, rough_board};

fn census(board: &Board, counted: impl Fn(u8) -> bool) -> [usize; 6] {
    let (rows, cols) = (board.rows() as i32, board.cols() as i32);
    let at = |row: i32, col: i32| {
        let is_inside = (0..rows).contains(&row) && (0..cols).contains(&col);
        if is_inside {
            board.cells()[(row * cols + col) as usize]
        } else {
            0
        }
    };
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let tiles: Vec<_> = cells
        .filter(|&(row, col)| at(row, col) != 0 && counted(at(row, col)))
        .collect();
    let alike = |(row, col), offsets: &[(i32, i32)]| {
        offsets
            .iter()
            .filter(|(down, right)| at(row + down, col + right) == at(row, col))
            .count()
    };
    let with_all = |offsets: &[(i32, i32)]| {
        tiles
            .iter()
            .filter(|&&tile| alike(tile, offsets) == offsets.len())
            .count()
    };
    let isolated = tiles
        .iter()
        .filter(|&&tile| alike(tile, &[(0, 1), (0, -1), (1, 0), (-1, 0)]) == 0);
    let near = [(1, 1), (1, -1), (-1, 1), (-1, -1), (2, 0), (-2, 0)];
    [
        with_all(&[(-1, 0)]),
        with_all(&[(0, 1)]),
        with_all(&[(-1, 0), (0, 1), (-1, 1)]),
        isolated.clone().count(),
        isolated.filter(|&&tile| alike(tile, &near) > 0).count(),
        tiles
            .iter()
            .map(|&(_, col)| col)
            .collect::<BTreeSet<_>>()
            .len(),
    ]
}

fn counts(census: Census) -> [usize; 6] {
    [
        census.vertical_pairs,
        census.horizontal_pairs,
        census.squares,
        census.isolated,
        census.nearly_paired,
        census.columns,
    ]
    .map(|count| count as usize)
}

/// The counts of a [`Spread`], from the heights at which each column has a colour.
fn plain_spread(board: &Board, commonest: u8) -> [usize; 10] {
    let (rows, cols) = (board.rows(), board.cols());
    let at = |col: usize, height: usize| match col < cols && height < rows {
        true => board.cells()[(rows - 1 - height) * cols + col],
        false => 0,
    };
    let span = |color: u8, col: usize| {
        let heights = (0..rows).filter(|&height| at(col, height) == color);
        heights.clone().min().zip(heights.max())
    };
    let obstacles = |is_among: fn(Option<(usize, usize)>, usize) -> bool| {
        let spots = (0..cols).flat_map(|col| (0..rows).map(move |height| (col, height)));
        let others = spots.filter(|&(col, height)| {
            ![0, commonest].contains(&at(col, height)) && is_among(span(commonest, col), height)
        });
        let is_isolated = |&(col, height): &(usize, usize)| {
            let (left, down) = (col.wrapping_sub(1), height.wrapping_sub(1));
            let around = [
                at(left, height),
                at(col + 1, height),
                at(col, down),
                at(col, height + 1),
            ];
            !around.contains(&at(col, height))
        };
        [others.clone().count(), others.filter(is_isolated).count()]
    };
    let neighbours = (0..cols).filter_map(|col| span(commonest, col).zip(span(commonest, col + 1)));
    let runs = |color| {
        let ends = |&col: &usize| span(color, col).is_some() && span(color, col + 1).is_none();
        (0..cols).filter(ends).count()
    };
    let counts = [
        obstacles(|span, height| span.is_some_and(|(_, top)| height < top)),
        obstacles(|span, height| span.is_some_and(|(low, top)| low < height && height < top)),
        obstacles(|span, _| span.is_none()),
        [
            (neighbours.clone().filter(|(a, b)| a.0 <= b.1 && b.0 <= a.1)).count(),
            neighbours.map(|(a, b)| a.0.abs_diff(b.0)).sum(),
        ],
        [runs(commonest), (1..=9).map(runs).sum()],
    ];
    counts.as_flattened().try_into().unwrap()
}

fn spread_counts(spread: &Spread) -> [usize; 10] {
    [
        spread.under.tiles,
        spread.under.isolated,
        spread.between.tiles,
        spread.between.isolated,
        spread.apart.tiles,
        spread.apart.isolated,
        spread.overlaps,
        spread.steps,
        spread.runs,
        spread.all_runs,
    ]
    .map(|count| count as usize)
}

#[test]
fn samegame_successors_are_the_afterstates_counted() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(1, 0);
        for (preset, rows, cols, colors) in [
            ("standard", 15, 15, 5),
            ("basic", 16, 16, 9),
            ("standard", 2, 32, 2),
            ("standard", 32, 3, 3),
            ("basic", 1, 9, 2),
        ] {
            let mut game = SameGame::new(
                &Options::new()
                    .preset(preset)
                    .rows(rows)
                    .cols(cols)
                    .colors(colors),
            )
            .unwrap();
            let mut floors = HashMap::new();
            while let Some(action) = game.legal_actions().choose(rng) {
                let mut groups = HashSet::new();
                let mut plain = Vec::new();
                game.position().for_each_successor(|next| plain.push(*next));
                assert!(plain.is_sorted_by_key(|next| next.group.action % cols));
                let mut plain = plain.into_iter();
                game.position().for_each_spread(|next, spread| {
                    assert_eq!(plain.next(), Some(*next));
                    assert!(groups.insert(next.group));
                    let after = game.position().afterstate(next.group.action).unwrap();
                    let (board, position) = (after.board(), after.apply(Outcome::CERTAIN).unwrap());
                    assert_eq!(
                        (next.reward, next.is_over, next.color_counts),
                        (after.reward(), position.is_over(), position.color_counts())
                    );
                    let commonest = (1..=9)
                        .max_by_key(|&color| next.color_counts[usize::from(color) - 1])
                        .unwrap();
                    assert_eq!(counts(next.all), census(&board, |_| true));
                    assert_eq!(
                        counts(next.commonest),
                        census(&board, |color| color == commonest)
                    );
                    assert_eq!(spread_counts(spread), plain_spread(&board, commonest));
                    let floor = board.cells()[rows.saturating_sub(3) * cols..].to_vec();
                    assert_eq!(
                        *floors.entry(floor).or_insert(next.floor_hash),
                        next.floor_hash
                    );
                });
                assert_eq!(groups, game.position().groups().collect());
                play(&mut game, &[action]);
            }
            assert_eq!(floors.values().collect::<HashSet<_>>().len(), floors.len());
        }
    });
}

fn plain_features(board: &Board, piece: Piece, cells: [(i32, i32); 4]) -> [f32; 8] {
    let board = research::Board::from_cells(board.rows(), board.cols(), board.cells());
    let cells = cells.map(|(row, col)| (row as usize, col as usize));
    research::lock(&board, piece as u8, cells).unwrap().features
}

#[test]
fn basic_placements_are_where_keys_lead_by_the_shortest_way() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(1, 0);
        for seed in 0..60 {
            let board = rough_board(20, 10, 3 + below(rng, 17), rng);
            let game = Tetris::new(&Options::new().seed(seed).board(board.clone())).unwrap();

            let (mut fewest_keys, mut seen) = (HashMap::new(), HashSet::new());
            let mut frontier = vec![*game.position()];
            for keys in 1..100 {
                for position in std::mem::take(&mut frontier) {
                    fewest_keys
                        .entry(position.falling().unwrap().landing)
                        .or_insert(keys);
                    let moved = (0..5)
                        .filter(|&action| action != DROP)
                        .filter_map(|action| position.afterstate(action));
                    let unlocked = moved
                        .filter(|after| after.board() == board)
                        .map(|after| after.apply(Outcome::CERTAIN).unwrap());
                    frontier.extend(unlocked.filter(|&next| seen.insert(next)));
                }
            }

            let placements = game.position().placements();
            assert_eq!(placements.len(), fewest_keys.len());
            for placement in placements {
                let keys = game.position().keys(&placement).unwrap();
                assert_eq!(keys.len(), fewest_keys[&placement.cells()]);
                let mut played = game.clone();
                let (&last, moves) = keys.split_last().unwrap();
                play(&mut played, moves);
                let falling = played.position().falling().unwrap();
                assert_eq!((falling.landing, last), (placement.cells(), DROP));
                if placement.cells()[0].0 >= 0 {
                    assert_eq!(
                        game.position().rating(&placement).unwrap().features,
                        plain_features(&board, falling.piece, placement.cells())
                    );
                }
            }
        }
    });
}

#[test]
fn guideline_features_are_those_of_the_whole_board() {
    on_each_kernel(|| {
        let rng = &mut Rng::new(1, 0);
        for seed in 0..60 {
            let board = rough_board(40, 10, 21 + below(rng, 19), rng);
            let game =
                GuidelineTetris::new(&Options::new().seed(seed).board(board.clone())).unwrap();
            let position = game.position();
            let another_piece = position.with_queue(&position.queue()).unwrap();
            for placement in position.placements().iter() {
                assert_eq!(
                    position.features(&placement),
                    Ok(plain_features(&board, placement.piece(), placement.cells()))
                );
                assert_refused(
                    another_piece.features(&placement),
                    ErrorKind::Action,
                    "no such placement",
                );
            }
        }
    });
}
