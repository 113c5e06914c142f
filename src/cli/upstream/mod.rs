//! Commands with the flags and outputs of DQ8-Recompiled's three scripts. They are the only part of a face that
//! knows a format. Like the scripts they can be run again over their own output, but they replace a file that
//! differs only with `--force`.

pub mod hd6;
pub mod mvi;
pub mod mwo3;
