//! Listing every valid test, against brute force.

use tcsat_model::ParamId;
use tcsat_test_support::random::{Maker, seeds};
use tcsat_test_support::spec::{Cells, Spec};
use tcsat_test_support::{back_ends, cells, parse};
use tcsat_verify::{Context, Error, all_tests};

#[test]
fn exhaustive_lists_exactly_the_valid_tests_in_order() {
    for seed in seeds(500) {
        let spec = Spec { forced: Vec::new(), ..Maker::new(seed).spec(5, 4) };
        let model = parse(&spec.to_string());
        let listed: Vec<Cells> = match all_tests(&model, Context::default()) {
            Ok(tests) => tests.map(|test| cells(&test.unwrap())).collect(),
            Err(Error::NoValidTest(_)) => Vec::new(),
            Err(error) => panic!("{error}"),
        };
        assert_eq!(listed, spec.valid_tests(), "{spec}");
    }
}

#[test]
fn a_wide_parameter_takes_exactly_one_value() {
    let model = parse("A: 1..100\nB: 1..70\n[rules]\nA + 30 <= B");
    let context = Context::default();
    assert_eq!(all_tests(&model, &context).unwrap().count(), 40 * 41 / 2);
}

const SMALL: &str = "Amount: small {1..99}, large {100..500 step 10}\nFee: 0, 25\nLimit: 60, 300\n[rules]\nAmount + Fee <= Limit\n";

#[test]
fn numbers_lie_on_a_boundary_on_each_back_end() {
    let model = parse(SMALL);
    for solver in back_ends() {
        let tests = all_tests(&model, &Context { solver, ..Context::default() }).unwrap();
        let amounts: Vec<_> = tests
            .map(|test| test.unwrap().text(&model, ParamId::new(0)).unwrap().to_owned())
            .collect();
        assert_eq!(amounts, ["1", "99", "1", "99", "100", "270"]);
    }
}
