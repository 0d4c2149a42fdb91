//! The rules in words, the labelled board, and the reasons why moves are not legal.

use gridrules::notation::{read_board, read_boards, read_game};
use gridrules::{AnyGame, ErrorKind, Game, Rng, Spec};

use crate::common::{assert_refused, given, make, stack, with_board, with_seed};
use crate::specs::SPECS;

const ODD_SIZES: &[&str] = &[
    "2048(rows=8,cols=8)",
    "2048(rows=8,cols=2)",
    "samegame(rows=1,cols=1)",
    "samegame(rows=32,cols=1,colors=2)",
    "samegame(rows=1,cols=32,colors=2)",
    "samegame(rows=32,cols=32,colors=9)",
    "crossclear(rows=1,cols=32,colors=16)",
    "crossclear(rows=31,cols=1,colors=2)",
    "crossclear(rows=32,cols=32,colors=16)",
    "tetris(preset=research,rows=4,cols=4)",
    "tetris(preset=research,rows=32,cols=16)",
    "tetris(preset=placements,reward=attack,back_to_back=true)",
    "tetris(preset=placements,rules=league,reward=attack)",
];

/// Games at the start, under way, and at the end unless that is far off.
fn stages(spec: &str) -> Vec<AnyGame> {
    let mut game = AnyGame::new(&with_seed(spec, 3)).unwrap();
    let (mut rng, mut stages) = (Rng::new(1, 0), Vec::new());
    while let Some(action) = game
        .legal_actions()
        .choose(&mut rng)
        .filter(|_| game.moves() < 600)
    {
        stages.extend((game.moves() < 2 || game.moves() % 50 == 8).then(|| game.clone()));
        game.step(action).unwrap();
    }
    stages.push(game);
    stages
}

#[test]
fn the_labelled_picture_reads_back() {
    for spec in SPECS.iter().chain(ODD_SIZES) {
        for game in stages(spec) {
            let text = game.labelled();
            let prompt = format!("{}\n\n{text}\n\nYour move?", game.rules_text());
            let preset = game
                .spec()
                .options
                .get("preset")
                .map(|name| format!("(preset={name})"));
            let bare: Spec = (game.name().to_owned() + &preset.unwrap_or_default())
                .parse()
                .unwrap();
            for (text, spec) in [(&text, &game.spec()), (&text, &bare), (&prompt, &bare)] {
                assert_eq!(
                    read_board(text, spec, None).expect(text).board,
                    game.board(),
                    "{text}"
                );
            }
            let again = read_game(&text, &bare, None, None).expect(&text);
            let carried = [
                "piece",
                "next_piece",
                "piece_queue",
                "held_piece",
                "level",
                "combo",
                "back_to_back",
                "chain",
            ];
            let pieces = |game: &AnyGame| {
                Vec::from_iter(
                    game.values()
                        .into_iter()
                        .filter(|(name, _)| carried.contains(name)),
                )
            };
            assert!(game.is_over() || pieces(&again) == pieces(&game), "{text}");
        }
    }
}

#[test]
fn labels_are_never_taken_for_tiles() {
    let (spec, game) = ("2048".parse().unwrap(), given("2048", &[[40, 1], [2, 0]]));
    let text = game.labelled();
    let both = read_boards(&format!("{text}\n{text}"), &spec, None).unwrap();
    assert_eq!(
        Vec::from_iter(both.into_iter().map(|one| one.board)),
        [game.board(), game.board()]
    );
    let read = |text| read_board(text, &spec, None);
    assert_eq!(
        read("column | 1 2\nrow 1 | 2 4\nrow 2 | . 8")
            .unwrap()
            .board
            .cells(),
        [1, 2, 0, 3]
    );
    assert_refused(
        read("column | 1 2\nrow 1 | 2 4\nrow 3 | . 8"),
        ErrorKind::Board,
        "line 3: expected row 2",
    );
    assert_refused(
        read("column | 1 2\nrow 1 | 2\nrow 2 | 8"),
        ErrorKind::Board,
        "line 2: expected 2 cells",
    );
}

/// Does what the rules tell a reader: finds the move's shape, and puts it where the name says.
#[test]
fn the_picture_shows_what_each_placement_does() {
    for game in ["tetris(preset=research)", "tetris(preset=placements)"]
        .map(stages)
        .concat()
    {
        let text = game.labelled();
        for action in game.legal_actions() {
            let name = game.action_name(action).unwrap();
            let (rest, col) = name.split_once(", column ").unwrap();
            let (turns, row) = rest.split_once(", row ").unwrap_or((rest, ""));
            let drawing = text.split_once(&format!("after \"{turns}\":\n")).unwrap().1;
            let mut after = game.clone();
            after.step(action).unwrap();
            let locked = after.last_step().unwrap().locked;
            let top = row.parse().map_or(locked[0] / 10, |row: usize| 40 - row);
            let corner = top * 10 + col.parse::<usize>().unwrap() - 1;
            let rows = drawing
                .lines()
                .take_while(|line| line.starts_with(' '))
                .zip(0..);
            let cells = rows.flat_map(|(line, row)| {
                line.match_indices('@')
                    .map(move |(at, _)| corner + row * 10 + at / 2 - 1)
            });
            assert_eq!(Vec::from_iter(cells), locked, "{name}\n{text}");
        }
    }
}

#[test]
fn the_rules_follow_the_options_and_hide_the_future() {
    for spec in SPECS.iter().chain(ODD_SIZES) {
        let rules = make(spec).rules_text();
        assert!(rules.is_ascii() && rules.len() < 2600, "{rules}");
        assert!(stages(spec).iter().all(|game| game.rules_text() == rules));
        make(spec).parse_action(&rules).unwrap();
    }
    let rules = |spec| make(spec).rules_text();
    assert_eq!(rules("tetris(queue=ttt)"), rules("tetris(queue=ioszl)"));
    for (spec, words) in [
        ("2048(rows=3,cols=5)", "3 rows and 5 columns"),
        ("samegame(colors=4)", "4 colours"),
        ("samegame(preset=standard)", "adds 1000"),
        ("samegame(preset=tatham,subtract=1)", "(n - 1)^2"),
        ("crossclear(level=5)", "150 seconds"),
        ("tetris(preset=guideline,level=7)", "starts at 7"),
        ("tetris(preset=guideline,kicks=srs+)", "SRS+"),
        ("tetris(preset=guideline,half_turns=true)", "half turn"),
        ("tetris(preset=guideline,max_piece_ms=900)", "900 ms"),
        ("tetris(preset=placements,reward=rows)", "row scores 1."),
        (
            "tetris(preset=placements,reward=attack,rules=league)",
            "chain",
        ),
    ] {
        let usual = spec
            .rsplit_once(',')
            .map_or(spec.split('(').next().unwrap().into(), |(rest, _)| {
                format!("{rest})")
            });
        assert!(
            rules(spec).contains(words) && !make(&usual).rules_text().contains(words),
            "{spec}"
        );
    }
}

#[test]
fn there_is_a_reason_exactly_when_a_move_is_not_legal() {
    for game in SPECS.iter().flat_map(|spec| stages(spec)) {
        let legal = game.legal_actions();
        for action in 0..=game.num_actions() {
            assert_eq!(
                game.why_illegal(action).is_none(),
                legal.contains(action),
                "{action}\n{game}"
            );
        }
    }
}

fn assert_reasons(game: &AnyGame, cases: &[(&str, &str)]) {
    for (name, words) in cases {
        let reason = game
            .why_illegal(game.parse_action(name).unwrap())
            .expect(name);
        assert!(reason.contains(words), "{name}: {reason}");
    }
}

#[test]
fn each_reason_is_the_true_one() {
    let game = given("2048", &[[1, 0], [2, 0]]);
    assert_reasons(&game, &[("left", "Moving left changes nothing")]);
    assert!(game.why_illegal(4).unwrap().contains("out of range"));
    assert_reasons(
        &given("2048", &[[1, 2], [2, 1]]),
        &[("up", "The game is over.")],
    );
    let game = given("samegame", &[[1, 0], [1, 2]]);
    assert_reasons(
        &game,
        &[("1 2", "is empty"), ("2 2", "no edge with another B")],
    );
    let mut game = given("crossclear", &[[1, 0, 1, 0], [0, 0, 2, 0], [0, 0, 0, 0]]);
    assert_reasons(
        &game,
        &[
            ("1 1", "holds the tile A"),
            ("3 2", "sees no tile"),
            ("2 2", "only one tile: B to the right"),
            ("2 1", "of one colour: A above, B to the right"),
        ],
    );
    game.advance(u64::MAX);
    assert_reasons(&game, &[("1 2", "time has run out")]);
}

#[test]
fn each_reason_in_tetris_is_the_true_one() {
    let start = |spec, rows, picture: &[&str]| {
        AnyGame::new(&with_board(spec, stack(rows, picture))).unwrap()
    };
    let push = |game: &mut AnyGame, name| {
        while game.step(game.parse_action(name).unwrap()).unwrap().legal {}
    };
    let mut game = start("tetris(preset=guideline,queue=oi)", 40, &["XXXXXXXX.X"; 4]);
    for name in ["hold", "rotate clockwise", "left"] {
        game.step(game.parse_action(name).unwrap()).unwrap();
    }
    push(&mut game, "soft drop");
    push(&mut game, "left");
    assert_reasons(
        &game,
        &[
            ("hold", "has been used"),
            ("left", "at the wall"),
            ("soft drop", "on a filled cell"),
        ],
    );
    let mut game = start("tetris(preset=guideline,queue=i)", 40, &["XXXXX.XXXX"; 8]);
    game.step(gridrules::tetris::ROTATE_CLOCKWISE).unwrap();
    push(&mut game, "soft drop");
    assert_reasons(
        &game,
        &[
            ("right", "a filled cell"),
            ("soft drop", "on the floor"),
            ("cw", "no room to turn"),
        ],
    );

    assert_reasons(
        &start("tetris(preset=research,queue=s)", 4, &["X....."; 4]),
        &[
            ("2 turns, column 2", "say \"no turn\""),
            ("no turn, column 5", "column 4 or less"),
            ("no turn, column 1", "above the top"),
        ],
    );
    assert_reasons(
        &start(
            "tetris(preset=placements,queue=oi)",
            40,
            &["XXXX......", "..XX......", "..XX......"],
        ),
        &[
            ("hold, 3 turns, row 4, column 9", "say \"1 turn clockwise\""),
            ("no turn, row 2, column 10", "column 9 or less"),
            ("no turn, row 1, column 7", "row 2 or above"),
            ("no turn, row 4, column 4", "filled cell at row 3, column 4"),
            ("no turn, row 9, column 1", "is in row 5"),
            ("no turn, row 2, column 1", "no shifts and turns"),
        ],
    );
    let game = start(
        "tetris(preset=placements,queue=oi)",
        40,
        &["...X......"; 21],
    );
    assert_reasons(
        &game,
        &[("hold, no turn, row 1, column 6", "no room to appear")],
    );
}
