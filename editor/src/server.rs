//! HTTP on the loopback address. Each request is answered on a thread of its own, so none waits for another.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::json;
use tcsat_api::{Error, Stop};
use tcsat_host::STACK_SIZE;

use crate::assets;
use crate::guard::{Token, guard};
use crate::requests::{Refusal, Reply, Request};
use crate::session::{Session, Setup};

const MOST_REQUEST_BYTES: usize = 16 << 20;
const BETWEEN_STOP_CHECKS: Duration = Duration::from_millis(50);

pub struct Server {
    listener: TcpListener,
    port: u16,
    token: Arc<Token>,
    session: Arc<Session>,
}

impl Server {
    /// Port 0 takes any that is free.
    pub fn bind(port: u16, setup: Setup) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        Ok(Self { listener, port, token: Arc::new(Token::new()?), session: Session::open(setup) })
    }

    /// Whoever knows it can edit the model, so it must never be put on a command line.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token.0)
    }

    /// An HTML page that leads to the [address](Self::address), for a browser to open from a private file.
    pub fn opening_page(&self) -> String {
        let address = self.address();
        format!(
            "<!doctype html>\n\
             <meta http-equiv=\"refresh\" content=\"0; url={address}\">\n\
             <title>tcsat</title>\n\
             <a href=\"{address}\">Open the editor</a>\n"
        )
    }

    /// Serves until it is asked to stop. A change that is being saved then is saved whole.
    pub fn run(self, stop: &Stop) -> io::Result<()> {
        let home = format!("/{}/", self.token.0);
        // The page names its files relative to the last slash.
        let to_home = Redirect::to(&home);
        let router = Router::new()
            .route(home.trim_end_matches('/'), get(async move || to_home))
            .route(&home, get(async || file(Path("index.html".to_owned())).await))
            .route(&format!("{home}{{name}}"), get(file))
            .route(&format!("{home}ask"), post(ask))
            .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(self.token, guard))
            .with_state(Arc::clone(&self.session));
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_SIZE)
            .build()?;
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            tokio::spawn(axum::serve(listener, router).into_future());
            while !stop.was_requested() {
                tokio::time::sleep(BETWEEN_STOP_CHECKS).await;
            }
            Ok(())
        });
        self.session.close();
        // Nobody is waiting for the answers that are still being worked out.
        runtime.shutdown_background();
        served
    }
}

async fn file(Path(name): Path<String>) -> Response {
    assets::find(&name).map_or_else(
        || StatusCode::NOT_FOUND.into_response(),
        |(media, text)| ([(header::CONTENT_TYPE, media)], text).into_response(),
    )
}

async fn ask(State(session): State<Arc<Session>>, Json(request): Json<Request>) -> Response {
    let refused = |status, errors| (status, Json(json!({ "errors": errors }))).into_response();
    match tokio::task::spawn_blocking(move || request.answer(&session)).await {
        Ok(Ok(Reply::Json(json))) => Json(json).into_response(),
        Ok(Ok(Reply::File(bytes))) => {
            ([(header::CONTENT_TYPE, "application/octet-stream")], bytes).into_response()
        }
        Ok(Err(Refusal::Stale)) => refused(
            StatusCode::CONFLICT,
            json!([{ "message": "the model has changed on disk or in another tab, so this was not done" }]),
        ),
        Ok(Err(Refusal::Failed(Error::Input(error)))) => {
            refused(StatusCode::UNPROCESSABLE_ENTITY, json!(error.diagnostics()))
        }
        Ok(Err(Refusal::Failed(error))) => {
            refused(StatusCode::UNPROCESSABLE_ENTITY, json!([{ "message": error.to_string() }]))
        }
        Err(_) => refused(
            StatusCode::INTERNAL_SERVER_ERROR,
            json!([{ "message": "this failed, which is a fault in tcsat" }]),
        ),
    }
}
