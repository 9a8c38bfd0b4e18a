//! Rules that read the numbers inside ranges, against brute force.

use rayon::prelude::*;
use tcsat_analysis::check::{Possibility, explain};
use tcsat_model::Test;
use tcsat_syntax::{Source, parse_statement};
use tcsat_test_support::grouped::Grouped;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::Cells;
use tcsat_test_support::{back_ends, cells, parse};
use tcsat_verify::{Context, all_tests};

#[test]
fn listings_and_explanations_agree_with_brute_force_on_each_back_end() {
    seeds(200).into_par_iter().for_each(|seed| {
        let mut maker = Maker::new(seed);
        let mut grouped = Grouped::new(&mut maker);
        grouped.plain.forced.clear();
        let (model, valid, statement) =
            (parse(&grouped.text()), grouped.plain.valid_tests(), &grouped.question);
        let question = Source::new("statement", &grouped.rewritten(&statement.to_string()));
        let question = parse_statement(&model, &question).unwrap();
        for solver in back_ends() {
            let context = Context { solver, ..Context::default() };
            let listed: Vec<Test> =
                all_tests(&model, &context).into_iter().flatten().map(Result::unwrap).collect();
            let mut listed: Vec<Cells> = listed.iter().map(cells).collect();
            listed.sort();
            assert_eq!(listed, grouped.demands().valid, "{}", grouped.text());
            match explain(&model, &question, &context).unwrap() {
                Possibility::Example(test) => {
                    let test = grouped.numbers(&model, &test);
                    assert!(
                        valid.contains(&test) && statement.is_true(&test),
                        "{statement}\n{}",
                        grouped.text()
                    );
                }
                Possibility::Forbidden(why) => {
                    let rules: Vec<usize> = why.rules.iter().map(|rule| rule.index()).collect();
                    assert!(
                        !grouped
                            .plain
                            .tests_under(&rules)
                            .iter()
                            .any(|test| statement.is_true(test)),
                        "{statement}\n{}",
                        grouped.text()
                    );
                }
            }
        }
    });
}
