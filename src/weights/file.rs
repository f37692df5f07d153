//! The weights file: a header that names the pattern set, the weights, and a checksum of both.

use std::io::BufRead;

use super::features::Features;
use super::header::{BadFile, Header, Kind};
use crate::game::Goal;

const KIND: Kind = Kind { name: "weights", version: 1 };

pub(crate) struct Weights {
    pub(crate) values: Vec<i16>,
    /// Also tells one set of weights from another.
    pub(crate) checksum: u32,
}

impl Weights {
    /// The pattern set fixes the length, so no claim of a file decides what is allocated.
    pub(crate) fn read<P: Features>(goal: Goal, mut input: impl BufRead) -> Result<Self, BadFile> {
        let header = Header::read(KIND, &mut input)?;
        header.expect(P::NAME, goal)?;
        if header.details != P::PATTERN_SET {
            let found = format!("the pattern set {}", header.details);
            return Err(BadFile::Mismatch { found, wanted: P::PATTERN_SET.into() });
        }
        let (mut body, mut stored) = (vec![0; 2 * P::feature_count() * P::KNOTS], [0; 4]);
        input.read_exact(&mut body)?;
        input.read_exact(&mut stored)?;
        let checksum = checksum(&header, &body);
        if checksum != u32::from_le_bytes(stored) || !input.fill_buf()?.is_empty() {
            return Err(BadFile::Damaged);
        }
        let values = body.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        Ok(Self { values, checksum })
    }

    /// The file that holds `values`.
    pub(crate) fn encode<P: Features>(goal: Goal, values: &[i16]) -> Vec<u8> {
        let header =
            Header { kind: KIND, game: P::NAME.into(), goal, details: P::PATTERN_SET.into() };
        let body: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        [header.to_string().as_bytes(), &body, &checksum(&header, &body).to_le_bytes()].concat()
    }
}

fn checksum(header: &Header, body: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header.to_string().as_bytes());
    hasher.update(body);
    hasher.finalize()
}
