use crate::bytes::{Cursor, Data, Result};
use crate::formats::dq8::wave::Wave;
use crate::formats::ps2::sound::Header;
use crate::media::Sound;
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Details, Form, Node};

pub fn recognise(file: &Candidate) -> Recognised {
    if Wave::is_one(file.head) || Header::is_one(file.head) { found(SoundFile(file.data.clone())) } else { Ok(None) }
}

/// A WAVE, VAG or SShd file.
pub struct SoundFile(pub Data);

impl Node for SoundFile {
    fn kind(&self) -> &'static str {
        "sound"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let sound = self.sound();
        if let Ok(sound) = &sound {
            details.add("Length", format!("{:.3} s", sound.length() as f64 / f64::from(sound.rate)));
            details.add("Samples", format!("{} × {} at {} Hz", sound.length(), sound.channels, sound.rate));
            sound.loop_start.map(|start| details.add("Loops from sample", start));
        }
        let head = self.0.read_up_to(0, 64)?;
        if Wave::is_one(&head) {
            Wave::read(&mut details.cursor(&self.0.all()?)).map(drop)
        } else {
            Header::read(&mut details.cursor(&head)).map(drop)
        }
        .and(sound.map(drop))
    }

    fn forms(&self) -> Vec<Form> {
        vec![Form::Wav]
    }

    fn sound(&self) -> Result<Sound> {
        let file = self.0.all()?;
        match (Wave::is_one(&file), Header::is_one(&file)) {
            (true, _) => Wave::read(&mut Cursor::new(&file))?.decode(),
            (_, true) => Header::read(&mut Cursor::new(&file))?.decode(&file),
            _ => Err(crate::Error::damaged(0, "the sound's header is missing")),
        }
    }
}
