use crate::Game;

const MAX_DEALS_IN_A_ROW: usize = 1000;

/// A thousand deals in a row were over from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoPlayableDeal;

/// Where a batch writes, one slot after another.
#[derive(Debug)]
pub struct Buffers<'a> {
    /// Each slot's board, with Tetris's falling piece as 8.
    pub observations: &'a mut [u8],
    /// Each slot's legal actions, or all true for a game that has just ended.
    pub masks: &'a mut [bool],
    /// Each slot's change of score.
    pub rewards: &'a mut [f64],
    /// Whether each slot's game has just ended.
    pub terminated: &'a mut [bool],
}

/// Many games stepped together, with Gymnasium's next-step autoreset.
#[derive(Clone, Debug)]
pub struct Batch<G: Game> {
    options: G::Options,
    seed: u64,
    slots: Vec<Slot<G>>,
}

#[derive(Clone, Debug)]
struct Slot<G> {
    game: G,
    episode: u64,
    has_ended: bool,
}

impl<G: Game> Batch<G> {
    /// Deals `size` games. The `k`-th deal of slot `i` is episode `i * 2^32 + k` of `seed`.
    pub fn new(options: G::Options, seed: u64, size: usize) -> Result<Self, NoPlayableDeal> {
        let slots = (0..size as u64)
            .map(|slot| Slot::deal(options, seed, slot << 32))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            options,
            seed,
            slots,
        })
    }

    /// The game in a slot.
    pub fn game(&self, slot: usize) -> &G {
        &self.slots[slot].game
    }

    /// The episode that a slot is playing.
    pub fn episode(&self, slot: usize) -> u64 {
        self.slots[slot].episode
    }

    /// Writes every slot as it stands, with rewards of 0.
    pub fn observe(&mut self, out: &mut Buffers) {
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.report(index, 0, out);
        }
    }

    /// Plays an action in each slot. One whose game ended on the step before ignores its action and
    /// deals again.
    pub fn step(&mut self, actions: &[u32], out: &mut Buffers) -> Result<(), NoPlayableDeal> {
        assert_eq!(
            actions.len(),
            self.slots.len(),
            "each slot takes one action"
        );
        for (index, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            let reward = if slot.has_ended {
                *slot = Slot::deal(self.options, self.seed, slot.episode + 1)?;
                0
            } else {
                slot.game.step(action as usize).unwrap_or(0)
            };
            slot.report(index, reward, out);
        }
        Ok(())
    }
}

impl<G: Game> Slot<G> {
    fn deal(options: G::Options, seed: u64, first_episode: u64) -> Result<Self, NoPlayableDeal> {
        for episode in (first_episode..).take(MAX_DEALS_IN_A_ROW) {
            let game = G::deal(options, seed, episode);
            if !game.is_over() {
                return Ok(Self {
                    game,
                    episode,
                    has_ended: false,
                });
            }
        }
        Err(NoPlayableDeal)
    }

    fn report(&mut self, index: usize, reward: i64, out: &mut Buffers) {
        let (cells, actions) = (self.game.board().len(), self.game.num_actions());
        self.game
            .write_observation(&mut out.observations[index * cells..][..cells]);
        let mask = &mut out.masks[index * actions..][..actions];
        self.game.write_mask(mask);
        self.has_ended = !mask.contains(&true);
        if self.has_ended {
            mask.fill(true);
        }
        out.rewards[index] = reward as f64;
        out.terminated[index] = self.has_ended;
    }
}
