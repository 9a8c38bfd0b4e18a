//! The files of the page, and the models that an empty one offers.

use tcsat_api::report::{COMPONENTS, STYLE};

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!($folder, $name)))),*]
    };
}

const PAGE: [(&str, &str); 15] = embedded!("../page/": "index.html", "editor.css", "main.js", "server.js", "store.js", "widgets.js", "dialog.js",
    "parameters.js", "picker.js", "builder.js", "assistant.js", "rules.js", "bulk.js", "scenarios.js", "analysis.js");
/// These are copies from the repository's `examples`, as a package holds only its own folder.
pub const EXAMPLES: [(&str, &str); 5] = embedded!("../starters/": "hotel.tcsat", "flight.tcsat", "travellers.tcsat", "checkout.tcsat", "insurance.tcsat");

/// With its media type. The report's components are served beside the page's own modules.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let (_, text) = PAGE
        .into_iter()
        .chain(COMPONENTS)
        .chain([("style.css", STYLE)])
        .find(|(known, _)| *known == name)?;
    let media = [
        (".js", "text/javascript; charset=utf-8"),
        (".css", "text/css; charset=utf-8"),
        ("", "text/html; charset=utf-8"),
    ];
    media.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, media)| (media, text))
}
