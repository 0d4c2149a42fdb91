//! The two built-in networks, each of which is unpacked when it is first needed.
//!
//! `cargo xtask weights` makes their files. `--cfg gridrules_supplied_network` leaves those out of the
//! program, so that a web page can download them later.

use std::sync::OnceLock;

use gridrules::bail;

use super::compact::{Compact, not_its_file};
use crate::Result;

/// The option `highest` that suits the main network.
pub(super) const HIGHEST: u8 = 13;

const MAIN_FILE: &[u8] = include_bytes!("built_in.weights");
const ENDGAME_FILE: &[u8] = include_bytes!("endgame.weights");

pub(super) static MAIN: BuiltIn = BuiltIn::new(MAIN_FILE);
pub(super) static ENDGAME: BuiltIn = BuiltIn::new(ENDGAME_FILE);

pub(super) struct BuiltIn {
    file: Option<&'static [u8]>,
    length: usize,
    /// A zlib stream ends with it.
    checksum: Option<[u8; 4]>,
    unpacked: OnceLock<Compact>,
}

impl BuiltIn {
    const fn new(file: &'static [u8]) -> Self {
        Self {
            file: match cfg!(gridrules_supplied_network) {
                true => None,
                false => Some(file),
            },
            length: file.len(),
            checksum: file.last_chunk().copied(),
            unpacked: OnceLock::new(),
        }
    }

    pub(super) fn network(&self) -> Result<&Compact> {
        match (self.unpacked.get(), self.file) {
            (Some(network), _) => Ok(network),
            (None, Some(file)) => self.unpack(file).map(|network| self.keep(network)),
            (None, None) => bail!(Weights, "2048's network is not loaded: call loadNetwork()"),
        }
    }

    fn unpack(&self, file: &[u8]) -> Result<Compact> {
        let is_own = file.len() == self.length && file.last_chunk().copied() == self.checksum;
        (is_own.then(|| Compact::unpack(file))).ok_or_else(not_its_file)?
    }

    fn keep(&self, network: Compact) -> &Compact {
        self.unpacked.get_or_init(|| network)
    }
}

/// Gives the built-in networks their file, in a program that was built with
/// `--cfg gridrules_supplied_network`, as the web's is. The file is `built_in.weights` and then
/// `endgame.weights`, from `src/twenty48`.
pub fn supply_network(file: &[u8]) -> Result<()> {
    let (main, endgame) = (file.split_at_checked(MAIN.length)).ok_or_else(not_its_file)?;
    let (main, endgame) = (MAIN.unpack(main)?, ENDGAME.unpack(endgame)?);
    MAIN.keep(main);
    ENDGAME.keep(endgame);
    Ok(())
}
