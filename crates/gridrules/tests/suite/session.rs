//! A game in play: its history against a plain model, and its controls, clock and hints.

use std::collections::BTreeSet;

use gridrules::tetris::{DROP, HOLD, LEFT, RIGHT, SOFT_DROP};
use gridrules::{AnyGame, Board, Control, ErrorKind, Game, Input, Replay, Rng, Session, Value};

use crate::common::{assert_refused, below, make, stack, value, with_board, with_seed};

const BASIC: &str = "tetris";
const GUIDELINE: &str = "tetris(preset=guideline)";
const RESEARCH: &str = "tetris(preset=research)";
const PLACEMENTS: &str = "tetris(preset=placements)";
const SPECS: [&str; 9] = [
    "2048(rows=3,cols=3)",
    "samegame(rows=5,cols=5)",
    "samegame(preset=standard,rows=5,cols=5)",
    "crossclear(rows=4,cols=5,colors=2)",
    BASIC,
    GUIDELINE,
    "tetris(preset=guideline,half_turns=true)",
    RESEARCH,
    PLACEMENTS,
];

fn deal(spec: &str) -> Session {
    Session::new(&spec.parse().unwrap()).unwrap()
}

/// Has an overhang to tuck under, and a slot that a T can spin into.
fn rough() -> Board {
    stack(20, &["XX......XX", "X...XX...X", "XX.XXXX.XX"])
}

fn routes(session: &Session) -> Vec<Vec<usize>> {
    let routes = session.game().any_position().tetris().unwrap().routes(true);
    routes.into_iter().map(|(_, route)| route).collect()
}

fn steps(session: &Session) -> Vec<usize> {
    let action = |input: &Input| match *input {
        Input::Step(action) => Some(action),
        _ => None,
    };
    session
        .history()
        .inputs()
        .iter()
        .filter_map(action)
        .collect()
}

/// Keeps a copy of the game after every move.
struct Model {
    game: AnyGame,
    past: Vec<AnyGame>,
    future: Vec<AnyGame>,
}

impl Model {
    fn new(game: &AnyGame) -> Self {
        Self {
            game: game.clone(),
            past: vec![game.clone()],
            future: Vec::new(),
        }
    }

    fn play(&mut self, input: Input) -> bool {
        let before = self.game.clone();
        self.game.play(input).unwrap();
        let is_finished = match before.has_clock() {
            true => self.game.board() != before.board() || self.game.is_over() != before.is_over(),
            false => self.game.moves() != before.moves(),
        };
        if is_finished {
            self.past.push(self.game.clone());
            self.future.clear();
        }
        is_finished
    }

    fn undo(&mut self) -> bool {
        let is_possible = self.past.len() > 1;
        if is_possible {
            self.future.extend(self.past.pop());
            self.game = self.past.last().unwrap().clone();
        }
        is_possible
    }

    fn redo(&mut self) -> bool {
        let Some(game) = self.future.pop() else {
            return false;
        };
        self.past.push(game.clone());
        self.game = game;
        true
    }
}

#[test]
fn undo_and_redo_agree_with_copies_and_the_replay_reaches_the_game() {
    for (spec, seed) in SPECS
        .iter()
        .flat_map(|spec| (0..3).map(move |seed| (spec, seed)))
    {
        let mut session = Session::new(&with_seed(spec, seed)).unwrap();
        let (mut model, mut rng) = (Model::new(session.game()), Rng::new(seed, 9));
        for turn in 0..400 {
            let game = session.game();
            let input = match rng.below(20) {
                0..=1 => {
                    assert_eq!(session.undo(), model.undo());
                    None
                }
                2..=3 => {
                    assert_eq!(session.redo(), model.redo());
                    None
                }
                4..=6 => Some(Input::Advance(rng.below(3000).into())),
                7 => Some(Input::Advance(rng.below(40_000).into())),
                8..=9 => Some(Input::Step(below(&mut rng, game.num_actions()))),
                _ if game.is_over() && game.name() == "crossclear" => Some(Input::NextLevel),
                _ => game.legal_actions().choose(&mut rng).map(Input::Step),
            };
            if let Some(input) = input {
                assert_eq!(
                    session.play(input),
                    Ok(model.play(input)),
                    "{spec} {input:?}"
                );
            }
            let history = session.history();
            assert_eq!(session.game(), &model.game, "{spec} {seed} {turn}");
            assert_eq!(
                (history.undos() + 1, history.redos()),
                (model.past.len(), model.future.len())
            );
            if turn % 50 == 49 {
                let replay = Replay::load(&session.save().unwrap()).unwrap();
                assert_eq!(replay.game(), &model.game, "{spec} {seed} {turn}");
                let resumed = Session::of_replay(&replay).unwrap();
                assert_eq!(resumed.history().undos(), history.undos());
            }
        }
    }
}

#[test]
fn a_long_game_is_undone_to_its_start_and_made_again() {
    let mut session = deal("2048(rows=8,cols=8)");
    let (mut games, mut rng) = (vec![session.game().clone()], Rng::new(1, 0));
    for _ in 0..520 {
        let action = session.game().legal_actions().choose(&mut rng).unwrap();
        assert_eq!(session.play(Input::Step(action)), Ok(true));
        games.push(session.game().clone());
    }
    for _ in 0..2 {
        assert!((games.iter().rev().skip(1)).all(|game| session.undo() && session.game() == game));
        assert!(!session.undo());
        assert!(
            games[1..]
                .iter()
                .all(|game| session.redo() && session.game() == game)
        );
        assert!(!session.redo());
    }
}

#[test]
fn a_resumed_replay_keeps_its_inputs_as_they_were() {
    use Input::{Advance, Step};
    let mut replay = Replay::new(&BASIC.parse().unwrap()).unwrap();
    let inputs = [
        Advance(10),
        Advance(0),
        Advance(20),
        Step(DROP),
        Advance(5),
        Advance(6),
    ];
    for input in inputs {
        replay.play(input).unwrap();
    }
    let mut session = Session::of_replay(&replay).unwrap();
    assert_eq!(session.replay().unwrap(), replay);
    session.advance(1);
    session.advance(2);
    assert_eq!(
        session.history().inputs(),
        [&inputs[..], &[Advance(3)]].concat()
    );
    assert!(session.undo() && session.redo());
    assert_eq!(session.history().inputs(), &inputs[..4]);
}

#[test]
fn a_game_from_a_save_is_undone_to_that_and_stored_as_a_save() {
    let mut game = make(BASIC);
    game.step(DROP).unwrap();
    let mut session = Session::of_game(game.clone());
    assert!(session.press(Control::Go));
    assert_eq!(session.history().length(), 2);
    assert!(session.undo() && !session.undo());
    assert_refused(session.replay(), ErrorKind::State, "a save lacks");
    assert_eq!(AnyGame::load(&session.save().unwrap()).unwrap(), game);
}

#[test]
fn undo_takes_back_a_piece_that_the_clock_locked_and_its_time() {
    let mut session = deal(BASIC);
    for control in [Control::Go, Control::Left] {
        session.advance(100);
        session.press(control);
    }
    while !session.advance(250) {}
    session.advance(30);
    assert!(session.undo());
    assert_eq!(
        session.history().inputs(),
        [Input::Advance(100), Input::Step(DROP)]
    );
}

#[test]
fn the_aim_reaches_every_legal_action() {
    for (spec, piece) in [RESEARCH, PLACEMENTS]
        .iter()
        .flat_map(|spec| "ILJTZSO".chars().map(move |piece| (spec, piece)))
    {
        let mut spec = with_board(spec, rough());
        spec.options = spec.options.set("queue", format!("{piece}T"));
        let start = Session::new(&spec).unwrap();
        let legal = BTreeSet::from_iter(start.game().legal_actions().iter());
        let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(session) = open.pop() {
            let mut played = session.clone();
            assert!(played.press(Control::Go));
            if !reached.insert(steps(&played)[0]) {
                continue;
            }
            for (control, _) in session.controls().filter(|key| key.0 != Control::Go) {
                open.push(session.clone());
                assert!(!open.last_mut().unwrap().press(control));
            }
        }
        assert_eq!(reached, legal, "{spec}");
    }
}

#[test]
fn the_cursor_goes_round_the_edges_and_clicks() {
    let board = Board::from_rows([[1, 2, 3], [1, 3, 2]]).unwrap();
    let mut session = Session::new(&with_board("samegame", board)).unwrap();
    assert_eq!(session.cursor(), Some(4));
    assert!(!session.press(Control::Go));
    for (control, cell) in [
        (Control::Down, 1),
        (Control::Right, 2),
        (Control::Right, 0),
        (Control::Up, 3),
    ] {
        session.press(control);
        assert_eq!(session.cursor(), Some(cell));
    }
    assert_refused(session.point_at(6), ErrorKind::Action, "6");
    assert!(session.press(Control::Go));
    assert_eq!(steps(&session), [3]);
}

#[test]
fn a_pause_ignores_time_inputs_and_held_controls() {
    let mut session = deal(GUIDELINE);
    session.hold_down(Control::Left);
    session.set_paused(true);
    let game = session.game().clone();
    assert!(!session.hold_down(Control::Right) && !session.press(Control::Go));
    assert!(!session.advance(60_000) && session.play(Input::Step(DROP)) == Ok(false));
    assert!(session.is_paused() && *session.game() == game);
    session.set_paused(false);
    session.advance(500);
    assert_eq!(
        session.history().inputs(),
        [Input::Step(LEFT), Input::Advance(500)]
    );
}

#[test]
fn the_clock_waits_after_an_undo_a_redo_and_a_new_level() {
    let mut session = deal("crossclear");
    let waits = |session: &mut Session| {
        let left = value(session.game(), "time_left_ms");
        session.advance(500);
        assert!(session.is_waiting() && value(session.game(), "time_left_ms") == left);
        session.press(Control::Left);
        session.advance(3);
        let Value::Number(left) = left else {
            panic!("time is a number")
        };
        assert_eq!(
            value(session.game(), "time_left_ms"),
            Value::Number(left - 3)
        );
    };
    assert!(session.advance(u64::MAX) && session.game().is_over());
    assert!(session.undo());
    waits(&mut session);
    assert!(session.advance(u64::MAX));
    assert_eq!(session.play(Input::NextLevel), Ok(true));
    waits(&mut session);
    assert!(session.undo() && session.redo());
    waits(&mut session);
}

#[test]
fn a_held_control_repeats_after_its_delay_however_time_is_divided() {
    for (ms, presses) in [(99, 1), (100, 2), (119, 2), (120, 3), (140, 4)] {
        for frame in [1, ms] {
            let mut session = deal("tetris(preset=guideline,queue=O)");
            session.set_repeat(100, 20).unwrap();
            session.hold_down(Control::Left);
            (0..ms / frame).for_each(|_| _ = session.advance(frame));
            session.release(Some(Control::Left));
            session.advance(100);
            assert_eq!(steps(&session), vec![LEFT; presses], "{ms} {frame}");
        }
    }
    assert_refused(
        deal(BASIC).set_repeat(100, 0),
        ErrorKind::Spec,
        "interval must be from 1",
    );
    assert_refused(
        deal(BASIC).set_repeat(10_001, 1),
        ErrorKind::Spec,
        "delay must be from 1",
    );
}

#[test]
fn the_later_of_opposed_controls_repeats_and_down_goes_on_beside_it() {
    let mut session = deal("tetris(preset=guideline,queue=O)");
    session.set_repeat(100, 60).unwrap();
    for control in [Control::Left, Control::Right, Control::Down] {
        session.hold_down(control);
    }
    session.advance(100);
    session.release(Some(Control::Right));
    session.advance(100);
    let down = SOFT_DROP;
    assert_eq!(
        steps(&session),
        [LEFT, RIGHT, down, down, RIGHT, down, down, LEFT]
    );
}

#[test]
fn slides_turns_and_drops_do_not_repeat() {
    for (spec, control) in [
        ("2048", Control::Left),
        (BASIC, Control::Up),
        (GUIDELINE, Control::Go),
    ] {
        let mut session = deal(spec);
        session.hold_down(control);
        let pressed = steps(&session);
        session.advance(900);
        assert_eq!(steps(&session), pressed);
    }
}

#[test]
fn a_huge_time_passes_with_controls_held() {
    for spec in SPECS {
        let mut session = deal(spec);
        session.hold_down(Control::Left);
        session.hold_down(Control::Down);
        session.advance(u64::MAX);
        session.advance(u64::MAX);
        assert_eq!(
            session.game().is_over(),
            session.game().has_clock(),
            "{spec}"
        );
        assert_eq!(
            Replay::load(&session.save().unwrap()).unwrap().game(),
            session.game()
        );
    }
}

#[test]
fn the_scene_changes_only_with_what_is_shown() {
    let mut session = deal("crossclear");
    for (ms, is_new) in [(999, false), (1, true), (500, false)] {
        let scene = session.scene();
        session.advance(ms);
        assert_eq!(session.scene() != scene, is_new);
    }
    for spec in &SPECS[1..] {
        let mut session = deal(spec);
        let scene = session.scene();
        session.press(Control::Left);
        assert_ne!(session.scene(), scene, "{spec}");
    }
}

/// Presses what the hint's words say first, with time between, until the piece locks in its cells.
fn follow(session: &mut Session) {
    let cells = session.hint().unwrap().cells.clone();
    for _ in 0..100 {
        let (game, words) = (
            session.game().clone(),
            session.hint().unwrap().words.clone(),
        );
        session.advance(5000);
        assert_eq!(*session.game(), game);
        let label = words
            .split(", ")
            .next()
            .unwrap()
            .split(" x")
            .next()
            .unwrap();
        let (control, _) = session.controls().find(|key| key.1 == label).expect(&words);
        if session.press(control) {
            let locked = session.game().last_step().unwrap().locked;
            assert_eq!(BTreeSet::from_iter(locked), BTreeSet::from_iter(cells));
            return assert!(session.hint().is_none() && session.is_running());
        }
    }
    panic!("the hint leads nowhere");
}

#[test]
fn a_hint_is_followed_by_its_words_even_after_a_wrong_key() {
    for (spec, queue) in [
        (BASIC, "T"),
        (BASIC, "I"),
        (GUIDELINE, "TI"),
        (SPECS[6], "SS"),
    ] {
        let mut spec = with_board(spec, rough());
        spec.options = spec.options.set("queue", queue);
        let start = Session::new(&spec).unwrap();
        for route in routes(&start) {
            let mut session = start.clone();
            session.suggest(&route).unwrap();
            follow(&mut session.clone());
            session.press(Control::Right);
            follow(&mut session);
        }
    }
}

#[test]
fn a_hint_outlasts_its_own_hold_and_no_other() {
    let start = deal("tetris(preset=guideline,queue=TI)");
    for holds in [true, false] {
        let mut session = start.clone();
        let route = routes(&start)
            .into_iter()
            .find(|route| (route[0] == HOLD) == holds)
            .unwrap();
        session.suggest(&route).unwrap();
        session.press(Control::Hold);
        let left = session
            .hint()
            .map(|hint| (&hint.actions[..], hint.placement.unwrap().holds()));
        assert_eq!(left, holds.then_some((&route[1..], false)));
    }
}

#[test]
fn a_hint_points_at_its_move_and_a_wrong_one_is_refused() {
    for spec in [SPECS[1], SPECS[3], RESEARCH, PLACEMENTS] {
        let start = deal(spec);
        for action in start.game().any_position().distinct_actions().iter() {
            let mut session = start.clone();
            session.suggest(&[action]).unwrap();
            let hint = session.hint().cloned();
            assert_refused(
                session.suggest(&[]),
                ErrorKind::Action,
                "not one of the moves",
            );
            assert_refused(
                session.suggest(&[9999]),
                ErrorKind::Action,
                "not one of the moves",
            );
            assert_eq!(session.hint(), hint.as_ref());
            let is_finished = session.press(Control::Go);
            assert_eq!(
                (steps(&session), session.hint().is_none()),
                (vec![action], is_finished)
            );
        }
    }
}

#[test]
fn only_the_given_pieces_are_known_until_the_first_move() {
    let mut session =
        Session::new(&with_board("tetris(preset=guideline,queue=TI)", rough())).unwrap();
    assert_eq!(session.known_pieces(), Some(2));
    session.press(Control::Go);
    assert_eq!(session.known_pieces(), None);
    assert_eq!(deal("tetris(queue=TI)").known_pieces(), None);
}
