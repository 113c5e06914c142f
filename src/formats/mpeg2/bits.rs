/// Reads bits, most significant first. Past the end it gives zeros, which no code consists of.
pub struct Bits<'a> {
    bytes: &'a [u8],
    /// The next bits, from the top down. At least 32 are valid.
    cache: u64,
    valid: u32,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut bits = Self { bytes, cache: 0, valid: 0 };
        bits.skip(0);
        bits
    }

    /// The next 1 to 32 bits.
    #[inline(always)]
    pub fn peek(&self, count: u32) -> u32 {
        (self.cache >> (64 - count)) as u32
    }

    #[inline(always)]
    pub fn skip(&mut self, count: u32) {
        self.cache <<= count;
        self.valid -= count;
        if self.valid < 32 {
            let (word, rest) = match *self.bytes {
                [a, b, c, d, ref rest @ ..] => ([a, b, c, d], rest),
                [a, b, c] => ([a, b, c, 0], &[][..]),
                [a, b] => ([a, b, 0, 0], &[][..]),
                [a] => ([a, 0, 0, 0], &[][..]),
                [] => ([0; 4], &[][..]),
            };
            self.cache |= u64::from(u32::from_be_bytes(word)) << (32 - self.valid);
            (self.bytes, self.valid) = (rest, self.valid + 32);
        }
    }

    /// Reads 0 to 32 bits.
    #[inline(always)]
    pub fn take(&mut self, count: u32) -> u32 {
        let value = (self.cache >> 32 >> (32 - count)) as u32;
        self.skip(count);
        value
    }

    #[inline(always)]
    pub fn flag(&mut self) -> bool {
        self.take(1) == 1
    }
}
