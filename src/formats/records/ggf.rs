//! GGF, the format of the GGS server, NBoard and Edax.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::builder::{RecordBuilder, Start};
use super::fields::Properties;
use super::notes::{Note, notes_after, with_depths};
use super::record::{DATE_FORMAT, Decision, GameRecord, Tags, tidy};
use crate::engine::Variant;
use crate::formats::ggf::{TimedMove, board, spell};
use crate::formats::properties::Syntax;
use crate::game::{Color, Goal};
use crate::platform::text::{joined, quoted};

/// NBoard refuses a game with a field that it does not know, so these two go into comments.
const EVENT: &str = "Event: ";
const ROUND: &str = "Round: ";

pub(super) fn parse(line: &Properties) -> Result<RecordBuilder> {
    let game = line.get("GM").unwrap_or("othello");
    let is_othello = matches!(game.parse(), Ok(Variant::Othello));
    ensure!(is_othello, "the game {} is not supported", quoted(game));
    let board = line.get("BO").context("it has no BO field with the first position")?;
    let (size, start) = board.split_once(char::is_whitespace).unwrap_or((board, ""));
    ensure!(size == "8", "the board size {} is not supported, only 8x8", quoted(size));

    // After a colon, `RE` may say how the game ended.
    let margin = line.get("RE").and_then(|result| result.split(':').next()?.parse::<f64>().ok());
    let result = margin.filter(|it| it.is_finite()).map(|it| Decision::by_lead(Color::Black, it));
    let mut tags = Tags { date: date(&line.tag("DT")), result, ..line.tags() };
    for (label, tag) in [(EVENT, &mut tags.event), (ROUND, &mut tags.round)] {
        if let Some(value) = line.all("CO").find_map(|comment| comment.strip_prefix(label)) {
            *tag = tidy(value);
        }
    }
    // In the type of a game, `a` stands for anti: playing to lose.
    let is_losing = line.get("TY").is_some_and(|kind| kind.contains(['a', 'A']));
    let start = Some(Start::Text(start.into()));
    let mut builder = RecordBuilder { is_losing, start, ..RecordBuilder::othello(tags) };
    for property in &line.0 {
        if let Some(color) = Color::from_name(property.name) {
            let (ply, number) = (TimedMove::read(color, &property.value), builder.moves.len() + 1);
            builder.add(Some(color), ply.with_context(|| format!("move {number}"))?.action);
        } else if property.name.eq_ignore_ascii_case("CO")
            && ![EVENT, ROUND].iter().any(|label| property.value.starts_with(label))
            && !property.value.trim().is_empty()
        {
            builder.note(Note::Comment(property.value.trim().into()));
        }
    }
    Ok(builder)
}

/// A Unix time, or a date that may have the time after an underscore.
fn date(text: &str) -> String {
    let seconds = text.parse().ok().filter(|_| text.len() > "20261231".len());
    match seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()) {
        Some(time) => time.strftime(DATE_FORMAT).to_string(),
        None => text.split('_').next().unwrap_or(text).into(),
    }
}

pub(super) fn write(record: &GameRecord) -> String {
    let (Tags { names, event, site, round, date, .. }, goal) = (&record.tags, record.game.goal());
    let result = match (record.game.final_discs(), record.decision()) {
        (Some(discs), _) => {
            format!("{:+}.000", goal.sign() * (discs.black as i32 - discs.white as i32))
        }
        (_, Some(Decision::Win(Color::Black))) => "+64.000:r".into(),
        (_, Some(Decision::Win(Color::White))) => "-64.000:r".into(),
        (_, Some(Decision::Draw)) => "+0.000".into(),
        (_, None) => "?".into(),
    };
    let start = record.game.custom_start().unwrap_or(record.variant().start());
    let comment = |label, value: &str| {
        if value.is_empty() { String::new() } else { format!("{label}{value}") }
    };
    // Only the header has a field for comments.
    let preface = with_depths(notes_after(record.notes(), 0)).filter_map(|note| match note {
        (0, Note::Comment(text)) => Some(tidy(text)),
        _ => None,
    });
    let fields = [
        ("PC", &**site),
        ("CO", &comment(EVENT, event)),
        ("CO", &comment(ROUND, round)),
        ("CO", &joined(preface, " ")),
        ("DT", date),
        ("PB", if names.black.is_empty() { "?" } else { &names.black }),
        ("PW", if names.white.is_empty() { "?" } else { &names.white }),
        ("RE", &result),
        ("TY", if goal == Goal::Lose { "8a" } else { "8" }),
        ("BO", &board(start)),
    ];
    let mut text = format!("(;GM[Othello]{}", Syntax::Ggf.written(&fields));
    for (color, action) in record.plies() {
        text.extend([if color == Color::Black { "B[" } else { "W[" }, &spell(&action), "]"]);
    }
    text + ";)\n"
}
