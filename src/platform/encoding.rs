//! The text of a file, however it was saved: UTF-8, UTF-16 or Latin-1, with any line ends.

use std::io::{self, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How many bytes are taken in at a time.
const PORTION: u64 = 1 << 20;

pub(crate) struct Decoder<'a> {
    input: Box<dyn Read + 'a>,
    /// What cannot be decoded until more follows.
    held: Vec<u8>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(mut input: impl Read + 'a) -> io::Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(2).read_to_end(&mut start)?;
        let unmarked = match start[..] {
            [1..=255, 0] => Some(UTF_16LE),
            [0, 1..=255] => Some(UTF_16BE),
            _ => None,
        };
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(unmarked).utf8_passthru(true);
        let input = Box::new(builder.build(io::Cursor::new(start).chain(input)));
        Ok(Self { input, held: Vec::new() })
    }

    /// Appends the next portion, and tells whether more may follow.
    pub(crate) fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let has_more =
            self.input.by_ref().take(PORTION).read_to_end(&mut self.held)? as u64 == PORTION;
        // A portion may end inside a character, or between the two of a line's end.
        let is_safe_end = |byte: &u8| byte.is_ascii() && *byte != b'\r';
        let safe_end = self.held.iter().rposition(is_safe_end).filter(|_| has_more);
        let length = safe_end.map_or(self.held.len(), |last| last + 1);
        let mut portion = String::new();
        for chunk in self.held[..length].utf8_chunks() {
            portion += chunk.valid();
            portion += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
        }
        self.held.drain(..length);
        text.extend(portion.replace("\r\n", "\n").chars().filter_map(|c| match c {
            '\r' => Some('\n'),
            // Joined files have marks in the middle, and DOS ends a file with the last of these.
            '\u{feff}' | '\0' | '\x1a' => None,
            _ => Some(c),
        }));
        Ok(has_more)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        let (mut decoder, mut text) = (Decoder::new(bytes).unwrap(), String::new());
        while decoder.read_into(&mut text).unwrap() {}
        text
    }

    #[test]
    fn every_way_to_save_gives_the_same_text() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        for bytes in [
            b"\xef\xbb\xbfZo\xc3\xab\r\n".to_vec(),
            b"Zo\xeb\r".to_vec(),
            utf16("\u{feff}Zoë\r\n", u16::to_le_bytes),
            utf16("\u{feff}Zoë\n", u16::to_be_bytes),
            utf16("Zoë\n", u16::to_le_bytes),
        ] {
            assert_eq!(decoded(&bytes), "Zoë\n");
        }
    }

    #[test]
    fn nothing_is_torn_between_two_portions() {
        for shift in 0..5 {
            let start = "a".repeat(PORTION as usize - shift);
            assert!(decoded(format!("{start}é\r\nb").as_bytes()) == format!("{start}é\nb"));
        }
    }
}
