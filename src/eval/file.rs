//! The weights file. `docs/formats.md` describes both versions.

use std::io::{BufRead, Read};

use bytemuck::{cast_slice, cast_slice_mut, pod_collect_to_vec};
use serde::{Deserialize, Serialize};

use super::features::Features;
use super::network::{Calibration, Network};
use super::shape::{Embedding, LANES, Shape};
use crate::game::Goal;
use crate::game::header::{BadFile, Header, Kind};
use crate::platform::files::checksum;
use crate::platform::memory::require_memory;
use crate::platform::text::alternatives;
use crate::search::Params;

const KIND: Kind = Kind { name: "weights", version: 2 };
const MAX_DESCRIPTION_BYTES: u64 = 1 << 16;
/// Larger figures could overflow the arithmetic of the search.
const MAX_FIGURE: f64 = 32_767.0;

pub(crate) struct Weights {
    pub(crate) network: Network,
    /// Tells one network from another, whichever version of the file holds it.
    pub(crate) checksum: u32,
}

/// The second line of a file, from version 2 on.
#[derive(Serialize, Deserialize)]
struct Description {
    #[serde(flatten)]
    shape: Shape,
    calibration: Calibration,
}

impl Description {
    fn is_valid<P: Features>(&self) -> bool {
        let sizes = |it: &Calibration| -> Vec<_> {
            let lists = it.iter().map(|(name, figures)| (name.clone(), figures.len()));
            // Any parameter of the search may be there or not.
            lists.filter(|(name, size)| *size != 1 || !Params::NAMES.contains(&&**name)).collect()
        };
        self.shape.is_valid()
            && sizes(&self.calibration) == sizes(&P::default_calibration())
            && self.calibration.values().flatten().all(|figure| figure.abs() <= MAX_FIGURE)
    }
}

impl Weights {
    pub(crate) fn read<P: Features>(goal: Goal, mut input: impl BufRead) -> Result<Self, BadFile> {
        let header = Header::read(KIND, &mut input)?;
        header.expect(P::NAME, goal)?;
        Self::read_rest::<P>(header, input)
    }

    /// A built-in file, which may be that of a close game.
    pub(crate) fn read_built_in<P: Features>(mut file: &[u8]) -> Result<Self, BadFile> {
        Self::read_rest::<P>(Header::read(KIND, &mut file)?, file)
    }

    fn read_rest<P: Features>(header: Header, mut input: impl BufRead) -> Result<Self, BadFile> {
        let sets = P::pattern_sets();
        let Some(set) = sets.iter().find(|set| set.name == header.details) else {
            let found = format!("the pattern set {}", header.details);
            let wanted = alternatives(sets.iter().map(|set| set.name));
            return Err(BadFile::Mismatch { found, wanted });
        };
        let mut line = Vec::new();
        let description = if header.kind.version == 1 {
            Description { shape: Shape::smallest(P::PHASES), calibration: P::default_calibration() }
        } else {
            input.by_ref().take(MAX_DESCRIPTION_BYTES).read_until(b'\n', &mut line)?;
            let is_cut = !line.ends_with(b"\n") && input.fill_buf()?.is_empty();
            let description = serde_json::from_slice(&line).ok().filter(Description::is_valid::<P>);
            description.ok_or(if is_cut { BadFile::Cut } else { BadFile::Damaged })?
        };
        let network = read_numbers(&header, &line, description, set.features, &mut input)?;
        Ok(Self { checksum: identify(header, &network, &P::default_calibration()), network })
    }

    /// The file that holds `network`.
    pub(crate) fn encode<P: Features>(goal: Goal, network: &Network) -> Vec<u8> {
        let set = P::pattern_sets().into_iter().find(|set| set.features == network.feature_count());
        let details = set.map_or("", |set| set.name).into();
        let header = Header { kind: KIND, game: P::NAME.into(), goal, details };
        let description =
            Description { shape: network.shape, calibration: network.calibration.clone() };
        let mut file = format!("{header}{}\n", serde_json::json!(description)).into_bytes();
        let is_stored = |embedding: &Embedding| *embedding != Embedding::default();
        for eight in network.embeddings.chunks(8) {
            file.push(eight.iter().rev().fold(0, |bits, it| bits << 1 | u8::from(is_stored(it))));
        }
        for embedding in network.embeddings.iter().filter(|it| is_stored(it)) {
            file.extend(cast_slice::<i8, u8>(embedding));
        }
        file.extend(head_bytes(network));
        file.extend(checksum([&file[..]]).to_le_bytes());
        file
    }
}

/// Reads what follows the lines of text, and checks the checksum of the whole file.
fn read_numbers(
    header: &Header,
    line: &[u8],
    Description { shape, calibration }: Description,
    features: usize,
    input: &mut dyn BufRead,
) -> Result<Network, BadFile> {
    let count = features * shape.width / LANES;
    if shape.width > LANES {
        require_memory(2 * count * size_of::<Embedding>())?;
    }
    let is_sparse = header.kind.version > 1;
    let mut bitmap = vec![0_u8; if is_sparse { count.div_ceil(8) } else { 0 }];
    input.read_exact(&mut bitmap)?;
    let is_stored = |index: usize| !is_sparse || bitmap[index / 8] >> (index % 8) & 1 != 0;
    let mut stored = vec![Embedding::default(); (0..count).filter(|&it| is_stored(it)).count()];
    let (mut heads, mut sum) = (vec![0; 2 * shape.phases * shape.head_size()], [0; 4]);
    for part in [cast_slice_mut(&mut stored), &mut heads[..], &mut sum] {
        input.read_exact(part)?;
    }
    let header = header.to_string();
    let parts = [header.as_bytes(), line, &bitmap, cast_slice(&stored), &heads];
    if checksum(parts) != u32::from_le_bytes(sum) || !input.fill_buf()?.is_empty() {
        return Err(BadFile::Damaged);
    }
    let mut stored = stored.into_iter();
    let embedding = |index| is_stored(index).then(|| stored.next()).flatten().unwrap_or_default();
    let embeddings = (0..count).map(embedding).collect();
    let words: Vec<_> = heads.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
    Ok(Network { shape, embeddings, heads: pod_collect_to_vec(&words), calibration })
}

/// The checksum that a file of version 1 would have. Learning files and samples name their weights
/// by it, and must still know them after a conversion.
fn identify(mut header: Header, network: &Network, default: &Calibration) -> u32 {
    header.kind.version = 1;
    let figures =
        network.calibration.values().flatten().filter(|_| network.calibration != *default);
    let figures: Vec<u8> = figures.flat_map(|figure| figure.to_le_bytes()).collect();
    let (header, heads) = (header.to_string(), head_bytes(network));
    checksum([header.as_bytes(), cast_slice(&network.embeddings), &heads, &figures])
}

fn head_bytes(network: &Network) -> Vec<u8> {
    network.heads.iter().flat_map(|vector| vector.0).flat_map(i16::to_le_bytes).collect()
}
