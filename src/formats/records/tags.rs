//! What the tags of PGN and PDN mean.

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::builder::{RecordBuilder, Start};
use super::record::tidy;
use crate::engine::Variant;
use crate::formats::rows;
use crate::game::Goal;
use crate::platform::text::quoted;

/// Tags beyond so many are not kept, as no real game has them.
const MAX_OTHERS: usize = 100;

/// The words of a `Variant` tag that mean playing to lose, and those that name no game.
const LOSING_WORDS: [&str; 6] =
    ["losing", "poddavki", "anti", "antidraughts", "giveaway", "suicide"];
const PLAIN_WORDS: [&str; 9] =
    ["standard", "normal", "xot", "from", "position", "draughts", "checkers", "8x8", "10x10"];

/// The names of PDN's other games, for the message where the catalogue lacks one.
const OTHER_TYPES: [(&str, &str); 9] = [
    ("0", "chess"),
    ("23", "American pool checkers"),
    ("24", "Spanish draughts"),
    ("27", "Canadian draughts"),
    ("28", "Portuguese draughts"),
    ("29", "Czech draughts"),
    ("30", "Turkish draughts"),
    ("31", "Thai draughts"),
    ("41", "Spantsiretti"),
];

pub(super) fn take_tag(builder: &mut RecordBuilder, name: &str, value: &str) -> Result<()> {
    let tags = &mut builder.tags;
    match &*name.to_ascii_lowercase() {
        "black" => tags.names.black = tidy(value),
        "white" => tags.names.white = tidy(value),
        "p1" => builder.players[0] = Some(tidy(value)),
        "p2" => builder.players[1] = Some(tidy(value)),
        "event" => tags.event = tidy(value),
        "site" => tags.site = tidy(value),
        "round" => tags.round = tidy(value),
        "date" if tags.date.is_empty() => tags.date = tidy(value),
        "result" => builder.add_result(value),
        "date" | "setup" => {}
        "fen" | "gametype" | "variant" if value.trim().is_empty() => {}
        "fen" if value.contains('/') => {
            builder.start = Some(Start::Othello(rows::read(value.trim())?));
        }
        "fen" => builder.start = Some(Start::Text(value.trim().into())),
        "gametype" => take_game_type(builder, value),
        "variant" => take_variant(builder, value)?,
        _ if tags.others.len() < MAX_OTHERS => tags.others.push((name.into(), tidy_other(value))),
        _ if tags.remarks.is_empty() => {
            tags.remarks.push(format!("only {MAX_OTHERS} of its further tags are kept"));
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn name_opening(builder: &mut RecordBuilder, name: &str) {
    if builder.tags.others.is_empty() {
        builder.tags.others.push(("Opening".into(), tidy_other(name)));
    }
}

fn tidy_other(value: &str) -> String {
    value.trim().replace(char::is_control, " ")
}

fn take_game_type(builder: &mut RecordBuilder, value: &str) {
    let number = value.split(',').next().unwrap_or(value).trim();
    let found = Variant::ALL.into_iter().find_map(|variant| {
        let spec = variant.spec();
        let mut types = spec.other_game_types.iter().copied().chain([(spec.game_type, Goal::Win)]);
        types
            .find(|it| !number.is_empty() && it.0.eq_ignore_ascii_case(number))
            .map(|(_, goal)| (variant, goal))
    });
    match found {
        Some((variant, goal)) => {
            builder.variant = builder.variant.filter(|_| builder.is_named).or(Some(variant));
            builder.is_losing |= goal == Goal::Lose;
        }
        None => builder.unsupported = Some(unsupported(number)),
    }
}

fn unsupported(number: &str) -> Error {
    match OTHER_TYPES.iter().find(|it| it.0 == number) {
        Some((_, name)) => anyhow!("{name} (GameType {number}) is not supported"),
        None => anyhow!("the GameType {} is not supported", quoted(number)),
    }
}

/// Sites spell a game in several words, as in `American/English`. All of them must agree on it.
fn take_variant(builder: &mut RecordBuilder, value: &str) -> Result<()> {
    let (text, mut named) = (value.trim().to_lowercase(), None);
    let unsupported = || format!("the variant {} is not supported", quoted(value));
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if LOSING_WORDS.contains(&word) {
            builder.is_losing = true;
        } else if !PLAIN_WORDS.contains(&word) {
            let variant: Variant = word.parse().ok().with_context(unsupported)?;
            ensure!(named.replace(variant).is_none_or(|it| it == variant), unsupported());
        }
    }
    // One of the plain words is a game's name when it stands alone.
    if let Some(variant) = named.or(text.parse().ok()) {
        (builder.variant, builder.is_named) = (Some(variant), true);
    }
    Ok(())
}
