//! Turns raw logs into templates and typed fields, with no configuration.
