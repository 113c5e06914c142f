//! What all Nintendo 64 games share: the ROM image and the pixel formats.

mod rom;
mod texel;

pub use rom::{ByteOrder, Header, checksum, has_common_boot_code};
pub use texel::{Format, Texels, palette16, rgba16};
