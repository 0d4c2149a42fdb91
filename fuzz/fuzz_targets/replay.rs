//! A replay or match that loads must save and load again, and its games must play on. Any
//! document opens as the kind that its text is said to have.

#![no_main]

use gridrules::tetris::Versus;
use gridrules::{Document, DocumentKind, Replay};
use gridrules_fuzz::{game, mutate, rng_for};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::numbers(data, size, max_size, seed)
});

fuzz_target!(|text: &str| {
    let kind = DocumentKind::of(text);
    let game = match Document::open(text, None) {
        Ok(Document::Replay(replay)) => {
            assert_eq!(kind, Some(DocumentKind::Replay));
            assert_eq!(Replay::load(&replay.save().unwrap()).unwrap(), replay);
            replay.game().clone()
        }
        Ok(Document::Match(versus)) => {
            assert_eq!(kind, Some(DocumentKind::Match));
            assert_eq!(Versus::load(&versus.save().unwrap()).unwrap(), versus);
            let game = versus.games()[0].clone().into();
            assert_eq!(*versus.replay(0).unwrap().game(), game);
            game
        }
        Ok(Document::Game(game)) => {
            assert_eq!(kind, Some(DocumentKind::Save));
            game
        }
        Err(_) => {
            // A text of no known kind still reaches the readers, which a caller may name.
            _ = kind
                .is_none()
                .then(|| (Replay::load(text), Versus::load(text)));
            return;
        }
    };
    game::play(game, &mut rng_for(text.as_bytes()));
});
