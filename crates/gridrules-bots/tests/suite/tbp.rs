//! The Tetris Bot Protocol, without a process.

use gridrules::tetris::{GuidelineTetris, Piece, Spin};
use gridrules::{Options, Rng};
use gridrules_bots::tbp::{FromBot, FrontEnd, Location, Move, Orientation, Server, ToBot};
use gridrules_bots::{ErrorKind, Result};
use serde_json::{Value, json};

use crate::{assert_refused, bot};
use Orientation::{East, North, South, West};

fn at(piece: Piece, orientation: Orientation, x: i32, y: i32) -> Move {
    let location = Location {
        piece,
        orientation,
        x,
        y,
    };
    let spin = Spin::None;
    Move { location, spin }
}

/// The rows are from the floor, with `#` for garbage.
fn start(hold: Option<char>, queue: &str, rows: &[&str]) -> Value {
    let row = |y: usize| rows.get(y).unwrap_or(&"..........").chars();
    let cell = |letter| (letter == '#').then_some("G");
    let board: Vec<Vec<_>> = (0..40).map(|y| row(y).map(cell).collect()).collect();
    let queue: Vec<char> = queue.chars().collect();
    json!({"type": "start", "hold": hold, "queue": queue, "combo": 0, "back_to_back": false, "board": board})
}

fn tell(server: &mut Server, message: &Value) -> Result<Option<FromBot>> {
    server.answer(&ToBot::read(message.to_string().as_bytes())?)
}

fn serving(spec: &str, start: &Value) -> Server {
    let mut server = Server::new(bot(spec), &Options::new()).unwrap();
    tell(&mut server, start).unwrap();
    server
}

fn play(server: &mut Server, played: Move) -> Result<Option<FromBot>> {
    tell(server, &json!({"type": "play", "move": played}))
}

fn suggested(server: &mut Server) -> Vec<Move> {
    let line = server.answer(&ToBot::Suggest).unwrap().unwrap().to_string();
    match FromBot::read(line.as_bytes()).unwrap() {
        FromBot::Suggestion { moves } => moves,
        other => panic!("{other}"),
    }
}

fn pieces(moves: &[Move]) -> Vec<Piece> {
    let is_moved = |&piece: &Piece| moves.iter().any(|own| own.location.piece == piece);
    Piece::ALL.into_iter().filter(is_moved).collect()
}

#[test]
fn a_location_means_what_the_protocol_says() {
    let square = [(38, 0), (38, 1), (39, 0), (39, 1)];
    for (given, cells) in [
        (at(Piece::O, North, 0, 0), square),
        (at(Piece::O, South, 1, 1), square),
        (
            at(Piece::I, East, 0, 2),
            [(36, 0), (37, 0), (38, 0), (39, 0)],
        ),
        (
            at(Piece::I, South, 2, 0),
            [(39, 0), (39, 1), (39, 2), (39, 3)],
        ),
        (
            at(Piece::T, West, 1, 1),
            [(37, 1), (38, 0), (38, 1), (39, 1)],
        ),
    ] {
        assert_eq!(given.location.cells(), cells);
    }
}

#[test]
fn every_placement_has_its_move() {
    for piece in Piece::ALL {
        let board = gridrules::Board::new(1, 10, &[9, 0, 9, 9, 0, 0, 9, 0, 0, 0]).unwrap();
        let options = Options::new().set("queue", piece.letter()).board(board);
        let position = *GuidelineTetris::new(&options).unwrap().position();
        for placement in position.placements().iter() {
            assert_eq!(Move::from(placement).find(&position), Some(placement));
        }
    }
}

#[test]
fn a_move_is_followed_where_no_kick_reaches_and_with_any_spin() {
    let sealed = ["####....##", "#########."];
    let mut server = serving("stacker", &start(None, "IO", &sealed));
    let mut played = at(Piece::I, North, 5, 0);
    played.spin = Spin::Full;
    play(&mut server, played).unwrap();
    assert!(suggested(&mut server).iter().all(|it| it.location.y == 1));
}

#[test]
fn a_full_row_is_stood_on_until_the_next_lock_clears_it() {
    let rows = [".#########", "##########"];
    let mut server = serving("attacker(width=2)", &start(None, "O", &rows));
    let moves = suggested(&mut server);
    assert!(moves.len() == 9 && moves.iter().all(|it| it.location.y == 2));
    play(&mut server, at(Piece::O, North, 8, 2)).unwrap();
    tell(&mut server, &json!({"type": "new_piece", "piece": "I"})).unwrap();
    assert!(suggested(&mut server).contains(&at(Piece::I, East, 0, 2)));

    let buried = start(None, "O", &["##########"; 40]);
    assert_eq!(suggested(&mut serving("stacker", &buried)), []);
}

#[test]
fn only_the_pieces_that_were_told_are_suggested_and_each_move_once() {
    for spec in ["attacker(width=2)", "stacker", "random", "hint"] {
        for (hold, queue, expected, count) in [
            (None, "", &[][..], 0),
            (None, "O", &[Piece::O], 9),
            (Some('O'), "", &[Piece::O], 9),
            (Some('O'), "O", &[Piece::O], 9),
            (None, "OI", &[Piece::I, Piece::O], 9 + 17),
            (Some('I'), "OT", &[Piece::I, Piece::O], 9 + 17),
        ] {
            let moves = suggested(&mut serving(spec, &start(hold, queue, &[])));
            let found = (&pieces(&moves)[..], moves.len());
            assert_eq!(found, (expected, count), "{spec} {hold:?} {queue}");
        }
    }
}

#[test]
fn the_held_piece_is_played_from_an_empty_queue() {
    let mut server = serving("stacker", &start(Some('O'), "", &[]));
    play(&mut server, at(Piece::O, North, 0, 0)).unwrap();
    assert_eq!(suggested(&mut server), []);
    for piece in ["T", "I", "S"] {
        tell(&mut server, &json!({"type": "new_piece", "piece": piece})).unwrap();
    }
    assert_eq!(pieces(&suggested(&mut server)), [Piece::I, Piece::T]);
}

#[test]
fn a_random_bot_ranks_at_random() {
    let mut server = serving("random", &start(None, "TI", &[]));
    assert_ne!(suggested(&mut server), suggested(&mut server));
}

#[test]
fn a_violation_is_refused_and_changes_nothing() {
    let mut server = serving("stacker", &start(None, "OTI", &["#........."]));
    let before = suggested(&mut server);
    for (played, cause) in [
        (at(Piece::O, North, 0, 0), "on a filled cell"),
        (at(Piece::O, North, 9, 0), "off the board"),
        (at(Piece::O, West, i32::MAX, i32::MIN), "off the board"),
        (at(Piece::I, North, 5, 0), "neither the falling piece"),
    ] {
        assert_refused(play(&mut server, played), ErrorKind::Action, cause);
    }
    assert_eq!(suggested(&mut server), before);
    server.answer(&ToBot::Stop).unwrap();
    assert_refused(server.answer(&ToBot::Suggest), ErrorKind::Action, "start");
}

#[test]
fn what_is_unknown_is_passed_over() {
    for line in ["\r\n", r#"{"type":"later","move":7}"#, r#"{"type":"info"}"#] {
        assert_eq!(ToBot::read(line.as_bytes()), Ok(ToBot::Unknown));
    }
    let line = "\u{feff}{\"type\":\"rules\",\"randomizer\":{},\"more\":1}\r\n";
    let rules = ToBot::Rules { randomizer: None };
    assert_eq!(ToBot::read(line.as_bytes()), Ok(rules));
}

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.below(items.len() as u32) as usize].clone()
}

fn damage(value: &mut Value, rng: &mut Rng) {
    let mut parts: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(items) => items.values_mut().collect(),
        _ => Vec::new(),
    };
    if !parts.is_empty() && rng.below(5) > 0 {
        let index = rng.below(parts.len() as u32) as usize;
        return damage(parts[index], rng);
    }
    let junk = json!([
        null,
        true,
        -1,
        1e30,
        i32::MIN,
        u64::MAX,
        "",
        "T",
        "north",
        [],
        [[]],
        {}
    ]);
    *value = pick(rng, junk.as_array().unwrap());
}

#[test]
fn a_damaged_message_is_followed_or_refused() {
    let (rng, mut refused) = (&mut Rng::new(0, 0), 0);
    let messages = [
        start(None, "OT", &[]),
        json!({"type": "play", "move": at(Piece::O, North, 0, 0)}),
        json!({"type": "new_piece", "piece": "S"}),
    ];
    let fresh = serving("random", &messages[0]);
    let unchanged = suggested(&mut fresh.clone());
    for _ in 0..600 {
        let (mut server, mut message) = (fresh.clone(), pick(rng, &messages));
        damage(&mut message, rng);
        if let Err(error) = tell(&mut server, &message) {
            assert_eq!(error.kind(), ErrorKind::Action, "{error}");
            assert_eq!(suggested(&mut server), unchanged);
            refused += 1;
        } else {
            suggested(&mut server);
        }
    }
    assert!((400..600).contains(&refused), "{refused}");
}

#[test]
fn a_server_that_follows_a_game_suggests_as_one_that_is_started_there() {
    for seed in 0..6 {
        let (rng, options) = (&mut Rng::new(seed, 0), Options::new().seed(seed));
        let mut game = GuidelineTetris::new(&options).unwrap();
        let fresh = Server::new(bot("attacker(width=1)"), &Options::new()).unwrap();
        let (mut server, mut front_end) = (fresh.clone(), FrontEnd::default());
        while !game.is_over() && game.moves() < 40 {
            let (position, mut started) = (*game.position(), fresh.clone());
            for message in front_end.show(&position) {
                tell(&mut server, &json!(message)).unwrap();
            }
            tell(&mut started, &json!(FrontEnd::default().show(&position)[0])).unwrap();
            let moves = suggested(&mut server);
            assert_eq!(moves, suggested(&mut started));
            assert!(moves.iter().all(|it| it.find(&position).is_some()));
            let played = pick(rng, &moves[..moves.len().min(2)]);
            let placement = front_end.choose(&position, &[played]).unwrap();
            game.place(&placement).unwrap();
            if rng.below(12) == 0 && !game.is_over() {
                game.add_garbage(1, rng.below(10) as usize).unwrap();
            }
        }
    }
}

#[test]
fn under_the_league_the_server_follows_the_chain_through_spins_of_any_piece() {
    let rules = Options::new().set("rules", "league");
    let mut server = Server::new(bot("attacker(width=8)"), &rules).unwrap();
    let (mut game, mut front_end) = (GuidelineTetris::new(&rules).unwrap(), FrontEnd::default());
    let (mut longest, mut other_spins) = (0, 0);
    for turn in 0..120 {
        let position = *game.position();
        for message in front_end.show(&position) {
            tell(&mut server, &serde_json::to_value(message).unwrap()).unwrap();
        }
        // A server that is given the chain values every move as one that has counted it.
        let mut fresh = Server::new(bot("attacker(width=8)"), &rules).unwrap();
        for message in FrontEnd::default().show(&position) {
            tell(&mut fresh, &serde_json::to_value(message).unwrap()).unwrap();
        }
        let moves = suggested(&mut server);
        assert_eq!(moves, suggested(&mut fresh), "{turn}");
        let placement = front_end.choose(&position, &moves).unwrap();
        assert_eq!(placement.spin(), moves[0].spin);
        game.place(&placement).unwrap();
        other_spins += u32::from(placement.piece() != Piece::T && placement.spin() == Spin::Mini);
        longest = longest.max(game.position().chain());
    }
    assert!(longest >= 5 && other_spins > 0, "{longest} {other_spins}");
}
