//! Passes Arrow data to and from Python without a copy, by the PyCapsule interface.

use std::ffi::CStr;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi, to_ffi};
use arrow_array::{Array, ArrayRef, RecordBatch, StructArray, make_array};
use arrow_schema::{ArrowError, Schema};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::errors::InputError;

const SCHEMA: &CStr = c"arrow_schema";
const ARRAY: &CStr = c"arrow_array";

type Capsules<'py> = (Bound<'py, PyCapsule>, Bound<'py, PyCapsule>);

fn refused(cause: ArrowError) -> PyErr {
    InputError::new_err(cause.to_string())
}

fn schema_in<'a>(capsule: &'a Bound<'_, PyCapsule>) -> PyResult<&'a FFI_ArrowSchema> {
    // SAFETY: a capsule of this name holds an ArrowSchema for as long as it lives.
    Ok(unsafe { capsule.pointer_checked(Some(SCHEMA))?.cast().as_ref() })
}

pub fn import_schema(schema: &Bound<'_, PyAny>) -> PyResult<Schema> {
    let capsule = schema.call_method0("__arrow_c_schema__")?.cast_into()?;
    Schema::try_from(schema_in(&capsule)?).map_err(refused)
}

pub fn import_array(array: &Bound<'_, PyAny>) -> PyResult<ArrayRef> {
    let (schema, array): Capsules<'_> = array.call_method0("__arrow_c_array__")?.extract()?;
    let (schema, array) = (schema_in(&schema)?, array.pointer_checked(Some(ARRAY))?);
    // SAFETY: a capsule of this name holds an ArrowArray of that schema, which may be moved out.
    let data = unsafe { from_ffi(FFI_ArrowArray::from_raw(array.cast().as_ptr()), schema) };
    data.map(make_array).map_err(refused)
}

/// Rows that `pyarrow.record_batch` takes.
#[pyclass(frozen, module = "tellset._native")]
pub struct Batch(pub RecordBatch);

#[pymethods]
impl Batch {
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Py<PyAny>>,
    ) -> PyResult<Capsules<'py>> {
        // The interface lets a producer pass over the request.
        drop(requested_schema);
        let data = StructArray::from(self.0.clone()).into_data();
        let (array, schema) = to_ffi(&data).map_err(refused)?;
        Ok((
            PyCapsule::new_with_value(py, schema, SCHEMA)?,
            PyCapsule::new_with_value(py, array, ARRAY)?,
        ))
    }
}
