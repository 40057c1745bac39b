//! The library's errors as the exceptions of `tellset.errors`.

use std::fmt::Display;
use std::io::ErrorKind;

use pyo3::prelude::*;
use tellset::Error;
use tellset::error::{self, ExactError, InvalidId};
use tellset_core::run::RunError;

pyo3::import_exception!(tellset.errors, InputError);
pyo3::import_exception!(tellset.errors, LearnerError);
pyo3::import_exception!(tellset.errors, MissingFileError);
pyo3::import_exception!(tellset.errors, ModelError);
pyo3::import_exception!(tellset.errors, FileError);
pyo3::import_exception!(tellset.errors, SettingError);

/// An error that has an exception.
pub trait Raise {
    fn raise(self) -> PyErr;
}

pub fn setting(cause: impl Display) -> PyErr {
    SettingError::new_err(cause.to_string())
}

impl Raise for Error {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::Read { cause, .. } if cause.kind() == ErrorKind::NotFound => {
                MissingFileError::new_err(message)
            }
            // These are refusals of the content, not failures of the system.
            Self::Read { cause, .. } if cause.kind() == ErrorKind::Other => {
                InputError::new_err(message)
            }
            Self::Read { .. } => FileError::new_err(message),
            Self::Write(cause) => FileError::new_err(format!("{message}: {cause}")),
            Self::Model { .. } => ModelError::new_err(message),
            Self::Output { .. } => FileError::new_err(message),
            Self::Setting(_) => setting(message),
            Self::Exact(error) => error.raise(),
            _ => InputError::new_err(message),
        }
    }
}

impl Raise for ExactError {
    fn raise(self) -> PyErr {
        match self {
            Self::Input(error) => error.raise(),
            Self::Write(cause) => Error::Write(cause).raise(),
            Self::Data { .. } => InputError::new_err(self.to_string()),
            _ => setting(self),
        }
    }
}

impl Raise for error::InputError {
    fn raise(self) -> PyErr {
        Error::from(self).raise()
    }
}

impl Raise for InvalidId {
    fn raise(self) -> PyErr {
        setting(self)
    }
}

impl Raise for RunError {
    fn raise(self) -> PyErr {
        match self {
            Self::Settings(_) | Self::Parameter(_) | Self::Notation(_) => setting(self),
            _ => InputError::new_err(self.to_string()),
        }
    }
}

impl Raise for tellset_lab::Error {
    fn raise(self) -> PyErr {
        match self {
            // A Python learner's own exception, with its traceback, says the most.
            Self::Learner { context, cause } => match cause.downcast::<PyErr>() {
                Ok(own) => {
                    // Without the note it is still the right exception.
                    let _ = Python::attach(|py| own.add_note(py, context));
                    *own
                }
                Err(cause) => LearnerError::new_err(format!("{context}: {cause}")),
            },
            Self::Invalid(_) | Self::Unsuitable(_) => setting(self),
            _ => LearnerError::new_err(self.to_string()),
        }
    }
}
