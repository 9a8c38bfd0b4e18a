//! The files of the page, and the models that an empty one offers.

use tcsat_api::report::{COMPONENTS, STYLE};

/// Pairs the name of each file in a folder with its text.
macro_rules! embedded {
    ($folder:literal, $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!($folder, $name)))),*]
    };
}

const PAGE: &[(&str, &str)] = embedded!(
    "../page/",
    "index.html",
    "editor.css",
    "analysis.js",
    "assistant.js",
    "builder.js",
    "bulk.js",
    "completion.js",
    "dialog.js",
    "main.js",
    "parameters.js",
    "picker.js",
    "rules.js",
    "scenarios.js",
    "server.js",
    "store.js",
    "terms.js",
    "widgets.js"
);

/// These are copies from the repository's `examples`, as a package holds only its own folder.
pub const EXAMPLES: &[(&str, &str)] = embedded!(
    "../starters/",
    "hotel.tcsat",
    "flight.tcsat",
    "travellers.tcsat",
    "checkout.tcsat",
    "insurance.tcsat"
);

/// The media type and the text of a file. The report's components are served beside the page's own.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let mut files = PAGE.iter().copied().chain(COMPONENTS).chain([("style.css", STYLE)]);
    let (_, text) = files.find(|(known, _)| *known == name)?;
    let media_type = match name.rsplit_once('.') {
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        _ => "text/html; charset=utf-8",
    };
    Some((media_type, text))
}
