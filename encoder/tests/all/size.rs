//! The size of an encoding.

use std::sync::Arc;

use tcsat_encoder::Encoding;
use tcsat_test_support::parse;

#[test]
fn a_long_sum_does_not_list_the_product_of_its_domains() {
    let names: Vec<_> = (0..20).map(|index| format!("P{index}")).collect();
    let declarations: String = names.iter().map(|name| format!("{name}: 0..9\n")).collect();
    let model = parse(&format!("{declarations}[rules]\n{} = 90", names.join(" + ")));
    assert!(Encoding::new(Arc::new(model), &[]).unwrap().cnf.literal_count() < 1_000_000);
}
