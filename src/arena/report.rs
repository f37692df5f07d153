//! The standings, for people and as JSON.

use std::fmt;

use serde_json::{Value, json};

use super::rating::{Elo, Hypothesis};
use super::standings::{EngineScore, Standings};
use crate::platform::text::joined;

impl Standings<'_> {
    pub(crate) fn json(&self) -> Value {
        let Standings { plan, games, rows, .. } = self;
        let engines = self.named_rows().map(|(name, row)| {
            let ([losses, draws, wins], elo) = (row.results(), Elo::of(row.pairs));
            let met = self.names().zip(&row.against).filter(|(_, results)| **results != [0; 3]);
            let against = met.map(|(name, [losses, draws, wins])| {
                json!({"name": name, "wins": wins, "draws": draws, "losses": losses})
            });
            json!({
                "name": name, "wins": wins, "draws": draws, "losses": losses,
                "time_losses": row.time_losses, "illegal_moves": row.illegal_moves,
                "crashes": row.crashes, "cpu_seconds": row.cpu_seconds(),
                "elo": elo.map(|elo| rounded(elo.lead)),
                "elo_error": elo.map(|elo| rounded(elo.error)),
                "pairs": row.pairs.0, "against": against.collect::<Value>(),
            })
        });
        let mut report = json!({
            "games": games, "engines": engines.collect::<Value>(),
            "planned": plan.length(), "seed": plan.seed,
        });
        if let Some(sprt) = plan.sprt {
            report["sprt"] = json!(sprt);
            report["sprt"]["llr"] = json!(rounded(sprt.llr(rows[0].pairs)));
            report["sprt"]["bounds"] = json!(sprt.bounds().map(rounded));
            report["sprt"]["accepted"] = json!(self.accepted());
        }
        report
    }

    /// The first engine's score in one line.
    pub(crate) fn running_score(&self) -> String {
        let (name, row) = (&self.plan.engines[0].name, &self.rows[0]);
        let elo = Elo::of(row.pairs).map(|elo| format!("Elo {elo}"));
        let llr = self.plan.sprt.map(|sprt| format!("LLR {:+.2}", sprt.llr(row.pairs)));
        joined([Some(format!("{name} {}", score(row.results()))), elo, llr].iter().flatten(), ", ")
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.plan.engines.iter().map(|spec| &spec.name)
    }

    fn named_rows(&self) -> impl Iterator<Item = (&String, &EngineScore)> {
        self.names().zip(&self.rows)
    }

    /// The best score first.
    fn ranking(&self) -> Vec<Vec<String>> {
        let mut rows: Vec<_> = self.named_rows().collect();
        rows.sort_by(|(_, one), (_, other)| other.percent().total_cmp(&one.percent()));
        let header =
            ["engine", "Elo", "score", "games", "pairs", "time", "illegal", "crashes", "CPU s"];
        let rows = rows.into_iter().map(|(name, row)| {
            vec![
                name.clone(),
                Elo::of(row.pairs).map_or("-".into(), |elo| elo.to_string()),
                format!("{:.1}%", row.percent()),
                score(row.results()),
                joined(row.pairs.0, "/"),
                row.time_losses.to_string(),
                row.illegal_moves.to_string(),
                row.crashes.to_string(),
                format!("{:.1}", row.cpu_seconds()),
            ]
        });
        std::iter::once(header.map(String::from).into()).chain(rows).collect()
    }

    fn cross_table(&self) -> Vec<Vec<String>> {
        let header = std::iter::once(String::new()).chain(self.names().cloned()).collect();
        let cell =
            |&results: &[u64; 3]| if results == [0; 3] { "-".into() } else { score(results) };
        let rows = self.named_rows().map(|(name, row)| {
            std::iter::once(name.clone()).chain(row.against.iter().map(cell)).collect()
        });
        std::iter::once(header).chain(rows).collect()
    }
}

impl fmt::Display for Standings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Standings { plan, games, rows, .. } = self;
        let (title, length) = (plan.goal().title(plan.game), plan.length());
        write!(f, "{title}, {games} of {length} games, seed {}", plan.seed)?;
        if plan.is_sharded() {
            write!(f, ", shard {}", plan.shard)?;
        }
        write_table(f, &self.ranking())?;
        if rows.len() > 2 {
            writeln!(f)?;
            write_table(f, &self.cross_table())?;
        }
        let Some(sprt) = plan.sprt else { return Ok(()) };
        let ([lower, upper], llr) = (sprt.bounds(), sprt.llr(rows[0].pairs));
        let (name, elo0, elo1) = (&plan.engines[0].name, sprt.elo0, sprt.elo1);
        write!(f, "\nSPRT {elo0},{elo1} for {name}: LLR {llr:+.2} ({lower:+.2}, {upper:+.2}), ")?;
        f.write_str(match self.accepted() {
            Some(Hypothesis::H0) => "H0 accepted",
            Some(Hypothesis::H1) => "H1 accepted",
            None => "undecided",
        })
    }
}

/// Each row on a new line, with the first column to the left and the others to the right.
fn write_table(f: &mut fmt::Formatter, rows: &[Vec<String>]) -> fmt::Result {
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
            let padding = " ".repeat(width - cell.chars().count());
            match column {
                0 => write!(f, "\n{cell}{padding}")?,
                _ => write!(f, "  {padding}{cell}")?,
            }
        }
    }
    Ok(())
}

fn score([losses, draws, wins]: [u64; 3]) -> String {
    format!("+{wins} ={draws} -{losses}")
}

fn rounded(number: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (number * 100.0).round() / 100.0 + 0.0
}
