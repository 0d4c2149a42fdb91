//! Trains the built-in weights of `contour` and `ntuple`, and writes them into this crate's source.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;

use gridrules_bots::{Trainer, train_endgame};

/// As many weights of the two n-tuple networks as fit in 5 MB and in 3 MB. A crate may have 10.
const KEPT_WEIGHTS: usize = 4_000_000;
const KEPT_ENDGAME_WEIGHTS: usize = 1_900_000;

fn main() -> Result<(), Box<dyn Error>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");

    let contour = trained("contour", 100)?.weights();
    contour.write(File::create(
        source.join("tetris/contour/built_in.weights"),
    )?)?;

    // This run keeps its large tiles in order from a corner, as the endgame's network expects.
    let network = trained("coherence(decay=0.5,forgetting=0,retry=0)", 6000)?
        .compact_weights(KEPT_WEIGHTS)?;
    fs::write(source.join("twenty48/built_in.weights"), &network)?;

    eprintln!("the endgame");
    let endgame = train_endgame(&network, 50_000, KEPT_ENDGAME_WEIGHTS, 4)?;
    Ok(fs::write(source.join("twenty48/endgame.weights"), endgame)?)
}

fn trained(name: &str, generations: u64) -> Result<Trainer, Box<dyn Error>> {
    let mut trainer = Trainer::new(&name.parse()?)?;
    trainer.set_threads(4)?;
    while trainer.steps() < generations {
        trainer.train(100)?;
        eprintln!("{name}: {} of {generations} generations", trainer.steps());
    }
    Ok(trainer)
}
