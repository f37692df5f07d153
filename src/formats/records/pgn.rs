//! What the tags of PGN and PDN mean, and writing both.

use anyhow::{Context, Result, bail};

use super::builder::RecordBuilder;
use super::record::{Decision, GameRecord, Tags, tidy};
use crate::engine::Variant;
use crate::formats::rows;
use crate::game::{Color, Goal};
use crate::platform::text::quoted;

const LINE_WIDTH: usize = 79;
/// Tags beyond so many are not kept, as no real game has them.
const MAX_OTHERS: usize = 100;

/// PDN's numbers for the games that are not played here.
const OTHER_TYPES: [(&str, &str); 13] = [
    ("0", "chess"),
    ("22", "Italian draughts"),
    ("23", "American pool checkers"),
    ("24", "Spanish draughts"),
    ("25", "Russian draughts"),
    ("26", "Brazilian draughts"),
    ("27", "Canadian draughts"),
    ("28", "Portuguese draughts"),
    ("29", "Czech draughts"),
    ("30", "Turkish draughts"),
    ("31", "Thai draughts"),
    ("40", "Frisian draughts"),
    ("41", "Spantsiretti"),
];

pub(super) fn take_tag(builder: &mut RecordBuilder, name: &str, value: &str) -> Result<()> {
    let tags = &mut builder.tags;
    match &*name.to_ascii_lowercase() {
        "black" => tags.names.black = tidy(value),
        "white" => tags.names.white = tidy(value),
        "event" => tags.event = tidy(value),
        "site" => tags.site = tidy(value),
        "round" => tags.round = tidy(value),
        "date" if tags.date.is_empty() => tags.date = tidy(value),
        "result" => builder.points = points(value),
        "date" | "setup" => {}
        "fen" | "gametype" | "variant" if value.trim().is_empty() => {}
        "fen" if value.contains('/') => {
            builder.start = Some(rows::read(value.trim()).context(rows::EXAMPLE)?);
        }
        "fen" => builder.start = Some(value.into()),
        "gametype" => builder.variant = Some(game_type(value)?),
        "variant" => match &*value.trim().to_ascii_lowercase() {
            "losing" | "anti" | "antidraughts" | "giveaway" | "suicide" => builder.is_losing = true,
            "standard" | "normal" | "xot" | "from position" | "draughts" => {}
            game => {
                let unsupported = || format!("the variant {} is not supported", quoted(value));
                builder.variant = Some(game.parse().ok().with_context(unsupported)?);
            }
        },
        _ if tags.others.len() < MAX_OTHERS => tags.others.push((name.into(), value.into())),
        _ => {}
    }
    Ok(())
}

fn game_type(value: &str) -> Result<Variant> {
    let number = value.split(',').next().unwrap_or(value).trim();
    match (number, OTHER_TYPES.iter().find(|it| it.0 == number)) {
        _ if number.eq_ignore_ascii_case("othello") => Ok(Variant::Othello),
        ("20", _) => Ok(Variant::International),
        ("21", _) => Ok(Variant::Checkers),
        (_, Some((_, name))) => bail!("{name} (GameType {number}) is not supported"),
        _ => bail!("the GameType {} is not supported", quoted(number)),
    }
}

/// `0-0` is a game that both sides forfeited, and so has no result.
pub(super) fn points(result: &str) -> Option<(f64, f64)> {
    let number = |text: &str| match text.trim() {
        "1/2" | "½" => Some(0.5),
        text => text.parse::<u8>().ok().map(f64::from),
    };
    let (first, second) = result.split_once('-')?;
    number(first).zip(number(second)).filter(|(first, second)| first + second > 0.0)
}

pub(super) fn write(record: &GameRecord) -> String {
    let (Tags { names, event, site, round, date, others, .. }, result) =
        (&record.tags, result(record));
    let known =
        |value: &str, unknown: &str| if value.is_empty() { unknown } else { value }.to_owned();
    let mut tags = vec![
        ("Event", known(event, "?")),
        ("Site", known(site, "?")),
        ("Date", known(date, "????.??.??")),
        ("Round", known(round, "?")),
        ("Black", known(&names.black, "?")),
        ("White", known(&names.white, "?")),
        ("Result", result.clone()),
    ];
    match record.variant {
        // Nothing else would tell the game.
        Variant::Othello if record.plies().is_empty() => tags.push(("GameType", "othello".into())),
        Variant::Othello => {}
        Variant::Checkers => tags.push(("GameType", "21".into())),
        Variant::International => tags.push(("GameType", "20".into())),
    }
    tags.extend((record.game().goal() == Goal::Lose).then(|| ("Variant", "losing".into())));
    if let Some(start) = record.game().set_up_position() {
        tags.push(("FEN", if record.variant.is_draughts() { start } else { rows::write(&start) }));
    }
    tags.extend(others.iter().map(|(name, value)| (&**name, value.clone())));

    let mut text = String::new();
    for (name, value) in tags {
        text.extend(["[", name, " \"", &value.replace('\\', "\\\\").replace('"', "\\\""), "\"]\n"]);
    }
    let mut width = LINE_WIDTH;
    for word in numbered_moves(record).chain([result]) {
        let is_full = width + 1 + word.len() > LINE_WIDTH;
        width = word.len() + if is_full { 0 } else { width + 1 };
        text.extend([if is_full { "\n" } else { " " }, &word]);
    }
    text + "\n\n"
}

/// Each ply, after its number where it has one.
pub(crate) fn numbered_moves(record: &GameRecord) -> impl Iterator<Item = String> {
    let plies = record.plies();
    let skipped = usize::from(plies.first().is_some_and(|it| it.0 != record.variant.first_mover()));
    plies.into_iter().zip(skipped..).map(move |((_, action), ply)| match ply {
        _ if ply % 2 == 0 => format!("{}. {action}", ply / 2 + 1),
        1 if skipped == 1 => format!("1... {action}"),
        _ => action.to_string(),
    })
}

fn result(record: &GameRecord) -> String {
    if let Some(discs) = record.discs().filter(|_| record.game().goal() == Goal::Win) {
        return format!("{}-{}", discs.black, discs.white);
    }
    let result = match (record.decision(), record.variant == Variant::International) {
        (None, _) => "*",
        (Some(Decision::Win(Color::Black)), false) => "1-0",
        (Some(Decision::Win(Color::White)), false) => "0-1",
        (Some(Decision::Draw), false) => "1/2-1/2",
        (Some(Decision::Win(Color::White)), true) => "2-0",
        (Some(Decision::Win(Color::Black)), true) => "0-2",
        (Some(Decision::Draw), true) => "1-1",
    };
    result.into()
}
