//! The sweep's Rust worker. `workers.py` has the protocol.

mod calls;
mod scene;
mod tally;

use std::io;
use std::time::{Duration, Instant};

use crate::calls::CALLS;
use crate::scene::{Pass, Scene};
use crate::tally::Tally;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let names: Vec<_> = CALLS.iter().map(|(name, _)| *name).collect();
    println!("{}\t{}", gridrules::kernel_name(), names.join("\t"));
    let mut pass = None;
    for line in io::stdin().lines() {
        match answer(&line?, &mut pass) {
            Ok(words) => println!("{words}"),
            Err(error) => println!("refused\t{error}"),
        }
    }
    Ok(())
}

fn answer(request: &str, pass: &mut Option<Pass>) -> Result<String> {
    match request.split('\t').collect::<Vec<_>>()[..] {
        ["open", call, spec, slots, steps, bot] => {
            let (_, open) = (CALLS.iter().find(|(name, _)| *name == call)).ok_or("no such call")?;
            let scene = Scene {
                spec: spec.to_owned(),
                slots: slots.parse()?,
                steps: steps.parse()?,
                bot: bot.to_owned(),
            };
            let mut tally = Tally::describing(scene.slots);
            pass.insert(open(&scene)?)(&mut tally)?;
            tally.description()
        }
        ["time", nanoseconds] => {
            let pass = pass.as_mut().ok_or("no case is open")?;
            let end = Instant::now() + Duration::from_nanos(nanoseconds.parse()?);
            let mut tally = Tally::default();
            pass(&mut tally)?;
            while Instant::now() < end {
                pass(&mut tally)?;
            }
            Ok(tally.quickest().as_nanos().to_string())
        }
        _ => Err("no such request".into()),
    }
}
