//! The command line: a thin face on the tree and the jobs.

mod args;
mod edit;
mod extract;
mod find;
mod inspect;
mod output;
mod terminal;
mod upstream;

use std::process::ExitCode;

use clap::Parser;
use rayon::prelude::*;

use self::args::{Cli, Command};
use crate::bytes::{ErrorKind, Result};
use crate::jobs::Unit;

/// How a command ended, when it did all that could be done.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Done {
    Clean,
    /// Something was damaged or missing, and has been reported.
    WithFaults,
}

impl Done {
    fn faulty(faulty: bool) -> Self {
        if faulty { Self::WithFaults } else { Self::Clean }
    }
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let result = match &command {
        Command::Ls(args) => inspect::ls(args),
        Command::Info(args) => inspect::info(args),
        Command::Get(args) => extract::get(args),
        Command::Extract(args) => extract::extract(args),
        Command::Verify(args) => inspect::verify(args),
        Command::Locate(args) => inspect::locate(args),
        Command::Search(args) => find::search(args),
        Command::Compare(args) => find::compare(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut <Cli as clap::CommandFactory>::command(), "romlens", &mut script);
            terminal::write(&script).map(|()| Done::Clean)
        }
        Command::Encode(args) => edit::encode(args),
        Command::Replace(args) => edit::replace(args),
        Command::Hd6(args) => upstream::hd6::run(args),
        Command::Mwo3(args) => upstream::mwo3::run(args),
        Command::Mvi(args) => upstream::mvi::run(args),
    };
    match result {
        Ok(Done::Clean) => ExitCode::SUCCESS,
        Ok(Done::WithFaults) => ExitCode::from(1),
        Err(error) => {
            terminal::complain(command.file(), &error);
            ExitCode::from(if matches!(error.kind, ErrorKind::Usage | ErrorKind::NotFound) { 2 } else { 1 })
        }
    }
}

/// Runs a job's units on every core, and gives the results in plan order.
fn run_units<T: Send>(units: &[Unit], doing: &'static str, run: impl Fn(&Unit) -> Result<T> + Sync) -> Result<Vec<T>> {
    let progress = terminal::progress(doing, units.len());
    units.par_iter().with_max_len(16).map(|unit| run(unit).inspect(|_| progress.inc(1))).collect()
}
