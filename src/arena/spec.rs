//! An engine as `--engine` describes it.

use std::collections::HashSet;
use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::formats::words::{pair, pairs};
use crate::platform::text::quoted;
use crate::player::TimeControl;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct EngineSpec {
    /// Empty until [`EngineSpec::complete`] has chosen one.
    pub(super) name: String,
    /// `None` for this program.
    pub(super) cmd: Option<String>,
    pub(super) dir: Option<String>,
    pub(super) protocol: Protocol,
    /// Where a DXP engine waits for the match.
    pub(super) address: Option<String>,
    /// Where the match waits for a DXP engine.
    pub(super) listen: Option<String>,
    /// As it was written: which levels there are is for the engine to say.
    pub(super) level: Option<String>,
    time: Option<TimeControl>,
    pub(super) nodes: Option<NonZeroU64>,
    pub(super) options: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Protocol {
    #[default]
    Native,
    Gtp,
    NBoard,
    Hub,
    Dxp,
}

impl EngineSpec {
    /// Gives every engine a name of its own and a time control.
    pub(crate) fn complete(specs: &[Self], time: TimeControl) -> Result<Vec<Self>> {
        let mut taken = HashSet::new();
        for Self { name, .. } in specs.iter().filter(|spec| !spec.name.is_empty()) {
            ensure!(taken.insert(name.clone()), "two engines are named {}", quoted(name));
        }
        let mut specs = specs.to_vec();
        for (number, spec) in (1..).zip(&mut specs) {
            let is_canadian = matches!(spec.time.get_or_insert(time), TimeControl::Canadian { .. });
            if is_canadian {
                bail!("the referee keeps no Canadian time: give a control such as 40/120");
            }
            if spec.name.is_empty() {
                spec.name = format!("engine{number}");
                ensure!(taken.insert(spec.name.clone()), "two engines are named '{}'", spec.name);
            }
        }
        Ok(specs)
    }

    pub(super) fn time(&self) -> TimeControl {
        self.time.unwrap_or(TimeControl::Off)
    }

    pub(super) fn sets(&self, option: &str) -> bool {
        self.options.iter().any(|(name, _)| name.eq_ignore_ascii_case(option))
    }

    /// The level, for a protocol that knows only depths.
    pub(super) fn depth(&self) -> Result<Option<NonZeroU64>> {
        let depth = self.level.as_deref().map(str::parse).transpose();
        depth.ok().with_context(|| format!("in {}, a level is a depth in plies", self.protocol))
    }

    fn assign(&mut self, key: &str, value: &str) -> Result<()> {
        ensure!(!value.contains(char::is_control), "{} holds a control character", quoted(key));
        match (key.to_ascii_lowercase().as_str(), key.split_once('.')) {
            ("name", _) => self.name = value.into(),
            ("cmd", _) => self.cmd = Some(value.into()),
            ("dir", _) => self.dir = Some(value.into()),
            ("protocol", _) => self.protocol = value.parse()?,
            ("address", _) => self.address = Some(value.into()),
            ("listen", _) => self.listen = Some(value.into()),
            ("level", _) => self.level = Some(value.into()),
            ("time", _) => self.time = Some(value.parse()?),
            ("nodes", _) => {
                self.nodes = Some(value.parse().ok().context("nodes takes a number from 1")?);
            }
            (_, Some((set, name))) if set.eq_ignore_ascii_case("set") && !name.is_empty() => {
                self.options.push((name.into(), value.into()));
            }
            _ => bail!(
                "unknown key {}: the keys are name, cmd, dir, protocol, address, listen, level, \
                 time, nodes and set.NAME",
                quoted(key)
            ),
        }
        Ok(())
    }
}

impl FromStr for EngineSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORM: &str = "write key=value words, with double quotes round spaces, as in \
                            name=old cmd=\"./engine --gtp\"";
        let (mut spec, mut seen) = (Self::default(), HashSet::new());
        for (key, value) in pairs(text).context(FORM)? {
            ensure!(!value.trim().is_empty(), "{} has no value: {FORM}", quoted(key));
            ensure!(seen.insert(key.to_ascii_lowercase()), "{} is given twice", quoted(key));
            spec.assign(key, value)?;
        }
        let addresses = spec.address.iter().chain(&spec.listen).count();
        ensure!(
            addresses == usize::from(spec.protocol == Protocol::Dxp),
            "DXP, and no other protocol, takes either address (where the engine waits) or listen \
             (where the match does)"
        );
        Ok(spec)
    }
}

impl fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let keys = [
            ("cmd", self.cmd.clone()),
            ("dir", self.dir.clone()),
            ("protocol", Some(self.protocol.to_string().to_ascii_lowercase())),
            ("address", self.address.clone()),
            ("listen", self.listen.clone()),
            ("level", self.level.clone()),
            ("time", self.time.map(|time| time.to_string())),
            ("nodes", self.nodes.map(|nodes| nodes.to_string())),
        ];
        f.write_str(&pair("name", &self.name))?;
        for (key, value) in keys {
            value.map_or(Ok(()), |value| write!(f, " {}", pair(key, &value)))?;
        }
        self.options.iter().try_for_each(|(name, value)| write!(f, " set.{}", pair(name, value)))
    }
}

impl TryFrom<String> for EngineSpec {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<EngineSpec> for String {
    fn from(spec: EngineSpec) -> Self {
        spec.to_string()
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::Native, Self::Gtp, Self::NBoard, Self::Hub, Self::Dxp];
        let found = all.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(name));
        found.with_context(|| {
            format!("unknown protocol {}: choose native, gtp, nboard, hub or dxp", quoted(name))
        })
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["native", "GTP", "NBoard", "Hub", "DXP"][*self as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_comes_back_in_a_form_that_is_accepted() {
        let spec: EngineSpec = r#" set.Hash=8 CMD="./a 'b c' -x=1"  time=1:00+1 name=old protocol=HUB"#
            .parse()
            .unwrap();
        let shown = r#"name=old cmd="./a 'b c' -x=1" protocol=hub time=60+1 set.Hash=8"#;
        assert_eq!(spec.to_string(), shown);
        assert_eq!(shown.parse::<EngineSpec>().unwrap(), spec);
    }

    #[test]
    fn a_bad_spec_is_explained() {
        for (text, cause) in [
            ("cmd=edax -gtp", "'-gtp' has no value"),
            ("cmd=\"edax", "double quotes"),
            ("depth=4", "unknown key 'depth'"),
            ("set.=4", "unknown key"),
            ("level=4 level=5", "twice"),
            ("nodes=0", "from 1"),
            ("time=fast", "time control 'fast'"),
            ("protocol=dxp", "either address"),
            ("address=27531", "no other protocol"),
            ("set.hash=\"1\nquit\"", "control character"),
        ] {
            let error = text.parse::<EngineSpec>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn engines_get_distinct_names_and_the_common_time() {
        let complete = |texts: [&str; 2]| {
            EngineSpec::complete(&texts.map(|text| text.parse().unwrap()), "5".parse().unwrap())
        };
        assert_eq!(
            crate::platform::text::joined(complete(["name=a time=off", ""]).unwrap(), ", "),
            "name=a protocol=native time=off, name=engine2 protocol=native time=5"
        );
        assert!(complete(["name=a", "name=a"]).is_err());
        assert!(complete(["", "name=engine1"]).is_err());
    }
}
