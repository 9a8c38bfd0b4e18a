//! Rules that read the numbers inside ranges.

use tcsat_generator::SolverKind;

use crate::support::command::Folder;

const SMALL: &str = "Amount: small {1..99}, large {100..500 step 10}\nFee: 0, 25\nLimit: 60, 300\n[rules]\nAmount + Fee <= Limit\n";

#[test]
fn written_numbers_are_checked_and_repaired() {
    let folder = Folder::with(&[
        ("m.tcsat", SMALL),
        ("s.csv", "Amount,Fee,Limit\n050,0,60\n50,25,60\nlarge,0,300\n290,,300\n"),
    ]);
    folder
        .run(&["verify", "m.tcsat", "s.csv"])
        .exits(1)
        .says("test 2 (line 3): breaks line 5")
        .says("test 3 (line 4): Amount names a range");
    let run = folder.run(&["solve", "m.tcsat", "--freeze", "s.csv"]).exits(0);
    assert_eq!(run.rows()[..4], ["050,0,60", "35,25,60", "100,0,300", "290,0,300"]);
    run.says("changed test 2 (line 3): Amount: 50 -> 35").says("Amount: large -> 100");
}

#[test]
fn formats_without_ranges_refuse_such_rules_and_our_own_keep_them() {
    let folder = Folder::with(&[("m.tcsat", SMALL)]);
    for target in ["m.pict", "m.acts", "m.model", "m.dimacs"] {
        folder
            .run(&["convert", "m.tcsat", "--rules-only", "-o", target])
            .exits(2)
            .says("the number inside a range");
    }
    let suite = folder.run(&["solve", "m.tcsat"]).stdout;
    for target in ["n.tcsat", "n.json", "n.xlsx"] {
        folder.run(&["convert", "m.tcsat", "--rules-only", "-o", target]).exits(0);
        assert_eq!(folder.run(&["solve", target]).stdout, suite);
    }
}

#[test]
fn only_products_of_wide_ranges_need_the_z3_back_end() {
    let model = "Amount: small {1..999}, large {1000..5000000}\nFee: none {0..0}, some {1..2500}\n\
                 Limit: low {1..1000}, high {1001..4000000}\n[rules]\nAmount + Fee <= Limit\n";
    let folder = Folder::with(&[("m.tcsat", model), ("product.tcsat", &model.replace('+', "*"))]);
    folder.tcsat("solve product.tcsat --solver batsat").exits(2).says("4999001 numbers").says("z3");
    if SolverKind::Z3.is_available() {
        folder.tcsat("solve product.tcsat").exits(0);
    } else {
        folder.tcsat("solve product.tcsat").exits(2).says("--features z3");
        folder.tcsat("solve m.tcsat --solver z3").exits(2).says("this build has no z3");
    }
    let run = folder.run(&["solve", "m.tcsat"]).exits(0).says("12 pairs");
    for row in run.rows() {
        let numbers: Vec<u64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        assert!(numbers[0] + numbers[1] <= numbers[2], "{row}");
    }
    assert_eq!(folder.run(&["solve", "m.tcsat", "--threads", "4"]).stdout, run.stdout);
    folder
        .run(&["explain", "m.tcsat", "Amount[large] and Fee[some] and Limit[low]"])
        .exits(1)
        .says("line 5");
}
