//! Who may ask: only this machine's browser, on the page that has the token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Keys {
    pub port: u16,
    pub token: String,
    /// Others can read a browser's command line, so that gets a key which works once.
    pub ticket: String,
}

fn secret() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// In a time that does not tell how much of a guess is right.
fn is_same(guess: &str, secret: &str) -> bool {
    guess.len() == secret.len()
        && guess.bytes().zip(secret.bytes()).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
}

impl Keys {
    pub fn new(port: u16) -> std::io::Result<Self> {
        Ok(Self { port, token: secret()?, ticket: secret()? })
    }

    fn admits(&self, request: &Request) -> bool {
        let text = |name| {
            request
                .headers()
                .get(name)
                .map(|value: &HeaderValue| value.to_str().unwrap_or_default())
        };
        let host = text(header::HOST).unwrap_or_default();
        let key = request.uri().path().split('/').nth(1).unwrap_or_default();
        ["127.0.0.1", "localhost"].iter().any(|name| {
            host == format!("{name}:{}", self.port) || (self.port == 80 && host == *name)
        }) && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
            && (is_same(key, &self.token) || is_same(key, &self.ticket))
    }
}

pub async fn guard(State(keys): State<Arc<Keys>>, request: Request, next: Next) -> Response {
    let mut response = match keys.admits(&request) {
        true => next.run(request).await,
        false => {
            (StatusCode::FORBIDDEN, "Open the address that tcsat edit printed.").into_response()
        }
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
