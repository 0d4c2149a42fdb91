//! A batch of matches against the single match, and its saves.

use gridrules::tetris::{PlacementPosition, Reward, Versus, VersusBatch};
use gridrules::{Batch, ErrorKind, Options, Rng};

const SLOTS: usize = 5;

fn batch_of(options: &Options) -> VersusBatch {
    VersusBatch::new(options, SLOTS, &Default::default()).unwrap()
}

/// Mostly sound play, so that attacks are made, cancelled and taken.
fn choose(batch: &VersusBatch, rng: &mut Rng) -> [[usize; 2]; SLOTS] {
    const WEIGHTS: [f32; 8] = [-1.0, 1.0, -1.0, -1.0, -4.0, -1.0, 0.0, 0.0];
    let (all, mut best) = (batch.children(false).unwrap(), [[(f32::MIN, 0); 2]; SLOTS]);
    for (index, features) in all.features.iter().enumerate() {
        let value: f32 = features.iter().zip(WEIGHTS).map(|(a, b)| a * b).sum();
        let noise = rng.below(2 + 6 * all.parents[index] as u32) as f32;
        let value = value + noise + 9.0 * all.attacks[index] as f32;
        let own = &mut best[all.parents[index]][all.players[index]];
        if value > own.0 {
            *own = (value, all.actions[index]);
        }
    }
    best.map(|pair| pair.map(|own| own.1))
}

#[test]
fn a_slot_plays_what_a_versus_does() {
    for rules in ["guideline", "league"] {
        let options = Options::new().set("rules", rules).seed(7);
        let deal = |episode| Versus::new(&options.clone().episode(episode)).unwrap();
        let (mut batch, mut rng) = (batch_of(&options), Rng::new(0, 0));
        let mut matches: [_; SLOTS] = std::array::from_fn(|slot| deal(Batch::first_episode(slot)));
        let (mut buffers, mut sent, mut ends) = (batch.buffers().unwrap(), 0, 0);
        for _ in 0..400 {
            let actions = choose(&batch, &mut rng);
            (batch.step(actions.as_flattened(), buffers.output())).unwrap();
            for (slot, versus) in matches.iter_mut().enumerate() {
                if versus.is_over() {
                    (*versus, ends) = (deal(versus.games()[0].episode() + 1), ends + 1);
                } else {
                    let turn = [0, 1].map(|player| {
                        let position = versus.games()[player].position();
                        let position = PlacementPosition::new(position, Reward::Points);
                        position.placement(actions[slot][player]).unwrap()
                    });
                    sent += versus.play(turn).unwrap()[0];
                }
                let seat = batch.seat(slot, 1).unwrap();
                assert_eq!(seat.positions, versus.seat(1).positions);
                assert_eq!(seat.defences, versus.seat(1).defences);
                assert_eq!(buffers.terminated[slot], versus.losers() != [false; 2]);
            }
        }
        assert!(sent > 50 && ends > 5, "{sent} rows and {ends} ends");
        let loaded = VersusBatch::load(&batch.save().unwrap()).unwrap();
        for (slot, versus) in matches.iter().enumerate() {
            assert_eq!(loaded.versus(slot).unwrap(), *versus);
        }
    }
}

#[test]
fn a_damaged_save_is_refused_with_its_cause() {
    let mut batch = batch_of(&Options::new().set("max_turns", 1));
    let first = choose(&batch, &mut Rng::new(0, 0))[0][0];
    let (save, none) = (batch.save().unwrap(), r#""actions":[],"resigned":[false"#);
    let with = |actions: String, resigned| {
        let slot = format!(r#""actions":[{actions}],"resigned":[{resigned}"#);
        save.replacen(none, &slot, 1)
    };
    let turn = format!("{first},{first}");
    for (text, cause) in [
        (with(first.to_string(), false), "in pairs"),
        (with("0,65535".into(), false), "not legal"),
        (with(format!("{turn},{turn}"), false), "after the end"),
        (with(turn.clone(), true), "resigns after the end"),
        (save.replace(r#""slots":5"#, r#""slots":6"#), "fewer lines"),
        (save.replace(r#""version":1"#, r#""version":2"#), "later"),
    ] {
        let error = VersusBatch::load(&text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Save);
        assert!(error.to_string().contains(cause), "{error}");
    }
    batch = VersusBatch::load(&with(turn, false)).unwrap();
    assert!(batch.progress().next().unwrap().ended);
}
