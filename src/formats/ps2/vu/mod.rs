//! The vector units: microcode, saved registers and block profiles. See `docs/formats/ps2-captures.md`.

pub mod code;
pub mod profile;
pub mod state;

/// The size of micro memory, and of data memory, for each unit.
pub const MEMORY: [u64; 2] = [4096, 16384];

/// The hash that a capture's name carries.
pub fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01B3))
}

/// A VU float as text. The units have no NaN, infinity or denormals.
pub fn float(bits: u32) -> String {
    match bits >> 23 & 255 {
        0 => "0".to_owned(),
        255 => format!("{:.7e}", f64::from(f32::from_bits(bits - (1 << 23))) * 2.0),
        _ => crate::bytes::Value::Float(f32::from_bits(bits)).to_string(),
    }
}
