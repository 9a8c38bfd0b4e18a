//! Nothing that a person typed is lost.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::command::Folder;

fn mode(folder: &Folder, name: &str) -> u32 {
    fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_file_with_someones_work_is_kept_beside_the_new_one() {
    let folder = Folder::with(&[
        ("m.tcsat", "A: a, b\nB: x, y\n"),
        ("s.csv", "ID,A,B,Notes\nT1,a,x,mine\n"),
    ]);
    fs::set_permissions(folder.path("s.csv"), Permissions::from_mode(0o640)).unwrap();
    folder.tcsat("solve m.tcsat -o s.csv").exits(0).says("kept as s.previous.csv");
    assert!(
        folder.read("s.previous.csv").contains("mine") && mode(&folder, "s.previous.csv") == 0o640
    );

    let edited = folder.read("s.csv") + "a,x\n";
    folder.write("s.csv", &edited);
    folder.tcsat("solve m.tcsat -o s.csv").exits(0).says("kept as s.previous-2.csv");
    assert_eq!(folder.read("s.previous-2.csv"), edited);

    // Notes that tcsat only carried along are still someone's.
    folder.tcsat("solve m.tcsat --freeze s.previous.csv -o carried.csv").exits(0);
    folder.tcsat("solve m.tcsat -o carried.csv").exits(0).says("kept as carried.previous.csv");
}

#[test]
fn a_file_that_is_as_tcsat_wrote_it_is_simply_replaced() {
    let folder = Folder::with(&[("m.tcsat", "A: a, b\nB: x, y\n")]);
    if xattr::set(folder.path("m.tcsat"), "user.probe", b"1").is_err() {
        return eprintln!("skipped: this file system has no attributes");
    }
    for (model, name) in ["A: a\nB: x\n", "A: a, b\nC: x\n"]
        .into_iter()
        .flat_map(|model| [(model, "s.csv"), (model, "s.txt")])
    {
        folder.write("m.tcsat", model);
        folder.tcsat(&format!("solve m.tcsat -o {name}")).exits(0).never_says("kept");
    }
    assert_eq!(folder.file_names(), ["m.tcsat", "s.csv", "s.txt"]);
}

#[test]
fn a_batch_keeps_edited_suites_and_unrelated_files() {
    let folder = Folder::with(&[
        ("d/two.tcsat", "A: a, b\nB: x, y\n"),
        ("d/two.csv", "name,phone\nAnn,1\n"),
    ]);
    folder.tcsat("solve d -o d").exits(0).says("two.previous.csv");
    assert_eq!(folder.read("d/two.previous.csv"), "name,phone\nAnn,1\n");
    folder.write("d/two.csv", "A,B,Notes\na,x,mine\n");
    folder.tcsat("solve d -o d").exits(0).says("two.previous-2.csv");
    assert!(folder.read("d/two.previous-2.csv").contains("mine"));
}

#[test]
fn nothing_but_a_model_is_written_over_a_model() {
    let folder = Folder::of_inputs("frozen");
    for name in ["m.json", "m.xlsx", "m.pict"] {
        folder.tcsat(&format!("convert stale.tcsat -o {name}")).exits(0);
    }
    folder.tcsat("convert stale.tcsat --to pict -o m.txt").exits(0);
    for name in ["stale.tcsat", "m.json", "m.xlsx", "m.pict", "m.txt"] {
        let before = fs::read(folder.path(name)).unwrap();
        for command in ["solve two.tcsat -o", "report two.tcsat -o", "solve two.tcsat --stats"] {
            folder.tcsat(&format!("{command} {name}")).exits(2).says("is a model");
        }
        assert_eq!(fs::read(folder.path(name)).unwrap(), before);
    }
    folder.tcsat("convert two.tcsat -o stale.tcsat").exits(0).says("stale.previous.tcsat");
}

#[test]
fn earlier_results_keep_their_suite_and_their_mode() {
    let folder = Folder::of_inputs("results");
    folder.tcsat("run two.tcsat -- true").exits(0);
    let noted = folder.read("two.results.csv").replacen(",passed,", ",failed,", 1);
    folder.write("two.results.csv", &noted);
    fs::set_permissions(folder.path("two.results.csv"), Permissions::from_mode(0o600)).unwrap();
    folder.write("two.tcsat", "A: c, a, b\nB: x, y\n");
    for _ in 0..3 {
        folder.tcsat("run two.tcsat -- true").exits(0).says("6 passed").says("is kept as");
    }
    assert_eq!(folder.read("two.results.previous.csv"), noted);
    assert_eq!(
        [mode(&folder, "two.results.previous.csv"), mode(&folder, "two.results.csv")],
        [0o600; 2]
    );
    folder
        .tcsat("review two.tcsat two.results.previous.suite.csv two.results.previous.csv")
        .exits(1)
        .says("3 passed");
}
