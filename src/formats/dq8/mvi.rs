//! MVI: a PSS movie under a repeating XOR key, which only the user can supply (section 7).

use crate::bytes::{Data, Error, Origin, Result, Source};
use crate::formats::ps2::pss::PACK_START;

/// Whether a file's name says that it is an MVI. Nothing in the file does.
pub fn is_named_so(name: &str) -> bool {
    name.to_lowercase().ends_with(".mvi")
}

/// Checks the one thing that can be checked without the key.
pub fn check_length(file: &Data) -> Result<()> {
    if file.len() % 16384 == 4 && file.len() > 4 {
        return Ok(());
    }
    Err(Error::damaged(file.len(), format!("expected a multiple of 16,384 bytes plus 4, found {}", file.len())))
}

/// The PSS that an MVI holds.
pub fn open(file: &Data, key: Option<&[u8]>) -> Result<Data> {
    check_length(file)?;
    let key = key.ok_or_else(|| Error::needs("key", "this movie is encrypted, and needs your key file"))?;
    // Repeated, so that even a short key is applied in long runs.
    let key = key.repeat(4096usize.div_ceil(key.len().max(1)));
    let is_usable = !key.is_empty();
    let movie = Data::from(Keyed { file: file.clipped(0, file.len() - 4), key });
    if is_usable && movie.read(0, 4)? == PACK_START { Ok(movie) } else { Err(Error::needs("key", "the key is wrong")) }
}

struct Keyed {
    file: Data,
    key: Vec<u8>,
}

impl Source for Keyed {
    fn size(&self) -> u64 {
        self.file.len()
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        self.file.read_at(offset, out)?;
        let apply = |bytes: &mut [u8], key: &[u8]| bytes.iter_mut().zip(key).for_each(|(byte, key)| *byte ^= key);
        let key_rest = &self.key[(offset % self.key.len() as u64) as usize..];
        let (first, rest) = out.split_at_mut(key_rest.len().min(out.len()));
        apply(first, key_rest);
        rest.chunks_mut(self.key.len()).for_each(|bytes| apply(bytes, &self.key));
        Ok(())
    }

    fn origin(&self, offset: u64) -> Option<Origin> {
        self.file.origin(offset).map(Origin::wrapped)
    }
}
