//! The `negaply` program.

fn main() -> std::process::ExitCode {
    negaply::run()
}
