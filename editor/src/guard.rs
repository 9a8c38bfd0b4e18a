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

/// The first part of every path that is served.
pub struct Token(pub String);

fn secret() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Compares in constant time, which does not tell how much of a guess is right.
fn is_same(guess: &str, secret: &str) -> bool {
    guess.len() == secret.len()
        && guess.bytes().zip(secret.bytes()).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
}

/// The port is left open, as a forwarded one may have any number. A foreign site that points its
/// own name at this machine still shows in the name.
fn is_local(host: &str) -> bool {
    let is_port = |text: &str| text.parse::<u16>().is_ok();
    let name =
        host.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].contains(&name)
}

impl Token {
    pub fn new() -> std::io::Result<Self> {
        secret().map(Self)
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
        let is_from_the_page =
            text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
        is_local(host) && is_from_the_page && is_same(key, &self.0)
    }
}

pub async fn guard(State(token): State<Arc<Token>>, request: Request, next: Next) -> Response {
    let mut response = if token.admits(&request) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "Open the address that tcsat edit printed.").into_response()
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
