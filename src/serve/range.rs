//! Sends a file, or the range of it that is asked for, as a player does to seek in a video.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_range_header::{RangeUnsatisfiableError, parse_range_header};

const CHUNK_BYTES: u64 = 1 << 20;

pub enum Payload {
    Bytes(Vec<u8>),
    /// It is sent in pieces, since it may be a video or an archive.
    File(File),
}

/// The `Range` of a request, if it counts. No answer has a validator, so `If-Range` never holds.
pub fn asked(request: &HeaderMap) -> Option<&str> {
    request.get(header::RANGE).filter(|_| !request.contains_key(header::IF_RANGE))?.to_str().ok()
}

impl Payload {
    /// The whole is sent for a `range` that is malformed or has several parts, as HTTP allows.
    pub fn send(self, range: Option<&str>) -> Response {
        self.try_to_send(range)
            .unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
    }

    fn try_to_send(self, range: Option<&str>) -> io::Result<Response> {
        let size = match &self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(file) => file.metadata()?.len(),
        };
        let ranges = range.map(|range| parse_range_header(range)?.validate(size));
        let (status, part, content_range) = match ranges.as_ref().map(Result::as_deref) {
            Some(Ok([only])) => {
                let (first, last) = (*only.start(), *only.end());
                (StatusCode::PARTIAL_CONTENT, first..last + 1, Some(format!("{first}-{last}")))
            }
            Some(Err(RangeUnsatisfiableError::Unsatisfiable)) => {
                (StatusCode::RANGE_NOT_SATISFIABLE, 0..0, Some("*".to_owned()))
            }
            _ => (StatusCode::OK, 0..size, None),
        };
        let headers = [
            (header::ACCEPT_RANGES, "bytes".to_owned()),
            (header::CONTENT_LENGTH, (part.end - part.start).to_string()),
        ];
        let content_range =
            content_range.map(|part| [(header::CONTENT_RANGE, format!("bytes {part}/{size}"))]);
        Ok((status, headers, content_range, self.body(part)?).into_response())
    }

    fn body(self, part: Range<u64>) -> io::Result<Body> {
        let mut file = match self {
            Self::Bytes(bytes) => {
                let bytes = axum::body::Bytes::from(bytes);
                return Ok(bytes.slice(part.start as usize..part.end as usize).into());
            }
            Self::File(file) => file,
        };
        file.seek(SeekFrom::Start(part.start))?;
        let mut rest = file.take(part.end - part.start);
        let chunks = std::iter::from_fn(move || {
            let mut chunk = Vec::new();
            match rest.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk) {
                Ok(0) => None,
                read => Some(read.map(|_| chunk)),
            }
        });
        Ok(Body::from_stream(futures_util::stream::iter(chunks)))
    }
}
