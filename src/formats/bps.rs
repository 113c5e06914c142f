//! BPS patches, made of the source's own bytes and new ones.

fn number(out: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        out.push(value as u8 & 0x7F);
        value = (value >> 7) - 1;
    }
    out.push(value as u8 | 0x80);
}

/// The patch that turns `source` into `target`.
pub fn patch(source: &[u8], target: &[u8]) -> Vec<u8> {
    let (mut out, mut at) = (b"BPS1".to_vec(), 0);
    [source.len(), target.len(), 0].into_iter().for_each(|size| number(&mut out, size));
    while at < target.len() {
        let same = source.iter().zip(target).skip(at).take_while(|(old, new)| old == new).count();
        // A stretch of fewer than four equal bytes is not worth an action of its own.
        let is_new = |n: &usize| source.get(*n..n + 4).is_none_or(|old| Some(old) != target.get(*n..n + 4));
        let new = if same > 0 { 0 } else { (at..target.len()).take_while(is_new).count() };
        number(&mut out, (same + new - 1) << 2 | usize::from(new > 0));
        out.extend(&target[at..at + new]);
        at += same + new;
    }
    out.extend([source, target].map(|file| crc32fast::hash(file).to_le_bytes()).as_flattened());
    out.extend(crc32fast::hash(&out).to_le_bytes());
    out
}
