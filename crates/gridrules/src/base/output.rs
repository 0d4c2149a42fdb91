//! Where a batch writes.

mod planes;

pub(crate) use self::planes::write_planes;
use crate::base::Result;
use crate::base::board::highest;
use crate::base::error::ensure;
use crate::base::memory::zeros;
use crate::base::vector::Kernel;

/// The shapes and bounds of one slot's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The observation's height.
    pub rows: usize,
    /// The observation's width.
    pub cols: usize,
    /// The highest value that an observation can hold.
    pub max_cell: u8,
    /// The highest value of each entry of the state. Only Tetris has any entries.
    pub state_max: &'static [u8],
    /// The length of the mask.
    pub num_actions: usize,
}

impl Layout {
    /// The shape of one observation as planes of 0 and 1: a plane for each value of a cell, the
    /// empty one first, then the rows and the columns.
    pub fn planes_shape(&self) -> [usize; 3] {
        [usize::from(self.max_cell) + 1, self.rows, self.cols]
    }

    /// Writes each of any number of observations as [planes](Self::planes_shape).
    ///
    /// ```
    /// let batch = gridrules::Batch::new(&"samegame(rows=1,cols=2,colors=1)".parse()?, 1, &Default::default())?;
    /// let mut planes = [9; 4];
    /// batch.layout().write_planes(&[1, 0], &mut planes)?;
    /// assert_eq!(planes, [0, 1, 1, 0]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn write_planes(&self, observations: &[u8], planes: &mut [u8]) -> Result<()> {
        let [count, rows, cols] = self.planes_shape();
        let (cells, max) = (rows * cols, self.max_cell);
        let length = observations.len();
        check_buffer("observations", length, length.next_multiple_of(cells))?;
        check_buffer("planes", planes.len(), length * count)?;
        let highest = highest(observations);
        ensure!(
            highest <= max,
            Batch,
            "an observation holds {highest}, but its cells go up to {max}"
        );
        write_planes(Kernel::chosen(), self, observations, planes);
        Ok(())
    }

    /// The length of one slot's planes.
    #[inline(always)]
    pub(crate) fn planes_length(&self) -> usize {
        self.planes_shape().iter().product()
    }

    /// The lengths of one slot's observation, state and mask.
    #[inline(always)]
    fn view_lengths(&self) -> [usize; 3] {
        [
            self.rows * self.cols,
            self.state_max.len(),
            self.num_actions,
        ]
    }
}

/// One slot's observation, state and mask.
pub(crate) type View<'a> = (&'a mut [u8], &'a mut [u8], &'a mut [bool]);

#[inline(always)]
fn front<'a, T>(buffer: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    buffer
        .split_off_mut(..length)
        .expect("the buffers' lengths have been checked")
}

/// Each slot's part of a buffer that has `count` alike. They may be empty.
#[inline(always)]
pub(crate) fn parts<T>(mut buffer: &mut [T], count: usize) -> impl Iterator<Item = &mut [T]> {
    let length = buffer.len() / count;
    (0..count).map(move |_| front(&mut buffer, length))
}

/// The caller's buffers, each holding one slot after another. See [`Batch`](crate::Batch) for an example.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output<'a> {
    /// The board, with the cells of a falling piece as 8.
    pub observations: &'a mut [u8],
    /// The rest of the position, as the game's module describes it.
    pub states: &'a mut [u8],
    /// Whether each action is legal. In a game that is over all are true, so that a masked softmax
    /// never divides by zero.
    pub masks: &'a mut [bool],
    /// The change of the score.
    pub rewards: &'a mut [f64],
    /// Whether the game is over.
    pub terminated: &'a mut [bool],
    /// Whether the episode has reached a limit on its steps.
    pub truncated: &'a mut [bool],
    /// The observations again, as [planes](Layout::planes_shape). It is empty if they are not wanted.
    pub planes: &'a mut [u8],
}

impl<'a> Output<'a> {
    /// Gathers buffers that live elsewhere. [`Buffers::output`] is the short way.
    pub fn new(
        observations: &'a mut [u8],
        states: &'a mut [u8],
        masks: &'a mut [bool],
        rewards: &'a mut [f64],
        terminated: &'a mut [bool],
        truncated: &'a mut [bool],
    ) -> Self {
        Self {
            observations,
            states,
            masks,
            rewards,
            terminated,
            truncated,
            planes: &mut [],
        }
    }

    /// Asks for the observations as planes too, which is quicker than [`Layout::write_planes`] later.
    ///
    /// ```
    /// let batch = gridrules::Batch::new(&"samegame(rows=1,cols=2,colors=1)".parse()?, 1, &Default::default())?;
    /// let mut planes = [9; 4];
    /// batch.observe(batch.buffers().output().with_planes(&mut planes))?;
    /// assert_eq!(planes, [0, 0, 1, 1]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    #[must_use]
    pub fn with_planes(self, planes: &'a mut [u8]) -> Self {
        Self { planes, ..self }
    }

    pub(crate) fn check(&self, layout: &Layout, size: usize) -> Result<()> {
        self.check_seats(layout, size, 1)
    }

    /// Where each slot has so many players, who share its two flags.
    #[inline(always)]
    pub(crate) fn check_seats(&self, layout: &Layout, size: usize, seats: usize) -> Result<()> {
        let ([cells, entries, actions], views) = (layout.view_lengths(), size * seats);
        check_buffer("observations", self.observations.len(), views * cells)?;
        check_buffer("states", self.states.len(), views * entries)?;
        check_buffer("masks", self.masks.len(), views * actions)?;
        if !self.planes.is_empty() {
            check_buffer("planes", self.planes.len(), views * layout.planes_length())?;
        }
        check_buffer("rewards", self.rewards.len(), views)?;
        check_buffer("terminated", self.terminated.len(), size)?;
        check_buffer("truncated", self.truncated.len(), size)
    }

    /// All but the planes.
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Output<'_> {
        Output::new(
            self.observations,
            self.states,
            self.masks,
            self.rewards,
            self.terminated,
            self.truncated,
        )
    }

    /// Takes off the buffers of the first `count` slots.
    #[inline(always)]
    pub(crate) fn split_off(&mut self, layout: &Layout, count: usize) -> Self {
        self.split_off_seats(layout, count, 1)
    }

    #[inline(always)]
    pub(crate) fn split_off_seats(&mut self, layout: &Layout, count: usize, seats: usize) -> Self {
        let ([cells, entries, actions], views) = (layout.view_lengths(), count * seats);
        let planes = self.planes.len().min(views * layout.planes_length());
        Self {
            planes: front(&mut self.planes, planes),
            observations: front(&mut self.observations, views * cells),
            states: front(&mut self.states, views * entries),
            masks: front(&mut self.masks, views * actions),
            rewards: front(&mut self.rewards, views),
            terminated: front(&mut self.terminated, count),
            truncated: front(&mut self.truncated, count),
        }
    }

    #[inline(always)]
    pub(crate) fn view(&mut self, layout: &Layout, slot: usize) -> View<'_> {
        self.seats(layout, slot, 1)
    }

    /// The views of all of a slot's players.
    #[inline(always)]
    pub(crate) fn seats(&mut self, layout: &Layout, slot: usize, seats: usize) -> View<'_> {
        let [cells, entries, actions] = layout.view_lengths().map(|each| each * seats);
        (
            &mut self.observations[slot * cells..][..cells],
            &mut self.states[slot * entries..][..entries],
            &mut self.masks[slot * actions..][..actions],
        )
    }

    /// The view of each slot in turn.
    #[inline(always)]
    pub(crate) fn views(&mut self) -> impl Iterator<Item = View<'_>> {
        let size = self.rewards.len();
        let cells = self.observations.len() / size;
        let (entries, actions) = (self.states.len() / size, self.masks.len() / size);
        let mut states = &mut *self.states;
        let observations = self.observations.chunks_exact_mut(cells);
        let pairs = observations.zip(self.masks.chunks_exact_mut(actions));
        pairs.map(move |(cells, mask)| (cells, front(&mut states, entries), mask))
    }
}

/// Where [`Batch::step_and_reset`](crate::Batch::step_and_reset) keeps what the games that end
/// last showed. Each buffer is as long as that of the same name in an [`Output`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Finals<'a> {
    /// See [`Output::observations`].
    pub observations: &'a mut [u8],
    /// See [`Output::states`].
    pub states: &'a mut [u8],
    /// See [`Output::masks`].
    pub masks: &'a mut [bool],
}

impl<'a> Finals<'a> {
    /// Gathers buffers that live elsewhere. [`Buffers::finals`] is the short way.
    pub fn new(observations: &'a mut [u8], states: &'a mut [u8], masks: &'a mut [bool]) -> Self {
        Self {
            observations,
            states,
            masks,
        }
    }

    pub(crate) fn check(&self, layout: &Layout, size: usize) -> Result<()> {
        let [cells, entries, actions] = layout.view_lengths();
        check_buffer("final observations", self.observations.len(), size * cells)?;
        check_buffer("final states", self.states.len(), size * entries)?;
        check_buffer("final masks", self.masks.len(), size * actions)
    }

    /// Takes off the buffers of the first `count` slots.
    pub(crate) fn split_off(&mut self, layout: &Layout, count: usize) -> Self {
        let [cells, entries, actions] = layout.view_lengths();
        Self {
            observations: front(&mut self.observations, count * cells),
            states: front(&mut self.states, count * entries),
            masks: front(&mut self.masks, count * actions),
        }
    }

    pub(crate) fn keep(&mut self, slot: usize, (cells, state, mask): View<'_>) {
        self.observations[slot * cells.len()..][..cells.len()].copy_from_slice(cells);
        self.states[slot * state.len()..][..state.len()].copy_from_slice(state);
        self.masks[slot * mask.len()..][..mask.len()].copy_from_slice(mask);
    }
}

pub(crate) fn check_buffer(name: &str, length: usize, wanted: usize) -> Result<()> {
    ensure!(
        length == wanted,
        Batch,
        "the buffer for {name} must have {wanted} entries, not {length}"
    );
    Ok(())
}

/// Vectors to lend as an [`Output`], from [`Batch::buffers`](crate::Batch::buffers).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Buffers {
    /// See [`Output::observations`].
    pub observations: Vec<u8>,
    /// See [`Output::states`].
    pub states: Vec<u8>,
    /// See [`Output::masks`].
    pub masks: Vec<bool>,
    /// See [`Output::rewards`].
    pub rewards: Vec<f64>,
    /// See [`Output::terminated`].
    pub terminated: Vec<bool>,
    /// See [`Output::truncated`].
    pub truncated: Vec<bool>,
}

impl Buffers {
    /// Buffers for so many slots, all zero.
    pub fn new(layout: &Layout, size: usize) -> Result<Self> {
        const WHAT: &str = "the batch's arrays";
        let [cells, entries, actions] = layout.view_lengths().map(|each| size.saturating_mul(each));
        Ok(Self {
            observations: zeros(cells, WHAT)?,
            states: zeros(entries, WHAT)?,
            masks: zeros(actions, WHAT)?,
            rewards: zeros(size, WHAT)?,
            terminated: zeros(size, WHAT)?,
            truncated: zeros(size, WHAT)?,
        })
    }

    /// Lends the first three to a batch, for the games that end.
    pub fn finals(&mut self) -> Finals<'_> {
        Finals::new(&mut self.observations, &mut self.states, &mut self.masks)
    }

    /// Lends them to a batch.
    pub fn output(&mut self) -> Output<'_> {
        Output {
            observations: &mut self.observations,
            states: &mut self.states,
            masks: &mut self.masks,
            rewards: &mut self.rewards,
            terminated: &mut self.terminated,
            truncated: &mut self.truncated,
            planes: &mut [],
        }
    }
}
