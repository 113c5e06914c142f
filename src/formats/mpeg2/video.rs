//! Random access to the frames of an indexed stream, in display order.

use std::sync::Arc;

use super::frame::Frame;
use super::headers::{Coding, Sequence};
use super::index::{Coded, Indexer};
use super::slice::{self, Failure};
use crate::bytes::{Data, Error, ErrorKind, Recent, Result};

/// A picture's references, as indices in coded order.
#[derive(Clone, Copy, Default)]
struct Links {
    forward: Option<usize>,
    backward: Option<usize>,
}

type Decoded = Result<Arc<Frame>>;

/// An elementary stream whose pictures have been found.
pub struct Video {
    stream: Data,
    pictures: Vec<(Coded, Links)>,
    /// The pictures in display order.
    shown: Vec<usize>,
    /// Reading forwards needs two of these. The rest serve several readers, and stepping back.
    anchors: Recent<usize, Decoded>,
    last: Recent<usize, Decoded>,
}

impl Video {
    /// The video in `stream`, all of which `indexer` has been given.
    pub fn new(stream: Data, mut indexer: Indexer) -> Result<Self> {
        indexer.flush();
        // Nothing before the first I picture can be decoded.
        let first = indexer.pictures.iter().position(|picture| picture.coding == Some(Coding::I));
        let first =
            first.ok_or_else(|| Error::new(ErrorKind::Damaged, "the movie has no picture that can be decoded"))?;
        let (mut pictures, mut shown) = (Vec::new(), Vec::new());
        let (mut known, mut held, mut is_start) = (Links::default(), None, true);
        for (index, picture) in indexer.pictures.into_iter().skip(first).enumerate() {
            let mut links = known;
            if picture.coding == Some(Coding::B) {
                // As in other players, the stream starts after any B pictures that refer to what came before it.
                shown.extend((!is_start).then_some(index));
            } else {
                shown.extend(held.replace(index));
                is_start = index == 0 && !picture.starts_closed_group;
                links = Links { forward: known.backward.filter(|_| picture.coding == Some(Coding::P)), backward: None };
                known = Links { forward: known.backward.filter(|_| !picture.has_broken_link), backward: Some(index) };
            }
            if picture.precedes_gap {
                known = Links::default();
            }
            pictures.push((picture, links));
        }
        shown.extend(held);
        Ok(Self { stream, pictures, shown, anchors: Recent::new(12), last: Recent::new(2) })
    }

    /// The first sequence header.
    pub fn sequence(&self) -> &Sequence {
        &self.pictures[0].0.sequence
    }

    /// Why no frame can be decoded, if that is so from the start.
    pub fn unsupported(&self) -> Option<Error> {
        let (first, _) = &self.pictures[0];
        first
            .sequence
            .unsupported
            .or(first.tools.filter(|tools| !tools.is_frame).map(|_| "field pictures"))
            .map(unsupported)
    }

    /// For each frame, how it is coded, if that is known, and how many fields' time it is shown for.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = (Option<Coding>, u32)> {
        self.shown
            .iter()
            .map(|index| &self.pictures[*index].0)
            .map(|picture| (picture.coding, picture.tools.map_or(2, |tools| tools.fields.into())))
    }

    /// Decodes a frame, and those that it rests on. `number` must be less than the number of frames.
    pub fn frame(&self, number: usize) -> Decoded {
        let index = self.shown[number];
        let (picture, links) = &self.pictures[index];
        if picture.coding != Some(Coding::B) {
            return self.anchor(index);
        }
        self.last.get_or_make(index, || {
            Ok(self.decode(index, [links.forward, links.backward].map(|link| link.map(|index| self.anchor(index)))))
        })?
    }

    /// An I or P picture. Its chain of references is followed back to one that is at hand, and then decoded forwards.
    fn anchor(&self, index: usize) -> Decoded {
        let (mut chain, mut frame) = (Vec::new(), None);
        for link in std::iter::successors(Some(index), |link| self.pictures[*link].1.forward) {
            frame = self.anchors.get(&link);
            if frame.is_some() {
                break;
            }
            chain.push(link);
        }
        for link in chain.into_iter().rev() {
            frame = Some(self.anchors.get_or_make(link, || Ok(self.decode(link, [frame.take(), None])))?);
        }
        frame.unwrap_or_else(|| Err(lost_reference()))
    }

    fn decode(&self, index: usize, references: [Option<Decoded>; 2]) -> Decoded {
        let Coded { bytes, coding, tools, sequence, .. } = &self.pictures[index].0;
        let damaged = |at: usize, cause| Error::damaged(bytes.start + at as u64, cause).elsewhere("video stream");
        if let Some(tool) =
            sequence.unsupported.or((sequence.size != self.sequence().size).then_some("a change of picture size"))
        {
            return Err(unsupported(tool));
        }
        let (coding, tools) = coding.zip(*tools).ok_or_else(|| damaged(0, "the picture's header is damaged"))?;
        if !tools.is_frame {
            return Err(unsupported("field pictures"));
        }
        let frames = references.each_ref().map(|reference| reference.as_ref()?.as_deref().ok());
        slice::decode(&self.stream.read(bytes.start, bytes.end - bytes.start)?, sequence, coding, tools, frames)
            .map(Arc::new)
            .map_err(|failure| match failure {
                Failure::Damaged(at, cause) => damaged(at, cause),
                Failure::Unsupported(tool) => unsupported(tool),
                Failure::NoReference(direction) => match &references[direction] {
                    Some(Err(error)) if error.kind != ErrorKind::Damaged => error.clone(),
                    _ => lost_reference(),
                },
            })
    }
}

fn unsupported(tool: &str) -> Error {
    Error::unsupported(format!("this video uses {tool}, which romlens does not decode"))
}

fn lost_reference() -> Error {
    Error::new(ErrorKind::Damaged, "this frame is predicted from one that is damaged or missing")
}
