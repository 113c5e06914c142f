//! A capture's pictures: the screenshot, video memory and the displays.

use std::sync::Arc;

use super::Capture;
use super::textures::Textures;
use crate::bytes::{Data, Error, Result};
use crate::formats::ps2::gs::bits;
use crate::formats::ps2::gs::memory::{Buffer, FORMAT_NAMES, Memory, colour};
use crate::formats::ps2::gs::replay::{Emit, Window};
use crate::formats::ps2::tim2::rgba32;
use crate::media::{Picture, Shape};
use crate::tree::still::Still;
use crate::tree::{Child, Details, Node, OptionSpec, Options};

pub(super) const STALE: &str = "nothing is rasterised here, so what the GS drew may be blank or out of date";

const BASE: OptionSpec = OptionSpec::number("base", "Base, in blocks", "0");
const WIDTH: OptionSpec = OptionSpec::number("width", "Buffer width, in 64 pixels", "16");
const HEIGHT: OptionSpec = OptionSpec::number("height", "Height", "1024");
const FORMAT: OptionSpec = OptionSpec::choice("format", "Pixel format", FORMAT_NAMES);
const PALETTE: OptionSpec = OptionSpec::choice("palette", "Palette", &["grey", "PSMCT32", "PSMCT16", "PSMCT16S"]);
const PALETTE_BASE: OptionSpec = OptionSpec::number("cbp", "Palette base, in blocks", "0");
const ALPHA: OptionSpec = OptionSpec::choice("alpha", "Alpha", &["opaque", "stored"]);

pub(super) fn picture([width, height]: [u32; 2], pixels: impl Iterator<Item = [u8; 4]>) -> Result<Picture> {
    let mut picture = Picture::blank(width, height)?;
    let mut out = picture.pixels_mut().iter_mut();
    pixels.for_each(|pixel| out.next().into_iter().for_each(|out| *out = pixel));
    Ok(picture)
}

pub(super) fn opaque([r, g, b, _]: [u8; 4]) -> [u8; 4] {
    [r, g, b, 255]
}

/// The colours of a rectangle, with alpha on the GS's scale. With an empty palette the pixels are colours themselves.
pub(super) fn colours(
    memory: &Memory,
    buffer: Buffer,
    corner: [u32; 2],
    size: [u32; 2],
    palette: &[[u8; 4]],
    texa: u64,
) -> impl Iterator<Item = [u8; 4]> {
    let direct = move |value| colour(value, buffer.pixel_bits(), texa);
    memory
        .pixels(buffer, corner, size)
        .map(move |value| palette.get(value as usize).copied().unwrap_or_else(|| direct(value)))
}

pub fn screenshot(data: &Data, (width, height, offset): (u32, u32, u64)) -> Child {
    Child::file("screenshot", data.window(offset, 4 * u64::from(width) * u64::from(height))).opens(move |handle| {
        let data = handle.data()?.clone();
        let decode = move || picture([width, height], data.all()?.as_chunks().0.iter().copied().map(opaque));
        Ok(Still {
            kind: "screenshot",
            shape: Shape::new(width, height, "RGBA8"),
            decode,
            describe: |_: &mut Details| Ok(()),
        })
    })
}

pub fn children(capture: &Arc<Capture>) -> Vec<Child> {
    let (for_textures, for_memory) = (capture.clone(), capture.clone());
    let replayed = move || Ok(for_memory.replay(&mut |_, _, _| {})?.bytes().to_vec().into());
    let viewed = |child: Child| child.opens(|handle| Ok(Viewer(handle.listed().clone())));
    let mut children = vec![
        Child::derived("textures").opens(move |_| Ok(Textures(for_textures.clone()))),
        viewed(Child::file("memory", capture.frozen_memory())).label(Some("Video memory at the start")),
        viewed(Child::lazy("memory-after", 4 << 20, replayed)).label(Some("Video memory after every transfer")),
    ];
    children.extend([1, 2].into_iter().filter_map(|circuit| display(capture, circuit)));
    children
}

fn display(capture: &Capture, circuit: u64) -> Option<Child> {
    let block = capture.header.as_ref()?.privileged();
    let register = |at: u64| capture.data.array(block + at).ok().map(u64::from_le_bytes);
    let (source, area) = (register(0x50 + 0x20 * circuit)?, register(0x60 + 0x20 * circuit)?);
    let buffer = Buffer::new(32 * bits(source, 0, 9), bits(source, 9, 6), bits(source, 15, 5)).ok()?;
    let rows = (bits(area, 44, 11) + 1) / (bits(area, 27, 2) + 1);
    let size = [
        (bits(area, 32, 12) + 1) / (bits(area, 23, 4) + 1),
        if register(0x20)? & 3 == 3 { rows.div_ceil(2) } else { rows },
    ];
    let memory = capture
        .frozen_memory()
        .ok()
        .filter(|_| register(0).is_some_and(|mode| mode & circuit != 0) && !size.contains(&0))?;
    Some(Child::derived(format!("display-{circuit}")).label(Some("Frame buffer, which may be stale")).opens(
        move |_| {
            let (memory, corner) = (memory.clone(), [bits(source, 32, 11), bits(source, 43, 11)]);
            let decode =
                move || picture(size, colours(&Memory::new(&memory.all()?), buffer, corner, size, &[], 0).map(opaque));
            let describe = |details: &mut Details| {
                details.warn(STALE);
                Ok(())
            };
            Ok(Still {
                kind: "gs-display",
                shape: Shape::new(size[0], size[1], FORMAT_NAMES[buffer.format]),
                decode,
                describe,
            })
        },
    ))
}

impl Capture {
    /// Runs the capture with its memory as far as it goes.
    pub(super) fn replay(&self, emit: &mut Emit) -> Result<Memory> {
        let (mut replay, mut file) = (self.start.clone()?, Window::new(&self.data));
        replay.machine.memory.insert(Memory::new(&self.frozen_memory()?.all()?)).most_writes = self.work.most;
        while replay.offset < self.data.len() {
            match replay.step(&mut file, emit) {
                Err(error) if error.kind == crate::ErrorKind::Damaged => break,
                step => step?,
            };
            let written = replay.machine.memory.as_ref().map_or(0, |memory| memory.writes);
            (written > self.work.most).then(|| self.work.check(written)).transpose()?;
        }
        replay.machine.memory.ok_or_else(|| Error::unsupported("this capture has no video memory"))
    }
}

/// Video memory under any reading. Its bytes are fetched only when it is drawn.
struct Viewer(Child);

impl Node for Viewer {
    fn kind(&self) -> &'static str {
        "gs-memory"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.warn(STALE);
        Ok(())
    }

    fn options(&self) -> Vec<OptionSpec> {
        vec![BASE, WIDTH, HEIGHT, FORMAT, PALETTE, PALETTE_BASE, ALPHA]
    }

    fn shape(&self) -> Option<Shape> {
        Some(Shape::new(1024_u32, 1024_u32, FORMAT_NAMES[0]))
    }

    fn picture(&self, options: &Options) -> Result<Picture> {
        let memory = Memory::new(&self.0.data().unwrap_or_else(|| Ok(Vec::new().into()))?.all()?);
        let index = |spec: OptionSpec| {
            options.choice(spec).map(|name| spec.choices.iter().take_while(|other| **other != name).count())
        };
        let buffer = Buffer {
            base: options.number(BASE, 0..=16383)?,
            width: options.number(WIDTH, 1..=63)?,
            format: index(FORMAT)?,
        };
        let (size, texa) = ([64 * buffer.width, options.number(HEIGHT, 1..=8192)?], 0x80_0000_0080);
        let count = if buffer.pixel_bits() <= 8 { 1 << buffer.pixel_bits() } else { 0 };
        let palette: Vec<_> = match index(PALETTE)? {
            0 => (0..count).map(|n| (n * 255 / (count - 1)) as u8).map(|grey| [grey, grey, grey, 128]).collect(),
            n => {
                let tex0 = u64::from(options.number(PALETTE_BASE, 0..=16383)?) << 37 | [0, 2, 10][n - 1] << 51;
                memory
                    .palette(tex0, 0, count)?
                    .into_iter()
                    .map(|entry| colour(entry, if n == 1 { 32 } else { 16 }, texa))
                    .collect()
            }
        };
        picture(
            size,
            colours(&memory, buffer, [0; 2], size, &palette, texa).map(if index(ALPHA)? == 0 {
                opaque
            } else {
                rgba32
            }),
        )
    }
}
