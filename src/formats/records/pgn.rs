//! Writing PGN and PDN. The latter keeps to the writing grammar of PDN 3.0.

use super::annotated;
use super::record::{Decision, GameRecord, Tags};
use crate::formats::rows;
use crate::game::Goal;

const LINE_WIDTH: usize = 79;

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
    let game_type = variant.spec().game_type;
    if !game_type.is_empty() && (variant.is_draughts() || record.game.plies() == 0) {
        tags.push(("GameType", game_type.into()));
    }
    if game_type.is_empty() {
        tags.push(("Variant", record.game.title()));
    } else if record.game.goal() == Goal::Lose {
        tags.push(("Variant", "losing".into()));
    }
    if let Some(start) = record.game.custom_start() {
        let fen =
            if variant.is_draughts() { variant.write_position(start) } else { rows::write(start) };
        tags.push(("FEN", fen));
    }
    tags.extend(others.iter().map(|(name, value)| (&**name, value.clone())));

    let mut text = String::new();
    for (name, value) in tags {
        text += &tag_pair(name, &value);
    }
    // Most results look like moves, so PDN ends every game with a star.
    let end = if variant.is_draughts() { "*".into() } else { result };
    let mut width = LINE_WIDTH;
    // NBoard and Edax read no other pass.
    let spelt = |ply: String| ply.replace("pass", "--").replace('x', variant.spec().capture_sign);
    for word in annotated::words(record, spelt).into_iter().chain([end]) {
        let is_full = width + 1 + word.len() > LINE_WIDTH;
        width = word.len() + if is_full { 0 } else { width + 1 };
        text.extend([if is_full { "\n" } else { " " }, &word]);
    }
    text + "\n\n"
}

/// A name must begin with a capital. PDN has no escape for a backslash, so a space keeps a last one
/// from escaping the quote.
fn tag_pair(name: &str, value: &str) -> String {
    let name = match name.split_at_checked(1) {
        Some((first, rest)) if first.starts_with(char::is_alphabetic) => {
            first.to_uppercase() + rest
        }
        _ => format!("X{name}"),
    };
    let space = if value.ends_with('\\') { " " } else { "" };
    format!("[{name} \"{}{space}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""))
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
    if let Some(text) = record.written_result() {
        return text.into();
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
