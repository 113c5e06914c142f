//! Checks romlens itself against what is published about an unmodified USA ROM.

use super::background;
use crate::bytes::{Data, Result};
use crate::formats::mario_party::Rom;
use crate::formats::mario_party::background::Tiles;
use crate::formats::mario_party::published::{TileHash, Totals};
use crate::tree::Findings;

pub fn run(rom: &Rom, totals: Totals, hashes: &[TileHash], findings: &mut Findings) -> Result<()> {
    let backgrounds = rom.backgrounds()?.count as usize;
    let tiles = (0..backgrounds).map(|index| Ok(background::read(rom, index)?.info.tile_count())).sum::<Result<_>>()?;
    let directories = rom.main()?.count as usize;
    let files = (0..directories).map(|index| Ok(rom.directory(index)?.len())).sum::<Result<_>>()?;
    for (what, found, published) in [
        ("backgrounds", backgrounds, totals.backgrounds),
        ("tiles", tiles, totals.tiles),
        ("directories", directories, totals.directories),
        ("files", files, totals.files),
    ] {
        if found == published {
            findings.pass(format!("{found} {what}, as published"));
        } else {
            findings.fail(format!("romlens finds {found} {what}, but {published} are published; please report this"));
        }
    }
    for hash in hashes {
        let place = format!("backgrounds/{}/tiles/{}", hash.background, hash.tile);
        let background = background::read(rom, hash.background)?;
        let tile = background.loaded()?.all()?[background.tile_span(hash.tile)?].to_vec();
        let picture = Tiles::default().picture(&background, &tile)?;
        let five = |channel: u8| u16::from(channel >> 3);
        let narrow = |&[r, g, b, _]: &[u8; 4]| (five(r) << 11 | five(g) << 6 | five(b) << 1 | 1).to_be_bytes();
        let sha1 = |bytes: Vec<u8>| Data::from(bytes).digest::<sha1::Sha1>();
        if sha1(picture.pixels().iter().flat_map(narrow).collect())? == hash.pixels {
            findings.pass(format!("{place} decodes to the published SHA-1"));
        } else if sha1(tile)? == hash.stored {
            findings.fail(format!("{place} does not decode to the published SHA-1; please report this"));
        } else {
            findings.warn(format!("{place} is not the tile whose SHA-1 is published, so its pixels were not compared"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::bytes::Cursor;
    use crate::formats::n64::Header;

    /// No retail ROM is at hand, so a synthetic one stands in, with figures that match it and figures that do not.
    #[test]
    fn tells_matching_figures_from_wrong_ones() {
        let mut image = Vec::new();
        let packed = include_bytes!("../../../tests/vectors/mario-party/roms/mp3-usa.z64.gz");
        flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut image).unwrap();
        let header = Header::read(&mut Cursor::new(&image)).unwrap();
        let rom = Rom::new(image.into(), header).unwrap();
        let first = background::read(&rom, 4).unwrap();
        let tile = first.loaded().unwrap().all().unwrap()[first.tile_span(1).unwrap()].to_vec();
        let stored = Data::from(tile).digest::<sha1::Sha1>().unwrap();
        let hashes = [(&*stored, PIXELS), (&*stored, "other pixels"), ("another tile", "other pixels")]
            .map(|(stored, pixels)| TileHash { background: 4, tile: 1, stored, pixels });

        let mut findings = Findings::default();
        let totals = crate::formats::mario_party::published::totals(rom.game);
        run(&rom, totals, &hashes, &mut findings).unwrap();
        let passed: Vec<_> = findings.passed.iter().map(|note| &*note.message).collect();
        assert!(passed.contains(&"35 backgrounds, as published"), "{passed:?}");
        assert!(passed.contains(&"backgrounds/4/tiles/1 decodes to the published SHA-1"), "{passed:?}");
        let faults: Vec<_> = findings.faults.iter().map(|fault| &*fault.message).collect();
        assert!(faults.iter().any(|fault| fault.contains("4037 are published")), "{faults:?}");
        assert!(faults.iter().any(|fault| fault.contains("does not decode to the published")), "{faults:?}");
        assert_eq!(findings.warnings.len(), 1);
    }

    /// The tile's pixels according to the reference decoder.
    const PIXELS: &str = "2ba8980978448fe8b0e1a3f29c93f41e4e72799d";
}
