//! The kinds of nodes and tokens.

/// Declares the enum with a list of its variants, by which a raw kind is turned back into one.
macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What a node or a token is.
        ///
        /// The order settles marks that cover the same bytes. Of two nodes, the earlier kind holds
        /// the later. Of two tokens, the earlier kind wins.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $($(#[$doc])* $name,)*
        }

        impl Kind {
            pub(super) const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

kinds! {
    File,

    /// The parameters of the model or of a structure.
    ParameterSection,
    /// The rules of the model or of a structure.
    RuleSection,
    OutputSection,
    CoverSection,
    StepSection,
    /// A section whose header the language does not have.
    UnknownSection,
    Header,

    /// A parameter with its values.
    Declaration,
    /// A line below `[rules]`, with the lines that continue it.
    Rule,
    /// A line below `[outputs]`, with the lines that continue it.
    Output,
    /// A line below `[cover]`, with the lines that continue it.
    Cover,
    /// A line below `[steps]`, with the lines that continue it.
    Step,

    /// `~huge {100..999}` in a declaration.
    Value,
    /// `1..5` in a declaration.
    Range,
    /// `<Size>` in a declaration.
    Copy,

    /// `A[x] >> B, C`.
    Skip,
    /// `B :: D`.
    Run,
    /// `Fee: 0` or `Fee = 40`.
    Setting,
    /// `if … then … else …`.
    Conditional,
    /// `… -> …`.
    Implication,
    /// `… <-> …`.
    Equivalence,
    /// `… or …`.
    Disjunction,
    /// `… and …`.
    Conjunction,
    /// `not …` or `never …`.
    Negation,
    /// `Bags <= 2` or `OS like "Win*"`.
    Comparison,
    /// Terms joined by `+` and `-`.
    Sum,
    /// Factors joined by `*`, `/` and `%`.
    Product,
    /// `-Bags`.
    Negative,
    /// `count(…)`, or another function with its arguments.
    Call,
    /// `(…)`.
    Bracketed,
    /// `Size[S, M]`.
    Membership,

    /// Holds the token of a name where that is declared.
    Name,
    /// Holds the token of a name or a value where a statement uses it.
    Use,

    ParameterName,
    ValueName,
    AliasName,
    OutputName,
    /// The name of a structure, or of one of its copies.
    StructureName,
    /// The parameter or the structure in `<Name>`.
    CopiedName,
    /// The name of a rule, a `force` line or a step.
    Label,
    Keyword,
    Number,
    Date,
    /// `0..100 step 25`.
    RangeText,
    /// An expansion, a pattern, or a value of an output.
    Text,
    /// A word that the parser did not reach, or did not know.
    Unread,

    Comma,
    Colon,
    /// The `~` of an invalid value.
    Tilde,
    /// `<`, which compares, orders a list, or opens a copy.
    Less,
    /// `=`, `!=`, `<=`, `>=` or `>`.
    Relation,
    /// `>>`.
    SkipArrow,
    /// `!!`, which stands for the last parameter.
    LastParameter,
    /// Any other operator.
    Operator,
    OpenRound,
    CloseRound,
    OpenSquare,
    CloseSquare,
    OpenCurly,
    CloseCurly,
    /// A double quote that is not part of a word.
    Quote,

    Blank,
    Comment,
    LineEnd,
}

impl Kind {
    pub fn is_token(self) -> bool {
        self >= Self::ParameterName
    }

    /// Whether this is a declaration or a line of another section.
    pub fn is_line(self) -> bool {
        (Self::Declaration..=Self::Step).contains(&self)
    }

    /// Whether this is a token that is neither a symbol nor trivia.
    pub fn is_word(self) -> bool {
        (Self::ParameterName..=Self::Unread).contains(&self)
    }

    /// Whether this is a token that means nothing to the model.
    pub fn is_trivia(self) -> bool {
        self >= Self::Blank
    }
}
