//! A new algorithm, on tcsat's public API alone: `cargo run --example own_algorithm`.

use std::sync::Arc;

use tcsat::formats::{Source, parse_model};
use tcsat::generator::algorithm::{Algorithm, Choice, Task};
use tcsat::generator::{Effort, Error, Options, solve};

/// For each uncovered tuple, the best of some random valid tests that hold it.
struct BestOf(usize);

impl Algorithm for BestOf {
    fn name(&self) -> &str {
        "best-of"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        let columns = task.choices();
        while let Some(tuple) = task.next_uncovered()? {
            let mut candidates = Vec::new();
            for _ in 0..self.0 {
                let wishes: Vec<Choice> =
                    columns.iter().map(|column| column[task.random(column.len())]).collect();
                if let Some(test) = task.complete(&tuple, &wishes)? {
                    candidates.push((task.gain(&test)?, test));
                }
            }
            let (_, best) = candidates.into_iter().max().expect("an uncovered tuple is possible");
            task.add(best)?;
        }
        task.remove_redundant()
    }
}

const MODEL: &str = "
    OS: Windows, macOS, Linux, Android
    Browser: Chrome, Firefox, Safari, Edge
    Screen: small, medium, large
    Network: wired, wifi, mobile

    [rules]
    Browser[Safari] -> OS[macOS]
    OS[Android] -> not Network[wired]
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = parse_model(&Source::new("web.tcsat", MODEL))?;
    for (effort, words) in [(Effort::Fast, "as built"), (Effort::Normal, "after shrinking")] {
        let options =
            Options { algorithm: Some(Arc::new(BestOf(10))), effort, ..Options::default() };
        let solution = solve(&model, &[], &options)?;
        println!("{} tests {words}, verified", solution.tests.len());
    }
    Ok(())
}

#[test]
fn the_example_gives_verified_suites() {
    main().unwrap();
}
