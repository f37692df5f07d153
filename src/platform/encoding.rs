//! The text of a file, in any encoding and with any line ends.

use std::borrow::Cow;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How many bytes are taken in at a time.
const PORTION: u64 = 1 << 20;

/// The encoding that a file declares from an offset on. `None` leaves it to the library.
pub(crate) type Declaration = (usize, Option<&'static Encoding>);

/// Finds the declarations in a part of a file, in their order.
type Declarations = fn(&[u8]) -> Vec<Declaration>;

pub(crate) struct Decoder<'a> {
    input: Box<dyn Read + 'a>,
    declarations: Declarations,
    declared: Option<&'static Encoding>,
    /// What cannot be decoded until more follows.
    held: Vec<u8>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(mut input: impl Read + 'a, declarations: Declarations) -> io::Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(3).read_to_end(&mut start)?;
        // A byte-order mark is from the last program that saved the file, so it outranks the text.
        let declarations: Declarations =
            if Encoding::for_bom(&start).is_some() { |_| Vec::new() } else { declarations };
        let input = io::Cursor::new(start).chain(input);
        let input = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input));
        Ok(Self { input, declarations, declared: None, held: Vec::new() })
    }

    /// Appends the next portion, and tells whether more may follow.
    pub(crate) fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let has_more =
            self.input.by_ref().take(PORTION).read_to_end(&mut self.held)? as u64 == PORTION;
        // A portion may end inside a character, or between the two of a line's end.
        let safe_end = self.held.iter().rposition(|byte| b"\n (".contains(byte));
        let length = safe_end.filter(|_| has_more).map_or(self.held.len(), |last| last + 1);
        let (bytes, mut portion, mut start) = (&self.held[..length], String::new(), 0);
        for (end, next) in (self.declarations)(bytes) {
            if next != self.declared {
                portion += &decode(&bytes[start..end], self.declared);
                (start, self.declared) = (end, next);
            }
        }
        portion += &decode(&bytes[start..], self.declared);
        self.held.drain(..length);
        // Joined files have marks in the middle, and DOS ends a file with the last of these.
        let portion = portion.replace(['\u{feff}', '\0', '\x1a'], "");
        *text += &portion.replace("\r\n", "\n").replace('\r', "\n");
        Ok(has_more)
    }
}

fn decode<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Cow<'a, str> {
    let detected = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    };
    match (declared, str::from_utf8(bytes)) {
        // The detector would say the same, but far more slowly.
        (None, Ok(text)) => text.into(),
        _ => declared.unwrap_or_else(detected).decode_without_bom_handling(bytes).0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        let (mut decoder, mut text) = (Decoder::new(bytes, |_| Vec::new()).unwrap(), String::new());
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
        ] {
            assert_eq!(decoded(&bytes), "Zoë\n");
        }
    }

    #[test]
    fn nothing_is_torn_between_two_portions() {
        for shift in 0..5 {
            let start = " ".repeat(PORTION as usize - shift);
            assert!(decoded(format!("{start}é\r\nb").as_bytes()) == format!("{start}é\nb"));
        }
    }
}
