/// What all the games have in common.
pub trait Game: Clone {
    /// The size and whatever else is chosen before a deal.
    type Options: Copy;

    /// Deals a board at random.
    fn deal(options: Self::Options, seed: u64, episode: u64) -> Self;

    /// Starts from `cells`, which are in index order and fill the size that `options` gives.
    fn from_board(options: Self::Options, cells: &[u8], seed: u64, episode: u64) -> Self;

    /// Actions are `0..num_actions()`.
    fn num_actions(&self) -> usize;

    /// Whether [`step`](Self::step) would play `action`.
    fn is_legal(&self, action: usize) -> bool;

    /// Plays `action` and gives its reward, or gives `None` and changes nothing if it is not legal.
    fn step(&mut self, action: usize) -> Option<i64>;

    /// Lets time pass, and gives the points scored meanwhile.
    fn advance(&mut self, _ms: u64) -> i64 {
        0
    }

    /// Plays a placement: its four cells' indices in ascending order, its spin, and 1 for hold. It
    /// gives the points, or `None` if the game has no such placement.
    fn place(&mut self, _placement: [usize; 6]) -> Option<i64> {
        None
    }

    /// Raises the stack, in a game that has garbage.
    fn add_garbage(&mut self, _rows: usize, _hole: usize) {
        panic!("this game has no garbage");
    }

    /// Does the same, and then spawns the falling piece again.
    fn rise(&mut self, _rows: usize, _hole: usize) {
        panic!("this game has no garbage");
    }

    /// Restarts the generator and changes nothing else.
    fn reseed(&mut self, seed: u64, episode: u64);

    /// The cells in index order, without Tetris's falling piece.
    fn board(&self) -> &[u8];

    /// The sum of all rewards.
    fn score(&self) -> i64;

    /// The number of legal steps played.
    fn moves(&self) -> u64;

    /// Whether the game's goal is reached. Tetris has none.
    fn is_won(&self) -> bool;

    /// Whether no action is legal.
    fn is_over(&self) -> bool {
        !(0..self.num_actions()).any(|action| self.is_legal(action))
    }

    /// Fills `mask`, which has an entry for each action, with whether that action is legal.
    fn write_mask(&self, mask: &mut [bool]) {
        for (action, legal) in mask.iter_mut().enumerate() {
            *legal = self.is_legal(action);
        }
    }

    /// Fills `cells` with the board, and Tetris's falling piece as 8.
    fn write_observation(&self, cells: &mut [u8]) {
        cells.copy_from_slice(self.board());
    }
}
