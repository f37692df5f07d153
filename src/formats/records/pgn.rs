//! What the tags of PGN and PDN mean, and writing both.

use anyhow::{Context, Result};

use super::builder::{RecordBuilder, Start};
use super::record::{Decision, GameRecord, Tags, tidy};
use crate::engine::Variant;
use crate::formats::rows;
use crate::game::Goal;
use crate::platform::text::quoted;

const LINE_WIDTH: usize = 79;
/// Tags beyond so many are not kept, as no real game has them.
const MAX_OTHERS: usize = 100;

/// The names of PDN's other games, for the message where the catalogue lacks one.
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
            builder.start = Some(Start::Othello(rows::read(value.trim())?));
        }
        "fen" => builder.start = Some(Start::Text(value.into())),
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
    let ours = Variant::ALL.into_iter().find(|it| it.spec().game_type.eq_ignore_ascii_case(number));
    ours.with_context(|| match OTHER_TYPES.iter().find(|it| it.0 == number) {
        Some((_, name)) => format!("{name} (GameType {number}) is not supported"),
        None => format!("the GameType {} is not supported", quoted(number)),
    })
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
    let variant = record.variant();
    // Any move tells that a game is Othello.
    if variant.is_draughts() || record.game.plies() == 0 {
        tags.push(("GameType", variant.spec().game_type.into()));
    }
    tags.extend((record.game.goal() == Goal::Lose).then(|| ("Variant", "losing".into())));
    if let Some(start) = record.game.custom_start() {
        let fen =
            if variant.is_draughts() { variant.write_position(start) } else { rows::write(start) };
        tags.push(("FEN", fen));
    }
    tags.extend(others.iter().map(|(name, value)| (&**name, value.clone())));

    let mut text = String::new();
    for (name, value) in tags {
        text.extend(["[", name, " \"", &value.replace('\\', "\\\\").replace('"', "\\\""), "\"]\n"]);
    }
    let mut width = LINE_WIDTH;
    // NBoard and Edax read no other pass.
    for word in numbered_moves(record).map(|ply| ply.replace("pass", "--")).chain([result]) {
        let is_full = width + 1 + word.len() > LINE_WIDTH;
        width = word.len() + if is_full { 0 } else { width + 1 };
        text.extend([if is_full { "\n" } else { " " }, &word]);
    }
    text + "\n\n"
}

/// Each ply, after its number where it has one.
pub(crate) fn numbered_moves(record: &GameRecord) -> impl Iterator<Item = String> {
    let plies = record.plies();
    let skipped =
        usize::from(plies.first().is_some_and(|it| it.0 != record.variant().start().turn));
    plies.into_iter().zip(skipped..).map(move |((_, action), ply)| match ply {
        _ if ply % 2 == 0 => format!("{}. {action}", ply / 2 + 1),
        1 if skipped == 1 => format!("1... {action}"),
        _ => action.to_string(),
    })
}

fn result(record: &GameRecord) -> String {
    if let Some(discs) = record.game.final_discs().filter(|_| record.game.goal() == Goal::Win) {
        return format!("{}-{}", discs.black, discs.white);
    }
    let [first_wins, draw, second_wins] = record.variant().spec().results;
    let result = match record.decision() {
        None => "*",
        Some(Decision::Draw) => draw,
        Some(Decision::Win(color)) if color == record.variant().start().turn => first_wins,
        Some(Decision::Win(_)) => second_wins,
    };
    result.into()
}
