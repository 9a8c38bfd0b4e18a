//! Models of any size, for measuring tcsat.

use tcsat_model::{Expr, Model, ParamId, Parameter, Rule, RuleKind, ValueId};

/// Makes equally wide parameters, with `rules` forbidden pairs spread over them. No pair has the
/// last value of a parameter, so a valid test always exists.
pub fn uniform_model(parameters: usize, values: usize, rules: usize) -> Model {
    let parameter =
        |index| Parameter::new(format!("p{index}"), (0..values).map(|value| value.to_string()));
    let forbidden_pair = |index: usize| {
        // Knuth's multiplicative hash scatters the pairs without a random generator.
        let scattered = |salt: usize| {
            (index + 1).wrapping_mul(0x9e37_79b1).wrapping_mul(2 * salt + 1) >> 12 & 0xf_ffff
        };
        let first = index % parameters;
        let second = (first + 1 + scattered(1) % (parameters - 1)) % parameters;
        let test = |param, salt| {
            Expr::is(ParamId::new(param), ValueId::new(scattered(salt) % (values - 1)))
        };
        Rule {
            kind: RuleKind::Require(!test(first, 22).and(test(second, 333))),
            origin: Default::default(),
        }
    };
    Model {
        parameters: (0..parameters).map(parameter).collect(),
        rules: (0..rules).map(forbidden_pair).collect(),
        ..Model::default()
    }
}
