//! Symbols, Huffman trees and the layout of the files (sections 2 to 6 and 9).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::blocks::RAW;
use super::analysis::{Candidates, prediction, stored};
use super::{Encoded, Encoder};

#[derive(Clone, Default)]
struct Bits {
    bytes: Vec<u8>,
    held: u64,
    count: u32,
}

impl Bits {
    fn put(&mut self, (code, length): (u64, u32)) {
        (self.held, self.count) = (self.held << length | code, self.count + length);
        while self.count >= 8 {
            self.count -= 8;
            self.bytes.push((self.held >> self.count) as u8);
        }
    }
}

struct Tree {
    codes: [(u64, u32); 256],
    /// The tree as it is stored.
    written: Bits,
}

impl Tree {
    /// An ordinary Huffman tree. With no symbols, it is a single leaf.
    fn new<'a>(streams: impl IntoIterator<Item = &'a Vec<u8>>) -> Self {
        let mut counts = [0_usize; 256];
        streams.into_iter().flatten().for_each(|symbol| counts[usize::from(*symbol)] += 1);
        let mut heap: BinaryHeap<_> =
            counts.into_iter().zip(0_usize..).filter(|leaf| leaf.0 > 0).map(Reverse).collect();
        let (mut branches, mut root) = (Vec::new(), 0);
        while let Some(Reverse((count, node))) = heap.pop() {
            root = node;
            if let Some(Reverse((more, other))) = heap.pop() {
                heap.push(Reverse((count + more, 256 + branches.len())));
                branches.push([node, other]);
            }
        }
        let (mut tree, mut stack) = (Self { codes: [(0, 0); 256], written: Bits::default() }, vec![(root, 0, 0)]);
        while let Some((node, code, length)) = stack.pop() {
            if let Some(branch) = node.checked_sub(256) {
                tree.written.put((1, 1));
                stack.extend([1, 0].map(|bit| (branches[branch][bit], code << 1 | bit as u64, length + 1)));
            } else {
                tree.written.put((node as u64, 9));
                tree.codes[node] = (code, length);
            }
        }
        tree
    }

    fn section(&self, symbols: &[u8], with_tree: bool) -> Vec<u8> {
        let mut bits = if with_tree { self.written.clone() } else { Bits::default() };
        symbols.iter().for_each(|symbol| bits.put(self.codes[usize::from(*symbol)]));
        bits.put((0, 7));
        bits.bytes
    }
}

/// One picture's symbols, and its literal bytes, by plane.
#[derive(Default)]
struct Streams {
    modes: [Vec<u8>; 2],
    steps: [Vec<u8>; 3],
    scales: [Vec<u8>; 3],
    literals: [Vec<u8>; 3],
}

fn streams(encoder: &Encoder, blocks: &[Candidates], modes: &[u8]) -> Streams {
    let (mut out, planes) = (Streams::default(), encoder.geometry.planes());
    let [luma, cb, cr] = [0, 1, 2].map(|n| &modes[planes[n].blocks.clone()]);
    out.modes = [luma.to_vec(), cb.iter().zip(cr).map(|(cb, cr)| cb | cr << 4).collect()];
    for (p, plane) in planes.into_iter().enumerate() {
        let (blocks, modes, across) = (&blocks[plane.blocks.clone()], &modes[plane.blocks], plane.across);
        // The shift is at least 1, so no step is an escape.
        let step = |n: usize| {
            (blocks[n].dc.wrapping_sub(prediction(|n| blocks[n].dc, n, across)) as i8 >> encoder.shift) as u8
        };
        out.steps[p] = (0..blocks.len()).map(step).collect();
        let is_paired = p == 0 && encoder.geometry.sampling == 2;
        let in_order = |n: usize| {
            if is_paired { (n / (2 * across) * 2 + n / 2 % 2) * across + n % (2 * across) / 4 * 2 + n % 2 } else { n }
        };
        for (block, mode) in (0..blocks.len()).map(in_order).map(|n| (&blocks[n], modes[n])).filter(|block| block.1 > 0)
        {
            if mode == RAW {
                out.literals[p].extend(block.target);
            } else {
                out.literals[p].extend(block.words[stored(mode.into())].as_flattened());
                out.scales[p].extend(&block.scales[stored(mode.into())]);
            }
        }
    }
    out
}

/// Shortens each run of zeros to one, and gives how many more each stands for.
fn take_runs(symbols: &mut Vec<u8>) -> Vec<u8> {
    let (mut runs, mut in_run) = (Vec::<u8>::new(), false);
    symbols.retain(|symbol| {
        let extended =
            runs.last_mut().filter(|run| in_run && *symbol == 0 && **run < 255).map(|run| *run += 1).is_some();
        in_run = *symbol == 0;
        runs.extend((in_run && !extended).then_some(0));
        !extended
    });
    runs
}

/// A header, a table of offsets, and the sections, each with its length and padded to four bytes.
fn lay_out(mut file: Vec<u8>, sections: Vec<Vec<u8>>) -> Vec<u8> {
    let table = file.len();
    file.resize(table + 4 * sections.len(), 0);
    for (n, section) in sections.into_iter().enumerate() {
        let offset = (file.len() as u32).to_be_bytes();
        file[table + 4 * n..][..4].copy_from_slice(&offset);
        file.extend((section.len() as u32).to_be_bytes().into_iter().chain(section));
        file.resize(file.len().next_multiple_of(4), 0);
    }
    file
}

fn with_size(mut file: Vec<u8>, at: usize) -> Vec<u8> {
    let size = (file.len() as u32).to_be_bytes();
    file[at..at + 4].copy_from_slice(&size);
    file
}

fn hvq2(size: &[u8], shift: u8, Streams { mut modes, mut steps, scales, literals }: Streams) -> Vec<u8> {
    let runs: Vec<_> = modes.iter_mut().chain(&mut steps).map(take_runs).collect();
    let (run_tree, words) = (Tree::new(&runs), literals.iter().map(Vec::len).sum::<usize>() as u32 / 2);
    let coded = |tree: &Tree, streams: &[Vec<u8>], holds_tree: bool| -> Vec<_> {
        streams.iter().enumerate().map(|(n, symbols)| tree.section(symbols, holds_tree && n == 0)).collect()
    };
    let own = |streams: &[Vec<u8>]| coded(&Tree::new(streams), streams, true);
    let sections = [
        own(&modes),
        coded(&run_tree, &runs[..2], true),
        own(&steps),
        coded(&run_tree, &runs[2..], false),
        own(&scales),
        literals.into(),
    ];
    lay_out(
        [b"HVQ 2.0\0\0\0\0\0\0\0\0\0", size, &[0; 4], &words.to_le_bytes(), &[8, shift, 2, 2]].concat(),
        sections.concat(),
    )
}

/// Writes each tile from its blocks and their modes.
pub fn files(encoder: &Encoder, tiles: &[(&[Candidates], Vec<u8>)]) -> Encoded {
    let all: Vec<_> = tiles.iter().map(|(blocks, modes)| streams(encoder, blocks, modes)).collect();
    let size = [encoder.geometry.width(), encoder.geometry.height()].map(|side| (side as u16).to_be_bytes()).concat();
    let Some((nest, _)) = &encoder.shared else {
        return Encoded {
            header: None,
            tiles: all.into_iter().map(|streams| hvq2(&size, encoder.shift, streams)).collect(),
        };
    };
    let shared = |pick: fn(&Streams) -> &[Vec<u8>]| Tree::new(all.iter().flat_map(pick));
    let trees = [shared(|tile| &tile.modes), shared(|tile| &tile.steps), shared(|tile| &tile.scales)];
    let nest: Vec<_> = nest
        .iter()
        .zip([0].iter().chain(nest))
        .map(|(value, before)| (value.wrapping_sub(*before) as i8 >> 4) as u8)
        .collect();
    let sections = trees.iter().map(|tree| tree.section(&[], true)).chain([Tree::new([&nest]).section(&nest, true)]);
    let head = [&b"HVQ-MPS 1.1\0\0\0\0\0\0\0\0\0"[..], &size, &[2, 1, encoder.shift * 0x11, 0]].concat();
    let picture = |Streams { modes, steps, scales, literals }: Streams| {
        let coded = trees
            .iter()
            .zip([&modes[..], &steps, &scales])
            .flat_map(|(tree, streams)| streams.iter().map(|symbols| tree.section(symbols, false)));
        with_size(lay_out(vec![0; 4], coded.chain(literals).collect()), 0)
    };
    Encoded {
        header: Some(with_size(lay_out(head, sections.collect()), 0x10)),
        tiles: all.into_iter().map(picture).collect(),
    }
}
