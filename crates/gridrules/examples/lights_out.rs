//! Lights Out, as a crate outside gridrules would add it: pressing a light flips it and its four
//! neighbours, and the game ends when all are off.
//!
//! The rules below are all that it takes to get seeded deals, saves, replays, batches and a model,
//! and in `gridrules-bots` the player `Random` and the trait `Player`.

use gridrules::batch::Settings;
use gridrules::engine::{Batch, Game, Model, Replay};
use gridrules::traits::{Effect, Generator, Lanes, OptionReader, Rules, Show, Store};
use gridrules::{ActionSet, Board, Input, Options, Position, Result, Rng};

/// The checked options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LightsOut {
    size: (u8, u8),
    presses: u8,
}

/// The position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lights {
    /// A bit for each cell, row after row.
    lit: u64,
    rows: usize,
    cols: usize,
}

impl Lights {
    fn new((rows, cols): (u8, u8), lit: u64) -> Self {
        let (rows, cols) = (rows.into(), cols.into());
        Self { lit, rows, cols }
    }

    fn count(&self) -> usize {
        self.rows * self.cols
    }

    fn press(&mut self, pressed: usize) {
        let place = |cell| (cell / self.cols, cell % self.cols);
        let (row, col) = place(pressed);
        for cell in 0..self.count() {
            let distance = place(cell).0.abs_diff(row) + place(cell).1.abs_diff(col);
            self.lit ^= u64::from(distance <= 1) << cell;
        }
    }
}

impl Rules for LightsOut {
    const NAME: &'static str = "lightsout";

    type Position = Lights;
    type Clock = ();

    fn configure(options: &mut OptionReader<'_>) -> Result<Self> {
        Ok(Self {
            size: options.size((5, 5), 1..=8, 1..=8)?,
            presses: options
                .about("The presses of a deal, which can so be solved.")
                .number("presses", 10, 1..=100)?,
        })
    }

    fn read_board(&self, board: &Board) -> Result<Lights> {
        gridrules::ensure!(
            board.cells().iter().all(|&cell| cell <= 1),
            Board,
            "a light is 0 or 1"
        );
        let cells = board.cells().iter().rev();
        let lit = cells.fold(0, |lit, &cell| lit << 1 | u64::from(cell));
        Ok(Lights::new(self.size, lit))
    }

    fn deal(&self, given: Option<&Lights>, rng: &mut impl Generator) -> Lights {
        given.copied().unwrap_or_else(|| {
            let mut lights = Lights::new(self.size, 0);
            for _ in 0..self.presses {
                lights.press(rng.below(lights.count() as u32) as usize);
            }
            lights
        })
    }

    fn size(lights: &Lights) -> (usize, usize) {
        (lights.rows, lights.cols)
    }

    fn write_board(lights: &Lights, cells: &mut [u8]) {
        for (place, cell) in cells.iter_mut().enumerate() {
            *cell = (lights.lit >> place & 1) as u8;
        }
    }

    fn num_actions(lights: &Lights) -> usize {
        lights.count()
    }

    fn legal_actions(lights: &Lights) -> ActionSet {
        (0..lights.count()).filter(|_| lights.lit != 0).collect()
    }

    fn act(lights: &mut Lights, action: usize) -> Option<Effect> {
        Self::is_legal(lights, action).then(|| {
            lights.press(action);
            Effect::on_board(-1)
        })
    }

    fn is_won(lights: &Lights) -> bool {
        lights.lit == 0
    }
}

impl Show for LightsOut {
    fn max_cell(&self, _highest_given: u8) -> u8 {
        1
    }
}

impl Store for LightsOut {}
impl Lanes for LightsOut {}

impl Position for Lights {
    type Rules = LightsOut;
}

fn main() -> Result<()> {
    let mut replay = Replay::<Game<LightsOut>>::new(&"lightsout(seed=7)".parse()?)?;
    println!("{}", replay.game());
    replay.play(Input::Step(12))?;
    println!("{}\n{}", replay.game(), replay.save()?);

    let options = Options::new().rows(3).cols(3);
    let mut batch = Batch::<LightsOut>::new(&options, 1000, &Settings::default())?;
    let (mut buffers, mut rng, mut actions) = (batch.buffers(), Rng::new(0, 0), [0; 1000]);
    let mut solved = 0;
    for _ in 0..100 {
        batch.random_actions(&mut rng, &mut actions)?;
        batch.step(&actions, buffers.output())?;
        solved += buffers.terminated.iter().filter(|&&ended| ended).count();
    }
    println!("100,000 random presses solved {solved} boards of 3 x 3.");

    let children = Model::<LightsOut>::new(&options)?.children(&batch.positions()?)?;
    println!("Its boards now have {} moves.", children.actions.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(board: &str) -> Options {
        Options::new().board(board.parse().unwrap())
    }

    #[test]
    fn pressing_the_middle_of_a_cross_wins() -> Result<()> {
        let mut game = Game::<LightsOut>::new(&on("0 1 0\n1 1 1\n0 1 0"))?;
        assert_eq!(game.step(0)?.reward, -1);
        assert_eq!(game.board().cells(), [1, 0, 0, 0, 1, 1, 0, 1, 0]);
        assert!(!game.step(0)?.is_over);
        assert!(game.step(4)?.is_over && game.is_won());
        assert!(!game.step(4)?.legal);
        assert_eq!(game.score(), -3);
        Ok(())
    }

    #[test]
    fn saves_and_replays_load() -> Result<()> {
        let mut replay = Replay::<Game<LightsOut>>::new(&"Lights Out(seed=7,rows=8)".parse()?)?;
        replay.play(Input::Step(39))?;
        assert_eq!(Replay::load(&replay.save()?)?, replay);
        let loaded = Game::<LightsOut>::load(&replay.game().save())?;
        assert_eq!(
            (loaded.position(), loaded.moves()),
            (replay.game().position(), 1)
        );
        Ok(())
    }

    #[test]
    fn a_batch_deals_the_games_of_its_seed_and_starts_them_again() -> Result<()> {
        let options = Options::new().seed(7);
        let batch = Batch::<LightsOut>::new(&options, 300, &Settings::default())?;
        let alone = Game::<LightsOut>::new(&options.episode(299 << 32))?;
        assert_eq!(batch.position(299)?, *alone.position());
        assert_eq!(
            Batch::<LightsOut>::load(&batch.save()?)?.game(299)?,
            batch.game(299)?
        );

        let mut batch = Batch::<LightsOut>::new(&on("1 1 0"), 2, &Settings::default())?;
        let mut buffers = batch.buffers();
        batch.step(&[0, 2], buffers.output())?;
        assert_eq!(buffers.observations, [0, 0, 0, 1, 0, 1]);
        assert_eq!(buffers.terminated, [true, false]);
        batch.step(&[0, 2], buffers.output())?;
        assert_eq!(buffers.observations, [1, 1, 0, 1, 1, 0]);
        assert_eq!(buffers.rewards, [0.0, -1.0]);
        Ok(())
    }

    #[test]
    fn the_model_gives_each_press() -> Result<()> {
        let model = Model::<LightsOut>::new(&Options::new().rows(1).cols(3))?;
        let children = model.children(gridrules::model::Boards::new(&[1, 1, 0]))?;
        assert_eq!(children.boards, [0, 0, 0, 0, 0, 1, 1, 0, 1]);
        let game = Game::<LightsOut>::new(&on("1 1 0"))?;
        assert_eq!(
            game.position().model_spec().to_string(),
            "lightsout(rows=1,cols=3)"
        );
        Ok(())
    }

    #[test]
    fn bad_input_is_refused() {
        let refusal = |options| Game::<LightsOut>::new(&options).unwrap_err().to_string();
        assert!(refusal(on("2")).contains("a light is 0 or 1"));
        assert!(refusal(Options::new().colors(3)).contains("rows, cols, presses"));
        let other = gridrules::Game::save(&"2048".parse::<gridrules::AnyGame>().unwrap());
        assert!(Game::<LightsOut>::load(&other).is_err());
    }
}
