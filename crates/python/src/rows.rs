//! Strings and columns from Python, as blocks of rows and as the text of a log.

use std::borrow::Cow;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use arrow_array::builder::{ArrayBuilder, LargeBinaryBuilder};
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyIterator, PyString};
use tellset::Source;
use tellset::input::Stream;

use crate::arrow::import_array;

/// A block of strings is full at this size, line breaks included.
const BLOCK_BYTES: usize = 512 << 10;
/// So few rows stay in the processor's cache between being joined and being read.
const ROWS_AT_ONCE: usize = 512;

/// The bytes of one line, which are none for a null.
pub fn line<'a>(item: &'a Bound<'_, PyAny>) -> PyResult<Cow<'a, [u8]>> {
    if let Ok(text) = item.cast::<PyString>() {
        if let Ok(text) = text.to_str() {
            return Ok(text.as_bytes().into());
        }
        let bytes = text.call_method1("encode", ("utf-8", "surrogateescape"))?;
        return Ok(bytes.cast::<PyBytes>()?.as_bytes().to_vec().into());
    }
    if let Ok(bytes) = item.cast::<PyBytes>() {
        return Ok(bytes.as_bytes().into());
    }
    let kind = item.get_type().name()?;
    let is_nan = item.cast::<PyFloat>().is_ok_and(|f| f.value().is_nan());
    if item.is_none() || is_nan || kind == "NAType" {
        return Ok(Cow::Borrowed(b""));
    }
    let fault = format!("a line is str, bytes or None, not {kind}");
    Err(PyTypeError::new_err(fault))
}

/// Some rows of text.
#[derive(Clone)]
pub struct Block(ArrayRef);

impl Block {
    /// Calls `visit` with each row, less one line break at its end. A null is empty.
    pub fn each_row(&self, mut visit: impl FnMut(&[u8])) {
        fn each<'a, T: AsRef<[u8]> + ?Sized + 'a>(
            rows: impl IntoIterator<Item = Option<&'a T>>,
            visit: &mut impl FnMut(&[u8]),
        ) {
            for row in rows {
                let row = row.map_or(&[][..], T::as_ref);
                visit(row.strip_suffix(b"\n").unwrap_or(row));
            }
        }
        match self.0.data_type() {
            DataType::Utf8 => each(self.0.as_string::<i32>(), &mut visit),
            DataType::LargeUtf8 => each(self.0.as_string::<i64>(), &mut visit),
            DataType::Utf8View => each(self.0.as_string_view(), &mut visit),
            DataType::Binary => each(self.0.as_binary::<i32>(), &mut visit),
            DataType::LargeBinary => each(self.0.as_binary::<i64>(), &mut visit),
            DataType::BinaryView => each(self.0.as_binary_view(), &mut visit),
            _ => (0..self.0.len()).for_each(|_| visit(b"")),
        }
    }

    fn of_array(array: &Bound<'_, PyAny>) -> PyResult<Self> {
        use DataType::{Binary, BinaryView, LargeBinary, LargeUtf8, Utf8, Utf8View};
        let array = import_array(array)?;
        match array.data_type() {
            Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView => Ok(Self(array)),
            // Data frames give a column without values any type.
            _ if array.logical_null_count() == array.len() => Ok(Self(array)),
            other => Err(PyTypeError::new_err(format!(
                "a column holds strings or bytes, not {other}"
            ))),
        }
    }
}

/// A source, as `tellset._sources` has sorted it.
#[derive(FromPyObject)]
pub enum Input<'py> {
    #[pyo3(from_item_all)]
    Files { paths: Vec<std::path::PathBuf> },
    #[pyo3(from_item_all)]
    Strings { strings: Bound<'py, PyIterator> },
    #[pyo3(from_item_all)]
    Column { arrays: Bound<'py, PyIterator> },
}

impl Input<'_> {
    /// The next rows. Files have none.
    pub fn next_block(&mut self) -> PyResult<Option<Block>> {
        match self {
            Self::Files { .. } => Ok(None),
            Self::Column { arrays } => arrays.next().map(|a| Block::of_array(&a?)).transpose(),
            Self::Strings { strings } => {
                strings.py().check_signals()?;
                let mut block = LargeBinaryBuilder::new();
                for item in strings {
                    block.append_value(line(&item?)?);
                    if block.values_slice().len() + block.len() >= BLOCK_BYTES {
                        break;
                    }
                }
                Ok((!block.is_empty()).then(|| Block(Arc::new(block.finish()))))
            }
        }
    }

    pub fn blocks(&mut self) -> PyResult<Vec<Block>> {
        std::iter::from_fn(|| self.next_block().transpose()).collect()
    }
}

/// A source that can be read once, with a line for each row of `blocks`.
pub fn source(blocks: impl Iterator<Item = io::Result<Block>> + Send + 'static) -> Source {
    let slices = blocks.flat_map(|block| -> Box<dyn Iterator<Item = _> + Send> {
        match block {
            Err(cause) => Box::new(std::iter::once(Err(cause))),
            Ok(Block(rows)) => Box::new((0..rows.len()).step_by(ROWS_AT_ONCE).map(move |start| {
                Ok(Block(
                    rows.slice(start, ROWS_AT_ONCE.min(rows.len() - start)),
                ))
            })),
        }
    });
    let text = io::Cursor::default();
    let joined = Box::new(Joined { slices, text });
    Source::Stream(Arc::new(Once(Mutex::new(Some(joined)))))
}

struct Once(Mutex<Option<Box<dyn Read + Send>>>);

impl std::fmt::Debug for Once {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name())
    }
}

impl Stream for Once {
    fn name(&self) -> String {
        "the lines".to_owned()
    }

    fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        let reader = self.0.lock().ok().and_then(|mut reader| reader.take());
        reader.ok_or_else(|| io::Error::other("they have been read already"))
    }
}

struct Joined<I> {
    slices: I,
    text: io::Cursor<Vec<u8>>,
}

impl<I: Iterator<Item = io::Result<Block>>> Read for Joined<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64
            && let Some(slice) = self.slices.next().transpose()?
        {
            self.text.set_position(0);
            let text = self.text.get_mut();
            text.clear();
            slice.each_row(|row| {
                text.extend_from_slice(row);
                text.push(b'\n');
            });
        }
        self.text.read(buffer)
    }
}
