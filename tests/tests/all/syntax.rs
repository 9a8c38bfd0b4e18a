//! The language through the command.

use tcsat::syntax::{Document, Source};

use crate::support::command::Folder;

pub fn assert_lossless(bytes: &[u8]) {
    let Ok(source) = Source::decode("m.tcsat".to_owned(), bytes, None) else { return };
    let printed = Document::parse(source.clone()).to_string();
    assert_eq!(source.with_text(&printed).to_bytes().unwrap(), bytes);
}

#[test]
fn errors_come_as_json_and_a_model_may_come_on_stdin() {
    let folder = Folder::with(&[
        ("m.tcsat", "Größe: S, M\n[rules]\nGröße[X]\nnever Grösse[S]\n"),
        ("ok.tcsat", "A: 1, 2\nB: x"),
    ]);
    let errors = folder.tcsat("check m.tcsat --json").exits(2).json()["errors"].clone();
    assert_eq!((&errors[0]["line"], &errors[0]["column"]), (&3.into(), &7.into()));
    assert_eq!(errors[1]["message"], "unknown name `Grösse`");
    assert_eq!(errors[1]["help"], "did you mean `Größe`?");
    folder.tcsat("solve m.tcsat").exits(2).says("no value `X`").says("unknown name");
    #[cfg(unix)]
    {
        folder.shell("tcsat solve - < ok.tcsat").exits(0).says("2 tests");
        folder
            .shell("tcsat convert ok.tcsat --to json -o - | tcsat check -")
            .exits(0)
            .says("2 parameters");
    }
}

#[test]
fn converting_to_the_same_format_changes_nothing() {
    let text = "\u{feff}# Ours\r\nA:  1..3   # few\r\n\r\n[RULES]\r\nlet x = A[1]\r\nnever   x";
    let folder = Folder::with(&[("m.tcsat", text)]);
    folder.tcsat("convert m.tcsat -o n.tcsat").exits(0);
    assert_eq!(folder.read("n.tcsat"), text);
}
