//! The frames of an animated background.

use std::sync::Arc;

use crate::bytes::{Data, Link, Result};
use crate::formats::mario_party::animated;
use crate::formats::mario_party::background::Background;
use crate::media::{Animation, Shape};
use crate::tree::still::Still;
use crate::tree::{Child, Details};

pub fn group(background: &Arc<Background>, frames: Result<Vec<Result<Data>>>) -> Child {
    let background = background.clone();
    let child = move |(data, number): (Result<Data>, usize)| {
        let (background, [width, height]) = (background.clone(), background.info.size());
        Child::file(number, data).opens(move |handle| {
            let (background, data) = (background.clone(), handle.data()?.loaded()?);
            let tiles = animated::tiles(&data.all()?)?;
            let describe = move |details: &mut Details| {
                for (number, span) in &tiles {
                    let field = details.add(format!("Replaces tile {number}"), format!("{} bytes", span.len()));
                    field
                        .at(span.start as u64 - 4, span.len() as u64 + 4)
                        .links(Link::to(format!("../../tiles/{number}")));
                }
                Ok(())
            };
            let decode = move || animated::picture(&background, &data.all()?);
            Ok(Still { kind: "frame", shape: Shape::new(width, height, "LZ over the background"), decode, describe })
        })
    };
    Child::group("frames", move || Ok(frames.clone()?.into_iter().zip(1..).map(&child).collect()))
}

/// The background, then each frame, over and over.
pub fn animation(background: &Background, frames: Vec<Result<Data>>) -> Animation<'_> {
    Animation::new(background.info.size(), vec![animated::TICKS; frames.len() + 1], true, move |index| match index {
        0 => background.picture(),
        _ => animated::picture(background, &frames[index - 1].clone()?.all()?),
    })
}
