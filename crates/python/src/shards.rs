//! What the workers of a cluster hand on: summaries as bytes, without templates.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use tellset::{Miner, Shard};

use crate::errors::Raise;
use crate::options::options;
use crate::rows::Input;

/// The summary of rows of which none continues another, so that it matters not where they are cut.
#[pyfunction]
pub fn shard_of_rows(mut input: Input<'_>, keywords: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    let (py, options) = (keywords.py(), options(keywords)?);
    let mut miner = Miner::new(&options.settings, options.memory).map_err(Raise::raise)?;
    while let Some(block) = input.next_block()? {
        py.detach(|| {
            block.each_row(|row| {
                miner.end_record();
                // An empty text would not count as a line.
                miner.add(if row.is_empty() { b"\n" } else { row });
            })
        });
    }
    py.detach(|| miner.into_shard().to_bytes())
        .map_err(Raise::raise)
}

/// Merges `shards`, one at a time, in their order.
#[pyfunction]
pub fn merge_shards(shards: &Bound<'_, PyAny>, keywords: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    let (py, options) = (keywords.py(), options(keywords)?);
    let nothing = Miner::new(&options.settings, options.memory).map_err(Raise::raise)?;
    let mut all = nothing.into_shard();
    for shard in shards.try_iter()? {
        let shard: PyBackedBytes = shard?.extract()?;
        py.detach(|| all.merge(Shard::from_bytes(&shard)?, options.memory))
            .map_err(Raise::raise)?;
    }
    py.detach(|| all.to_bytes()).map_err(Raise::raise)
}
