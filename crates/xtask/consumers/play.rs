//! A new project's first game.

use gridrules::{Game, Options, SameGame};
use gridrules_bots::Bot;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The first two moves of a worked game in vectors/.
    let mut game = SameGame::new(&Options::new().seed(7))?;
    game.step(1)?;
    game.step(72)?;
    assert_eq!(game.score(), 394);

    "beam(nodes=1000)".parse::<Bot>()?.play(&mut game, None)?;
    assert!(game.is_over() && game.score() > 394);
    println!("{} points", game.score());
    Ok(())
}
