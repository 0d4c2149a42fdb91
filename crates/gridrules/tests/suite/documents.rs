//! One call opens any document.

use gridrules::tetris::Versus;
use gridrules::{
    AnyGame, Document, DocumentKind, ErrorKind, Game, Input, Options, Replay, interrupt,
};

use crate::common::assert_refused;

#[test]
fn each_kind_opens_as_what_it_is() {
    let game: AnyGame = "samegame(seed=3)".parse().unwrap();
    let replay = Replay::new(&game.spec()).unwrap();
    let versus = Versus::new(&Options::new()).unwrap();
    for (text, kind, document) in [
        (game.save(), DocumentKind::Save, Document::Game(game)),
        (
            replay.save().unwrap(),
            DocumentKind::Replay,
            Document::Replay(replay),
        ),
        (
            versus.save().unwrap(),
            DocumentKind::Match,
            Document::Match(versus),
        ),
    ] {
        // An editor sorts the keys, indents them and adds a byte-order mark.
        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        let edited = format!("\u{feff}{json:#}\r\n");
        for text in [&text, &edited] {
            assert_eq!(
                Document::open(text, Some(&"2048".parse().unwrap())).as_ref(),
                Ok(&document)
            );
        }
        let cut_short = &text[..text.len() / 2];
        assert_eq!(DocumentKind::of(cut_short), Some(kind));
        assert_refused(
            Document::open(cut_short, None),
            ErrorKind::Save,
            "cannot read the",
        );
    }
}

#[test]
fn a_format_that_is_only_mentioned_is_no_kind() {
    for text in [
        r#"{"note":"gridrules-replay"}"#,
        r#"{"a":{"format":"gridrules-save"}}"#,
        "2 4\n0 0",
        "",
    ] {
        assert_eq!(DocumentKind::of(text), None);
        assert_refused(
            Document::open(text, None),
            ErrorKind::Save,
            "needs its game's name",
        );
    }
}

#[test]
fn a_stopped_load_or_save_says_so_by_its_kind() {
    let mut replay = Replay::new(&"tetris".parse().unwrap()).unwrap();
    (0..3000).for_each(|_| drop(replay.play(Input::Advance(1))));
    let (text, mut answers) = (replay.save().unwrap(), [false].into_iter());
    let once = || answers.next().unwrap_or(true);
    assert_eq!(
        interrupt::unless_stopped(once, || Replay::load(&text)),
        Ok(None)
    );
    let batch = gridrules::Batch::new(&"2048".parse().unwrap(), 3000, &Default::default()).unwrap();
    let text = batch.save().unwrap();
    assert_eq!(
        interrupt::unless_stopped(|| false, || batch.save()),
        Ok(None)
    );
    let load = || gridrules::Batch::load(&text).map(drop);
    assert_eq!(interrupt::unless_stopped(|| false, load), Ok(None));
}
