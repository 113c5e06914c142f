//! A board's spaces and chains, drawn over its background.

use crate::bytes::{Result, limits, sorted_by};
use crate::formats::mario_party::board::Board;
use crate::media::Picture;
use crate::tree::{OptionSpec, Options};

pub const SPACES: OptionSpec = OptionSpec::choice("spaces", "Spaces", &["on", "off"]);
pub const CHAINS: OptionSpec = OptionSpec::choice("chains", "Chains", &["on", "off"]);
pub const INVISIBLE: OptionSpec = OptionSpec::choice("invisible", "Invisible spaces", &["on", "off"]);

/// The colour of a type of space, by its name. An invisible one has none.
pub fn colour(name: Option<&str>) -> [u8; 3] {
    match name {
        Some("Blue" | "Blue start") => [0x24, 0x6B, 0xFD],
        Some("Red" | "Red start") => [0xE5, 0x2B, 0x35],
        Some("Happening") => [0x1F, 0xB8, 0x4D],
        Some("Star") => [0xFF, 0xD6, 0x0A],
        Some("Chance" | "Reverse") => [0xFF, 0x7A, 0xD9],
        Some("Item" | "Mushroom" | "Power-up") => [0xFF, 0x8F, 0x1F],
        Some("Bank" | "Mini-game") => [0x3A, 0xDC, 0xE6],
        Some("Battle") => [0x9B, 0x4D, 0xF0],
        Some("Bowser") => [0x73, 0x12, 0x12],
        Some("Game Guy" | "Toad") => [0xB8, 0xF2, 0x4B],
        Some("Black star") => [0x22, 0x22, 0x2B],
        Some("Baby Bowser") => [0xA8, 0x70, 0x3C],
        Some(_) => [0xFF, 0xFF, 0xFF],
        None => [0x9A, 0x9F, 0xAD],
    }
}

/// A space as it is drawn.
pub struct Spot {
    pub centre: Option<[f32; 2]>,
    pub name: Option<&'static str>,
}

impl Spot {
    /// Its radius on a picture of this width, or `None` if its layer is off.
    pub fn radius(&self, width: u32, options: &Options) -> Result<Option<f32>> {
        let is_shown = options.choice(SPACES)? == "on" && (self.name.is_some() || options.choice(INVISIBLE)? == "on");
        Ok(is_shown.then(|| (width as f32 / 110.0).clamp(4.0, 12.0) * if self.name.is_some() { 1.0 } else { 0.45 }))
    }
}

pub fn draw(picture: &mut Picture, board: &Board, spots: &[Spot], options: &Options) -> Result<()> {
    const DARK: [u8; 3] = [0x14, 0x14, 0x1E];
    let steps = board.chains.iter().flat_map(|chain| chain.windows(2));
    let mut lines = sorted_by(steps.map(|pair| (pair[0], pair[1])), |line| *line);
    lines.dedup();
    limits::DRAWN.check(lines.len() as u64 * u64::from(picture.width + picture.height) + 128 * spots.len() as u64)?;
    if options.choice(CHAINS)? == "on" {
        for (radius, colour) in [(2.6, DARK), (1.4, [0xFF; 3])] {
            let ends = lines
                .iter()
                .filter_map(|(from, to)| Some([spots[usize::from(*from)].centre?, spots[usize::from(*to)].centre?]));
            ends.for_each(|ends| picture.stroke(ends, radius, colour));
        }
    }
    for spot in spots {
        if let (Some(centre), Some(radius)) = (spot.centre, spot.radius(picture.width, options)?) {
            for (border, colour) in [(2.5, DARK), (1.5, [0xFF; 3]), (0.0, colour(spot.name))] {
                picture.stroke([centre; 2], radius + border, colour);
            }
        }
    }
    Ok(())
}
