//! Movies: a PSS, an MVI with its key, or a bare video stream.

use std::sync::{Arc, OnceLock};

use super::sound::SoundFile;
use crate::bytes::{Data, Error, ErrorKind, Result, Source, hex};
use crate::formats::dq8::mvi;
use crate::formats::mpeg2::{Frame, SEQUENCE_START, Video};
use crate::formats::ps2::pss::{self, PACK_START, Track};
use crate::media::{Animation, Picture, Shape};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::still::Still;
use crate::tree::{Child, Details, Findings, Form, Node, Options};

pub fn recognise(file: &Candidate) -> Recognised {
    let (key, is_bare) = (file.handle.inputs().key.as_deref(), file.head.starts_with(SEQUENCE_START));
    let movie = |stream| found(Movie(Arc::new(Streams { file: stream, is_bare, split: OnceLock::new() })));
    if is_bare || file.head.starts_with(PACK_START) {
        movie(Ok(file.data.clone()))
    } else if mvi::is_named_so(file.handle.name()) {
        mvi::check_length(file.data)?;
        movie(mvi::open(file.data, key))
    } else {
        // A renamed MVI is known by its length and by the key fitting it.
        mvi::open(file.data, key).map_or(Ok(None), |stream| movie(Ok(stream)))
    }
}

struct Streams {
    file: Result<Data>,
    is_bare: bool,
    /// Splitting reads the whole movie, so listing one does not.
    split: OnceLock<Result<pss::Movie>>,
}

impl Streams {
    fn split(&self) -> Result<&pss::Movie> {
        self.split.get_or_init(|| pss::Movie::read(&self.file.clone()?)).as_ref().map_err(Clone::clone)
    }

    fn video(&self) -> Result<Arc<Video>> {
        self.split()?.video.clone().and_then(|video| video.unsupported().map_or(Ok(video), Err))
    }

    fn sounds(&self) -> Result<impl Iterator<Item = &Track>> {
        Ok(self.split()?.tracks.iter().filter(|track| track.is_sound()))
    }
}

/// A frame's planes, decoded when they are read.
struct Planes(Arc<Video>, usize);

impl Source for Planes {
    fn size(&self) -> u64 {
        Frame::planar_size(self.0.sequence().size)
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        self.0.frame(self.1)?.to_planar().read_at(offset, out)
    }
}

fn frames(video: &Arc<Video>) -> Vec<Child> {
    let [width, height] = video.sequence().size;
    let child = |(number, (coding, _)): (usize, (Option<_>, _))| {
        let video = video.clone();
        Child::file(number, Ok(Planes(video.clone(), number).into())).video_frame().opens(move |_| {
            let (video, coding) = (video.clone(), coding.map_or("unknown".to_owned(), |coding| format!("{coding:?}")));
            let describe = move |details: &mut Details| {
                details.add("Picture type", &*coding);
                details.add("Bytes", "planar YCbCr 4:2:0");
                Ok(())
            };
            Ok(Still {
                kind: "frame",
                shape: Shape::new(width, height, "MPEG-2"),
                decode: move || video.frame(number)?.to_picture(),
                describe,
            })
        })
    };
    video.frames().enumerate().map(child).collect()
}

struct Movie(Arc<Streams>);

impl Node for Movie {
    fn kind(&self) -> &'static str {
        "movie"
    }

    fn fault(&self) -> Option<Error> {
        self.0.file.as_ref().err().cloned()
    }

    fn has_children(&self) -> bool {
        self.0.file.is_ok()
    }

    fn children(&self) -> Result<Vec<Child>> {
        let (for_frames, for_sound) = (self.0.clone(), self.0.clone());
        let track = |(number, track): (usize, &Track)| {
            Child::file(number, Ok(track.data.clone())).opens(|handle| Ok(SoundFile(handle.data()?.clone())))
        };
        let groups = [
            Child::group("frames", move || Ok(frames(&for_frames.video()?))).only_for(&[]),
            Child::group("sound", move || Ok(for_sound.sounds()?.enumerate().map(track).collect()))
                .only_for(&[Form::Wav]),
        ];
        Ok(groups.into_iter().filter(|_| self.has_children()).collect())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let (movie, video) = (self.0.split()?, self.0.split()?.video.clone()?);
        let (sequence, fields) = (video.sequence(), video.frames().map(|(_, fields)| f64::from(fields)).sum::<f64>());
        let rate = f64::from(sequence.rate[0]) / f64::from(sequence.rate[1]);
        details.add("Size", format!("{} × {}", sequence.size[0], sequence.size[1]));
        details.add("Shown as", format!("{:.0} × {}", sequence.size[0] as f32 * sequence.stretch(), sequence.size[1]));
        details.add("Frames", video.frames().len());
        details.add("Frames a second", (rate * 1000.0).round() as f32 / 1000.0);
        details.add("Length", format!("{:.2} s", fields / 2.0 / rate));
        details.add("Progressive", sequence.progressive);
        for track in &movie.tracks {
            details.add(
                format!("Track {}", hex(&track.tag)),
                format!("{} bytes of {}", track.data.len(), if track.is_sound() { "sound" } else { "other data" }),
            );
        }
        if self.0.sounds()?.next().is_none() {
            details.warn("this movie has no sound track of its own");
        }
        details.warnings.extend(movie.fault.iter().map(Error::to_string));
        self.0.video().map(drop)
    }

    fn verify(&self, _: &mut Findings) -> Result<()> {
        self.0.split()?.fault.clone().map_or(Ok(()), Err)
    }

    fn forms(&self) -> Vec<Form> {
        if self.0.is_bare { vec![Form::M2v] } else { vec![Form::Pss, Form::M2v] }
    }

    fn export(&self, form: Form, _: &Options) -> Option<Result<Data>> {
        Some(if form == Form::Pss { self.0.file.clone() } else { self.0.split().map(|movie| movie.stream.clone()) })
    }

    fn animation(&self, _: &Options) -> Result<Animation<'_>> {
        let video = self.0.video()?;
        let (sequence, ticks) = (video.sequence().clone(), video.frames().map(|(_, fields)| fields).collect());
        let [width, height] = sequence.size;
        // Playing goes on through a damaged frame, which is shown as such.
        let frame = move |number| match video.frame(number) {
            Err(fault) if fault.kind != ErrorKind::Io => {
                let mut picture = Picture { faults: vec![fault], ..Picture::blank(width, height)? };
                picture.canvas(0, 0).hatch(width, height);
                Ok(picture)
            }
            frame => frame?.to_picture(),
        };
        let mut animation = Animation::new(sequence.size, ticks, false, frame);
        (animation.tick, animation.stretch) = ([sequence.rate[1], 2 * sequence.rate[0]], sequence.stretch());
        animation.sound = self.0.sounds()?.next().map(|track| ("sound/0".to_owned(), track.delay));
        Ok(animation)
    }
}
