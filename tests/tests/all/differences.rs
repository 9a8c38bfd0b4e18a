//! `tcsat diff`, on models and on suites.

use crate::support::command::{Folder, Run};

fn diff(extension: &str, old: &str, new: &str) -> Run {
    let names = ["old", "new"].map(|name| format!("{name}.{extension}"));
    Folder::with(&[(&names[0], old), (&names[1], new)]).run(&["diff", &names[0], &names[1]])
}

#[test]
fn rewording_is_no_difference_in_any_format() {
    let old = "A: x, y\nB: p, q, r\nN: any {1..1000000}\n[rules]\nA[x] -> B[p]\nN > 10\n[outputs]\nT: N * 2\n";
    let new = "N: any {1..1000000}\nB: r, q, p\nA: y, x\n[rules]\nnever B[q, r] and A[x]\n2 * N >= 22\n[outputs]\nT: N + N\n";
    diff("tcsat", old, new).exits(0).says("No difference");
    diff("tcsat", old, &new.replace("22", "24"))
        .exits(1)
        .says("Newly forbidden")
        .says("  N = 11\n")
        .says("line 6");
    diff("tcsat", old, &new.replace("N + N", "N + 11")).exits(1).says("T was `");
    diff("tcsat", old, &format!("{new}[cover]\nstrength 3\n")).exits(1).says("Added: strength 3");
    diff("tcsat", old, &new.replace("A: y, x", "A: y, x, z\nC: 1"))
        .exits(1)
        .says("Values added: A[z]")
        .says("Parameters added: C");

    let folder = Folder::with(&[("m.tcsat", "A: x, y\nB: p, q, r\n[rules]\nA[x] -> B[p]\n")]);
    for target in ["m.pict", "m.acts", "m.json", "m.xlsx"] {
        folder.run(&["convert", "m.tcsat", "-o", target]).exits(0);
        assert_eq!(
            folder.run(&["diff", target, "m.tcsat", "--json"]).exits(0).json()["same"],
            true
        );
    }
}

#[test]
fn helper_variables_hide_no_difference_and_make_none() {
    let with_helper = "c ind 1 2 0\np cnf 3 2\n1 3 0\n2 -3 0\n";
    diff("dimacs", with_helper, "c ind 1 2 0\np cnf 3 2\n1 -3 0\n2 3 0\n").exits(0);
    diff("dimacs", with_helper, "c ind 1 2 0\np cnf 3 1\n1 3 0\n").exits(1).says("Newly allowed");
}

#[test]
fn tests_are_matched_by_cells_then_ids_then_likeness() {
    let old = "A,B,C,Status\n1,x,p,passed\n2,y,q,\n3,z,r,\n";
    diff("csv", old, "B;A;C;Notes\nz;3;r;\ny;2;q;late\nx;1;p;\n")
        .exits(0)
        .says("3 kept")
        .says("Not compared: Status, Notes");
    let run = diff("csv", old, "A,B,C\n2,y,r\n1,x,p\n4,w,s\n").exits(1);
    run.says("test 2 -> test 1: C: q -> r").says("1 kept, 1 changed, 1 dropped, 1 added");
    diff("csv", "ID,A,B\nT1,1,x\nT2,2,y\n", "ID,A,B,Replaces\nT1,9,9,\nT3,8,8,T2\n")
        .exits(1)
        .says("T2 -> T3")
        .says("0 kept, 2 changed");
    // Here the status is a parameter.
    diff("csv", "A,Status\n1,active\n", "A,Status\n1,closed\n").exits(1);
    diff("csv", old, "").exits(2).says("no header");
}
