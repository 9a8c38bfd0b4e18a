//! The English words that shape a rule.

use tcsat_model::Comparison::{self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};

use crate::words::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    If,
    Then,
    Unless,
    Only,
    Not,
    /// This denies just the next name.
    Without,
    Needs,
    /// This is like `Needs`, with the sides exchanged.
    IsNeeded,
    Mutual,
    Skip,
    Applies,
    And,
    Or,
    Comma,
    Is,
    Can,
    /// This says that a switch is on, or off.
    Switch(bool),
    Compare(Comparison),
    /// This comparison follows its number, as in "2 or more".
    CompareBack(Comparison),
    Between,
    Plus,
}

/// The phrases of each cue, with `|` between them. The longest phrase wins.
const PHRASES: [(Cue, &str); 31] = [
    (
        Cue::If,
        "if|when|whenever|where|once|while|provided|provided that|as long as|so long as|in case|in case of|in the case of|as soon as|given|assuming",
    ),
    (Cue::Then, "then|->|=>|so|:"),
    (
        Cue::Unless,
        "unless|except when|except if|except where|until|except for|except on|except with|except in",
    ),
    (
        Cue::Only,
        "only|just|solely|exclusively|exclusive to|limited to|restricted to|reserved for|confined to|specific to|unique to|nothing but|alone",
    ),
    (
        Cue::Not,
        "not|no|never|none|neither|nobody|nothing|cant|incompatible|exclusive|excludes|exclude|excluded|rules out|rule out|prevents|prevent|forbids|forbid|forbidden|prohibited|prohibits|banned|bans|ban|barred|unavailable|unsupported|impossible|invalid|illegal|disallow|disallows|disallowed|conflicts|conflict|clashes|clash|avoid|refuse|refuses|unable|ineligible|precludes|blocks|disables|lacks|lack",
    ),
    (
        Cue::Without,
        "without|non|other than|anything but|everything but|everyone but|all but|except|but not|apart from|besides|outside|aside from|instead of|rather than",
    ),
    (
        Cue::Needs,
        "needs|need|requires|require|implies|imply|must|always|means|mean|depends on|depend on|has to|have to|shall|should|forces|force|demands|demand|calls for|entails|necessitates|required to|needed to be",
    ),
    (
        Cue::IsNeeded,
        "required|needed|mandatory|necessary|compulsory|obligatory|prerequisite|precondition|a must|essential",
    ),
    (
        Cue::Mutual,
        "if and only if|iff|exactly when|exactly if|precisely when|when and only when|vice versa|the other way round|the other way around|conversely|each other|one another|go together|come together|always together|goes together|hand in hand|both or neither|or neither|equivalent",
    ),
    (
        Cue::Skip,
        "not apply|not applicable|n / a|inapplicable|irrelevant|not relevant|skip|skips|skipped|ignore|ignores|ignored|hidden|hide|hides|not asked|not ask|never asked|not matter|no meaning|meaningless|not shown|not displayed|omit|omitted|left out|leave out|left blank|left empty|greyed out|grayed out|no effect|makes no sense|not needed|not need|no need|not required|unused|never applies",
    ),
    (
        Cue::Applies,
        "apply|applies|applicable|relevant|matters|matter|asked|ask|shown|displayed|makes sense",
    ),
    (Cue::And, "and|&|as well as|together with|combined with|along with"),
    (Cue::Or, "or|nor|/|and / or"),
    (Cue::Comma, ",|;"),
    (Cue::Is, "is|are|be|was|being|=|==|equals|set to|exactly"),
    (Cue::Can, "can|may|could|will|get|gets|have|has|allowed|do|does"),
    (
        Cue::Switch(true),
        "enabled|enable|turned on|switched on|active|ticked|checked|selected|true|yes",
    ),
    (
        Cue::Switch(false),
        "disabled|disable|turned off|switched off|off|inactive|unticked|unchecked|false",
    ),
    (
        Cue::Compare(LessOrEqual),
        "at most|up to|no more than|not more than|maximum|max|no later than|no higher than|no greater than|no larger than|no bigger than|no older than|capped at|<=|less than or equal to|on or before|within",
    ),
    (
        Cue::Compare(GreaterOrEqual),
        "at least|minimum|min|no less than|no fewer than|not less than|no earlier than|no lower than|no smaller than|>=|greater than or equal to|on or after|starting from|since",
    ),
    (
        Cue::Compare(Greater),
        "more than|over|above|greater than|larger than|bigger than|higher than|later than|older than|newer than|longer than|heavier than|after|exceed|exceeds|exceeding|beyond|>",
    ),
    (
        Cue::Compare(Less),
        "less than|fewer than|under|below|smaller than|lower than|earlier than|younger than|shorter than|lighter than|cheaper than|before|prior to|<",
    ),
    (Cue::Compare(NotEqual), "differ|differs|different|distinct|!=|unequal"),
    (Cue::Compare(Equal), "same|equal|identical|match|matches"),
    (
        Cue::CompareBack(GreaterOrEqual),
        "or more|or above|or over|or higher|or later|or newer|or greater|or larger|or bigger|or older|or better|or longer|or up|and above|and up|and over|and later|and newer|and higher|and older|onwards|upwards",
    ),
    (
        Cue::CompareBack(LessOrEqual),
        "or less|or fewer|or below|or under|or lower|or earlier|or smaller|or younger|or shorter|and below|and under|and earlier|and lower",
    ),
    (Cue::Between, "between"),
    (Cue::Plus, "plus|+"),
    (Cue::Only, "the only|nothing else|nowhere else|nobody else|no other"),
    (
        Cue::Not,
        "mutually exclusive|exclude each other|excludes each other|not go together|never go together|not come together|with each other",
    ),
    (Cue::Needs, "comes with|come with|includes|include"),
];

/// These say nothing by themselves, and name a value only beside its parameter.
const SMALL_WORDS: &str = "a an the of in on at to for by with from as it its they them their we you i this that these those there all any every each \
    some other both either also too use uses used using work works run runs support supports supported available possible permitted \
    allow allows test tests case cases value values who which one ones together mode option type user users yes no none default us my our";

const NUMERALS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// The cue that these words begin with, and its length.
pub fn cue(words: &[Word]) -> Option<(Cue, usize)> {
    let phrases =
        PHRASES.iter().flat_map(|(cue, list)| list.split('|').map(move |phrase| (*cue, phrase)));
    let length = |phrase: &str| {
        let length = phrase.split(' ').count();
        words
            .get(..length)?
            .iter()
            .map(|word| word.text.as_str())
            .eq(phrase.split(' '))
            .then_some(length)
    };
    phrases
        .filter_map(|(cue, phrase)| Some((cue, length(phrase)?)))
        .max_by_key(|(_, length)| *length)
}

pub fn is_small(word: &Word) -> bool {
    SMALL_WORDS.split_whitespace().any(|small| small == word.text)
}

/// The number that the word is or spells.
pub fn numeral(word: &Word) -> Option<String> {
    match NUMERALS.iter().position(|numeral| *numeral == word.text) {
        Some(number) => Some(number.to_string()),
        None if word.text == "single" => Some("1".to_owned()),
        None => word.is_number().then(|| word.text.clone()),
    }
}

/// Whether a value says that its parameter is on or there, or that it is off or absent.
pub fn presence(value: &str) -> Option<bool> {
    match value.to_lowercase().as_str() {
        "yes" | "y" | "true" | "on" | "enabled" | "present" | "with" | "included" | "selected"
        | "checked" => Some(true),
        "no" | "n" | "false" | "off" | "disabled" | "absent" | "without" | "none" | "nothing"
        | "0" | "unchecked" => Some(false),
        _ => None,
    }
}
