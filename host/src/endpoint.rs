//! Asking a language model that the user has named, through the chat API that OpenAI defined.
//!
//! Errors of the connection are not passed on, and nor is a line of the answer that holds the key.

use std::time::Duration;

use serde_json::{Value as Json, json};
use tcsat_assistant::LanguageModel;
use ureq::http::Uri;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MOST_BYTES: u64 = 1 << 20;

/// It has no `Debug`, so that its key cannot reach a log.
#[derive(Clone)]
pub struct Endpoint {
    url: Uri,
    model: Option<String>,
    key: Option<String>,
    timeout: Duration,
}

/// The trimmed text of `TCSAT_LLM_NAME`, unless it is unset or blank.
fn variable(name: &str) -> Option<String> {
    let text = std::env::var(format!("TCSAT_LLM_{name}")).ok()?;
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// The address to post to. The user may have given it whole, or only its base.
fn chat_url(base: &str) -> Option<Uri> {
    let base = base.trim_end_matches('/').trim_end_matches("/chat/completions");
    let url: Uri = format!("{base}/chat/completions").parse().ok()?;
    matches!(url.scheme_str(), Some("http" | "https")).then_some(url)
}

fn duration(seconds: &str) -> Option<Duration> {
    let seconds: f64 = seconds.parse().ok()?;
    (0.0 < seconds && seconds < 1e6).then(|| Duration::from_secs_f64(seconds))
}

impl Endpoint {
    /// Reads `TCSAT_LLM_URL` and its kin. There is no endpoint where that is not set.
    pub fn from_environment() -> Result<Option<Self>, String> {
        let Some(base) = variable("URL") else { return Ok(None) };
        let url = chat_url(&base)
            .ok_or("TCSAT_LLM_URL is not an address such as http://localhost:11434/v1")?;
        let timeout = match variable("TIMEOUT") {
            Some(seconds) => {
                duration(&seconds).ok_or("TCSAT_LLM_TIMEOUT is not a number of seconds")?
            }
            None => DEFAULT_TIMEOUT,
        };
        let endpoint = Self { url, model: variable("MODEL"), key: variable("KEY"), timeout };
        if endpoint.key.is_some() && !endpoint.is_secure() && !endpoint.is_local() {
            let message =
                "TCSAT_LLM_KEY would cross the network in the clear; use an https address";
            return Err(message.to_owned());
        }
        Ok(Some(endpoint))
    }

    fn is_secure(&self) -> bool {
        self.url.scheme_str() == Some("https")
    }

    fn is_local(&self) -> bool {
        let host = self.url.host().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost"
            || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    fn agent(&self) -> ureq::Agent {
        let proxy = ureq::Proxy::try_from_env().filter(|_| self.is_secure() && !self.is_local());
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(self.timeout))
            .max_redirects(0)
            .proxy(proxy);
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        let config = if self.is_secure() { config.tls_config(tls_config()) } else { config };
        config.build().into()
    }
}

impl LanguageModel for Endpoint {
    fn answer(&self, instructions: &str, question: &str) -> Result<String, String> {
        let mut body = json!({
            "messages": [
                { "role": "system", "content": instructions },
                { "role": "user", "content": question },
            ],
        });
        if let Some(name) = &self.model {
            body["model"] = name.as_str().into();
        }

        if self.is_secure() && !has_tls() {
            return Err("needs https, which tcsat lacks on this processor".to_owned());
        }
        let mut request = self.agent().post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let answer = request.send(body.to_string()).and_then(|mut response| {
            response.body_mut().with_config().limit(MOST_BYTES).read_to_string()
        });
        let answer = answer.map_err(|error| match error {
            ureq::Error::StatusCode(status) => format!("refused, with status {status}"),
            ureq::Error::Timeout(_) => {
                format!("did not answer within {} s", self.timeout.as_secs_f64())
            }
            ureq::Error::BodyExceedsLimit(_) => "said far too much".to_owned(),
            _ => "could not be reached".to_owned(),
        })?;
        let answer: Json = serde_json::from_str(&answer).unwrap_or_default();
        let text = answer["choices"][0]["message"]["content"]
            .as_str()
            .ok_or("did not answer as a chat API does")?;
        // Some models think aloud before they answer.
        let text = text.rsplit("</think>").next().unwrap_or(text);
        let holds_key = |line: &str| self.key.as_ref().is_some_and(|key| line.contains(key));
        let safe_lines: Vec<&str> = text.lines().filter(|line| !holds_key(line)).collect();
        Ok(safe_lines.join("\n"))
    }
}

/// The system's own root certificates are trusted, because a company's endpoint or proxy is often
/// signed by the company.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn tls_config() -> ureq::tls::TlsConfig {
    ureq::tls::TlsConfig::builder()
        .root_certs(ureq::tls::RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls_graviola::default_provider().into())
        .build()
}

/// Whether the processor has what the library for TLS needs. Without it, the library panics.
fn has_tls() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        has!("aes") && has!("pclmulqdq") && has!("bmi1") && has!("adx") && has!("avx2")
    }
    #[cfg(target_arch = "aarch64")]
    {
        use std::arch::is_aarch64_feature_detected as has;
        has!("aes") && has!("sha2")
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    false
}
