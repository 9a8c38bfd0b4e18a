//! Tests of the language that need no other part of tcsat. They share one binary, to link once.

mod completion;
mod declarations;
mod edit_meaning;
mod edits;
mod messages;
mod recovery;
mod renames;
mod tree;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use tcsat_syntax::{Document, Source};

type Random = Xoshiro256PlusPlus;

fn document(text: &str) -> Document {
    Document::parse(Source::new("m.tcsat", text))
}

/// One generator for each case. `TCSAT_SEEDS=20` gives twenty times as many.
fn seeded(count: u64) -> impl Iterator<Item = Random> {
    let factor = std::env::var("TCSAT_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(Random::seed_from_u64)
}
