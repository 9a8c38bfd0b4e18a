//! HTTP on the loopback address. Each request is answered on a thread of its own, so none waits for another.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::json;
use tcsat_api::Error;

use crate::assets;
use crate::guard::{Keys, guard};
use crate::requests::{Refusal, Reply, Request};
use crate::session::{Session, Setup};

const MOST_REQUEST_BYTES: usize = 16 << 20;
const STACK_SIZE: usize = 16 << 20;

pub struct Server {
    listener: TcpListener,
    keys: Arc<Keys>,
    session: Arc<Session>,
}

impl Server {
    /// Port 0 takes any that is free.
    pub fn bind(port: u16, setup: Setup) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let keys = Arc::new(Keys::new(listener.local_addr()?.port())?);
        Ok(Self { listener, keys, session: Session::open(setup) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.keys.port, self.keys.token)
    }

    /// It leads to the [address](Self::address) once.
    pub fn address_for_opening(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.keys.port, self.keys.ticket)
    }

    /// Until the process ends.
    pub fn run(self) -> io::Result<()> {
        let (home, is_unused) = (format!("/{}/", self.keys.token), Arc::new(AtomicBool::new(true)));
        let target = home.clone();
        let admit_once = async move || match is_unused.swap(false, Ordering::Relaxed) {
            true => Redirect::to(&target).into_response(),
            false => {
                (StatusCode::FORBIDDEN, "Open the address that tcsat edit printed.").into_response()
            }
        };
        let router = Router::new()
            .route(&format!("/{}/", self.keys.ticket), get(admit_once))
            .route(&home, get(async || file(Path("index.html".to_owned())).await))
            .route(&format!("{home}{{name}}"), get(file))
            .route(&format!("{home}ask"), post(ask))
            .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(self.keys, guard))
            .with_state(self.session);
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_SIZE)
            .build()?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
        })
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
