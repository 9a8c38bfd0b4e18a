//! Another program uses a file while tcsat works on it.

use std::fs::File;

use crate::overwriting::{NOTED, TWO};
use crate::support::command::Folder;

#[test]
fn a_frozen_suite_that_is_saved_during_the_search_is_left_alone() {
    let wide: String = (0..30).map(|at| format!("P{at}: 1..6\n")).collect();
    let suite = "P0,P1,Notes\n1,1,BUG-17\n";
    let saves = ["echo 2,2,BUG-18 >> s.csv", "(cat s.csv; echo 2,2,BUG-18) > t; mv t s.csv"];
    for save in saves {
        let files = [("m.tcsat", &*wide), ("s.csv", suite)];
        let then = format!("{save}; pause; kill $!");
        let (folder, run) = Folder::during_search(&files, "m.tcsat --freeze s.csv -o s.csv", &then);
        run.exits(2).says("has changed it").says("s.new.csv");
        assert_eq!(folder.read("s.csv"), format!("{suite}2,2,BUG-18\n"));
        folder.tcsat("verify m.tcsat s.new.csv").exits(0);
    }
}

#[test]
fn results_that_are_saved_during_a_run_get_their_copy() {
    let saves = [
        "echo BUG-18 >> r.csv",
        "(cat r.csv; echo BUG-18) > t; mv t r.csv",
        // Neither the size nor the time shows this one.
        "sed s/passed/BUG-18/ r.csv > t; touch -r r.csv t; mv t r.csv",
    ];
    for (save, test) in saves.into_iter().flat_map(|save| [(save, 2), (save, 4)]) {
        let script = format!("if [ $TCSAT_TEST = {test} ]; then {save}; fi");
        let folder = Folder::with(&[TWO, ("test.sh", &script)]);
        folder.tcsat("run two.tcsat -j1 -o r.csv -- sh test.sh").exits(0).says("r.previous.csv");
        assert!(folder.read("r.previous.csv").contains("BUG-18"));
        folder.tcsat("review two.tcsat r.suite.csv r.csv").exits(0).says("4 passed");
    }
}

#[test]
fn a_file_that_is_held_open_is_refused_before_the_work() {
    for lock_file in [".~lock.noted.csv#", "~$noted.csv"] {
        let folder = Folder::with(&[TWO, NOTED, (lock_file, "")]);
        folder.tcsat("solve two.tcsat -o noted.csv").exits(2).says("close it").says(lock_file);
        folder.tcsat("run two.tcsat -o noted.csv -- touch ran").exits(2).says("has it open");
        assert_eq!((folder.read("noted.csv").as_str(), folder.file_names().len()), (NOTED.1, 3));
    }
    let folder = Folder::with(&[TWO, NOTED]);
    let holder = File::open(folder.path("noted.csv")).unwrap();
    holder.lock().unwrap();
    folder.tcsat("solve two.tcsat -o noted.csv").exits(2).says("has it open");
}

#[test]
fn a_run_whose_results_are_opened_meanwhile_still_gives_its_verdict() {
    let folder = Folder::with(&[TWO]);
    let run = folder.tcsat("run two.tcsat -o r.csv -- touch .~lock.r.csv#");
    run.exits(0).says("4 passed").says("The results are in r.new.csv");
    folder.tcsat("review two.tcsat r.suite.csv r.new.csv").exits(0).says("4 passed");
}
