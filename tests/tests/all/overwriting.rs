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

pub const TWO: (&str, &str) = ("two.tcsat", "A: 1, 2\nB: x, y\n");
pub const NOTED: (&str, &str) = ("noted.csv", "A,B,Notes\n1,x,BUG-17\n2,y,\n");

#[test]
fn notes_and_results_get_their_copy_even_where_tcsat_wrote_them() {
    for (writer, name, text) in [
        ("reduce two.tcsat noted.csv -o r.csv", "r", "BUG-17"),
        ("solve two.tcsat --freeze noted.csv -o noted.csv", "noted", "BUG-17"),
        ("run two.tcsat -- false", "two.results", "discrepancy"),
        ("run two.tcsat -- false", "two.results.suite", "2,y"),
    ] {
        let folder = Folder::with(&[TWO, NOTED, ("other.tcsat", "C: c\n")]);
        folder.tcsat(writer);
        folder.tcsat(&format!("solve other.tcsat -o {name}.csv")).exits(0).says("is kept as");
        assert!(folder.read(&format!("{name}.previous.csv")).contains(text), "{writer}");
    }
}

#[test]
fn the_stamp_of_an_earlier_release_is_not_trusted() {
    let folder = Folder::with(&[TWO]);
    folder.tcsat("solve two.tcsat -o s.csv").exits(0);
    let Ok(Some(stamp)) = xattr::get(folder.path("s.csv"), "user.tcsat.written") else {
        return crate::support::skip("file system with attributes");
    };
    let old_stamp = String::from_utf8(stamp).unwrap().replace("Reproducible", "Generated");
    xattr::set(folder.path("s.csv"), "user.tcsat.written", old_stamp.as_bytes()).unwrap();
    folder.tcsat("solve two.tcsat -t 1 -o s.csv").exits(0).says("kept as s.previous.csv");
}

#[test]
fn older_results_stay_unless_newer_ones_repeat_them() {
    let folder = Folder::with(&[TWO]);
    folder.tcsat("run two.tcsat -- test -e mended").exits(1);
    let failures = folder.read("two.results.csv");
    folder.write("mended", "");
    for _ in 0..4 {
        let before = folder.read("two.results.csv");
        folder.tcsat("run two.tcsat -- test -e mended").exits(0);
        assert_eq!(folder.read("two.results.previous.csv"), before);
    }
    assert_eq!(folder.read("two.results.previous-2.csv"), failures);
    assert!(folder.path("two.results.previous-2.suite.csv").exists());
    assert!(!folder.path("two.results.previous-3.csv").exists());
}

#[test]
fn resuming_keeps_what_was_typed_below_the_results() {
    let folder = Folder::with(&[TWO]);
    folder.tcsat("run two.tcsat -- true").exits(0);
    let results = folder.read("two.results.csv");
    let first_rows: String = results.split_inclusive('\n').take(3).collect();
    folder.write("two.results.csv", first_rows + "see BUG-17");
    folder.tcsat("run two.tcsat -- true").exits(0).says("Resuming").says("previous.csv");
    assert!(folder.read("two.results.previous.csv").ends_with("see BUG-17"));
}

#[test]
fn open_descriptors_are_written_to_and_never_renamed() {
    for script in [
        "(echo before; tcsat solve two.tcsat -o /dev/stdout --stats /dev/stderr; echo after) > job.log 2>&1",
        "(echo before >&5; tcsat solve two.tcsat -o /dev/fd/5 --stats /dev/fd/5; echo after >&5) 5> job.log",
        "(echo before; tcsat solve two.tcsat --stats job.log; echo after) >> job.log",
        "(echo before; tcsat solve two.tcsat -o /dev/stdout --stats /dev/stdout; echo after) | cat > job.log",
    ] {
        let folder = Folder::with(&[TWO]);
        folder.shell(script).exits(0);
        let log = folder.read("job.log");
        assert!(log.starts_with("before\nA,B\n") && log.ends_with("}\nafter\n"), "{script}\n{log}");
        assert_eq!(folder.file_names(), ["job.log", "two.tcsat"]);
    }
}

#[test]
fn a_descriptor_that_is_for_reading_is_refused() {
    let folder = Folder::with(&[TWO, NOTED]);
    folder.shell("tcsat solve two.tcsat -o /dev/stdin < noted.csv").exits(2).says("cannot write");
    assert_eq!(folder.read("noted.csv"), NOTED.1);
}

#[test]
fn links_lead_to_the_new_content() {
    let folder = Folder::with(&[TWO, NOTED]);
    folder
        .shell("ln noted.csv hard.csv; mkdir far; ln -s far/s.csv a.csv; ln -s a.csv b.csv")
        .exits(0);
    folder.tcsat("solve two.tcsat --freeze noted.csv -o noted.csv").exits(0);
    assert_eq!(folder.read("hard.csv").lines().count(), 5);
    assert!(!folder.path("noted.previous.csv").exists());

    folder.tcsat("solve two.tcsat -t 1 -o noted.csv").exits(0);
    assert_eq!(folder.read("hard.csv").lines().count(), 3);
    assert!(folder.read("noted.previous.csv").contains("BUG-17"));

    folder.tcsat("solve two.tcsat -o b.csv --stats far/s.csv").exits(2).says("would overwrite");
    folder.tcsat("solve two.tcsat -o b.csv").exits(0);
    assert!(folder.path("a.csv").is_symlink() && folder.path("b.csv").is_symlink());
    assert_eq!(folder.read("far/s.csv").lines().count(), 5);

    folder
        .shell("ln -s loop.csv loop.csv; tcsat solve two.tcsat -o loop.csv")
        .exits(2)
        .says("circle");
}
