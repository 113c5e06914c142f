//! The `romlens` command.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    romlens::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
