//! Renames in random models that use all of the language.

use tcsat_syntax::Document;
use tcsat_test_support::random::{Maker, seeds};

use crate::document;

#[test]
fn any_name_survives_a_rename() {
    let names = [
        "not", "a and b", "x, y", "13\"", " pad", "1..3", "<P0>", "# 1", "~", "a[0]", "2FA",
        "P0 + 1", "é: =",
    ];
    for seed in seeds(300) {
        let mut maker = Maker::new(seed);
        let before = document(&maker.spec(4, 3).to_string());
        let Ok(model) = before.model() else { continue };
        let (old, new) = (
            &model.parameters[maker.below(model.parameters.len())].name,
            names[maker.below(names.len())],
        );
        let after = before
            .rename_parameter(old.as_str().into(), new)
            .unwrap_or_else(|error| panic!("{new}\n{before}\n{error}"));
        let kinds = |document: &Document| {
            document.model().unwrap().rules.iter().map(|rule| rule.kind.clone()).collect::<Vec<_>>()
        };
        assert_eq!(kinds(&after), kinds(&before));
        assert!(after.model().unwrap().parameters.iter().any(|parameter| parameter.name == new));
    }
}
