//! Which skill to play next, from the user's latest games.

use anyhow::Result;

use super::history::{self, Played};
use crate::player::Skill;

/// How the score history names a skill, before its number.
pub(super) const SKILL: &str = "skill ";
/// A lead of so many wins over losses, or the reverse, suggests another step.
const LEAD: i32 = 2;
/// The skill of the levels that have names, to within about two steps in each game.
const LEVELS: [(&str, &str); 4] = [("random", "1"), ("easy", "4"), ("medium", "9"), ("hard", "15")];

/// A sentence, if the scores of the game with this title suggest a skill other than the `present` one.
pub(super) fn suggestion(title: &str, present: Option<Skill>) -> Result<Option<String>> {
    let next = next_skill(&history::latest(title)?).filter(|&next| Some(next) != present);
    Ok(next.map(|next| format!("Your scores suggest skill {next}. To try it, type: skill {next}")))
}

/// `games` has the latest first. Only the run of games against the last opponent counts, and a win
/// only if it was without help.
fn next_skill(games: &[Played]) -> Option<Skill> {
    let level = &*games.first()?.level;
    let named = LEVELS.iter().find(|(name, _)| *name == level).map(|&(_, skill)| skill);
    let skill: Skill = level.strip_prefix(SKILL).or(named)?.parse().ok()?;
    let mut lead = 0;
    for game in games.iter().take_while(|game| game.level == level) {
        lead += i32::from(game.result == "win" && !game.helped) - i32::from(game.result == "loss");
        if lead.abs() == LEAD {
            return Some(skill.stepped(lead.signum() as i8));
        }
    }
    named.is_none().then_some(skill)
}

#[cfg(test)]
#[test]
fn two_wins_more_than_losses_suggest_the_next_step() {
    let next = |games: &[(&str, &str, bool)]| {
        let game = |&(level, result, helped): &(&str, &str, bool)| Played {
            level: level.into(),
            result: result.into(),
            helped,
        };
        next_skill(&games.iter().map(game).collect::<Vec<_>>()).map(|skill| skill.to_string())
    };
    let [win, draw, loss] = ["win", "draw", "loss"].map(|result| ("skill 7", result, false));
    assert_eq!(next(&[win, draw, win, loss, loss]).unwrap(), "8");
    assert_eq!(next(&[loss, win, loss, loss]).unwrap(), "6");
    assert_eq!(next(&[win, ("skill 7", "win", true), ("skill 6", "win", false)]).unwrap(), "7");
    assert_eq!(next(&[("skill 20", "win", false); 2]).unwrap(), "20");
    assert_eq!(next(&[("medium", "loss", false); 2]).unwrap(), "8");
    assert_eq!(next(&[("medium", "win", false)]), None);
    assert_eq!(next(&[("two people", "win", false); 2]), None);
}
