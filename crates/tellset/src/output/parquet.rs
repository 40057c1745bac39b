//! Arrow batches as a Parquet file.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, Encoding};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use tellset_mine::template::TemplateId;
use tellset_text::input::{Progress, Source};

use super::arrow::BATCH_ROWS;
use super::{Totals, each_batch};
use crate::error::{Error, Result};
use crate::model::Model;

/// A row group is held in memory until it has about this many bytes.
const ROW_GROUP_BYTES: usize = 32 << 20;

/// A column of values gives up its dictionary at this size, since they seldom repeat.
const DICTIONARY_BYTES: usize = 128 << 10;
/// Most columns are nearly empty, and small pages would cost more than their values.
const PAGE_ROWS: usize = 256 << 10;
const BATCHES_AHEAD: usize = 2;

/// Reads the records on this thread, and encodes them on another.
pub(super) fn write(
    model: &Model,
    sources: &[Source],
    only: &[TemplateId],
    progress: &Progress,
    out: &mut dyn Write,
) -> Result<Totals> {
    std::thread::scope(|scope| {
        let (batches, to_encode) = mpsc::sync_channel(BATCHES_AHEAD);
        let (encoded, pieces) = mpsc::channel();
        let encoder = scope.spawn(move || encode(to_encode, encoded));
        let mut put = |piece: Vec<u8>| out.write_all(&piece).map_err(Error::Write);
        let totals = each_batch(model, sources, only, progress, |batch| {
            // The encoder hangs up only on an error, which is the one to report.
            batches.send(batch).map_err(|_| Error::Cancelled)?;
            pieces.try_iter().try_for_each(&mut put)
        });
        drop(batches);
        let ended = encoder
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let footer = ended.map_err(|cause| Error::Write(io::Error::other(cause)))?;
        // Without its footer, nobody takes a part of the file for the whole.
        let totals = totals?;
        pieces.into_iter().chain([footer]).try_for_each(put)?;
        out.flush().map_err(Error::Write)?;
        Ok(totals)
    })
}

/// Sends the file on in pieces, but for the last, which it returns.
fn encode(
    batches: Receiver<RecordBatch>,
    pieces: Sender<Vec<u8>>,
) -> Result<Vec<u8>, ParquetError> {
    let mut batches = batches.into_iter().peekable();
    let Some(schema) = batches.peek().map(RecordBatch::schema) else {
        return Ok(Vec::new());
    };
    let mut writer = ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties(&schema)))?;
    for batch in batches {
        writer.write(&batch)?;
        if writer.memory_size() > ROW_GROUP_BYTES {
            writer.flush()?;
        }
        // Nobody listens after an error.
        let _ = pieces.send(std::mem::take(writer.inner_mut()));
    }
    writer.into_inner()
}

fn properties(schema: &Schema) -> WriterProperties {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_write_batch_size(BATCH_ROWS)
        .set_data_page_row_count_limit(PAGE_ROWS);
    for field in schema.fields() {
        let column = || field.name().as_str().into();
        properties = match field.data_type() {
            // Differences are quicker than a dictionary, and smaller for lines, times and ids.
            DataType::Int64 | DataType::Timestamp(..) | DataType::Duration(_) => properties
                .set_column_dictionary_enabled(column(), false)
                .set_column_encoding(column(), Encoding::DELTA_BINARY_PACKED),
            _ if matches!(field.name().as_str(), "id" | "template") => properties,
            _ => properties.set_column_dictionary_page_size_limit(column(), DICTIONARY_BYTES),
        };
    }
    properties.build()
}
