//! Bytes to text and back.

use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// What the user says that a file is in, where it is not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextEncoding(&'static Encoding);

/// How a file was saved, so that it can be written again the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextStyle {
    encoding: &'static Encoding,
    has_mark: bool,
    pub has_crlf: bool,
}

pub(crate) struct Decoded {
    pub text: String,
    pub style: TextStyle,
    /// The first byte of the text that stands for something unreadable.
    pub fault: Option<usize>,
}

impl FromStr for TextEncoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        let unknown = "expected an encoding, such as windows-1252, shift_jis or utf-16le";
        Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or(unknown)
    }
}

impl Default for TextStyle {
    fn default() -> Self {
        Self { encoding: UTF_8, has_mark: false, has_crlf: false }
    }
}

/// One command reads files from different hands, so `named` yields to a byte-order mark and to
/// text that shows itself to be UTF-8.
pub(crate) fn decode(bytes: &[u8], named: Option<TextEncoding>) -> Decoded {
    let is_utf8 = |TextEncoding(named): &TextEncoding| {
        if bytes.is_ascii() {
            (*named == UTF_16LE || *named == UTF_16BE) && !bytes.contains(&0)
        } else {
            str::from_utf8(bytes).is_ok()
        }
    };
    let assumed = named.filter(|named| !is_utf8(named)).map_or(UTF_8, |named| named.0);
    let (text, encoding, is_malformed) = assumed.decode(bytes);
    let has_crlf = text.find('\n').is_some_and(|at| text[..at].ends_with('\r'));
    Decoded {
        fault: is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten(),
        style: TextStyle { encoding, has_mark: Encoding::for_bom(bytes).is_some(), has_crlf },
        text: text.into_owned(),
    }
}

impl TextStyle {
    pub fn encoding_name(self) -> &'static str {
        self.encoding.name()
    }

    /// Encodes the text, with a byte-order mark if the file had one. The result is `None` where the
    /// encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = if self.has_mark { format!("\u{feff}{text}") } else { text.to_owned() };
        // encoding_rs reads UTF-16, and does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(text.encode_utf16().flat_map(bytes).collect());
        }
        let (bytes, _, has_gaps) = self.encoding.encode(&text);
        (!has_gaps).then(|| bytes.into_owned())
    }
}
