//! The rules `league`.

use gridrules::tetris::{Defence, Garbage, GuidelineOptions, Piece, RuleSet};
use serde_json::{Value, json};

use crate::common::published;

#[test]
#[ignore = "needs GRIDRULES_DATA"]
fn published_locks() {
    let data: Value = published("league-locks.json");
    let cases = data["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 497);
    for case in cases {
        let number = |name: &str| case[name].as_u64().unwrap() as u32;
        let list = |name: &str| serde_json::from_value::<Vec<u32>>(case[name].clone()).unwrap();
        let mut rows: Vec<String> = serde_json::from_value(case["board"].clone()).unwrap();
        rows.insert(0, ".".repeat(10));
        let cell = |sign| ".ILJTZSO G".find(sign).unwrap() as u8;
        let board = gridrules::Board::from_rows(
            rows.iter().map(|row| Vec::from_iter(row.chars().map(cell))),
        );
        let piece = Piece::ALL
            .into_iter()
            .find(|piece| case["piece"] == piece.letter().to_string());
        let options = GuidelineOptions::new()
            .rules(RuleSet::League)
            .board(board.unwrap())
            .queue(&[piece.unwrap()]);
        let mut game = options
            .combo(number("combo") as usize)
            .chain(number("chain") as usize)
            .start()
            .unwrap();

        let (before, placements) = (game.position().streak(), game.placements(false));
        for key in list("keys") {
            game.step(key as usize).unwrap();
        }
        let lock = game.position().last_lock().unwrap();
        let is_listed = |own: &gridrules::tetris::Placement| {
            json!(own.cells()) == case["cells"] && own.spin() == lock.spin
        };
        assert!(placements.iter().any(is_listed), "{case}");

        let mut defence = Defence::default();
        let attacks = Vec::from_iter(defence.clone().cancel(RuleSet::League, before, lock));
        defence.waiting.extend(
            list("waiting")
                .into_iter()
                .map(|rows| Garbage::new(rows, 0)),
        );
        (defence.placed, defence.sent) = (number("pieces"), number("sent_before"));
        let (sent, mut risen) = (
            Vec::from_iter(defence.cancel(RuleSet::League, before, lock)),
            0,
        );
        while lock.rows == 0
            && let Some(garbage) = defence.take(Garbage::MOST_RISING - risen)
        {
            risen += garbage.rows;
        }
        let result = json!({
            "spin": lock.spin,
            "rows": lock.rows,
            "attacks": attacks,
            "sent": sent,
            "waiting": Value::from_iter(defence.waiting.iter().map(|garbage| garbage.rows)),
            "risen": risen,
            "combo": game.position().combo(),
            "chain": game.position().chain(),
        });
        assert_eq!(result, case["result"], "{case}");
    }
}
