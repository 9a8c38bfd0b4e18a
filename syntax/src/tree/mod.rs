//! The lossless tree: every byte of a text, valid or not, lies in one of its tokens.
//!
//! Only the parser can tell where a word ends, because it reads a rule against the declared names,
//! longest first: `not Paid` may be one name, or a keyword and a name. So the parser marks the words
//! and the nodes, and the lexer splits what lies between them.

mod builder;
mod kind;
mod lexer;

use rowan::{Language, SyntaxKind};

pub(crate) use self::builder::build;
pub use self::kind::Kind;
use crate::Source;
use crate::source::Span;

/// The language, as `rowan` knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tcsat {}

impl Language for Tcsat {
    type Kind = Kind;

    fn kind_from_raw(raw: SyntaxKind) -> Kind {
        Kind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: Kind) -> SyntaxKind {
        SyntaxKind(kind as u16)
    }
}

/// A node of the tree. Its range counts bytes of [`Source::typed_text`].
pub type Node = rowan::SyntaxNode<Tcsat>;
/// A leaf of the tree. Its range counts bytes of [`Source::typed_text`].
pub type Token = rowan::SyntaxToken<Tcsat>;

/// A node or a word that the parser has read, with its bytes in [`Source::text`].
pub(crate) type Mark = (Kind, Span);

/// Converts positions in [`Source::text`] to those in [`Source::typed_text`].
pub(crate) struct Positions {
    /// The line ends that lost a `\r`.
    shortened: Vec<usize>,
}

impl Positions {
    pub fn new(source: &Source) -> Self {
        let ends = source.typed_text().match_indices("\r\n").enumerate();
        Self { shortened: ends.map(|(earlier, (offset, _))| offset - earlier).collect() }
    }

    pub fn typed_offset(&self, offset: usize) -> usize {
        offset + self.shortened.partition_point(|&end| end < offset)
    }

    pub fn typed(&self, span: &Span) -> Span {
        self.typed_offset(span.start)..self.typed_offset(span.end)
    }
}
