//! The pipeline from games to weights, for each game.

use std::path::Path;

use rand::RngExt;

use super::examples::{Example, examples};
use super::samples::{Reader, Sample, SampledGame};
use super::{Corpus, Fit, SamplesFile, SelfPlay, Settings};
use crate::engine::catalogue::{Checkers, International, Othello};
use crate::engine::{Evaluation, Playable};
use crate::eval::{Features, LANES, Network, Shape, Vector, Weights};
use crate::game::random::generator;
use crate::game::{Goal, Position};
use crate::platform::cpu::Portable;
use crate::platform::threads::pool;
use crate::search::{Evaluator, Limits, Params, Policy, Score};

fn self_play<P: Playable>() -> SelfPlay<'static, P> {
    let limits = Limits { depth: Some(2), ..Limits::default() };
    SelfPlay {
        goal: Goal::Win,
        seed: 1,
        evaluation: Evaluation::classic(Goal::Win).into(),
        limits,
        solve: 6,
        interrupt: &|| false,
    }
}

fn record<P: Playable>(path: &Path, games: u64) -> Vec<SampledGame<P>> {
    let run = self_play::<P>();
    let mut store = SamplesFile::open::<P>(path, &run.header()).unwrap();
    let games = run.play_all((0..games).collect()).unwrap();
    games.into_iter().inspect(|game| store.add(game).unwrap()).collect()
}

fn read<P: Playable>(path: &Path) -> Result<Vec<SampledGame<P>>, String> {
    let mut reader = Reader::open(path).map_err(|error| error.to_string())?;
    std::iter::from_fn(|| reader.next_game().map_err(|error| error.to_string()).transpose())
        .collect()
}

fn settings(shape: Shape) -> Settings {
    Settings { shape, epochs: 2, rate: 0.2, ridge: 10.0, seed: 1 }
}

fn assert_training_learns<P: Playable>(shape: Shape) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("samples");
    assert_eq!(record::<P>(&path, 200), read(&path).unwrap());

    let corpus = Corpus::open::<P>(std::slice::from_ref(&path), Goal::Win, 0.5, &|| {}).unwrap();
    let mut fit = Fit::new::<P>(&corpus, settings(shape), None);

    let before = fit.validate().unwrap().unwrap();
    (0..2).for_each(|_| _ = fit.epoch(&drop).unwrap());
    let after = fit.validate().unwrap().unwrap();
    // A wider network needs more games to learn as much.
    assert!(
        after < if shape.width == LANES { 0.8 } else { 0.9 } * before,
        "{}: from {before} to {after}",
        P::NAME
    );

    // What the search computes in integers, move by move, is what the trainer fitted.
    let file = Weights::encode::<P>(Goal::Win, &fit.network());
    let trained = P::trained(Weights::read::<P>(Goal::Win, &file[..]).unwrap().network, Goal::Win);
    let evaluated = |example: &Example| {
        let before = P::from_setup(example.position).unwrap();
        let after = before.after(Portable, before.moves()[0]);
        let state = trained.update(Portable, &trained.state(Portable, &before), &before, &after);
        let score = trained.evaluate(Portable, &after, &state).get() as f32;
        let target = P::PREDICTION.expectation(score / P::PREDICTION.scale());
        Example { position: after.setup(), target }
    };
    let examples: Vec<_> = corpus.read(&corpus.validation).unwrap().iter().map(evaluated).collect();
    let squares = fit.squared_error(&examples);
    let gap = fit.root_mean(squares, examples.len() as u64);
    assert!(gap < 0.05 * after, "{}: {gap} apart", P::NAME);
}

#[test]
fn samples_come_back_and_training_predicts_games_it_has_not_seen() {
    let wide = Shape { width: 2 * LANES, hidden: 2 * LANES, phases: 3 };
    assert_training_learns::<Othello>(Shape::smallest(Othello::PHASES));
    assert_training_learns::<Othello>(wide);
    assert_training_learns::<Checkers>(Shape::smallest(Checkers::PHASES));
    assert_training_learns::<Checkers>(wide);
    assert_training_learns::<International>(Shape {
        hidden: International::HIDDEN,
        ..Shape::smallest(6)
    });
}

#[test]
fn neither_threads_nor_the_spread_over_files_change_the_weights() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, even, odd] = ["whole", "even", "odd"].map(|name| folder.path().join(name));
    let header = self_play::<Checkers>().header();
    let mut stores = [&even, &odd].map(|it| SamplesFile::open::<Checkers>(it, &header).unwrap());
    for game in record::<Checkers>(&whole, 60) {
        stores[game.number as usize % 2].add(&game).unwrap();
    }
    drop(stores);
    let fitted = |files: &[_], threads| {
        let corpus = Corpus::open::<Checkers>(files, Goal::Win, 0.5, &|| {}).unwrap();
        let mut fit = Fit::new::<Checkers>(&corpus, settings(Shape::smallest(6)), None);
        pool(threads).unwrap().install(|| fit.epoch(&drop)).unwrap();
        fit.network()
    };
    assert!(fitted(&[whole], 1) == fitted(&[odd, even], 3));
}

#[test]
fn larger_layers_and_later_features_begin_with_the_same_evaluation() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("samples");
    let games = record::<Checkers>(&path, 5);
    let corpus = Corpus::open::<Checkers>(&[path], Goal::Win, 0.5, &|| {}).unwrap();
    let old = Weights::read_built_in::<Checkers>(Checkers::builtin(Goal::Lose).0).unwrap().network;
    assert!(old.feature_count() < Checkers::feature_count());
    let scores = |network| {
        let trained = Checkers::trained(network, Goal::Win);
        let score = |it: &Sample<Checkers>| trained.evaluate_from_scratch(Portable, &it.position);
        games.iter().flat_map(|game| &game.samples).map(score).collect::<Vec<_>>()
    };
    for width in [LANES, 2 * LANES] {
        let shape = Shape { width, hidden: 2 * LANES, ..old.shape };
        let grown = Fit::new::<Checkers>(&corpus, settings(shape), Some(old.clone())).network();
        assert_eq!(scores(grown), scores(old.clone()));
    }
}

#[test]
fn self_play_of_draughts_often_begins_late_and_ends_once_it_is_decided() {
    let games = self_play::<International>().play_all((0..100).collect()).unwrap();
    let first_pieces = games.iter().filter_map(|it| Some(it.samples.first()?.position.pieces()));
    assert!((25..60).contains(&first_pieces.filter(|&pieces| pieces <= 30).count()));
    let is_adjudicated = |it: &&SampledGame<_>| (225..29_000).contains(&it.result.get().abs());
    assert!(games.iter().filter(is_adjudicated).count() > 30);
}

#[test]
fn any_cut_or_flipped_byte_of_a_samples_file_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("specimen");
    record::<Checkers>(&path, 1);
    let (whole, header) =
        (std::fs::read(&path).unwrap(), self_play::<Checkers>().header().to_string());
    for at in header.len() + 1..whole.len() {
        std::fs::write(&path, &whole[..at]).unwrap();
        assert!(read::<Checkers>(&path).unwrap_err().ends_with("specimen: it is cut short"));
        let mut flipped = whole.clone();
        flipped[at] ^= 0x40;
        std::fs::write(&path, flipped).unwrap();
        assert!(read::<Checkers>(&path).unwrap_err().ends_with("specimen: it is damaged"));
    }
}

#[test]
fn a_weights_file_is_refused_unless_it_is_whole_and_for_this_game() {
    let network = noise::<Checkers>();
    let file = Weights::encode::<Checkers>(Goal::Win, &network);
    let refusal =
        |goal, bytes: &[u8]| Weights::read::<Checkers>(goal, bytes).err().unwrap().to_string();
    let read = Weights::read::<Checkers>(Goal::Win, &file[..]).unwrap().network;
    assert!(read == network && file.len() < size_of_val(&network.embeddings[..]) * 3 / 4);
    assert_eq!(refusal(Goal::Lose, &file), "it is for checkers, not for checkers losing");
    assert_eq!(refusal(Goal::Win, &file[..file.len() - 1]), "it is cut short");
    assert_eq!(refusal(Goal::Win, &[&file[..], b"!"].concat()), "it is damaged");
    assert_eq!(refusal(Goal::Win, b"GIF89a"), "it is not a negaply weights file");
    assert!(refusal(Goal::Win, b"negaply weights 3 what ever\n").contains("newer negaply"));
    assert!(
        refusal(Goal::Win, b"negaply weights 1 checkers win other\n").contains("pattern set other")
    );
    for at in (0..120).chain((120..file.len()).step_by(99_991)) {
        let mut flipped = file.clone();
        flipped[at] ^= 1;
        assert!(Weights::read::<Checkers>(Goal::Win, &flipped[..]).is_err(), "{at}");
    }
}

#[test]
fn targets_blend_scores_with_the_future_but_not_across_a_random_move() {
    let black = Othello::START;
    let white = black.after(Portable, black.moves()[0]);
    let sample = |position, units, before_random_move| Sample {
        position,
        score: Score::new(600 * units),
        before_random_move,
    };
    let samples = vec![sample(black, 1, false), sample(white, 2, true), sample(black, 4, false)];
    let game = SampledGame { number: 0, result: Score::new(600 * 8), samples };
    assert_eq!(examples(&game, 0.5).map(|it| it.target).collect::<Vec<_>>(), [6.0, 2.0, -0.5]);
}

/// Random weights, where every third embedding is zero.
fn noise<P: Playable>() -> Network {
    let (mut random, shape) = (generator(Some(1)), Shape::smallest(P::PHASES));
    let embedding = |feature| if feature % 3 == 0 { [0; LANES] } else { random.random() };
    let embeddings = (0..P::feature_count()).map(embedding).collect();
    let heads = (0..shape.phases * shape.head_size() / LANES).map(|_| Vector(random.random()));
    Network { shape, embeddings, heads: heads.collect(), calibration: P::default_calibration() }
}

#[test]
fn a_calibration_comes_back_and_must_fit_the_game() {
    let mut network = noise::<Othello>();
    let read = |network: &Network| {
        Weights::read::<Othello>(Goal::Win, &Weights::encode::<Othello>(Goal::Win, network)[..])
    };
    let first = read(&network).unwrap().checksum;
    network.calibration.get_mut("probcut_ending").unwrap()[0] = 7.25;
    assert!(read(&network).is_ok_and(|it| it.network == network && it.checksum != first));
    network.calibration.get_mut("probcut_ending").unwrap().pop();
    assert!(read(&network).is_err());
}

#[test]
fn a_file_may_tune_any_parameter_of_the_search_within_its_range() {
    let mut network = noise::<Checkers>();
    let params = |network: &Network| {
        let file = Weights::encode::<Checkers>(Goal::Win, network);
        Weights::read::<Checkers>(Goal::Win, &file[..])
            .map(|it| it.network.params(Checkers::PARAMS))
    };
    network.calibration.extend([("futility".into(), vec![77.0]), ("singular".into(), vec![-5.0])]);
    assert_eq!(params(&network).unwrap(), Params { futility: 77, singular: 0, ..Checkers::PARAMS });
    network.calibration.insert("fertility".into(), vec![77.0]);
    assert!(params(&network).is_err());
}
