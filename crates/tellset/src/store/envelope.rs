//! The outer layer of a model file: signature, version, length, checksum and compression.

use std::io::{self, BufWriter, Read, Write};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

/// No UTF-8 text starts with this byte.
pub(super) const SIGNATURE: &[u8; 8] = b"\x89tellset";
const VERSION: u32 = 2;
const HEAD_BYTES: usize = 28;
/// The most that a model's contents may take before compression.
const LARGEST: usize = 1 << 30;

/// Why bytes are not accepted as a model.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("this is empty, and no tellset model")]
    Empty,
    #[error("this is no tellset model")]
    Foreign,
    #[error(
        "the model has format version {0}, and this tellset reads up to version {VERSION}: \
         upgrade tellset"
    )]
    Newer(u32),
    #[error("the model is damaged: {0}")]
    Damaged(String),
    #[error("the model is larger than the limit of {} GiB", LARGEST >> 30)]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(super) fn damaged(cause: impl ToString) -> Refusal {
    Refusal::Damaged(cause.to_string())
}

/// Counts the bytes that are written to it.
struct Size(usize);

impl Write for Size {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The file that holds `contents`.
pub(super) fn seal(contents: &impl Serialize) -> Result<Vec<u8>, Refusal> {
    // Uncompressed, the contents can outgrow the memory budget. But the frame must state their size.
    let mut size = Size(0);
    rmp_serde::encode::write_named(&mut size, contents).map_err(io::Error::other)?;
    if size.0 > LARGEST {
        return Err(Refusal::TooLarge);
    }
    let mut encoder = zstd::Encoder::new(Vec::new(), 1)?;
    encoder.set_pledged_src_size(Some(size.0 as u64))?;
    let mut packed = BufWriter::new(encoder);
    rmp_serde::encode::write_named(&mut packed, contents).map_err(io::Error::other)?;
    let body = packed.into_inner().map_err(io::Error::from)?.finish()?;
    let parts: [&[u8]; 5] = [
        SIGNATURE,
        &VERSION.to_le_bytes(),
        &(body.len() as u64).to_le_bytes(),
        &xxh3_64(&body).to_le_bytes(),
        &body,
    ];
    Ok(parts.concat())
}

/// The compressed body of `file`, once all that surrounds it has been checked.
pub(super) fn verify(mut file: impl Read) -> Result<Vec<u8>, Refusal> {
    let mut head = Vec::new();
    file.by_ref()
        .take(HEAD_BYTES as u64)
        .read_to_end(&mut head)?;
    let number = |bytes: &[u8]| {
        let append = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        bytes.iter().rev().fold(0, append)
    };
    match head.len() {
        0 => return Err(Refusal::Empty),
        _ if head.iter().zip(SIGNATURE).any(|(a, b)| a != b) => return Err(Refusal::Foreign),
        1..HEAD_BYTES => return Err(damaged("it is cut short")),
        _ => {}
    }
    match number(&head[8..12]) as u32 {
        0 => return Err(damaged("it has no version")),
        // Version 2 only adds what may be absent.
        1..=VERSION => {}
        newer => return Err(Refusal::Newer(newer)),
    }
    let length = number(&head[12..20]);
    if length > LARGEST as u64 {
        return Err(Refusal::TooLarge);
    }
    let mut body = Vec::new();
    match (file.take(length + 1).read_to_end(&mut body)? as u64).cmp(&length) {
        std::cmp::Ordering::Less => Err(damaged("it is cut short")),
        std::cmp::Ordering::Greater => Err(damaged("it is longer than it was written")),
        _ if xxh3_64(&body) != number(&head[20..]) => Err(damaged("its checksum does not match")),
        _ => Ok(body),
    }
}

/// The MessagePack that `file` holds.
pub(super) fn unwrap(file: impl Read) -> Result<Vec<u8>, Refusal> {
    let body = verify(file)?;
    match zstd::zstd_safe::get_frame_content_size(&body) {
        Ok(Some(size)) if size > LARGEST as u64 => Err(Refusal::TooLarge),
        Ok(Some(size)) => zstd::bulk::decompress(&body, size as usize).map_err(damaged),
        _ => Err(damaged("it does not state its size")),
    }
}
