//! Perfect clears, against trying every placement and against published counts.

use std::collections::BTreeSet;

use gridrules::tetris::{HOLD, LEFT, Piece, SOFT_DROP};
use gridrules::{AnyGame, Board, Game, Rng, Spec, interrupt, notation};
use gridrules_bots::ErrorKind;
use gridrules_bots::perfect::{
    Chance, Pattern, PerfectClear, Settings, perfect_clear_chance, perfect_clears, why_no_clear,
};

use crate::{assert_refused, bot, game};

fn settings(rows: usize, hold: bool, known_pieces: Option<usize>) -> Settings {
    let mut settings = Settings::default();
    (settings.rows, settings.hold, settings.known_pieces) = (rows, hold, known_pieces);
    settings
}

fn on(board: &Board, options: &str) -> AnyGame {
    let mut spec: Spec = format!("tetris({options})").parse().unwrap();
    spec.options = spec.options.board(board.clone());
    AnyGame::new(&spec).unwrap()
}

fn chance(game: &AnyGame, pattern: &str, settings: &Settings) -> Chance {
    perfect_clear_chance(game, &pattern.parse().unwrap(), settings, |_| ()).unwrap()
}

fn is_empty(game: &AnyGame) -> bool {
    game.board().cells().iter().all(|&cell| cell == 0)
}

/// Each piece with its cells, whose rows count from the floor as if none had cleared.
type Picture = BTreeSet<(Piece, [(usize, i32); 4])>;

/// Plays every placement that stays within `rows`, which are those that have not cleared.
fn every_clear(
    game: &AnyGame,
    rows: &[usize],
    (hold, known): (bool, i32),
    so_far: &Picture,
    all: &mut BTreeSet<Picture>,
) {
    let position = game.any_position();
    let has_held = position.guideline().unwrap().held().is_some();
    for placement in position.tetris().unwrap().list_placements(hold) {
        let (cells, used) = (
            placement.cells(),
            1 + i32::from(placement.holds() && !has_held),
        );
        // The piece that goes into hold need not be known.
        let is_known = used <= known || known == 0 && placement.holds() && has_held;
        if !is_known || (39 - cells[0].0) as usize >= rows.len() {
            continue;
        }
        let (mut next, mut picture, board) = (game.clone(), so_far.clone(), game.board());
        picture.insert((
            placement.piece(),
            cells.map(|(row, col)| (rows[(39 - row) as usize], col)),
        ));
        next.place(&placement).unwrap();
        if is_empty(&next) {
            all.insert(picture);
            continue;
        }
        let has_gap = |height: usize| {
            let row = 39 - height as i32;
            (0..10).any(|col| {
                board.cells()[(row * 10 + col) as usize] == 0 && !cells.contains(&(row, col))
            })
        };
        let left = Vec::from_iter(
            (0..rows.len())
                .filter(|&height| has_gap(height))
                .map(|height| rows[height]),
        );
        every_clear(&next, &left, (hold, known - used), &picture, all);
    }
}

fn count_by_trying(game: &AnyGame, rows: usize, hold: bool, known: usize) -> usize {
    let mut all = BTreeSet::new();
    every_clear(
        game,
        &Vec::from_iter(0..rows),
        (hold, known as i32),
        &Picture::new(),
        &mut all,
    );
    all.len()
}

#[track_caller]
fn assert_clears(start: &AnyGame, clear: &PerfectClear) {
    let mut game = start.clone();
    for (placement, position) in clear
        .placements
        .iter()
        .zip(clear.positions(&start.any_position()))
    {
        let actions = position.tetris().unwrap().actions(placement).unwrap();
        assert!(
            actions
                .iter()
                .all(|&action| game.step(action).unwrap().legal)
        );
    }
    assert!(is_empty(&game), "{game}");
    assert_eq!(
        game.rows_cleared().unwrap() - start.rows_cleared().unwrap(),
        clear.board.rows() as u64
    );
    assert!(!clear.board.cells().contains(&0));
}

/// So many rows, with the cells of a few pieces dug out from above and from the side.
fn cave(rng: &mut Rng, rows: usize, pieces: usize) -> Board {
    loop {
        let (mut cells, mut dug) = (vec![9; rows * 10], 0);
        let (mut row, mut col) = (0, rng.below(10) as usize);
        while dug < 4 * pieces {
            dug += usize::from(std::mem::take(&mut cells[row * 10 + col]) != 0);
            match rng.below(4) {
                0 => row = row.saturating_sub(1),
                1 => row = (row + 1).min(rows - 1),
                2 => col = col.saturating_sub(1),
                _ => col = (col + 1).min(9),
            }
        }
        if cells.chunks(10).all(|row| row.contains(&0)) {
            return Board::new(rows, 10, &cells).unwrap();
        }
    }
}

fn letters(rng: &mut Rng, count: usize) -> String {
    (0..count)
        .map(|_| Piece::ALL[rng.below(7) as usize].letter())
        .collect()
}

#[test]
fn the_clears_are_those_that_trying_every_placement_finds() {
    let (rng, mut found) = (&mut Rng::new(1, 0), 0);
    let variants = [
        "preset=guideline",
        "preset=placements",
        "preset=guideline,kicks=srs+,half_turns=true",
        "preset=guideline,hold=l",
        "preset=placements,rules=league,hold=t",
    ];
    for case in 0..3000 {
        let (pieces, hold) = (2 + case % 3, case % 7 != 0);
        let (rows, known) = (
            2 + rng.below(pieces as u32 + 1) as usize,
            pieces + rng.below(2) as usize,
        );
        let options = format!("{},queue={}", variants[case % 5], letters(rng, known));
        let mut game = on(&cave(rng, rows, pieces), &options);
        if case % 10 == 0 {
            // A piece that has sunk can reach less.
            for key in [LEFT, LEFT].into_iter().chain([SOFT_DROP; 20]) {
                game.step(key).unwrap();
            }
        }
        let settings = settings(rows, hold, Some(known));
        let clears = perfect_clears(&game, None, &settings).unwrap();
        assert_eq!(
            clears.len(),
            count_by_trying(&game, rows, hold, known),
            "{options}\n{game}"
        );
        clears.iter().for_each(|clear| assert_clears(&game, clear));
        found += clears.len();
    }
    assert!(found > 300, "{found}");
}

#[test]
fn deep_wells_have_the_clears_that_trying_every_placement_finds() {
    let (rng, mut found) = (&mut Rng::new(3, 0), 0);
    for case in 0..150 {
        let (rows, hold) = (6 + 2 * (case % 2), case % 3 != 0);
        let well = Board::from_rows(vec![[9, 9, 9, 0, 0, 9, 9, 9, 9, 9]; rows]).unwrap();
        let board = if case % 5 < 2 { cave(rng, 6, 4) } else { well };
        let (queue, settings) = (letters(rng, 5), settings(board.rows(), hold, Some(5)));
        let game = on(&board, &format!("preset=guideline,queue={queue}"));
        let clears = perfect_clears(&game, None, &settings).unwrap();
        assert_eq!(
            clears.len(),
            count_by_trying(&game, board.rows(), hold, 5),
            "{queue}\n{game}"
        );
        assert_eq!(chance(&game, &queue, &settings).solved, clears.len().min(1));
        clears.iter().for_each(|clear| assert_clears(&game, clear));
        found += clears.len();
    }
    assert!(found > 30, "{found}");

    let well = Board::from_rows([[9, 9, 9, 9, 9, 9, 0, 0, 0, 0]; 12]).unwrap();
    let game = on(&well, "preset=placements,queue=tioljsztioljsz");
    assert_clears(
        &game,
        &perfect_clears(&game, Some(1), &settings(12, true, None)).unwrap()[0],
    );
}

#[test]
fn a_chance_counts_the_queues_that_have_a_clear() {
    let (rng, mut solved) = (&mut Rng::new(2, 0), 0);
    for case in 0..24 {
        let (board, hold) = (cave(rng, 3 + case % 2, 3), case % 3 != 0);
        let options = ["preset=guideline", "preset=guideline,hold=j"][case % 4 / 2];
        let pattern = "[LT],*p2,[JIO]";
        let counted = chance(
            &on(&board, options),
            pattern,
            &settings(board.rows(), hold, None),
        );
        let mut failures = pattern.parse::<Pattern>().unwrap().queues().unwrap();
        failures.retain(|queue| {
            count_by_trying(
                &on(&board, &format!("{options},queue={queue}")),
                board.rows(),
                hold,
                4,
            ) == 0
        });
        assert_eq!((counted.solved + failures.len(), counted.total), (252, 252));
        assert_eq!(counted.failures, failures);
        solved += counted.solved;
    }
    assert!(solved > 200, "{solved}");
}

/// With the I kept back, solution-finder 1.43 counts 711.
#[test]
fn the_perfect_clear_opener_has_its_known_odds() {
    let opener = "XXX_____XX\nXXX____XXX\nXXX___XXXX\nXXX____XXX";
    let spec = "tetris(preset=guideline)".parse().unwrap();
    let game = on(
        &notation::read_page(opener, &spec, None, None).unwrap(),
        "preset=guideline",
    );
    let counted = chance(&game, "I,*p4", &Settings::default());
    assert_eq!((counted.solved, counted.total), (711, 840));
}

#[test]
fn long_queues_clear_an_empty_board_alike_on_any_threads() {
    for (queue, rows) in [
        ("szotlijtoil", 4),
        ("llllllllljj", 4),
        ("oilooijjiltjlzso", 6),
    ] {
        let (game, mut settings) = (
            game(&format!("tetris(preset=guideline,queue={queue})"), 0),
            settings(rows, true, None),
        );
        let clears = perfect_clears(&game, Some(30), &settings).unwrap();
        assert!(
            !clears.is_empty() && clears.is_sorted_by_key(|clear| clear.board.rows()),
            "{queue}"
        );
        clears.iter().for_each(|clear| assert_clears(&game, clear));
        settings.threads = 3;
        assert_eq!(perfect_clears(&game, Some(30), &settings), Ok(clears));
        assert_eq!(chance(&game, queue, &settings).solved, 1);
    }
}

#[test]
fn it_uses_no_piece_that_is_not_on_show() {
    for episode in 0..20 {
        let game = game("tetris(preset=placements)", episode);
        // Ten pieces would clear four rows, and six are shown.
        let clears = perfect_clears(&game, None, &Settings::default()).unwrap();
        assert!(clears.iter().all(|clear| clear.placements.len() == 5));
    }
    let mut game = game("tetris(preset=guideline,queue=oooooo)", 0);
    assert_eq!(
        perfect_clears(&game, None, &settings(4, true, Some(4))),
        Ok(Vec::new())
    );
    game.step(HOLD).unwrap();
    assert_clears(
        &game,
        &perfect_clears(&game, None, &settings(4, true, Some(4))).unwrap()[0],
    );
}

#[test]
fn patterns_have_the_queues_that_their_parts_multiply_to() {
    let count = |text: &str| {
        text.parse::<Pattern>()
            .and_then(|own| own.queues())
            .map(|all| all.len())
    };
    for (text, queues) in [
        ("I,*p4", 840),
        ("[SZT]p2", 6),
        ("[^O]p3", 120),
        ("*!", 5040),
        ("'i, [sz]! *'", 14),
        ("\u{feff}TIO # one\r\n[TS]IO; \r\n", 2),
    ] {
        assert_eq!(count(text), Ok(queues), "{text}");
    }
    for (text, cause) in [
        (" ; ", "names no piece"),
        ("I,X", "'X' is not one of the pieces"),
        ("[SZ", "has no ]"),
        ("[SS]", "twice"),
        ("[^ILJTZSO]", "leaves no piece"),
        ("*p8", "from 1 to 7"),
        ("*p", "from 1 to 7"),
        ("*p99999999999999999999", "from 1 to 7"),
        (
            "*!,*!",
            "at most 10,000,000 queues, and this has 25,401,600",
        ),
        (&"*".repeat(21), "at most 10,000,000 queues"),
        (&"I".repeat(22), "more than 21 pieces"),
        (&" ".repeat(2 << 20), "bytes"),
    ] {
        assert_refused(count(text), ErrorKind::Spec, cause);
    }
}

#[test]
fn what_cannot_be_searched_is_refused_or_explained() {
    let (mut modern, usual) = (game("tetris(preset=guideline)", 0), Settings::default());
    assert_refused(
        perfect_clears(&game("tetris", 0), None, &usual),
        ErrorKind::Game,
        "guideline",
    );
    assert_refused(
        perfect_clears(&modern, Some(0), &usual),
        ErrorKind::Spec,
        "limit",
    );
    assert_refused(
        perfect_clears(&modern, None, &settings(13, true, None)),
        ErrorKind::Spec,
        "from 1 to 12",
    );

    let (pattern, mut asked) = ("*p7,*p4".parse().unwrap(), 0);
    let keep_going = || {
        asked += 1;
        asked < 3
    };
    let count = || perfect_clear_chance(&modern, &pattern, &usual, |_| ());
    assert_eq!(interrupt::unless_stopped(keep_going, count), Ok(None));

    bot("random").play(&mut modern, None).unwrap();
    assert_eq!(perfect_clears(&modern, None, &usual), Ok(Vec::new()));
    assert!(
        why_no_clear(&modern, 7, &usual)
            .unwrap()
            .unwrap()
            .contains("more than 12 rows")
    );
}

/// `benches/peers/perfect.py` checks them all, in an optimised build.
#[test]
#[ignore = "needs GRIDRULES_DATA"]
fn the_shorter_published_counts_match() {
    let folder = std::env::var_os("GRIDRULES_DATA").expect("GRIDRULES_DATA should name a folder");
    let text = std::fs::read(std::path::Path::new(&folder).join("perfect-clears.json")).unwrap();
    let (all, mut checked) = (
        serde_json::from_slice::<serde_json::Value>(&text).unwrap(),
        0,
    );
    let spec = "tetris(preset=guideline)".parse().unwrap();
    for case in all["cases"].as_array().unwrap() {
        let [rows, solved, total] =
            ["rows", "solved", "total"].map(|name| case[name].as_u64().unwrap() as usize);
        let [fumen, pattern] = ["fumen", "pattern"].map(|name| case[name].as_str().unwrap());
        if pattern.parse::<Pattern>().unwrap().pieces() <= 7 {
            let game = on(
                &notation::read_page(fumen, &spec, None, None).unwrap(),
                "preset=guideline",
            );
            let counted = chance(&game, pattern, &settings(rows, case["hold"] == true, None));
            assert_eq!((counted.solved, counted.total), (solved, total), "{case}");
            checked += 1;
        }
    }
    assert!(checked > 1000);
}
