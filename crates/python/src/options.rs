//! Keyword arguments, and those of every call that learns from a log.

use std::num::NonZeroUsize;

use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tellset::{Options, Secrets, Settings};
use tellset_core::Probability;

use crate::errors::setting;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keywords {
    header: Option<String>,
    message_key: Option<String>,
    record_start: Option<String>,
    value_patterns: Option<Vec<String>>,
    threads: Option<NonZeroUsize>,
    memory: Option<usize>,
    #[serde(default)]
    reveal: bool,
}

/// Reads a dictionary of keyword arguments, and names the one that is wrong.
pub fn keywords<T: DeserializeOwned>(given: &Bound<'_, PyAny>) -> PyResult<T> {
    let mut reader = pythonize::Depythonizer::from_object(given);
    serde_path_to_error::deserialize(&mut reader).map_err(setting)
}

pub fn options(given: &Bound<'_, PyAny>) -> PyResult<Options> {
    let given: Keywords = keywords(given)?;
    Ok(Options {
        settings: Settings {
            header: given.header,
            message_key: given.message_key,
            record_start: given.record_start,
            value_patterns: given.value_patterns.unwrap_or_default(),
        },
        threads: given.threads,
        memory: given.memory.unwrap_or(Options::DEFAULT_MEMORY),
        secrets: if given.reveal {
            Secrets::Revealed
        } else {
            Secrets::Masked
        },
        ..Options::default()
    })
}

pub fn probability(name: &str, value: Option<f64>) -> PyResult<Option<Probability>> {
    let checked = value.map(Probability::new).transpose();
    checked.map_err(|cause| setting(format_args!("{name}: {cause}")))
}
