//! One program serves every target, so that the engine is built once.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|input: &[u8]| negaply::fuzz(&TARGET, input));
