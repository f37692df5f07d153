//! The handshake, in which the game, the level and the options are Hub's parameters.

use anyhow::{Context, Result};

use super::{Hub, required};
use crate::formats::hub::variants;
use crate::formats::words::pair;
use crate::platform::text::{joined, quoted};
use crate::player::OPTIONS;
use crate::protocol::session::Session;
use crate::protocol::{NAME, VERSION};

pub(super) fn declare(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    let param = |name: &str, value: &str, kind: &str| {
        hub.send(&format!("param name={name} {} type={kind}", pair("value", value)))
    };
    hub.send(&format!("id name={NAME} version={VERSION}"))?;
    let game = hub.player.game();
    // A game without a name in Hub is declared as the first one that has its goal.
    let same_goal = variants().into_iter().filter(|it| it.2 == game.goal());
    let variant = same_goal.min_by_key(|it| it.1 != game.variant()).map_or("", |it| it.0);
    param("variant", variant, &format!("enum {}", pair("values", &variant_names(" "))))?;
    param("level", &hub.player.level.to_string(), "string")?;
    for option in OPTIONS {
        let kind = match option.name {
            // The GUI asks for pondering with `go ponder`.
            "ponder" => continue,
            "threads" => "int min=1 max=256",
            "hash" => "int min=1 max=1048576",
            _ => "string",
        };
        param(option.name, &(option.get)(&hub.player), kind)?;
    }
    hub.send("wait")
}

pub(super) fn set(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    match (required(arguments, "name")?, required(arguments, "value")?) {
        ("variant", value) => {
            let found = variants().into_iter().find(|&(name, ..)| name == value);
            let (_, variant, goal) = found.with_context(|| {
                format!(
                    "unknown variant {}: the variants are {}",
                    quoted(value),
                    variant_names(", ")
                )
            })?;
            hub.player.new_game(variant, goal);
        }
        ("level", value) => hub.player.level = value.parse()?,
        (name, "true") => hub.player.set_option(name, "on")?,
        (name, "false") => hub.player.set_option(name, "off")?,
        (name, value) => hub.player.set_option(name, value)?,
    }
    Ok(())
}

fn variant_names(separator: &str) -> String {
    joined(variants().into_iter().map(|(name, ..)| name), separator)
}
