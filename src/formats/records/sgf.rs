//! SGF for Othello. Quarry writes a square as two letters, and Edax as a letter and a digit.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::branches;
use super::builder::{RecordBuilder, Start};
use super::fields::Properties;
use super::record::{Decision, GameRecord, Tags};
use crate::engine::Variant;
use crate::formats::properties::Syntax;
use crate::game::{Action, ByColor, Color, Goal, Setup, bit, squares};
use crate::platform::encoding::Declaration;
use crate::platform::text::quoted;

const LOSING: &str = "losing";
const MOVES_IN_A_LINE: usize = 10;

pub(super) fn parse(line: &Properties) -> Result<RecordBuilder> {
    match line.get("GM").unwrap_or("1") {
        "2" => {}
        "1" => bail!("the game Go is not supported, only Othello, which is GM[2]"),
        game => bail!("the game GM[{game:.9}] is not supported, only Othello, which is GM[2]"),
    }
    let size = line.get("SZ").unwrap_or("8");
    let is_8x8 = matches!(size, "8" | "8:8");
    ensure!(is_8x8, "the board size {} is not supported, only 8x8", quoted(size));
    let result = line.get("RE").and_then(|result| match result.split_once('+') {
        Some((winner, _)) => Color::from_name(winner).map(Decision::Win),
        None => (result == "0" || result.eq_ignore_ascii_case("draw")).then_some(Decision::Draw),
    });
    let tags = Tags { date: with_separator(&line.tag("DT"), '-', "."), result, ..line.tags() };
    let is_losing = line.get("RU").is_some_and(|rules| rules.eq_ignore_ascii_case(LOSING));
    let mut builder = RecordBuilder { is_losing, ..RecordBuilder::othello(tags) };
    for property in &line.0 {
        let number = builder.moves.len() + 1;
        let is_set_up = ["AB", "AW", "AE"].iter().any(|it| it.eq_ignore_ascii_case(property.name));
        if is_set_up && number > 1 {
            bail!("move {number}: discs are set up in the middle of the game");
        }
        if let Some(color) = Color::from_name(property.name) {
            let action = action(property.value.trim()).with_context(|| format!("move {number}"))?;
            builder.add(Some(color), action);
        }
    }
    let first_mover = builder.moves.first().and_then(|&(color, _)| color);
    let mover = line.get("PL").and_then(Color::from_name).or(first_mover).unwrap_or(Color::Black);
    Ok(RecordBuilder { start: Some(Start::Othello(start(line, mover)?)), ..builder })
}

/// The encodings that the `CA` properties declare, each from the start of its game. UTF-8 needs no
/// declaration, and an editor may have saved such a file in another encoding since.
pub(super) fn declared_encodings(bytes: &[u8]) -> Vec<Declaration> {
    let (mut found, mut game) = (Vec::new(), None);
    for (at, window) in bytes.windows(4).enumerate() {
        match window {
            [b'(', b';' | b'\n' | b'\r', ..] => game = Some(at),
            [b']' | b';' | b' ' | b'\n' | b'\r', b'C', b'A', b'['] => {
                let label = bytes[at + 4..].iter().take(40).take_while(|&&byte| byte != b']');
                let encoding = Encoding::for_label(&label.copied().collect::<Vec<_>>());
                let encoding = encoding.filter(|it| it.output_encoding() != UTF_8);
                found.extend(game.take().map(|start| (start, encoding)));
            }
            _ => {}
        }
    }
    found
}

/// The discs that the game sets up, or else the usual four.
fn start(line: &Properties, turn: Color) -> Result<Setup> {
    let is_standard = line.get("AB").or(line.get("AW")).is_none();
    let mut pieces = if is_standard { Variant::Othello.start().pieces } else { ByColor::default() };
    for (name, disc) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
        for area in line.all(name) {
            // Two corners stand for a rectangle.
            let (from, to) = area.split_once(':').unwrap_or((area, area));
            let (from, to) = (usize::from(square(from)?), usize::from(square(to)?));
            for at in (from..=to).filter(|at| (from % 8..=to % 8).contains(&(at % 8))) {
                pieces = pieces.map(|set| set & !bit(at));
                disc.inspect(|&color| pieces[color] |= bit(at));
            }
        }
    }
    Ok(Setup { pieces, kings: 0, turn })
}

pub(super) fn action(text: &str) -> Result<Action> {
    let is_pass = ["", "tt", "pa", "pass"].iter().any(|pass| text.eq_ignore_ascii_case(pass));
    if is_pass { Ok(Action::Pass) } else { square(text).map(Action::Place) }
}

fn square(text: &str) -> Result<u8> {
    match *text.to_ascii_lowercase().as_bytes() {
        [column @ b'a'..=b'h', row @ b'a'..=b'h'] => Ok((row - b'a') * 8 + (column - b'a')),
        [column @ b'a'..=b'h', row @ b'1'..=b'8'] => Ok((row - b'1') * 8 + (column - b'a')),
        _ => bail!("cannot read {} as a square", quoted(text)),
    }
}

/// Changes the separator of a date that is a year, a month and a day in digits.
fn with_separator(date: &str, old: char, new: &str) -> String {
    let is_plain = date.split(old).map(str::len).eq([4, 2, 2]) && !date.contains('?');
    if is_plain { date.replace(old, new) } else { date.into() }
}

/// In Quarry's dialect, which is that of the standard.
pub(super) fn write(record: &GameRecord) -> String {
    let Tags { names, event, site, round, date, .. } = &record.tags;
    let margin = record.game.final_margin().map_or(String::new(), |it| it.abs().to_string());
    let result = match record.decision() {
        Some(Decision::Win(color)) => format!("{}+{margin}", letter(color)),
        Some(Decision::Draw) => "0".into(),
        None => "Void".into(),
    };
    let fields = [
        ("RU", if record.game.goal() == Goal::Lose { LOSING } else { "" }),
        ("EV", event),
        ("PC", site),
        ("RO", round),
        ("DT", &with_separator(date, '.', "-")),
        ("PB", &names.black),
        ("PW", &names.white),
        ("RE", &result),
    ];
    let mut text = format!("(;GM[2]FF[4]CA[UTF-8]SZ[8]\n{}", Syntax::Sgf.written(&fields));
    if let Some(start) = record.game.custom_start() {
        for (name, set) in [("AB", start.pieces.black), ("AW", start.pieces.white)] {
            let discs: String = squares(set).flat_map(|square| point(square as u8)).collect();
            text.extend((!discs.is_empty()).then(|| format!("{name}{discs}\n")));
        }
        text += if start.turn == Color::Black { "PL[B]\n" } else { "PL[W]\n" };
    }
    if !record.notes().is_empty() {
        return text + &branches::write(record) + ")\n";
    }
    for plies in record.plies_without_passes().chunks(MOVES_IN_A_LINE) {
        text.extend(plies.iter().flat_map(|(color, action)| node(*color, action)));
        text.push('\n');
    }
    text + ")\n"
}

pub(super) fn node(color: Color, action: &Action) -> impl Iterator<Item = char> {
    let square = action.squares().first().map(|&square| point(square));
    let pass = if square.is_none() { "[]" } else { "" };
    ";".chars().chain(letter(color).chars()).chain(square.into_iter().flatten()).chain(pass.chars())
}

fn letter(color: Color) -> &'static str {
    if color == Color::Black { "B" } else { "W" }
}

fn point(square: u8) -> [char; 4] {
    [b'[', b'a' + square % 8, b'a' + square / 8, b']'].map(char::from)
}
