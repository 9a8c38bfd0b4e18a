//! Telling the tree what the parser has read. Nothing is kept unless a document asks.

use super::statement::Parser;
use crate::tree::Kind;

impl Parser<'_, '_, '_> {
    /// Marks the text from `start` to the cursor as a node or a token.
    pub fn mark(&mut self, kind: Kind, start: usize) {
        if self.scope.is_outlined {
            self.scope.mark(kind, self.cursor.since(start));
        }
    }

    /// Takes a keyword in a place where no name could stand.
    pub fn eat_word(&mut self, keyword: &str) -> bool {
        let is_there = self.cursor.eat(keyword);
        if is_there {
            self.mark(Kind::Keyword, self.cursor.at - keyword.len());
        }
        is_there
    }
}
