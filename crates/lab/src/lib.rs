//! Audit, transform and simulate inductive learners.
