//! Each line is a message of the Tetris Bot Protocol, for either side. One that is read is written back
//! the same, and the server can play each move that it suggests.

#![no_main]

use gridrules::Options;
use gridrules::tetris::GuidelineTetris;
use gridrules_bots::tbp::{FromBot, FrontEnd, Server, ToBot};
use gridrules_fuzz::mutate;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::numbers(data, size, max_size, seed)
});

fuzz_target!(|data: &[u8]| {
    let mut server = Server::new("attacker(width=1)".parse().unwrap(), &Options::new()).unwrap();
    let game = GuidelineTetris::new(&Options::new()).unwrap();
    for line in data.split(|&byte| byte == b'\n') {
        if let Ok(message) = ToBot::read(line) {
            assert_eq!(
                ToBot::read(message.to_string().as_bytes()).unwrap(),
                message
            );
            if let Ok(Some(FromBot::Suggestion { moves })) = server.answer(&message) {
                for played in moves {
                    server.clone().answer(&ToBot::Play { played }).unwrap();
                }
            }
        }
        if let Ok(FromBot::Suggestion { moves }) = FromBot::read(line)
            && let Some(placement) = FrontEnd::default().choose(game.position(), &moves)
        {
            game.clone().place(&placement).unwrap();
        }
    }
});
