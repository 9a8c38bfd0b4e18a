fn main() -> std::process::ExitCode {
    tcsat::main()
}
