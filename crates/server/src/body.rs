//! Receiving a request's body before any handler sees it. A large one goes to disk as it arrives, and waits there for
//! its share of memory, so a slow sender holds up nobody.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::pin::pin;
use std::sync::Arc;

use axum::body::{Body, BodyDataStream, HttpBody};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use futures_util::StreamExt;
use lockgate_core::{Error, text};

use crate::api::Shared;
use crate::desk::Desk;
use crate::guard::is_for_anybody;
use crate::refusal::{Answer, Refusal};

/// A body of less than this stays in memory and waits for nothing, so a verdict never queues behind uploads.
const PIECE: usize = 64 << 10;
/// A sender that adds less than this counts as stalled, or one byte now and then would keep a connection for ever.
const PROGRESS: usize = 8 << 10;

pub async fn receive(State(desk): Shared, request: Request, next: Next) -> Answer {
    if request.body().is_end_stream() {
        return Ok(next.run(request).await);
    }
    let (head, body) = request.into_parts();
    let mut arriving = body.into_data_stream();
    let first = piece(&mut arriving, 0, &desk).await?;
    if first.len() < PIECE {
        return Ok(next.run(Request::from_parts(head, first.into())).await);
    } else if is_for_anybody(head.uri.path()) {
        return Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            text!("这个地址不接受上传。请查看 /openapi.json。", "this address takes no upload. See /openapi.json."),
        ));
    }
    let turn = crate::hooks::turn_to_upload(&desk, head.uri.path()).await?;
    let spool = desk.room.spools.clone().acquire_owned().await;
    let (file, length) = spooled(first, arriving, &desk).await?;
    let share = desk.room.memory.clone().acquire_many_owned(length.try_into().unwrap_or(u32::MAX)).await;
    // A handler's work goes on if its client leaves, so the share must be held by a task that does too.
    let handled = tokio::spawn(async move {
        let _held = (turn, spool, share);
        let body = desk.does(move |_| from_disk(file, length)).await?;
        Ok(next.run(Request::from_parts(head, body)).await)
    });
    handled.await.map_err(|_| Refusal::crashed())?
}

/// What follows the `before` bytes that have come. It is less than [`PIECE`] only at the body's end.
async fn piece(arriving: &mut BodyDataStream, before: usize, desk: &Desk) -> Answer<Vec<u8>> {
    let mut piece = Vec::new();
    while piece.len() < PIECE {
        let enough = PIECE.min(piece.len() + PROGRESS);
        let mut stalled = pin!(desk.room.loses_patience());
        while piece.len() < enough {
            let chunk = tokio::select! {
                biased;
                chunk = arriving.next() => chunk,
                () = &mut stalled => return Err(too_slow()),
            };
            let Some(chunk) = chunk else { return Ok(piece) };
            piece.extend_from_slice(&chunk.map_err(|error| Refusal::unread(error.to_string()))?);
            if before + piece.len() > desk.settings.upload_bytes {
                return Err(Refusal::too_large(desk.settings.upload_bytes));
            }
        }
    }
    Ok(piece)
}

/// A file with no name, and its length. It lies in the store's folder, since the system's temporary one may be memory.
async fn spooled(first: Vec<u8>, mut arriving: BodyDataStream, desk: &Arc<Desk>) -> Answer<(File, usize)> {
    let create = |desk: &Desk| {
        let folder = desk.runs.folder();
        fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).map_err(unwritable)
    };
    let mut file = desk.does(create).await?;
    let mut next = first;
    let mut length = 0;
    loop {
        let is_last = next.len() < PIECE;
        length += next.len();
        file = desk.does(move |_| file.write_all(&next).map(|()| file).map_err(unwritable)).await?;
        if is_last {
            return Ok((file, length));
        }
        next = piece(&mut arriving, length, desk).await?;
    }
}

/// In one block of the right size. One that grows leaves its smaller selves behind, and doubles what an upload takes.
fn from_disk(mut file: File, length: usize) -> Answer<Body> {
    let mut bytes = Vec::with_capacity(length);
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(unwritable)?;
    Ok(bytes.into())
}

fn too_slow() -> Refusal {
    let message = text!(
        "请求没有传完就停住了。请检查网络后重试。",
        "the request stalled before its end. Check the connection, and send it again."
    );
    Refusal::new(StatusCode::REQUEST_TIMEOUT, message)
}

fn unwritable(error: io::Error) -> Refusal {
    Error::Store(text!(
        "无法在存储的文件夹中暂存上传的文件：{error}。请腾出空间，或给它写入权限。",
        "cannot keep an upload in the store's folder: {error}. Free some space, or make it writable."
    ))
    .into()
}
