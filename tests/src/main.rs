//! The `tcsat` command again: Cargo gives tests only the binaries of their own package.

fn main() -> std::process::ExitCode {
    tcsat::main()
}
