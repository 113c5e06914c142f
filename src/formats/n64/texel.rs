/// Widens a big-endian RGBA5551 pixel.
#[inline(always)]
pub fn rgba16(stored: [u8; 2]) -> [u8; 4] {
    let value = u32::from(u16::from_be_bytes(stored));
    let fives = (value >> 11) | (value >> 6 & 31) << 8 | (value >> 1 & 31) << 16;
    (fives << 3 | fives >> 2 & 0x07_0707 | ((value & 1) * 0xFF00_0000)).to_le_bytes()
}
