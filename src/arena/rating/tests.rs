//! The statistics, against simulated players of known strength.

use rand::RngExt;

use super::pentanomial::expected_score;
use super::*;
use crate::game::random::{Random, generator};

/// Two players, and openings that favour one colour.
struct Simulation {
    /// The first player's expected score with the better colour, and with the worse.
    expected: [f64; 2],
    draw_rate: f64,
    random: Random,
}

impl Simulation {
    fn new(elo: f64, draw_rate: f64, opening_bias: f64) -> Self {
        let expected = [opening_bias, -opening_bias].map(|bias| expected_score(elo) + bias);
        Self { expected, draw_rate, random: generator(Some(1)) }
    }

    fn play_pair(&mut self, counts: &mut Pentanomial) {
        let half_points = self.expected.map(|expected| {
            let luck: f64 = self.random.random();
            let (win, half) = (expected - self.draw_rate / 2.0, expected + self.draw_rate / 2.0);
            usize::from(luck < win) + usize::from(luck < half)
        });
        counts.0[half_points[0] + half_points[1]] += 1;
    }

    fn rate(&mut self, pairs: usize) -> Elo {
        let mut counts = Pentanomial::default();
        (0..pairs).for_each(|_| self.play_pair(&mut counts));
        Elo::of(counts).unwrap()
    }

    fn test(&mut self, sprt: Sprt) -> Hypothesis {
        let mut counts = Pentanomial::default();
        loop {
            self.play_pair(&mut counts);
            if let Some(accepted) = sprt.accepted(counts) {
                return accepted;
            }
        }
    }
}

#[test]
fn the_interval_holds_the_true_lead_95_times_in_100() {
    for (elo, draw_rate, bias) in
        [(0.0, 0.0, 0.0), (30.0, 0.6, 0.1), (-50.0, 0.05, 0.35), (300.0, 0.1, 0.0)]
    {
        for (pairs, expected) in [(20, 1870..2000), (400, 1870..1930)] {
            let mut simulation = Simulation::new(elo, draw_rate, bias);
            let ratings = (0..2000).map(|_| simulation.rate(pairs));
            let hits = ratings.filter(|rating| (rating.lead - elo).abs() <= rating.error).count();
            assert!(expected.contains(&hits), "{elo} Elo over {pairs} pairs: {hits} of 2000");
        }
    }
}

#[test]
fn known_scores_give_known_leads() {
    let shown = |counts| Elo::of(Pentanomial(counts)).unwrap().to_string();
    // A score of 75%, and a deviation of 0.25 / 100: 1.96 * 0.0025 * 400 / ln 10 / (0.75 * 0.25).
    assert_eq!(shown([0, 0, 5000, 0, 5000]), "+190.8 +/- 4.5");
    assert_eq!(shown([5000, 0, 5000, 0, 0]), "-190.8 +/- 4.5");
    assert_eq!(Elo::of(Pentanomial::default()), None);
}

#[test]
fn results_without_variance_give_finite_and_uncertain_leads() {
    for counts in [[1, 0, 0, 0, 0], [0, 0, 3, 0, 0], [0, 0, 0, 0, 1000]] {
        let Elo { lead, error } = Elo::of(Pentanomial(counts)).unwrap();
        assert!(lead.is_finite() && error.is_finite() && error > 50.0, "{counts:?}");
    }
}

#[test]
fn the_sprt_errs_as_often_as_it_was_allowed_to() {
    for (text, draw_rate, bias, allowed) in
        [("0,50", 0.1, 0.2, [30..62, 30..62]), ("-20,10,0.02,0.2", 0.6, 0.1, [8..30, 150..225])]
    {
        let sprt: Sprt = text.parse().unwrap();
        let truths = [(sprt.elo0, Hypothesis::H0), (sprt.elo1, Hypothesis::H1)];
        for ((elo, truth), allowed) in truths.into_iter().zip(allowed) {
            let mut simulation = Simulation::new(elo, draw_rate, bias);
            let errors = (0..1000).filter(|_| simulation.test(sprt) != truth).count();
            assert!(allowed.contains(&errors), "{text} under {truth:?}: {errors} of 1000");
        }
    }
}

#[test]
fn the_sprt_ends_on_one_sided_results_but_not_at_once() {
    let sprt: Sprt = "0,10".parse().unwrap();
    let accepted = |counts| sprt.accepted(Pentanomial(counts));
    assert_eq!([[0; 5], [0, 0, 0, 0, 10], [0, 0, 10, 0, 0]].map(accepted), [None; 3]);
    assert_eq!(accepted([0, 0, 0, 0, 200]), Some(Hypothesis::H1));
    assert_eq!(accepted([0, 0, 200, 0, 0]), Some(Hypothesis::H0));
}

#[test]
fn senseless_bounds_are_refused() {
    for text in ["", "5", "5,5", "10,0", "0,nan", "0,inf", "0,5,0.05", "0,5,0,0.05", "0,5,0.1,1"] {
        assert!(text.parse::<Sprt>().is_err(), "{text}");
    }
}
