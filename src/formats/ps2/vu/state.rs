//! The registers in a `.state` file, in the layout of the runtime built for x86-64.

use crate::bytes::{Field, Value};

pub const SIZE: u64 = 664;
pub const PC: usize = 608;

const SCALARS: [(&str, usize, usize); 17] = [
    ("R", 604, 4),
    ("pc", PC, 4),
    ("MAC flags", 612, 4),
    ("Clip flags", 616, 4),
    ("Status flags", 620, 4),
    ("Cycles", 624, 8),
    ("End pending", 632, 1),
    ("Halt after delay slot", 633, 1),
    ("D enabled", 634, 1),
    ("T enabled", 635, 1),
    ("Stopped by D", 636, 1),
    ("Stopped by T", 637, 1),
    ("TOP", 640, 4),
    ("ITOP", 644, 4),
    ("Branch pending", 648, 1),
    ("Branch target", 652, 4),
    ("Branch delay", 656, 4),
];

/// The lanes in some bytes as numbers, and as bit patterns.
pub fn lanes(bytes: &[u8]) -> (Vec<String>, String) {
    let words = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
    (words.clone().map(super::float).collect(), words.map(|word| format!("{word:08x}")).collect::<Vec<_>>().join(" "))
}

/// Each register, and beside it the bit pattern of one that holds floats.
pub fn registers(state: &[u8; SIZE as usize]) -> Vec<(Field, String)> {
    let field = |name: String, at: usize, len: usize, value: Value| {
        let mut field = Field::new(name, value);
        field.at(at as u64, len as u64);
        field
    };
    let floats = |name: String, at: usize, len: usize| {
        let (numbers, bits) = lanes(&state[at..at + len]);
        (field(name, at, len, numbers.join(", ").into()), bits)
    };
    let number = |at: usize, len: usize| crate::formats::ps2::number(state, at, len);
    let mut all: Vec<_> = (0..32).map(|n| floats(format!("vf{n:02}"), 16 * n, 16)).collect();
    for n in 0..16 {
        let value = number(512 + 4 * n, 2);
        all.push((field(format!("vi{n:02}"), 512 + 4 * n, 4, (value as i16).into()), format!("{value:04x}")));
    }
    all.extend(
        [("ACC", 576, 16), ("Q", 592, 4), ("P", 596, 4), ("I", 600, 4)]
            .map(|(name, at, len)| floats(name.into(), at, len)),
    );
    all.extend(SCALARS.map(|(name, at, len)| {
        (field(name.into(), at, len, number(at, len).into()), format!("{:x}", number(at, len)))
    }));
    all
}
