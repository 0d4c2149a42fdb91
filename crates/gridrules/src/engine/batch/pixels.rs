//! A batch as pixels, for agents that learn from them.

use super::Batch;
use super::shard::SHARD_SLOTS;
use crate::base::Result;
use crate::base::error::ensure;
use crate::base::output::check_buffer;
use crate::engine::Kind;

const MAX_CELL_SIZE: usize = 128;

impl<K: Kind> Batch<K> {
    /// The height and width of a slot's picture, with cells of 1 to 128 pixels a side.
    pub fn picture_size(&self, cell_size: usize) -> Result<(usize, usize)> {
        ensure!(
            (1..=MAX_CELL_SIZE).contains(&cell_size),
            Batch,
            "cell_size must be from 1 to {MAX_CELL_SIZE}, not {cell_size}"
        );
        let (rows, cols) = self.shards[0].scene().size();
        Ok((rows * cell_size, cols * cell_size))
    }

    /// Draws each slot's board, and in Tetris the pieces beside it, with no figures or margin. A
    /// pixel is red, green and blue.
    ///
    /// ```
    /// let mut batch = gridrules::Batch::new(&"2048".parse()?, 8, &Default::default())?;
    /// assert_eq!(batch.picture_size(21)?, (84, 84));
    /// let mut pixels = vec![0; 8 * 84 * 84 * 3];
    /// batch.draw(21, &mut pixels)?;
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn draw(&mut self, cell_size: usize, pixels: &mut [u8]) -> Result<()> {
        let (height, width) = self.picture_size(cell_size)?;
        let (each, work) = (height * width, pixels.len());
        check_buffer("pixels", work, self.size().saturating_mul(3 * each))?;
        let parts = pixels
            .as_chunks_mut()
            .0
            .chunks_mut(each.saturating_mul(SHARD_SLOTS));
        self.threads
            .run(self.shards.iter().zip(parts), work, |(shard, pixels)| {
                shard.draw(cell_size, pixels);
                Ok(())
            })
    }
}
