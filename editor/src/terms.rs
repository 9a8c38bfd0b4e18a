//! How the editor words a remedy.

use tcsat_api::Remedy;

/// The page has no options, so a remedy names the whole command that takes it.
pub fn command(remedy: &Remedy) -> String {
    let option = remedy.option();
    match remedy {
        Remedy::Encoding(_) | Remedy::Solver(_) => format!("tcsat edit {option}"),
        Remedy::RulesOnly | Remedy::TargetFormat => format!("tcsat convert {option}"),
        Remedy::Freeze | Remedy::Check => option,
        _ => format!("tcsat solve {option}"),
    }
}
