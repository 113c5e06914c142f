//! GS dumps and traces. Opening one reads its header alone; the frames and the textures each take a pass.

mod frames;
mod pictures;
mod textures;

use std::sync::{Arc, OnceLock};

use crate::bytes::limits::{self, Limit};
use crate::bytes::{Cursor, Data, Error, Result};
use crate::formats::packed;
use crate::formats::ps2::gs::dump::{self, Header, PRIVILEGED_SIZE};
use crate::formats::ps2::gs::replay::Replay;
use crate::formats::ps2::gs::{memory, registers, trace};
use crate::media::{Column, Table, row};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Form, Node, Options};

/// A capture up to this size is summed up on its first screen.
const SMALL: u64 = 32 << 20;

struct Capture {
    data: Data,
    /// `None` for a trace.
    header: Option<Header>,
    start: Result<Replay>,
    /// Where video memory lies, if that is known.
    memory: Option<u64>,
    /// Damage to the compressed stream.
    damage: Option<Error>,
    index: OnceLock<frames::Index>,
    /// The pixels that a replay may write, and that it may decode.
    work: Limit,
}

pub fn recognise(file: &Candidate) -> Recognised {
    let (data, damage) = packed::unpack(file.data)?.unwrap_or((file.data.clone(), None));
    let head = data.read_up_to(0, 44)?.into_owned();
    let (header, start, memory) = if head.starts_with(trace::SIGNATURE) {
        let (_, start) = trace::start(&mut Cursor::new(&head))?;
        let cut = || Error::damaged(data.len(), "the file ends before the records begin");
        (None, Some(start).filter(|start| start.offset <= data.len()).ok_or_else(cut), Some(trace::MEMORY))
    } else if dump::is_dump(&head) {
        let header = Header::read(&mut Cursor::new(&head))?;
        (Some(header.clone()), header.start(&data), header.memory())
    } else {
        return damage.map_or(Ok(None), Err);
    };
    let most = limits::REPLAYED_PIXELS.most * (1 + (file.data.len() >> 20)) + 2 * data.len();
    found(Arc::new(Capture {
        work: limits::REPLAYED_PIXELS.raised_to(most),
        data,
        header,
        start,
        memory,
        damage,
        index: OnceLock::new(),
    }))
}

impl Capture {
    fn frozen_memory(&self) -> Result<Data> {
        let unknown = || Error::unsupported("this dump's state is not understood, so its video memory cannot be found");
        self.data.window(self.memory.ok_or_else(unknown)?, memory::SIZE as u64)
    }

    fn serial(&self) -> Option<String> {
        let (offset, size) = self.header.as_ref()?.serial;
        Some(String::from_utf8_lossy(&self.data.read(offset, size.min(64)).ok()?).into_owned()).filter(|_| size > 0)
    }
}

impl Node for Arc<Capture> {
    fn kind(&self) -> &'static str {
        if self.header.is_some() { "gs-dump" } else { "gs-trace" }
    }

    fn label(&self) -> Option<String> {
        self.serial().map(|serial| format!("GS dump of {serial}"))
    }

    fn bytes(&self) -> Option<Data> {
        Some(self.data.clone())
    }

    fn wants_one_reader(&self) -> bool {
        self.data.len() > SMALL
    }

    fn fault(&self) -> Option<Error> {
        self.damage.clone().or(self.start.as_ref().err().cloned())
    }

    fn has_children(&self) -> bool {
        true
    }

    fn home(&self) -> Option<String> {
        let screenshot = self.header.as_ref().and_then(|header| header.screenshot).map(|_| "screenshot");
        // The gallery of a large capture takes a pass, and its memory does not.
        let memory = self.memory.filter(|_| self.start.is_ok() && self.data.len() > SMALL).map(|_| "memory");
        screenshot.or(memory).map(str::to_owned)
    }

    fn children(&self) -> Result<Vec<Child>> {
        let mut children = Vec::new();
        if let Some(header) = &self.header {
            children.extend(header.screenshot.map(|screenshot| pictures::screenshot(&self.data, screenshot)));
            let (capture, header) = (self.clone(), header.clone());
            children.push(Child::derived("registers").opens(move |_| Registers::read(&capture.data, &header)));
        }
        if self.start.is_ok() {
            children.push(frames::child(self));
            children.extend(self.memory.iter().flat_map(|_| pictures::children(self)));
        }
        Ok(children)
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let head = self.data.read_up_to(0, 44)?;
        if let Some(header) = &self.header {
            Header::read(&mut details.cursor(&head))?;
            self.serial().map(|serial| details.add("Serial", serial).at(header.serial.0, header.serial.1));
            details.add("State", format!("{} bytes", header.state_size)).at(header.state, header.state_size);
            self.frozen_memory()
                .err()
                .filter(|_| self.memory.is_none())
                .into_iter()
                .for_each(|why| details.warn(why.message.clone()));
        } else if trace::start(&mut details.cursor(&head))?.0 != trace::KNOWN_SIZES {
            details.warn("this trace is from a build with other structures, so some records are only listed");
        }
        self.memory.map(|at| details.add("Video memory", "4 MiB").at(at, memory::SIZE as u64));
        if self.data.len() <= SMALL { self.index()?.describe(details) } else { Ok(()) }
    }
}

/// A dump's frozen and privileged registers: a name, an offset in the file, a value and its fields.
struct Registers(Vec<(String, u64, u64, String)>);

impl Registers {
    fn read(data: &Data, header: &Header) -> Result<Self> {
        let frozen = header.frozen(data)?.into_iter().map(|(address, at, value)| {
            let (name, fields) = registers::describe(address, value);
            (name, at, value, fields)
        });
        let block = data.read(header.privileged(), PRIVILEGED_SIZE)?;
        let privileged = dump::privileged(&block)
            .map(|(at, name, value, fields)| (name.into(), header.privileged() + at, value, fields));
        Ok(Self(frozen.chain(privileged).collect()))
    }
}

impl Node for Registers {
    fn kind(&self) -> &'static str {
        "gs-registers"
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.into()
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        Ok(Table::new(&[Column("Register", 12), Column("Value", 17), Column("Fields", 100)], self.0.len(), |index| {
            let (name, at, value, fields) = &self.0[index];
            Ok(row![&**name, format!("{value:016x}"), &**fields].linking(0, crate::bytes::Link::at("/", *at)))
        }))
    }
}
