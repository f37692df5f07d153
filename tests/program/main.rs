//! Tests that run the real binary.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod batches;
mod books;
mod dialects;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod folder;
mod levels;
mod losses;
mod manual;
mod matches;
mod native;
mod platforms;
mod playing;
mod reviews;
mod rules;
mod solving;
mod stored;
mod support;
mod tables;
mod training;
mod variants;
