//! Arrow batches as a Parquet file.

use std::io::{self, Write};

use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;

use super::{Totals, each_batch};
use crate::{Error, Model, Progress, Result, Source, TemplateId};

/// A row group is held in memory until it has about this many bytes.
const ROW_GROUP_BYTES: usize = 32 << 20;

fn failed(cause: ParquetError) -> Error {
    Error::Write(io::Error::other(cause))
}

pub(super) fn write(
    model: &Model,
    sources: &[Source],
    only: &[TemplateId],
    progress: &Progress,
    out: &mut dyn Write,
) -> Result<Totals> {
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .build();
    // The writer fills a buffer, since it takes only an output that may cross threads.
    let mut writer: Option<ArrowWriter<Vec<u8>>> = None;
    let totals = each_batch(model, sources, only, progress, |batch| {
        let writer = match &mut writer {
            Some(writer) => writer,
            None => writer.insert(
                ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.clone()))
                    .map_err(failed)?,
            ),
        };
        writer.write(&batch).map_err(failed)?;
        if writer.memory_size() > ROW_GROUP_BYTES {
            writer.flush().map_err(failed)?;
        }
        out.write_all(&std::mem::take(writer.inner_mut()))
            .map_err(Error::Write)
    })?;
    let rest = writer.map(ArrowWriter::into_inner).transpose();
    out.write_all(&rest.map_err(failed)?.unwrap_or_default())
        .and_then(|()| out.flush())
        .map_err(Error::Write)?;
    Ok(totals)
}
