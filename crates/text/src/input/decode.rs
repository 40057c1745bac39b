//! Tells by its first bytes what a stream is, and turns it into UTF-8.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::ContentFault;

/// How a saved model starts. No UTF-8 text starts with this byte.
pub const MODEL_SIGNATURE: &[u8; 8] = b"\x89tellset";
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// How much of a stream's start tells text from binary data.
const SAMPLE_BYTES: usize = 4 << 10;

/// Decompressed text, without its byte order mark. Invalid UTF-8 passes through.
pub type Text = Box<dyn Read + Send>;

/// A compressed format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
    Bzip2,
    Xz,
}

impl Compression {
    /// The format of a file that starts with `head`.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, 0x41 | 0x72, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ => None,
        }
    }
}

/// Whether the text of a source that starts with `head` is its stored bytes.
pub fn is_plain(head: &[u8]) -> bool {
    Compression::of(head).is_none() && !matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

pub(super) fn decode(mut stored: impl Read + Send + 'static) -> io::Result<Text> {
    let mut head = Vec::new();
    stored.by_ref().take(6).read_to_end(&mut head)?;
    let compression = Compression::of(&head);
    let stored = Cursor::new(head).chain(stored);
    let bytes: Text = match compression {
        None => Box::new(stored),
        Some(Compression::Gzip) => Box::new(Archive(flate2::read::MultiGzDecoder::new(stored))),
        Some(Compression::Zstd) => Box::new(Archive(zstd::Decoder::new(stored)?)),
        Some(Compression::Bzip2) => Box::new(Archive(bzip2::read::MultiBzDecoder::new(stored))),
        Some(Compression::Xz) => Box::new(Archive(lzma_rust2::XzReader::new(
            BufReader::new(stored),
            true,
        ))),
    };
    Ok(Box::new(
        DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes),
    ))
}

/// Puts a decompressor's errors in words that a user can act on.
struct Archive<R>(R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|cause| match cause.kind() {
            io::ErrorKind::Interrupted => cause,
            _ => io::Error::new(
                io::ErrorKind::InvalidData,
                format!("the archive is truncated or damaged ({cause})"),
            ),
        })
    }
}

/// Says why a stream that begins with `start` is no log.
pub fn check_start(start: &[u8]) -> Result<(), ContentFault> {
    if start.starts_with(MODEL_SIGNATURE) {
        Err(ContentFault::Model)
    } else if is_binary(start) {
        Err(ContentFault::Binary)
    } else {
        Ok(())
    }
}

/// Text has no NUL bytes, but for the single run of them that a crash or a truncation leaves.
fn is_binary(start: &[u8]) -> bool {
    let sample = &start[..start.len().min(SAMPLE_BYTES)];
    let runs = sample
        .windows(2)
        .filter(|pair| pair[0] != 0 && pair[1] == 0)
        .count();
    runs > 2 && runs > sample.iter().filter(|&&byte| byte == b'\n').count() / 4
}
