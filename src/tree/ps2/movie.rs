use crate::bytes::{Data, Error, Result};
use crate::formats::dq8::mvi;
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Form, Node, Options};

pub fn recognise(file: &Candidate) -> Recognised {
    let key = file.handle.inputs().key.as_deref();
    if file.head.starts_with(mvi::PACK_START) {
        found(Movie { stream: Ok(file.data.clone()) })
    } else if mvi::is_named_so(file.handle.name()) {
        mvi::check_length(file.data)?;
        found(Movie { stream: mvi::open(file.data, key) })
    } else {
        // A renamed MVI is known by its length and by the key fitting it.
        mvi::open(file.data, key).map_or(Ok(None), |stream| found(Movie { stream: Ok(stream) }))
    }
}

struct Movie {
    stream: Result<Data>,
}

impl Node for Movie {
    fn kind(&self) -> &'static str {
        "movie"
    }

    fn fault(&self) -> Option<Error> {
        self.stream.as_ref().err().cloned()
    }

    fn forms(&self) -> Vec<Form> {
        vec![Form::Pss]
    }

    fn export(&self, form: Form, _: &Options) -> Option<Result<Data>> {
        (form == Form::Pss).then(|| self.stream.clone())
    }
}
