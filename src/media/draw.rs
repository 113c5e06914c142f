//! Drawing on a picture: placing sprites, and smooth marks.

use super::Picture;

impl Picture {
    /// Copies `other` with its top left corner at `at`, mirrored as `flip` says across and down. It must fit.
    pub fn place(&mut self, other: &Self, at: [u32; 2], flip: [bool; 2]) {
        let (mut canvas, height) = (self.canvas(at[0], at[1]), other.height as usize);
        for (y, row) in canvas.rows(other.width, other.height).enumerate() {
            row.copy_from_slice(&other.pixels()[if flip[1] { height - 1 - y } else { y } * row.len()..][..row.len()]);
            if flip[0] {
                row.reverse();
            }
        }
    }

    /// Draws a line with round ends on an opaque picture. With both ends at one point it is a disc.
    pub fn stroke(&mut self, [from, to]: [[f32; 2]; 2], radius: f32, colour: [u8; 3]) {
        let ([dx, dy], reach, width) = ([to[0] - from[0], to[1] - from[1]], radius + 1.0, self.width);
        // Casts saturate, so a line far outside the picture, or one that is not a number, covers nothing.
        let covered =
            |a: f32, b: f32, size: u32| (a.min(b) - reach) as u32..((a.max(b) + reach).ceil() as u32).min(size);
        for y in covered(from[1], to[1], self.height) {
            // Only the stretch of the line that comes near this row.
            let x_at = |y: f32| from[0] + dx * if dy == 0.0 { y.signum().max(0.0) } else { (y / dy).clamp(0.0, 1.0) };
            let row = y as f32 + 0.5 - from[1];
            for x in covered(x_at(row - reach), x_at(row + reach), width) {
                let column = x as f32 + 0.5 - from[0];
                let along = ((column * dx + row * dy) / (dx * dx + dy * dy).max(1e-6)).clamp(0.0, 1.0);
                let (across, down) = (column - along * dx, row - along * dy);
                let cover = (radius + 0.5 - (across * across + down * down).sqrt()).clamp(0.0, 1.0);
                let pixel = &mut self.pixels_mut()[(y * width + x) as usize];
                for (channel, ink) in pixel.iter_mut().zip(colour).filter(|_| cover > 0.0) {
                    *channel = (f32::from(*channel) + cover * (f32::from(ink) - f32::from(*channel)) + 0.5) as u8;
                }
            }
        }
    }
}
