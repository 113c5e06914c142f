//! Encoding one picture to a budget.

use serde::Serialize;

use super::Variant;
use crate::bytes::{Error, Result};
use crate::formats::hvq::{Encoded, Encoder};
use crate::formats::mario_party::background::Background;
use crate::formats::mario_party::writing;
use crate::media::Picture;

/// About what the games' own tiles take.
const USUAL_BYTES_PER_TILE: usize = 1300;

/// What an encoding came to.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Outcome {
    /// The bytes that were written.
    pub size: usize,
    /// The bytes that they were allowed.
    pub budget: usize,
    /// The result against the source, over red, green and blue, in decibels.
    pub psnr: f64,
    /// What else was done, or should be known.
    pub notes: Vec<String>,
}

/// One picture on its way to being encoded.
pub struct Job {
    encoder: Encoder,
    budget: usize,
    /// The part of the budget that tables and tags take.
    overhead: usize,
    notes: Vec<String>,
}

impl Job {
    pub(super) fn new(
        picture: Picture,
        variant: Variant,
        tile: [u16; 2],
        budget: usize,
        overhead: usize,
    ) -> Result<Self> {
        let (picture, was_clear) = picture.over_black();
        let notes = was_clear.then(|| "HVQ has no transparency, so the picture was laid over black".to_owned());
        let encoder = Encoder::new(picture, variant, tile, budget.saturating_sub(overhead))?;
        Ok(Self { encoder, budget, overhead, notes: notes.into_iter().collect() })
    }

    /// A job for a loose background directory, which [`directory`](Self::directory) ends.
    pub fn loose(png: &[u8], variant: Variant, bytes_per_tile: Option<usize>) -> Result<Self> {
        let picture = Picture::from_png(png)?;
        let tiles = (picture.width / 64 * (picture.height / 48)) as usize;
        if tiles > 0xFFF0 {
            return Err(Error::usage("the picture has more tiles than a directory can list"));
        }
        let (budget, overhead) = budget_for(tiles, variant, bytes_per_tile.unwrap_or(USUAL_BYTES_PER_TILE));
        Self::new(picture, variant, writing::TILE, budget, overhead)
    }

    /// The source, as it is encoded.
    pub fn source(&self) -> &Picture {
        self.encoder.picture()
    }

    /// Does one of several parts of the slow work. How it is divided does not change the result.
    pub fn analyse(&self, part: usize, parts: usize) -> Vec<u8> {
        self.encoder.analyse(part, parts)
    }

    pub(super) fn finish(&self, analysed: &[u8], is_allowed: impl Fn(&Encoded) -> bool) -> Result<Encoded> {
        let fits = |encoded: &Encoded| encoded.size() + self.overhead <= self.budget && is_allowed(encoded);
        self.encoder.finish(analysed, fits).map_err(|smallest| {
            let (tiles, budget) = (smallest.tiles.len(), self.budget);
            let least = writing::tile_sizes(&smallest).iter().sum::<usize>().div_ceil(tiles);
            Error::usage(format!("the picture does not fit in {budget} bytes; allow more than {least} bytes per tile"))
        })
    }

    pub(super) fn outcome(&self, size: usize, result: &Picture) -> Outcome {
        Outcome { size, budget: self.budget, psnr: self.source().psnr(result), notes: self.notes.clone() }
    }

    /// The directory, from all the parts of [`analyse`](Self::analyse) in order.
    pub fn directory(&self, analysed: &[u8]) -> Result<(Vec<u8>, Outcome)> {
        let info = writing::plain_info([self.source().width / 64, self.source().height / 48]);
        let directory = writing::directory(&info, &self.finish(analysed, |_| true)?);
        let outcome =
            self.outcome(directory.len(), &Background::read(&directory.clone().into(), None)?.picture()?.whole()?);
        Ok((directory, outcome))
    }
}

/// The budget and the overhead of a directory whose tiles, with their tags, take this much on average.
pub(super) fn budget_for(tiles: usize, variant: Variant, bytes_per_tile: usize) -> (usize, usize) {
    const HEADER: usize = 1400;
    let shared = writing::overhead(tiles, false) + if variant == Variant::Mps { HEADER } else { 0 };
    (tiles * bytes_per_tile.min(1 << 14) + shared, writing::overhead(tiles, variant == Variant::Mps))
}
