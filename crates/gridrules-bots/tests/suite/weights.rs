//! The weights file, written here by hand from its description in `docs/formats.md`.

use gridrules::{Board, Game2048, Options, twenty48};
use gridrules_bots::{Bot, ErrorKind, Trainer, Weights};

use crate::assert_refused;

const LINEAR: &str = r#"{"format":"gridrules-weights","version":1,"bot":"linear","weights":[-1,1,-1,-1,-4,-1,0,0.5]}"#;

fn ntuple(entries: &[(u32, f32)]) -> Vec<u8> {
    let table: Vec<u8> = entries
        .iter()
        .flat_map(|(index, weight)| [index.to_le_bytes(), weight.to_le_bytes()])
        .flatten()
        .collect();
    let (count, crc32) = (entries.len(), crc32fast::hash(&table));
    let header = format!(
        r#"{{"format":"gridrules-weights","version":1,"bot":"ntuple","table":{{"entries":{count},"crc32":{crc32}}}}}"#
    );
    [header.into_bytes(), table].concat()
}

#[test]
fn linear_weights_are_read_as_an_editor_saves_them() {
    for text in [
        LINEAR.to_owned(),
        format!("\u{feff}\r\n{}\r\n\r\n", LINEAR.replace(',', ",\r\n  ")),
    ] {
        assert_eq!(
            Weights::read(text.as_bytes()),
            Weights::linear([-1.0, 1.0, -1.0, -1.0, -4.0, -1.0, 0.0, 0.5])
        );
    }
}

#[test]
fn an_entry_weighs_the_cells_that_its_index_spells() {
    let board = Board::from_rows([[0, 7, 0, 0], [0; 4], [0; 4], [0; 4]]).unwrap();
    let game = Game2048::new(&Options::new().board(board)).unwrap();
    // The first tuple starts in a corner, where a slide left takes the tile. After a slide down, the
    // tile is that tuple's second cell in one of the symmetries.
    for (index, action) in [(0x00_0007, twenty48::LEFT), (0x00_0070, twenty48::DOWN)] {
        let weights = Weights::read(&ntuple(&[(index, 1.0)])[..]).unwrap();
        let mut bot = Bot::new(&"ntuple".parse().unwrap(), Some(&weights)).unwrap();
        assert_eq!(bot.act(&game), Ok(action));
    }
}

#[test]
fn broken_weights_are_refused_for_their_cause() {
    let whole = ntuple(&[(1, 1.0), (2, 2.0)]);
    let mut flipped = whole.clone();
    *flipped.last_mut().unwrap() ^= 1;
    let edited = |old, new| LINEAR.replace(old, new).into_bytes();
    for (bytes, cause) in [
        (vec![], "cannot read the weights"),
        (b"[1, 2]".to_vec(), "cannot read the weights"),
        (
            edited("gridrules-weights", "gridrules-save"),
            "these are not weights",
        ),
        (
            edited(r#""version":1"#, r#""version":2,"new":[]"#),
            "from a later release",
        ),
        (edited(r#""version":1"#, r#""version":0"#), "no version 0"),
        (
            edited("linear", "beam"),
            "attacker or contour, not \"beam\"",
        ),
        (edited("linear", "ntuple"), "has `table` and no `weights`"),
        (edited(",0.5", ""), "must have 8 numbers, not 7"),
        (edited("0.5", "1e30"), "a weight must be"),
        (edited("]}", "]} x"), "goes on after the end"),
        (vec![b' '; 17 << 20], "under 16 MiB"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (flipped, "does not match its checksum"),
        (ntuple(&[(2, 1.0), (2, 1.0)]), "index 2 is out of order"),
        (ntuple(&[(1 << 26, 1.0)]), "too large"),
        (ntuple(&[(0, f32::NAN)]), "a weight must be"),
        (
            String::from_utf8(ntuple(&[]))
                .unwrap()
                .replace(r#""entries":0"#, r#""entries":67108865"#)
                .into_bytes(),
            "at most 67108864 entries",
        ),
    ] {
        assert_refused(Weights::read(&bytes[..]), ErrorKind::Weights, cause);
    }
    assert_refused(
        Weights::load("no such file"),
        ErrorKind::File(std::io::ErrorKind::NotFound),
        "no such file: ",
    );
}

/// The default of `highest`, for the bytes of a file.
fn highest(file: &[u8]) -> String {
    let bot = Bot::new(
        &"ntuple".parse().unwrap(),
        Some(&Weights::read(file).unwrap()),
    );
    bot.unwrap().spec().options.get("highest").unwrap().into()
}

#[test]
fn highest_follows_what_the_network_expects_and_is_stored() {
    // With two tiles along an edge, six symmetries or more of the last tuple see only empty cells.
    let expecting = |points: f32| ntuple(&[(3 << 24, points / 7.0)]);
    for (points, exponent) in [(0.0, "12"), (90_000.0, "12"), (200_000.0, "13")] {
        assert_eq!(highest(&expecting(points)), exponent);
    }
    let mut written = Vec::new();
    let weights = Weights::read(&expecting(200_000.0)[..]).unwrap();
    weights.write(&mut written).unwrap();
    assert!(String::from_utf8_lossy(&written).contains(r#""highest":13"#));

    let empty = String::from_utf8(ntuple(&[])).unwrap();
    let stating = |value| empty.replace(r#""table""#, &format!(r#""highest":{value},"table""#));
    assert_eq!(highest(stating(14).as_bytes()), "14");
    let refused = Weights::read(stating(16).as_bytes());
    assert_refused(refused, ErrorKind::Weights, "from 8 to 15");
}

#[test]
fn training_that_cannot_go_on_is_refused_for_its_cause() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let with = |training: &str| LINEAR.replace("]}", &format!(r#"],"training":{{{training}}}}}"#));
    for (text, cause) in [
        (LINEAR.to_owned(), "no `training`"),
        (
            with(r#""spec":"ntuple","curve":[]"#),
            "does not fit its weights",
        ),
        (
            with(r#""spec":"linear(rows=1)","curve":[]"#),
            "rows must be",
        ),
        (
            with(r#""spec":"linear","deviations":[1,1,1,1,1,1,1,-1],"curve":[]"#),
            "`deviations`",
        ),
        (
            with(r#""spec":"linear","deviations":[1,1,1,1,1,1,1,1],"curve":[[0,0,0,0]]"#),
            "`curve`",
        ),
    ] {
        std::fs::write(&file, text).unwrap();
        assert_refused(Trainer::load(&file), ErrorKind::Weights, cause);
    }
}
