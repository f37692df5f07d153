//! Tests that run the real binary.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod dialects;
mod manual;
mod matches;
mod native;
mod solving;
mod support;
mod training;
