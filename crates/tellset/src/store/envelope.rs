//! The outer layer of a model file: signature, version, length, checksum and compression.

use std::io::{self, BufWriter, Read, Write};

use serde::Serialize;
use tellset_text::input::MODEL_SIGNATURE;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Damage, ModelFault};

const VERSION: u32 = 3;
const HEAD_BYTES: usize = 28;
/// The most that a model's contents may take before compression.
const LARGEST: usize = 1 << 30;

const TOO_LARGE: ModelFault = ModelFault::TooLarge { gib: LARGEST >> 30 };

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
pub(super) fn seal(contents: &impl Serialize) -> Result<Vec<u8>, ModelFault> {
    // Uncompressed, the contents can outgrow the memory budget. But the frame must state their size.
    let mut size = Size(0);
    rmp_serde::encode::write_named(&mut size, contents).map_err(io::Error::other)?;
    if size.0 > LARGEST {
        return Err(TOO_LARGE);
    }
    let mut encoder = zstd::Encoder::new(Vec::new(), 1)?;
    encoder.set_pledged_src_size(Some(size.0 as u64))?;
    let mut packed = BufWriter::new(encoder);
    rmp_serde::encode::write_named(&mut packed, contents).map_err(io::Error::other)?;
    let body = packed.into_inner().map_err(io::Error::from)?.finish()?;
    let parts: [&[u8]; 5] = [
        MODEL_SIGNATURE,
        &VERSION.to_le_bytes(),
        &(body.len() as u64).to_le_bytes(),
        &xxh3_64(&body).to_le_bytes(),
        &body,
    ];
    Ok(parts.concat())
}

/// The version and the compressed body of `file`, once all that surrounds it has been checked.
pub(super) fn verify(mut file: impl Read) -> Result<(u32, Vec<u8>), ModelFault> {
    let mut head = Vec::new();
    file.by_ref()
        .take(HEAD_BYTES as u64)
        .read_to_end(&mut head)?;
    let number = |bytes: &[u8]| {
        let append = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        bytes.iter().rev().fold(0, append)
    };
    match head.len() {
        0 => return Err(ModelFault::Empty),
        _ if head.iter().zip(MODEL_SIGNATURE).any(|(a, b)| a != b) => {
            return Err(ModelFault::Foreign);
        }
        1..HEAD_BYTES => return Err(Damage::CutShort.into()),
        _ => {}
    }
    let version = number(&head[8..12]) as u32;
    match version {
        0 => return Err(Damage::NoVersion.into()),

        1..=VERSION => {}
        newer => {
            return Err(ModelFault::Newer {
                found: newer,
                known: VERSION,
            });
        }
    }
    let length = number(&head[12..20]);
    if length > LARGEST as u64 {
        return Err(TOO_LARGE);
    }
    let mut body = Vec::new();
    match (file.take(length + 1).read_to_end(&mut body)? as u64).cmp(&length) {
        std::cmp::Ordering::Less => Err(Damage::CutShort.into()),
        std::cmp::Ordering::Greater => Err(Damage::TooLong.into()),
        _ if xxh3_64(&body) != number(&head[20..]) => Err(Damage::Checksum.into()),
        _ => Ok((version, body)),
    }
}

/// The version of `file`, and the MessagePack that it holds.
pub(super) fn unwrap(file: impl Read) -> Result<(u32, Vec<u8>), ModelFault> {
    let (version, body) = verify(file)?;
    match zstd::zstd_safe::get_frame_content_size(&body) {
        Ok(Some(size)) if size > LARGEST as u64 => Err(TOO_LARGE),
        Ok(Some(size)) => match zstd::bulk::decompress(&body, size as usize) {
            Ok(packed) => Ok((version, packed)),
            Err(cause) => Err(Damage::Encoding(cause.into()).into()),
        },
        _ => Err(Damage::NoSize.into()),
    }
}
