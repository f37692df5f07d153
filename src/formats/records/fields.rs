//! The properties along the main line of a GGF or SGF game.

use super::record::{Tags, tidy};
use crate::formats::properties::Property;
use crate::game::ByColor;

pub(super) struct Properties<'a>(pub(super) Vec<Property<'a>>);

impl Properties<'_> {
    pub(super) fn all<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s str> {
        let found = self.0.iter().filter(move |it| it.name.eq_ignore_ascii_case(name));
        found.flat_map(|it| std::iter::once(&it.value).chain(&it.more)).map(|value| &**value)
    }

    pub(super) fn get<'s>(&'s self, name: &'s str) -> Option<&'s str> {
        self.all(name).next().map(str::trim)
    }

    pub(super) fn tag(&self, name: &str) -> String {
        self.all(name).next().map_or_else(String::new, tidy)
    }

    /// The tags that both formats spell alike.
    pub(super) fn tags(&self) -> Tags {
        let [black, white, event, site, round] =
            ["PB", "PW", "EV", "PC", "RO"].map(|it| self.tag(it));
        Tags { names: ByColor { black, white }, event, site, round, ..Tags::default() }
    }
}
