//! Replacing a file changes nobody's access to it.

use std::process::Command;

use crate::overwriting::{NOTED, TWO};
use crate::support::command::Folder;
use crate::support::{has_program, skip};

/// Runs tcsat as the user 1001, whose only groups are 1001 and 2000.
const AS_USER: &str = "setpriv --reuid 1001 --regid 1001 --groups 2000 ./tcsat";
const WRITERS: [&str; 3] = [
    "solve two.tcsat --freeze noted.csv -o noted.csv",
    "solve two.tcsat -o noted.csv",
    "run two.tcsat -o noted.csv -- true",
];

fn can_act_as_others() -> bool {
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    if !is_root {
        skip("root user");
    }
    is_root && has_program("setpriv") && has_program("setfacl")
}

/// A folder that anyone may write in, with a command that anyone may run.
fn open_folder(setup: &str) -> Folder {
    let folder = Folder::with(&[TWO, NOTED]);
    let share = r#"ln -L "$(command -v tcsat)" . 2>/dev/null || cp "$(command -v tcsat)" ."#;
    folder.shell(&format!("{share}; chmod 777 .; chmod 644 two.tcsat; {setup}")).exits(0);
    folder
}

/// The owner, the group and all permissions.
fn access(folder: &Folder, name: &str) -> String {
    folder.shell(&format!("getfacl --numeric {name} | tail -n +2")).exits(0).stdout
}

#[test]
fn owner_group_and_acl_stay_and_the_copy_has_them_too() {
    if !can_act_as_others() {
        return;
    }
    let setups = [
        "chown 1002:2000 noted.csv; chmod 640 noted.csv; setfacl -m u:1003:rw noted.csv",
        "chmod 660 noted.csv; setfacl -d -m u:1003:rw .",
    ];
    for (setup, writer) in
        setups.into_iter().flat_map(|setup| WRITERS.map(|writer| (setup, writer)))
    {
        let folder = open_folder(setup);
        let before = access(&folder, "noted.csv");
        folder.tcsat(writer).exits(0);
        assert_eq!(folder.read("noted.csv").lines().count(), 5);
        assert_eq!(access(&folder, "noted.csv"), before, "{writer}");
        if !writer.contains("--freeze") {
            assert_eq!(access(&folder, "noted.previous.csv"), before, "{writer}");
        }
    }
}

#[test]
fn a_colleagues_file_is_written_in_place() {
    if !can_act_as_others() {
        return;
    }
    for writer in WRITERS {
        let folder = open_folder("chown 1002:2000 noted.csv; chmod 660 noted.csv");
        let before = access(&folder, "noted.csv");
        folder.shell(&format!("{AS_USER} {writer}")).exits(0);
        assert_eq!(folder.read("noted.csv").lines().count(), 5);
        assert_eq!(access(&folder, "noted.csv"), before, "{writer}");
    }
}

#[test]
fn a_copy_that_cannot_have_the_group_is_private() {
    if !can_act_as_others() {
        return;
    }
    let folder = open_folder("chown 1001:3000 noted.csv; chmod 660 noted.csv");
    folder.shell(&format!("{AS_USER} solve two.tcsat -o noted.csv")).exits(0);
    let modes = folder.shell("stat -c '%g %a' noted.csv noted.previous.csv").stdout;
    assert_eq!(modes, "3000 660\n1001 600\n");
}

#[test]
fn a_file_that_the_user_may_not_write_is_refused() {
    if !can_act_as_others() {
        return;
    }
    let folder = open_folder("chown 1002:2000 noted.csv; chmod 644 noted.csv");
    folder.shell(&format!("{AS_USER} solve two.tcsat -o noted.csv")).exits(2).says("denied");
    assert_eq!(folder.read("noted.csv"), NOTED.1);
}

#[test]
fn in_a_closed_folder_only_a_file_that_needs_no_copy_is_written() {
    if !can_act_as_others() {
        return;
    }
    let folder = open_folder("chmod 755 .; chown 1001 noted.csv");
    folder.shell(&format!("{AS_USER} {}", WRITERS[1])).exits(2).says("cannot take a copy");
    folder.shell(&format!("{AS_USER} {}", WRITERS[0])).exits(0);
    assert!(folder.read("noted.csv").starts_with(NOTED.1));
    assert_eq!(folder.read("noted.csv").lines().count(), 5);
}

fn can_mount() -> bool {
    let unshared = Command::new("unshare").args(["--mount", "true"]).output();
    let can_mount = unshared.is_ok_and(|output| output.status.success());
    if !can_mount {
        skip("right to mount");
    }
    can_mount
}

#[test]
fn a_file_that_is_mounted_alone_is_written_in_place() {
    if !can_mount() {
        return;
    }
    for writer in WRITERS {
        let folder = Folder::with(&[TWO, ("outside.csv", NOTED.1), ("noted.csv", "")]);
        let script = format!("mount --bind outside.csv noted.csv; tcsat {writer}");
        folder.shell(&format!("unshare --mount sh -ec '{script}'")).exits(0);
        assert_eq!(folder.read("outside.csv").lines().count(), 5);
        let keeper = if writer.contains("--freeze") { "outside.csv" } else { "noted.previous.csv" };
        assert!(folder.read(keeper).contains("BUG-17"));
    }
}

#[test]
fn a_full_disk_leaves_a_file_that_is_written_in_place_as_it_was() {
    if !can_mount() {
        return;
    }
    let folder = Folder::with(&[("m.tcsat", "A: 1..60\nB: 1..60\n"), NOTED, ("s.csv", "")]);
    folder.write(
        "script",
        "mkdir small; mount -t tmpfs -o size=4k none small
        cp noted.csv small/s.csv; mount --bind small/s.csv s.csv
        if tcsat solve m.tcsat -o s.csv; then exit 1; fi
        cat s.csv",
    );
    let run = folder.shell("unshare --mount sh -e script").exits(0).says("s.new.csv");
    assert_eq!(run.stdout, NOTED.1);
}
