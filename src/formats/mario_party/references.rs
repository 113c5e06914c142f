//! The ROM offsets that the game's code builds with `lui` and `addiu` or `ori` (section 3.2).

use std::collections::BTreeMap;

use wide::u32x4;

use crate::bytes::{Data, Result};

const CODE: std::ops::Range<u64> = 0x1000..0x80_0000;
/// Long reads cost least, and go past the cache.
const PAGE: u64 = 4 << 20;

/// How many instruction pairs build each offset that lies in the image.
pub fn count_references(image: &Data) -> Result<BTreeMap<u32, usize>> {
    let mut counts = BTreeMap::new();
    let end = CODE.end.min(image.len());
    let mut page = vec![0; PAGE as usize];
    for start in (0..end).step_by(PAGE as usize) {
        let page = &mut page[..PAGE.min(end - start) as usize & !15];
        image.read_at(start, page)?;
        for (n, four) in page.as_chunks::<16>().0.iter().enumerate() {
            // A `lui` of a value below 0x8000, as a little-endian load sees it. Higher values are not ROM offsets.
            let is_lui = (bytemuck::cast::<_, u32x4>(*four) & u32x4::splat(0x80_E0FF)).simd_eq(u32x4::splat(0x3C));
            let mut lanes = is_lui.to_bitmask();
            while lanes != 0 {
                let at = 16 * n + 4 * lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let code = match page.get(at..at + 20) {
                    Some(code) => code.into(),
                    None => image.read_up_to(start + at as u64, 20)?,
                };
                let inside = |offset: &u32| (CODE.start..image.len()).contains(&u64::from(*offset));
                if let Some(offset) = built_offset(code.as_chunks().0).filter(inside)
                    && start + at as u64 >= CODE.start
                {
                    *counts.entry(offset).or_default() += 1;
                }
            }
        }
    }
    Ok(counts)
}

/// The offset that a `lui` and the first matching instruction after it build.
fn built_offset(code: &[[u8; 4]]) -> Option<u32> {
    let mut words = code.iter().map(|word| u32::from_be_bytes(*word));
    let lui = words.next()?;
    words.filter(|word| word >> 21 & 31 == lui >> 16 & 31).find_map(|word| match word >> 26 {
        9 => Some(signed_pair(lui as u16, word as u16)),
        13 => Some(lui << 16 | word & 0xFFFF),
        _ => None,
    })
}

/// The offset that `lui` and `addiu` build from their immediates.
pub fn signed_pair(high: u16, low: u16) -> u32 {
    (u32::from(high) << 16).wrapping_add_signed(i32::from(low as i16))
}
