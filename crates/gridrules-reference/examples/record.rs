//! Prints the worked games of modern Tetris, as the reference plays them.
//!
//! `cargo run -p gridrules-reference --example record -- guideline`, `placements` or `match`, and
//! then `league` for the games under those rules

use gridrules_reference::Game;
use gridrules_reference::tetris::guideline::{Placing, Tetris, Versus};
use gridrules_reference::vectors::{Input, Options, Snapshot};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde_json::json;

const INPUTS: usize = 150;
/// Room for a T-spin double above room for a triple.
const SLOTS: &str = "[[0,0,0,0,0,0,0,0,9,9],[9,9,9,9,9,9,0,0,0,9],[9,9,9,9,9,9,9,0,9,9],\
[0,9,9,9,9,9,9,9,9,9],[0,9,9,9,9,9,9,9,9,9],[0,9,9,9,9,9,9,9,9,9],[0,9,9,9,9,9,9,9,9,9]]";
const CASES: [(&str, bool); 6] = [
    (r#""queue":"TIOLJSZTTIIOOLLJJSSZZ","bag":"SZ""#, true),
    (
        r#""queue":"I","hold":"T","combo":2,"back_to_back":true"#,
        true,
    ),
    (r#""kicks":"srs+","half_turns":true"#, false),
    (r#""kicks":"srs+","level":9"#, true),
    (r#""half_turns":true,"bag":"T""#, true),
    (r#""level":3"#, false),
];

/// Rows that are one piece short of a perfect clear.
const NEARLY_CLEAR: &str = "[[1,1,1,1,0,0,9,9,9,9],[1,1,1,1,0,0,2,2,2,2]]";
/// Room for an S-spin double.
const S_SLOT: &str = "[[9,9,9,9,0,0,9,9,9,9],[9,9,9,0,0,9,9,9,9,9],[9,9,9,9,9,9,9,9,0,9]]";

/// The options of each game under the league's rules, and its board.
fn league_cases() -> Vec<(&'static str, Option<String>)> {
    // Its sides reach above the spawn, and its top rows clear.
    let tall = ["[9,9,9,0,0,0,0,9,9,9]"; 23].join(",");
    vec![
        (r#""rules":"league""#, None),
        (
            r#""rules":"league","queue":"TIOLJSZ","chain":7"#,
            Some(SLOTS.into()),
        ),
        (
            r#""rules":"league","queue":"SI","combo":5,"back_to_back":true"#,
            Some(S_SLOT.into()),
        ),
        (
            r#""rules":"league","queue":"O","chain":3,"level":4"#,
            Some(NEARLY_CLEAR.into()),
        ),
        (
            r#""rules":"league","combo":15,"chain":1000"#,
            Some(format!("[{tall}]")),
        ),
        (
            r#""rules":"league","kicks":"srs","half_turns":false,"hold":"T""#,
            Some(SLOTS.into()),
        ),
    ]
}

fn main() {
    let preset = std::env::args().nth(1).expect("a preset is given");
    let is_league = std::env::args()
        .nth(2)
        .is_some_and(|rules| rules == "league");
    let cases = match (preset.as_str(), is_league) {
        ("match", false) => {
            return record_match(&format!(
                r#"{{"seed":7,"queue":"TOI","hold":"I","board":{SLOTS}}}"#
            ));
        }
        ("match", true) => {
            return record_match(r#"{"seed":7,"rules":"league","hold":"I","chain":12}"#);
        }
        (_, false) => {
            Vec::from(CASES.map(|(case, has_board)| (case, has_board.then(|| SLOTS.into()))))
        }
        (_, true) => league_cases(),
    };
    for (seed, (case, board)) in cases.into_iter().enumerate() {
        let own = match (preset.as_str(), seed % 3) {
            ("placements", 1) => r#","reward":"rows""#,
            ("placements", 2) => r#","reward":"attack""#,
            ("guideline", 2) => r#","max_piece_ms":1700"#,
            _ => "",
        };
        let board = board.map_or(String::new(), |board| format!(r#","board":{board}"#));
        let text =
            format!(r#"{{"seed":{seed},"episode":1,"preset":"{preset}",{case}{own}{board}}}"#);
        let options: Options = serde_json::from_str(&text).expect("they are options");
        let cells = options.board.clone().unwrap_or_default().concat();
        let rng = &mut ChaCha8Rng::seed_from_u64(options.seed);
        if preset == "placements" {
            let game = Placing::from_board(options.placing(), &cells, options.seed, 1);
            record(
                &text,
                game,
                |game| Input::Action(best_action(game)),
                |game| game.game.attack,
            );
        } else {
            let game = Tetris::from_board(options.guideline(), &cells, options.seed, 1);
            record(&text, game, |game| any_input(game, rng), |game| game.attack);
        }
    }
}

/// Higher for a game that has scored more, and whose cells lie lower with fewer holes.
fn rating(game: &impl Game) -> i64 {
    let cells = game.board();
    let filled = (0..cells.len()).filter(|&cell| cells[cell] != 0);
    let cost =
        |cell: usize| 40 - cell as i64 / 10 + 20 * i64::from(cells.get(cell + 10) == Some(&0));
    game.score().min(100_000) / 50 - filled.map(cost).sum::<i64>()
}

fn best_action(game: &Placing) -> usize {
    let after = |action| {
        let mut next = game.clone();
        next.step(action);
        rating(&next)
    };
    let legal = (0..game.num_actions()).filter(|&action| game.is_legal(action));
    legal
        .max_by_key(|&action| after(action))
        .expect("the game is not over")
}

fn any_input(game: &Tetris, rng: &mut ChaCha8Rng) -> Input {
    let mut below = |n: usize| rng.next_u32() as usize % n;
    match below(20) {
        _ if game.moves() < 4 => {}
        0 => return Input::Garbage(1 + below(4), below(10)),
        1..4 => return Input::Advance(below(1500) as u64),
        4..14 => return Input::Action([0, 1, 2, 5, 7, 7, game.num_actions() - 1][below(7)]),
        _ => {}
    }
    Input::Place(best_placement(game, &[false, true]))
}

fn best_placement(game: &Tetris, holds: &[bool]) -> [usize; 6] {
    let after = |placement| {
        let mut next = game.clone();
        next.place(placement);
        rating(&next)
    };
    let all = holds.iter().flat_map(|&hold| {
        game.placements(hold)
            .into_iter()
            .map(move |piece| piece.numbers(hold))
    });
    all.max_by_key(|&own| after(own))
        .expect("the game is not over")
}

/// Only the first player uses hold.
fn record_match(text: &str) {
    let options: Options = serde_json::from_str(text).expect("they are options");
    let cells = options.board.clone().unwrap_or_default().concat();
    let mut versus = Versus::from_board(options.guideline(), &cells, options.seed, 0);
    let (mut turns, mut sent) = (Vec::new(), Vec::new());
    while turns.len() < 1000 && versus.losers() == [false; 2] {
        let [first, second] = &versus.games;
        let turn = [
            best_placement(first, &[false, true]),
            best_placement(second, &[false]),
        ];
        sent.push(versus.play(turn));
        turns.push(turn);
    }
    let (ends, lost) = (versus.games.each_ref().map(Tetris::board), versus.losers());
    let (turns, sent, ends, lost) = (json!(turns), json!(sent), json!(ends), json!(lost));
    println!(r#"{{"options":{text},"turns":{turns},"sent":{sent},"ends":{ends},"lost":{lost}}}"#);
}

fn record<G: Game>(
    options: &str,
    mut game: G,
    mut choose: impl FnMut(&G) -> Input,
    attack: impl Fn(&G) -> usize,
) {
    let rows = |game: &G| json!(game.board().chunks(10).collect::<Vec<_>>());
    let (start, mut inputs, mut scores, mut checksums) =
        (rows(&game), Vec::new(), Vec::new(), Vec::new());
    while inputs.len() < INPUTS && !game.is_over() {
        let input = choose(&game);
        input.apply(&mut game);
        inputs.push(input);
        scores.push(game.score());
        checksums.push(Snapshot::of(&game).checksum());
    }
    let (inputs, scores, checksums) = (json!(inputs), json!(scores), json!(checksums));
    let (end, moves, is_over, attack) = (rows(&game), game.moves(), game.is_over(), attack(&game));
    print!(
        r#"{{"game":"tetris","options":{options},"start":{start},"inputs":{inputs},"scores":{scores},"#
    );
    println!(
        r#""checksums":{checksums},"end":{end},"moves":{moves},"is_over":{is_over},"attack":{attack}}}"#
    );
}
