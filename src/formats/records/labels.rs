//! The `Key: value` lines that Sensei and others put after or before a transcript.

use anyhow::Result;

use super::builder::RecordBuilder;
use super::moves::moves_at;
use super::tags::take_tag;
use crate::platform::text::first_line;

const MAX_LINES: usize = 30;
const MAX_KEY: usize = 24;
/// A line with one of these keys is never a game, whatever its value.
const KNOWN: [&str; 10] = [
    "variant",
    "black",
    "white",
    "tournament",
    "event",
    "year",
    "date",
    "round",
    "result",
    "notes",
];

pub(super) struct Labels<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Labels<'a> {
    /// The lines at the start of `text` if one of them has a known key, and what follows them.
    pub(super) fn read(text: &'a str) -> Option<(Self, &'a str)> {
        let (mut labels, mut rest) = (Vec::new(), text.trim_start());
        while labels.len() < MAX_LINES
            && let Some((label, after)) = label(rest)
        {
            labels.push(label);
            rest = after.trim_start();
        }
        labels.iter().any(|(key, _)| is_known(key)).then_some((Self(labels), rest))
    }

    pub(super) fn add_to(&self, builder: &mut RecordBuilder) -> Result<()> {
        let mut discs = [None; 2];
        for &(key, value) in self.0.iter().filter(|(_, value)| !value.is_empty()) {
            match &*key.to_ascii_lowercase() {
                "black disks" | "black discs" => discs[0] = Some(value),
                "white disks" | "white discs" => discs[1] = Some(value),
                "tournament" => take_tag(builder, "Event", value)?,
                "year" => take_tag(builder, "Date", &format!("{value}.??.??"))?,
                _ => take_tag(builder, &key.replace(' ', "_"), value)?,
            }
        }
        if let [Some(black), Some(white)] = discs {
            builder.add_result(&format!("{black}-{white}"));
        }
        Ok(())
    }
}

fn label(text: &str) -> Option<((&str, &str), &str)> {
    let length =
        text.bytes().take(MAX_KEY).position(|it| !it.is_ascii_alphabetic() && it != b' ')?;
    let (key, (value, rest)) =
        (text[..length].trim(), first_line(text[length..].strip_prefix(':')?));
    // One letter is the mover of a FEN, and a name before moves is a game.
    let is_label = is_known(key) || (key.len() > 1 && moves_at(value.trim()) < 2);
    is_label.then_some(((key, value.trim()), rest))
}

fn is_known(key: &str) -> bool {
    KNOWN.iter().any(|known| key.eq_ignore_ascii_case(known))
}
