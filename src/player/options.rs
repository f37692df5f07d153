//! The options that `set` and `get` reach, in one table.

use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use thiserror::Error;

use super::knowledge::{Books, Tablebases};
use super::state::Player;
use super::time_control::read_seconds;
use crate::book::{BookKey, LearningFile};
use crate::game::random::generator;
use crate::platform::text::{joined, quoted, unquoted};
use crate::search::{Algorithm, MAX_THREADS, Score, ThreadPool, TranspositionTable};

pub(crate) struct OptionSpec {
    pub(crate) name: &'static str,
    /// What it accepts, for people.
    pub(crate) values: &'static str,
    /// The value, in a form that `set` accepts.
    pub(crate) get: fn(&Player) -> String,
    set: fn(&mut Player, &str) -> Result<()>,
}

/// A value that is not among those of its option. Other errors are of memory, threads or files.
#[derive(Debug, Error)]
#[error("the value is not listed")]
struct Unlisted;

/// 2^16 entries of the TT fill a mebibyte.
const MEBIBYTE_BITS: u32 = 16;

const ALGORITHMS: &[(&str, Option<Algorithm>)] = &[
    ("full", None),
    ("alphabeta", Some(Algorithm::AlphaBeta)),
    ("negamax", Some(Algorithm::Negamax)),
    ("minimax", Some(Algorithm::Minimax)),
];

pub(crate) const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "threads",
        values: "a number from 1 to 256",
        get: |player| player.pool.threads().to_string(),
        set: |player, text| {
            let threads = number(text, 1..=MAX_THREADS)?;
            // A GUI may send its settings before each game, and a second pool needs room of its own.
            if usize::from(threads) != player.pool.threads() {
                player.pool = ThreadPool::new(threads)?;
            }
            Ok(())
        },
    },
    OptionSpec {
        name: "hash",
        values: "a whole number of MiB, at least 1",
        get: |player| player.tt.mebibytes().to_string(),
        set: |player, text| {
            player.tt = TranspositionTable::new(number(text, 1..=usize::MAX)?)?;
            player.prepare();
            Ok(())
        },
    },
    OptionSpec {
        name: "nodes",
        values: "off, or a number of nodes for each move",
        get: |player| shown_or(player.options.nodes, "off"),
        set: |player, text| {
            let limit = unless(text, "off", |text| number(text, 1..=u64::MAX));
            limit.map(|limit| player.options.nodes = limit)
        },
    },
    OptionSpec {
        name: "seed",
        values: "random, or a whole number from 0",
        get: |player| shown_or(player.options.seed, "random"),
        set: |player, text| {
            player.options.seed = unless(text, "random", |text| number(text, 0..=u64::MAX))?;
            player.random = generator(player.options.seed);
            Ok(())
        },
    },
    OptionSpec {
        name: "overhead",
        values: "auto, or the seconds to keep back on each move",
        get: |player| shown_or(player.options.overhead, "auto"),
        set: |player, text| {
            let seconds =
                |text: &str| read_seconds(text).ok().filter(|&s| s >= 0.0).context(Unlisted);
            unless(text, "auto", seconds).map(|overhead| player.options.overhead = overhead)
        },
    },
    OptionSpec {
        name: "ponder",
        values: "off or on",
        get: |player| if player.options.ponder { "on" } else { "off" }.into(),
        set: |player, text| {
            choice(text, &[("off", false), ("on", true)]).map(|on| player.options.ponder = on)
        },
    },
    OptionSpec {
        name: "book",
        values: "on, off, or a file from negaply book",
        get: |player| player.books.name.clone(),
        set: |player, text| {
            player.books = Books::named(text)?;
            player.prepare();
            Ok(())
        },
    },
    OptionSpec {
        name: "variety",
        values: "auto, or the discs or men that a book move may lose, from 0 to 128",
        get: |player| shown_or(player.options.variety, "auto"),
        set: |player, text| {
            let loss = unless(text, "auto", |text| number(&text.replace(',', "."), 0.0..=128.0));
            loss.map(|loss| player.options.variety = loss)
        },
    },
    OptionSpec {
        name: "skill",
        values: "off, or 1 for a child's first opponent to 20 for a master",
        get: |player| shown_or(player.skill, "off"),
        set: |player, text| {
            let skill = unless(text, "off", |text| text.parse().ok().context(Unlisted));
            skill.map(|skill| player.skill = skill)
        },
    },
    OptionSpec {
        name: "learn",
        values: "off, or a file that remembers searches",
        get: |player| shown_or(player.options.learn.as_ref(), "off"),
        set: |player, text| {
            player.learning =
                unless(text, "off", |name| LearningFile::open(Path::new(unquoted(name))))?;
            player.options.learn = player.learning.as_ref().map(|_| text.into());
            player.forget_searches();
            Ok(())
        },
    },
    OptionSpec {
        name: "tables",
        values: "auto for the user's cache folder, off, or a folder of endgame tables",
        get: |player| player.tablebases.name.clone(),
        set: |player, text| {
            player.tablebases = Tablebases::named(text)?;
            player.forget_searches();
            Ok(())
        },
    },
    OptionSpec {
        name: "weights",
        values: "builtin, or a file of weights for the current game",
        get: |player| shown_or(player.options.weights.as_ref().map(|(name, ..)| name), "builtin"),
        set: |player, text| {
            let key = BookKey::of(player.game());
            let load = |name: &str| key.variant.load_engine(key.goal, Path::new(unquoted(name)));
            player.options.weights = unless(text, "builtin", |it| Ok((it.into(), key, load(it)?)))?;
            player.prepare();
            Ok(())
        },
    },
    OptionSpec {
        name: "algorithm",
        values: "full, alphabeta, negamax or minimax",
        get: |player| {
            let found = ALGORITHMS.iter().find(|it| it.1 == player.options.algorithm);
            found.map_or("", |it| it.0).into()
        },
        set: |player, text| choice(text, ALGORITHMS).map(|it| player.options.algorithm = it),
    },
    OptionSpec {
        name: "eval",
        values: "trained or classic",
        get: |player| if player.options.classic { "classic" } else { "trained" }.into(),
        set: |player, text| {
            player.options.classic = choice(text, &[("trained", false), ("classic", true)])?;
            player.prepare();
            Ok(())
        },
    },
];

impl Player {
    /// Sets the option `hash` as Edax and Scan do, to 2^`bits` entries of 16 bytes.
    pub(crate) fn set_hash_bits(&mut self, bits: u32) -> Result<()> {
        let mebibytes = 2_u64.saturating_pow(bits.saturating_sub(MEBIBYTE_BITS));
        self.set_option("hash", &mebibytes.to_string())
    }

    /// The same size, rounded down.
    pub(crate) fn hash_bits(&self) -> u32 {
        self.tt.mebibytes().max(1).ilog2() + MEBIBYTE_BITS
    }

    /// How much a book move may lose, in hundredths of a disc or a man.
    pub(crate) fn variety(&self) -> i32 {
        let set = self.options.variety.map(|loss| (loss * f64::from(Score::UNIT)).round() as i32);
        set.unwrap_or(self.variant().spec().variety)
    }

    pub(crate) fn option(&self, name: &str) -> Result<String> {
        Ok((find(name)?.get)(self))
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let OptionSpec { name, values, set, .. } = *find(name)?;
        match set(self, value) {
            Err(error) if error.is::<Unlisted>() => {
                bail!("{name} cannot be {}: it takes {values}", quoted(value))
            }
            outcome => outcome,
        }
    }
}

fn find(name: &str) -> Result<&'static OptionSpec> {
    let found = OPTIONS.iter().find(|option| option.name.eq_ignore_ascii_case(name));
    let names = || joined(OPTIONS.iter().map(|option| option.name), ", ");
    found.with_context(|| format!("unknown option {}: the options are {}", quoted(name), names()))
}

fn number<T: FromStr + PartialOrd>(text: &str, range: RangeInclusive<T>) -> Result<T> {
    text.parse().ok().filter(|number| range.contains(number)).context(Unlisted)
}

fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
    found.map(|&(_, value)| value).context(Unlisted)
}

/// No value if `text` is `word`, and else what `read` makes of it.
fn unless<T>(text: &str, word: &str, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    if text.eq_ignore_ascii_case(word) { Ok(None) } else { read(text).map(Some) }
}

fn shown_or(value: Option<impl ToString>, word: &str) -> String {
    value.map_or_else(|| word.into(), |value| value.to_string())
}
