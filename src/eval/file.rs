//! The weights file: a header that names the pattern set, the weights, and a checksum of both.

use std::io::BufRead;

use bytemuck::{cast_slice, pod_collect_to_vec};

use super::features::Features;
use super::network::{Embedding, Head, Network};
use crate::game::Goal;
use crate::game::header::{BadFile, Header, Kind};
use crate::platform::files::checksum;

const KIND: Kind = Kind { name: "weights", version: 1 };

pub(crate) struct Weights {
    pub(crate) network: Network,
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
        let mut embeddings = vec![Embedding::default(); P::feature_count()];
        let (mut heads, mut stored) = (vec![0; P::PHASES * size_of::<Head>()], [0; 4]);
        input.read_exact(bytemuck::cast_slice_mut(&mut embeddings))?;
        input.read_exact(&mut heads)?;
        input.read_exact(&mut stored)?;
        let checksum = checksum([header.to_string().as_bytes(), cast_slice(&embeddings), &heads]);
        if checksum != u32::from_le_bytes(stored) || !input.fill_buf()?.is_empty() {
            return Err(BadFile::Damaged);
        }
        let words: Vec<_> = heads.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        Ok(Self { network: Network { embeddings, heads: pod_collect_to_vec(&words) }, checksum })
    }

    /// The file that holds `network`.
    pub(crate) fn encode<P: Features>(goal: Goal, network: &Network) -> Vec<u8> {
        let header =
            Header { kind: KIND, game: P::NAME.into(), goal, details: P::PATTERN_SET.into() };
        let words: &[i16] = cast_slice(&network.heads);
        let heads: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let header = header.to_string();
        let parts = [header.as_bytes(), cast_slice(&network.embeddings), &heads];
        [&parts.concat()[..], &checksum(parts).to_le_bytes()].concat()
    }
}
