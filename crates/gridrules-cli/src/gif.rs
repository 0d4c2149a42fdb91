//! Draws the states of a game or a match as an animated GIF.

use std::ops::Range;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};
use gridrules::Picture;

pub const MAX_FRAMES: usize = 300;

// Times are in hundredths of a second. Browsers slow a shorter frame right down.
const SHORTEST_FRAME: usize = 2;
const LAST_FRAME: usize = 200;
const LONGEST_FRAME: usize = 6000;

/// The pictures of these states, of which there is at least one. Equal ones in a row share a frame.
pub fn encode<T>(states: &[T], draw: impl Fn(&T) -> Picture, per_second: f64) -> Result<Vec<u8>> {
    // Cross Clear's board can grow between levels, but a GIF has one size.
    let sizes = states
        .iter()
        .map(&draw)
        .map(|picture| (picture.height(), picture.width()));
    let (height, width) = sizes.fold((0, 0), |most, own| (most.0.max(own.0), most.1.max(own.1)));
    let time = ((100.0 / per_second).round() as usize).max(SHORTEST_FRAME);

    let (mut frames, mut shown) = (Vec::<(Frame, usize)>::new(), None::<Picture>);
    for state in states {
        let mut canvas = Picture::blank(height, width);
        canvas.paste(&draw(state), 0, 0);
        match shown
            .as_ref()
            .map_or(Some(0..height), |shown| changed_rows(shown, &canvas))
        {
            Some(rows) => frames.push((frame(&canvas, rows), time)),
            None => frames.last_mut().expect("a picture has been shown").1 += time,
        }
        shown = Some(canvas);
    }

    let mut encoder = Encoder::new(Vec::new(), width.try_into()?, height.try_into()?, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    let last = frames.len() - 1;
    for (index, (mut frame, time)) in frames.into_iter().enumerate() {
        let least = if index == last { LAST_FRAME } else { 0 };
        frame.delay = time.clamp(least, LONGEST_FRAME) as u16;
        encoder.write_lzw_pre_encoded_frame(&frame)?;
    }
    Ok(encoder.into_inner()?)
}

fn changed_rows(old: &Picture, new: &Picture) -> Option<Range<usize>> {
    let [old, new] = [old, new].map(|picture| picture.bytes().chunks(3 * picture.width()));
    let pairs = old.zip(new);
    let differs = |(old, new): (&[u8], &[u8])| old != new;
    Some(pairs.clone().position(differs)?..{ pairs }.rposition(differs)? + 1)
}

fn frame(picture: &Picture, rows: Range<usize>) -> Frame<'static> {
    let stride = 3 * picture.width();
    let pixels = &picture.bytes()[rows.start * stride..rows.end * stride];
    let mut frame = Frame::from_rgb_speed(picture.width() as u16, rows.len() as u16, pixels, 10);
    frame.top = rows.start as u16;
    frame.make_lzw_pre_encoded();
    frame
}
