//! A capture's frames as tables. One pass leaves checkpoints, and rows are made again from the nearest.

use std::sync::Arc;

use super::Capture;
use crate::bytes::{Error, Link, Recent, Result, Value, limits};
use crate::formats::ps2::gs::registers::{self, PRIMITIVES};
use crate::formats::ps2::gs::replay::{Event, Replay, Window};
use crate::formats::ps2::gs::{bits, trace};
use crate::media::{Column, Row, Table, row};
use crate::tree::{Child, Details, Form, Node, Options};

const ROWS_BETWEEN_CHECKPOINTS: usize = 4096;
const TAG: &str = "NLOOP:0:15 EOP:15:1 PRE:46:1 PRIM:47:11 NREG:60:4";
const MODES: [&str; 4] = ["PACKED", "REGLIST", "IMAGE", "IMAGE"];

#[derive(Default)]
pub struct Index {
    /// The number of rows before a position, and the position.
    checkpoints: Vec<(usize, Replay)>,
    /// For each frame, the number of rows and of draws up to its end.
    frames: Vec<(usize, usize)>,
    packets: Vec<(&'static str, usize)>,
    tags: [usize; 3],
    draws: [usize; 8],
    stopped: Option<Error>,
}

impl Index {
    fn new(capture: &Capture, mut replay: Replay) -> Self {
        let (mut index, mut file, mut rows, mut drawn) = (Self::default(), Window::new(&capture.data), 0, 0);
        let mut ended = true;
        while replay.offset < capture.data.len() && index.stopped.is_none() {
            if index.checkpoints.last().is_none_or(|(before, _)| rows >= before + ROWS_BETWEEN_CHECKPOINTS) {
                index.checkpoints.push((rows, replay.clone()));
            }
            let step = replay.step(&mut file, &mut |_, event, _| {
                rows += 1;
                match event {
                    Event::Packet(name, _) => match index.packets.iter_mut().find(|count| count.0 == name) {
                        Some(count) => count.1 += 1,
                        None => index.packets.push((name, 1)),
                    },
                    Event::Tag(tag) => index.tags[bits(tag as u64, 58, 2).min(2) as usize] += 1,
                    Event::Draw(draw, _) => {
                        (index.draws[draw.primitive], drawn) = (index.draws[draw.primitive] + 1, drawn + 1)
                    }
                    _ => {}
                }
            });
            ended = matches!(step, Ok(true));
            index.frames.extend(ended.then_some((rows, drawn)));
            index.stopped = step.err().or(limits::ENTRIES.check(index.frames.len() as u64 + 2).err());
        }
        index.frames.extend((!ended).then_some((rows, drawn)));
        index
    }

    pub fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Frames", self.frames.len());
        let packets = self.packets.iter().map(|(name, count)| ("Packets", *name, *count));
        let tags = MODES.into_iter().zip(self.tags).map(|(name, count)| ("GIF tags", name, count));
        let draws = PRIMITIVES.into_iter().zip(self.draws).map(|(name, count)| ("Draws", name, count));
        for (what, name, count) in packets.chain(tags).chain(draws).filter(|row| row.2 > 0) {
            details.add(format!("{what}: {name}"), count);
        }
        self.stopped.clone().map_or(Ok(()), Err)
    }
}

impl Capture {
    pub(super) fn index(&self) -> Result<&Index> {
        let start = self.start.as_ref().map_err(Clone::clone)?;
        Ok(self.index.get_or_init(|| Index::new(self, start.clone())))
    }
}

fn to_row(offset: u64, event: Event) -> Row {
    let (kind, name, value, detail) = match event {
        Event::Packet(name, spell) => ("packet", name.to_owned(), None, spell()),
        Event::Tag(tag) => {
            let fields = format!("{} REGS={:016x}", registers::spell(TAG, tag as u64), tag >> 64);
            ("tag", MODES[bits(tag as u64, 58, 2) as usize].into(), Some(tag as u64), fields)
        }
        Event::Write(address, value) => {
            let (name, fields) = registers::describe(address, value);
            ("write", name, Some(value), fields)
        }
        Event::Pixels(len) => ("data", "pixels".into(), None, format!("{len} bytes")),
        Event::Draw(draw, vertices) => {
            let mut parts = vec![registers::spell("FBP:0:9 FBW:16:6 PSM:24:6 FBMSK:32:32", draw.frame)];
            parts.extend(draw.tex0.map(|tex0| registers::spell("TBP0:0:14 TBW:14:6 PSM:20:6 TW:26:4 TH:30:4", tex0)));
            parts.extend(vertices.iter().map(trace::vertex));
            ("draw", PRIMITIVES[draw.primitive].into(), None, parts.join("; "))
        }
    };
    let value = value.map(|value| format!("{value:016x}")).unwrap_or_default();
    row![Value::Hex(offset), kind, name, value, detail.trim_end()].linking(0, Link::at("/", offset))
}

pub fn child(capture: &Arc<Capture>) -> Child {
    let capture = capture.clone();
    Child::derived("frames").opens(move |_| Ok(Frames(capture.clone()))).only_for(Form::TABLE)
}

struct Frames(Arc<Capture>);

impl Node for Frames {
    fn kind(&self) -> &'static str {
        "gs-frames"
    }

    fn has_children(&self) -> bool {
        true
    }

    fn has_gallery(&self) -> bool {
        false
    }

    fn children(&self) -> Result<Vec<Child>> {
        let index = self.0.index()?;
        let frame = |(number, end): (usize, &(usize, usize))| {
            let (capture, start) =
                (self.0.clone(), number.checked_sub(1).map_or((0, 0), |before| index.frames[before]));
            let (rows, stopped) = (start.0..end.0, index.stopped.clone().filter(|_| number + 1 == index.frames.len()));
            Child::derived(number).label(Some(format!("{} draws", end.1 - start.1))).opens(move |_| {
                Ok(Frame {
                    capture: capture.clone(),
                    rows: rows.clone(),
                    stopped: stopped.clone(),
                    made: Recent::new(3),
                })
            })
        };
        Ok(index.frames.iter().enumerate().map(frame).collect())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        self.0.index()?.describe(details)
    }
}

struct Frame {
    capture: Arc<Capture>,
    rows: std::ops::Range<usize>,
    stopped: Option<Error>,
    /// The rows that follow a checkpoint.
    made: Recent<usize, Arc<Vec<Row>>>,
}

impl Node for Frame {
    fn kind(&self) -> &'static str {
        "gs-frame"
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.into()
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Rows", self.rows.len());
        self.stopped.clone().map_or(Ok(()), Err)
    }

    fn verify(&self, findings: &mut crate::tree::Findings) -> Result<()> {
        findings.faults.extend(self.stopped.clone());
        Ok(())
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        const COLUMNS: &[Column] =
            &[Column("Offset", 11), Column("Kind", 7), Column("Name", 15), Column("Value", 17), Column("Detail", 120)];
        let checkpoints = &self.capture.index()?.checkpoints;
        Ok(Table::new(COLUMNS, self.rows.len(), move |index| {
            let wanted = self.rows.start + index;
            let nearest = checkpoints.partition_point(|(before, _)| *before <= wanted) - 1;
            let (first, start) = &checkpoints[nearest];
            let rows = self.made.get_or_make(nearest, || {
                let (mut replay, mut file, mut rows) = (start.clone(), Window::new(&self.capture.data), Vec::new());
                while rows.len() < ROWS_BETWEEN_CHECKPOINTS.min(self.rows.end - first) {
                    replay.step(&mut file, &mut |offset, event, _| rows.push(to_row(offset, event)))?;
                }
                Ok(Arc::new(rows))
            })?;
            rows.get(wanted - first).cloned().ok_or_else(|| Error::io("the capture", "it changed while it was open"))
        }))
    }
}
