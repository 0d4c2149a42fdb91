//! Whatever a file holds.

use std::ffi::c_char;

use rules::Document;

use crate::failure::guard;
use crate::handles::{Object, add};
use crate::pointers::{Out, optional_text, text};

/// `gr_open` made a game, from a save or a position.
pub const GR_KIND_GAME: i32 = 1;
/// `gr_open` made a replay.
pub const GR_KIND_REPLAY: i32 = 2;
/// `gr_open` made a match.
pub const GR_KIND_MATCH: i32 = 3;

/// Opens a save, a replay or a match, and gives its `GR_KIND_` and its handle. Any other text is read
/// as `gr_read_game` would, as a position of `spec`, or is an error if that is null or empty.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn gr_open(
    text_utf8: *const c_char,
    spec: *const c_char,
    kind: *mut i32,
    handle: *mut i32,
) -> i32 {
    guard(|| {
        // SAFETY: the header's contract.
        let (text, spec, kind, handle) = unsafe {
            (
                text(text_utf8, "text_utf8")?,
                optional_text(spec, "spec")?,
                Out::new(kind, "kind")?,
                Out::new(handle, "handle")?,
            )
        };
        let spec = spec.map(str::parse).transpose()?;
        let (found, opened) = match Document::open(text, spec.as_ref())? {
            Document::Game(game) => (GR_KIND_GAME, add(Object::Game, game)?),
            Document::Replay(replay) => (GR_KIND_REPLAY, add(Object::Replay, replay)?),
            Document::Match(versus) => (GR_KIND_MATCH, add(Object::Versus, versus)?),
        };
        kind.set(found);
        handle.set(opened);
        Ok(())
    })
}
