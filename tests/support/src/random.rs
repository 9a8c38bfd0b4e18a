//! Seeded random models that mix every feature of the language.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::spec::{Rule, Spec, Statement};

const COMPARISONS: [&str; 6] = ["=", "!=", "<", "<=", ">", ">="];

pub struct Maker {
    pub random: Xoshiro256PlusPlus,
    sizes: Vec<usize>,
    skippable: Vec<bool>,
}

/// `TCSAT_SEEDS=20` runs twenty times as many.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("TCSAT_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

impl Maker {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            sizes: Vec::new(),
            skippable: Vec::new(),
        }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// From one to `most` of `0..count`, ascending.
    fn some_of(&mut self, count: usize, most: usize) -> Vec<usize> {
        let mut all: Vec<usize> = (0..count).collect();
        all.shuffle(&mut self.random);
        all.truncate(1 + self.below(most.clamp(1, count)));
        all.sort_unstable();
        all
    }

    pub fn spec(&mut self, most_params: usize, most_values: usize) -> Spec {
        let count = 2 + self.below(most_params - 1);
        self.sizes = (0..count)
            .map(|_| if self.one_in(12) { 1 } else { 2 + self.below(most_values - 1) })
            .collect();
        self.skippable = vec![false; count];
        let has_invalid = self.one_in(3);
        let invalid = self
            .sizes
            .clone()
            .into_iter()
            .map(|size| (0..size).map(|_| has_invalid && self.one_in(5)).collect());
        let mut spec = Spec { invalid: invalid.collect(), ..Spec::default() };
        spec.strength = if self.one_in(2) { 2 } else { 1 + self.below(count) };

        let skip_count = if self.one_in(2) { 1 + self.below(3) } else { 0 };
        let skips: Vec<Vec<usize>> = (0..skip_count)
            .map(|_| self.some_of(count - 1, 2).iter().map(|p| p + 1).collect())
            .collect();
        skips.iter().flatten().for_each(|&param| self.skippable[param] = true);
        for params in skips {
            spec.rules.push(Rule::Skip(self.skip_condition(params[0]), params));
        }
        for _ in 0..self.below(5) {
            let rule = match self.below(6) {
                0 => Rule::IfElse(self.statement(1), self.statement(1), self.statement(1)),
                1 | 2 => Rule::Never(self.binary("and", 0)),
                3 => Rule::Holds(self.statement(3)),
                4 => Rule::Holds(self.binary("<->", 0)),
                _ => Rule::Holds(self.binary("->", 1)),
            };
            spec.rules.push(rule);
        }
        spec.rules.shuffle(&mut self.random);

        while self.one_in(4) {
            let params = self.some_of(count, count);
            spec.groups.push((1 + self.below(params.len()), params));
        }
        while self.one_in(5) {
            let params = self.some_of(count, 3);
            spec.ignored
                .push(params.into_iter().map(|p| (p, self.some_of(self.sizes[p], 2))).collect());
        }
        while self.one_in(5) {
            spec.forced.push(self.statement(2));
        }
        if has_invalid && self.one_in(3) {
            spec.groups.push((0, self.some_of(count, count - 1)));
        }
        spec
    }

    /// With a sum too large to be multiplied out into clauses.
    pub fn spec_with_large_sum(&mut self) -> Spec {
        (self.sizes, self.skippable) = (vec![5; 6], vec![false; 6]);
        let symbol = *["=", "<=", ">=", "!="].choose(&mut self.random).unwrap();
        let sum = Statement::Computes((0..6).collect(), '+', symbol, 9 + self.below(7) as i64);
        let rules = vec![Rule::Holds(sum), Rule::Never(self.binary("and", 0))];
        Spec {
            invalid: vec![vec![false; 5]; 6],
            rules,
            strength: 2 + self.below(2),
            ..Spec::default()
        }
    }

    fn value_test(&mut self, end: usize) -> Statement {
        let param = self.below(end);
        Statement::Is(param, self.some_of(self.sizes[param], self.sizes[param] - 1))
    }

    fn skip_condition(&mut self, end: usize) -> Statement {
        let test = self.value_test(end);
        let Statement::Is(param, _) = test else { unreachable!() };
        let join = |left, symbol, right| Statement::Binary(Box::new(left), symbol, Box::new(right));
        match self.below(6) {
            0 => join(Statement::Skipped(param), "or", Statement::Not(Box::new(test))),
            1 => join(test, "and", self.value_test(end)),
            2 => join(test, "or", Statement::Skipped(self.below(end))),
            _ => test,
        }
    }

    fn binary(&mut self, symbol: &'static str, depth: usize) -> Statement {
        Statement::Binary(Box::new(self.statement(depth)), symbol, Box::new(self.statement(depth)))
    }

    pub fn statement(&mut self, depth: usize) -> Statement {
        let count = self.sizes.len();
        let symbol = *COMPARISONS.choose(&mut self.random).unwrap();
        match self.below(if depth == 0 { 8 } else { 16 }) {
            0 => Statement::Skipped(self.below(count)),
            1 => Statement::Versus(vec![self.below(count)], '+', symbol, self.below(count)),
            2 => self.arithmetic(symbol),
            3..8 => self.value_test(count),
            8 => Statement::Count(
                (0..3).map(|_| self.statement(depth - 1)).collect(),
                symbol,
                self.below(5) as i64 - 1,
            ),
            9 | 10 => Statement::Not(Box::new(self.statement(depth - 1))),
            _ => {
                let symbol = *["and", "or", "or", "->", "<->"].choose(&mut self.random).unwrap();
                self.binary(symbol, depth - 1)
            }
        }
    }

    fn arithmetic(&mut self, symbol: &'static str) -> Statement {
        let params: Vec<usize> =
            (0..2 + self.below(2)).map(|_| self.below(self.sizes.len())).collect();
        let operator = *['+', '+', '-', '*', '/', '%'].choose(&mut self.random).unwrap();
        let mut statement = if self.one_in(3) {
            Statement::Versus(params.clone(), operator, symbol, self.below(self.sizes.len()))
        } else if operator == '*' {
            Statement::LargeProduct(params.clone(), symbol, self.below(4) as i64)
        } else {
            Statement::Computes(params.clone(), operator, symbol, self.below(4) as i64)
        };
        // Arithmetic on a skippable parameter has to mention its being skipped.
        for &param in params.iter().filter(|&&param| self.skippable[param]) {
            let symbol = *["or", "and", "<->"].choose(&mut self.random).unwrap();
            statement =
                Statement::Binary(Box::new(Statement::Skipped(param)), symbol, Box::new(statement));
        }
        statement
    }
}
