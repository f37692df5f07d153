//! The dialects of the GUIs. The examples in `protocol.md` cover the plain exchanges.

mod gtp;
