//! Image packs: the frames of a sprite, with their origins and animations (section 10).

use crate::bytes::{Cursor, Error, Result, be16, be32, limits};
use crate::formats::n64::{Format, Texels, palette16};
use crate::media::{Animation, Picture};

/// One picture of a pack.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// Its pixels.
    pub texels: Texels,
    /// The point, from its top left corner, that lands on the sprite's position.
    pub origin: [i16; 2],
}

/// One step of an animation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The frame that it shows.
    pub frame: u16,
    /// Its stored duration. It shows for one tick more.
    pub duration: u16,
    /// How far the frame moves, across and down.
    pub shift: [i8; 2],
    /// Whether the frame is mirrored about its origin, across and down.
    pub flip: [bool; 2],
}

/// A list of steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    /// The steps.
    pub steps: Vec<Step>,
    /// Whether it goes back to the first after the last.
    pub loops: bool,
}

/// A pack's tables.
#[derive(Clone, Debug)]
pub struct ImagePack {
    /// The frames. One with no area shows nothing.
    pub frames: Vec<Frame>,
    /// The colours of an indexed pack.
    pub palette: Vec<[u8; 4]>,
    /// The number of animations.
    pub animations: usize,
    animation_table: usize,
}

/// The pixels between the cells of a sheet.
const SPACING: u32 = 2;

impl ImagePack {
    /// Whether a file of `size` bytes that starts with `head` is a pack.
    pub fn is_one(head: &[u8], size: u64) -> bool {
        let fits = || {
            let [header, animations, pixels, palette] = [0, 4, 8, 12].map(|at| be32(head, at).map(u64::from));
            let (header, frames) = (header?, u64::from(be16(head, 16)?));
            let is_ordered = [header + 12 * frames, animations?, pixels?, palette?, size].is_sorted();
            Some(matches!((header, head.get(0x19)?), (0x20 | 0x1B, 4 | 8 | 16 | 32)) && frames > 0 && is_ordered)
        };
        fits() == Some(true)
    }

    /// Reads the header and the frame table.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        let file = cursor.big_endian().bytes();
        let (frame_table, animation_table) =
            (cursor.hex32("Frame table offset")?, cursor.hex32("Animation table offset")? as usize);
        let (pixels, palette) = (cursor.hex32("Pixel data offset")? as usize, cursor.hex32("Palette offset")? as usize);
        let (count, animations) = (usize::from(cursor.u16("Frames")?), cursor.u16("Animations")?.into());
        cursor.u16("Source sheet width")?;
        cursor.u16("Source sheet height")?;
        let bits = cursor.hex16("Depth")? as u8;
        let format = if bits > 8 {
            Format::Direct(bits)
        } else if palette < file.len() {
            Format::Indexed(bits)
        } else {
            Format::Intensity(bits)
        };
        cursor.means(format);
        if !format.exists() {
            return Err(Error::damaged(0x18, format!("expected a depth of 4, 8, 16 or 32, found {bits}")));
        }
        cursor.u8("Palette entries")?;
        let table = cursor.seek(frame_table as usize).block("Frame table", 12 * count)?.as_chunks::<12>().0;
        cursor.seek(animation_table).block("Animation table", pixels.saturating_sub(animation_table))?;
        cursor.block("Pixels", palette.saturating_sub(pixels))?;
        let palette = palette16(cursor.block("Palette", file.len().saturating_sub(palette))?);
        let frame = |row: &[u8; 12]| {
            let [high, low, width, height, x, y] =
                [0, 2, 4, 6, 8, 10].map(|at| u16::from_be_bytes([row[at], row[at + 1]]));
            let offset = usize::from(high) << 16 | usize::from(low);
            Frame { texels: Texels { format, size: [width, height], offset }, origin: [x as i16, y as i16] }
        };
        Ok(Self { frames: table.iter().map(frame).collect(), palette, animations, animation_table })
    }

    /// Reads one animation.
    pub fn sequence(&self, file: &[u8], index: usize) -> Result<Sequence> {
        let mut cursor = Cursor::new(file);
        let start = cursor.big_endian().seek(self.animation_table + 4 * index).u32("Animation offset")?;
        let mut steps = Vec::new();
        for _ in 0..cursor.seek(start as usize).u16("Step count")? {
            let (at, frame, duration) = (cursor.position(), cursor.u16("Frame")?, cursor.i16("Duration")?);
            let Ok(duration) = duration.try_into() else { return Ok(Sequence { steps, loops: true }) };
            if usize::from(frame) >= self.frames.len() {
                return Err(Error::damaged(
                    at,
                    format!("a step shows frame {frame}, but there are {}", self.frames.len()),
                ));
            }
            let (shift, flip) = ([cursor.u8("Shift x")? as i8, cursor.u8("Shift y")? as i8], cursor.u8("Flip")?);
            steps.push(Step { frame, duration, shift, flip: [flip & 1 != 0, flip & 2 != 0] });
        }
        Ok(Sequence { steps, loops: false })
    }

    /// Each frame that `wanted` passes, in order, for the same time.
    pub fn in_order(&self, duration: u16, wanted: impl Fn(u16) -> bool) -> Sequence {
        let frames = (0..self.frames.len() as u16)
            .filter(|frame| self.frames[usize::from(*frame)].texels.count() > 0 && wanted(*frame));
        Sequence { steps: frames.map(|frame| Step { frame, duration, ..Step::default() }).collect(), loops: true }
    }

    /// Where a step's top left corner lies from the sprite's position.
    fn corner(&self, step: &Step) -> [i32; 2] {
        let Frame { texels, origin } = self.frames[usize::from(step.frame)];
        [0, 1].map(|n| {
            i32::from(step.shift[n])
                + if step.flip[n] { i32::from(origin[n]) - i32::from(texels.size[n]) } else { -i32::from(origin[n]) }
        })
    }

    /// The corner and the size of the smallest box that holds all these steps.
    fn bounds<'a>(&self, steps: impl Iterator<Item = &'a Step> + Clone) -> ([i32; 2], [u32; 2]) {
        let size = |step: &Step| self.frames[usize::from(step.frame)].texels.size;
        let shown = steps.filter(|step| !size(step).contains(&0));
        let corner = [0, 1].map(|n| shown.clone().map(|step| self.corner(step)[n]).min().unwrap_or(0));
        (
            corner,
            [0, 1].map(|n| {
                shown
                    .clone()
                    .map(|step| (self.corner(step)[n] - corner[n]) as u32 + u32::from(size(step)[n]))
                    .max()
                    .unwrap_or(0)
            }),
        )
    }

    fn draw(&self, file: &[u8], step: &Step, corner: [i32; 2], out: &mut Picture, cell: [u32; 2]) -> Result<()> {
        let texels = self.frames[usize::from(step.frame)].texels;
        if texels.count() > 0 {
            let at = [0, 1].map(|n| cell[n] + (self.corner(step)[n] - corner[n]) as u32);
            out.place(&texels.decode(file, &self.palette)?, at, step.flip);
        }
        Ok(())
    }

    /// A sequence with its frames aligned by their origins.
    pub fn animation<'a>(
        &'a self,
        file: std::borrow::Cow<'a, [u8]>,
        Sequence { steps, loops }: Sequence,
    ) -> Animation<'a> {
        let ((corner, size), ticks) =
            (self.bounds(steps.iter()), steps.iter().map(|step| u32::from(step.duration) + 1).collect());
        Animation::new(size, ticks, loops, move |index| {
            let mut picture = Picture::blank(size[0], size[1])?;
            self.draw(&file, &steps[index], corner, &mut picture, [0, 0]).map(|()| picture)
        })
    }

    /// Every animation as a row of equal cells, aligned by origin. A last row has the frames that none shows.
    pub fn sheet(&self, file: &[u8]) -> Result<Picture> {
        let (mut rows, mut cells, mut is_used) = (Vec::new(), 0, vec![false; self.frames.len()]);
        for index in 0..self.animations {
            let steps = self.sequence(file, index)?.steps;
            cells = limits::ENTRIES.check((cells + steps.len()) as u64)?;
            steps.iter().for_each(|step| is_used[usize::from(step.frame)] = true);
            rows.push(steps);
        }
        rows.push(self.in_order(0, |frame| !is_used[usize::from(frame)]).steps);
        rows.retain(|row| !row.is_empty());
        let (corner, size) = self.bounds(rows.iter().flatten());
        let counts = [rows.iter().map(Vec::len).max().unwrap_or(0), rows.len()];
        let [width, height] =
            [0, 1].map(|n| (counts[n] as u32).saturating_mul(size[n] + SPACING).saturating_sub(SPACING));
        let mut sheet = Picture::blank(width, height)?;
        for (row, y) in rows.iter().zip(0..) {
            row.iter().zip(0..).try_for_each(|(step, x)| {
                self.draw(file, step, corner, &mut sheet, [x * (size[0] + SPACING), y * (size[1] + SPACING)])
            })?;
        }
        Ok(sheet)
    }
}
