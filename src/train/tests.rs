//! The pipeline from games to weights, for each game.

use std::path::Path;

use proptest::prelude::*;
use rand::RngExt;

use super::examples::targets;
use super::samples::{Reader, Sample, SampledGame};
use super::{Examples, Fit, SelfPlay, Settings, Store};
use crate::cpu::Portable;
use crate::draughts::{self, Checkers, International};
use crate::engine::{Evaluation, Playable};
use crate::game::testing::{reachable, seeded};
use crate::game::{Goal, Position};
use crate::othello;
use crate::random::generator;
use crate::search::{Evaluator, Limits, Score};
use crate::weights::{Features, Weights};

type CheckersBoard = draughts::Board<Checkers>;
type InternationalBoard = draughts::Board<International>;

fn self_play<P: Playable>() -> SelfPlay<'static, P> {
    let limits = Limits { depth: Some(2), ..Limits::default() };
    SelfPlay {
        goal: Goal::Win,
        seed: 1,
        evaluation: Evaluation::classic(Goal::Win),
        limits,
        solve: 6,
        interrupt: &|| false,
    }
}

fn record<P: Playable>(path: &Path, games: u64) -> Vec<SampledGame<P>> {
    let run = self_play::<P>();
    let mut store = Store::open::<P>(path, &run.header()).unwrap();
    let games = run.play_all((0..games).collect()).unwrap();
    games.into_iter().inspect(|game| store.add(game).unwrap()).collect()
}

fn read<P: Playable>(path: &Path) -> Result<Vec<SampledGame<P>>, String> {
    let mut reader = Reader::open(path).map_err(|error| error.to_string())?;
    std::iter::from_fn(|| reader.next_game().map_err(|error| error.to_string()).transpose())
        .collect()
}

fn assert_training_learns<P: Playable>() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("samples");
    assert_eq!(record::<P>(&path, 200), read(&path).unwrap());

    let mut examples = Examples::<P>::new();
    examples.load(&path, Goal::Win, 0.5).unwrap();
    let mut fit = Fit::new(&examples, Settings { epochs: 2, rate: 0.1, ridge: 10.0, seed: 1 });
    let before = fit.validate(&examples).unwrap();
    (0..2).for_each(|_| _ = fit.epoch(&mut examples, drop));
    let after = fit.validate(&examples).unwrap();
    assert!(after < 0.7 * before, "{}: from {before} to {after}", P::NAME);
}

#[test]
fn samples_come_back_and_training_predicts_games_it_has_not_seen() {
    assert_training_learns::<othello::Board>();
    assert_training_learns::<CheckersBoard>();
    assert_training_learns::<InternationalBoard>();
}

#[test]
fn any_cut_or_flipped_byte_of_a_samples_file_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("specimen");
    record::<CheckersBoard>(&path, 1);
    let (whole, header) =
        (std::fs::read(&path).unwrap(), self_play::<CheckersBoard>().header().to_string());
    for at in header.len() + 1..whole.len() {
        std::fs::write(&path, &whole[..at]).unwrap();
        assert!(read::<CheckersBoard>(&path).unwrap_err().ends_with("specimen: it is cut short"));
        let mut flipped = whole.clone();
        flipped[at] ^= 0x40;
        std::fs::write(&path, flipped).unwrap();
        assert!(read::<CheckersBoard>(&path).unwrap_err().ends_with("specimen: it is damaged"));
    }
}

#[test]
fn a_weights_file_is_refused_unless_it_is_whole_and_for_this_game() {
    let values: Vec<i16> =
        (0..CheckersBoard::feature_count() * 2).map(|index| index as i16).collect();
    let file = Weights::encode::<CheckersBoard>(Goal::Win, &values);
    let refusal =
        |goal, bytes: &[u8]| Weights::read::<CheckersBoard>(goal, bytes).err().unwrap().to_string();
    assert_eq!(Weights::read::<CheckersBoard>(Goal::Win, &file[..]).unwrap().values, values);
    assert_eq!(refusal(Goal::Lose, &file), "it is for checkers, not for checkers losing");
    assert_eq!(refusal(Goal::Win, &file[..file.len() - 1]), "it is cut short");
    assert_eq!(refusal(Goal::Win, &[&file[..], b"!"].concat()), "it is damaged");
    assert_eq!(refusal(Goal::Win, b"GIF89a"), "it is not a negaply weights file");
    assert!(refusal(Goal::Win, b"negaply weights 2 what ever\n").contains("newer negaply"));
    assert!(
        refusal(Goal::Win, b"negaply weights 1 checkers win other\n").contains("pattern set other")
    );
    for at in (0..60).chain((60..file.len()).step_by(9973)) {
        let mut flipped = file.clone();
        flipped[at] ^= 1;
        assert!(Weights::read::<CheckersBoard>(Goal::Win, &flipped[..]).is_err(), "{at}");
    }
}

#[test]
fn targets_blend_scores_with_the_future_but_not_across_a_random_move() {
    let black = othello::Board::START;
    let white = black.after(Portable, black.moves()[0]);
    let sample =
        |position, units, strayed| Sample { position, score: Score::new(600 * units), strayed };
    let samples = vec![sample(black, 1, false), sample(white, 2, true), sample(black, 4, false)];
    let game = SampledGame { number: 0, result: Score::new(600 * 8), samples };
    assert_eq!(targets(&game, 0.5).map(|(_, target)| target).collect::<Vec<_>>(), [6.0, 2.0, -0.5]);
}

fn noise<P: Playable>() -> Vec<i16> {
    let mut random = generator(Some(1));
    (0..P::feature_count() * P::KNOTS).map(|_| random.random_range(-400..400)).collect()
}

/// What the search computes move by move is what the trainer fits.
fn assert_search_agrees_with_trainer<P: Playable>(
    weights: &[i16],
    trained: &P::Trained,
    before: &P,
    slack: f32,
) {
    for mv in before.moves() {
        let position = before.after(Portable, mv);
        let knot = (position.phase() as usize).min(P::KNOTS - 2);
        let (later, mut sum) = (position.phase() - knot as f32, 0.0);
        position.features(|feature, amount| {
            let [from, to] =
                [knot, knot + 1].map(|knot| f32::from(weights[feature * P::KNOTS + knot]));
            sum += amount as f32 * (from + (to - from) * later);
        });
        let state = trained.update(&trained.state(before), before, &position);
        let score = trained.evaluate(Portable, &position, &state).get() as f32;
        assert!(
            (score - sum / P::RESOLUTION as f32).abs() <= slack,
            "{position}: {score} for {sum}"
        );
    }
}

fn check_evaluation<P: Playable>(plies: usize, slack: f32) {
    let weights = noise::<P>();
    let trained = P::trained(weights.clone());
    proptest!(seeded(150), |(position in reachable::<P>(plies))| {
        assert_search_agrees_with_trainer(&weights, &trained, &position, slack);
    });
}

#[test]
fn the_search_evaluates_what_the_trainer_fits() {
    // Othello rounds each blended weight, and draughts only their sum.
    check_evaluation::<othello::Board>(64, 20.0);
    check_evaluation::<CheckersBoard>(100, 1.01);
    check_evaluation::<InternationalBoard>(160, 1.01);
}

#[test]
fn every_game_has_weights_built_in() {
    fn is_trained<P: Playable>() -> bool {
        matches!(Evaluation::<P>::builtin(Goal::Win), Evaluation::Trained { .. })
    }
    assert!(
        is_trained::<othello::Board>()
            && is_trained::<CheckersBoard>()
            && is_trained::<InternationalBoard>()
    );
}
