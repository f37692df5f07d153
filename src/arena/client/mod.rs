//! The controller's side of each protocol. A client only spells and reads; it keeps no time.

mod dxp;
mod framing;
mod gtp;
mod hub;
mod interface;
mod native;
mod nboard;
#[cfg(test)]
mod tests;

use anyhow::Result;

use super::spec::{EngineSpec, Protocol};

pub(super) use self::interface::{Channel, Client, Conditions, Fault, Start, Turn};

/// The client for `spec`, unless its protocol cannot express what the spec or the match asks for.
pub(super) fn for_spec(spec: &EngineSpec, conditions: Conditions) -> Result<Box<dyn Client>> {
    Ok(match spec.protocol {
        Protocol::Native => Box::new(native::Native::new(spec, conditions)),
        Protocol::Gtp => Box::new(gtp::Gtp::new(spec, conditions)?),
        Protocol::NBoard => Box::new(nboard::NBoard::new(spec, conditions)?),
        Protocol::Hub => Box::new(hub::Hub::new(spec, conditions)?),
        Protocol::Dxp => Box::new(dxp::Dxp::new(spec, conditions)?),
    })
}
