//! The levels with names, the skills, and the textbook algorithms.

use std::collections::HashSet;

use crate::folder::Folder;
use crate::support::{ENDING, field};

const GAMES: [&str; 3] = ["othello", "checkers", "international"];

#[test]
fn each_level_for_people_beats_the_one_below() {
    for game in GAMES {
        for [weak, strong] in [["random", "easy"], ["easy", "medium"], ["medium", "hard"]] {
            let engines = format!("--engine level={strong} --engine level={weak}");
            let standing = Folder::new()
                .json(&format!("match --game {game} {engines} --games 12 --seed 1"))
                .pop();
            let first = &standing.unwrap()["engines"][0];
            assert!(first["wins"].as_u64() > first["losses"].as_u64(), "{game}: {first}");
        }
    }
}

#[test]
fn a_higher_skill_wins_and_a_hint_stays_strong() {
    let folder = Folder::new();
    for game in GAMES {
        for [weak, strong] in [[1, 6], [6, 12]] {
            let engines = format!("--engine set.skill={strong} --engine set.skill={weak}");
            let standing =
                folder.json(&format!("match --game {game} {engines} --games 12 --seed 1")).pop();
            let first = &standing.unwrap()["engines"][0];
            assert!(first["wins"].as_u64() > first["losses"].as_u64(), "{game}: {first}");
        }
    }
    let mut engine = folder.engine(&["set skill 1", "level 6"]);
    assert_eq!((field(&engine.ask("hint"), "depth"), &*engine.ask("get skill")), ("6", "1"));
    assert!(engine.refusal("set skill 21").contains("20 for a master"));
}

#[test]
fn a_low_skill_errs_in_an_ending_that_a_search_would_solve() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["set skill 3"]);
    let mut play = |seed: u32| {
        for command in [format!("set seed {seed}"), format!("setboard {ENDING}")] {
            engine.ask(&command);
        }
        engine.ask("genmove")
    };
    assert!((0..20).map(&mut play).collect::<HashSet<_>>().len() > 2);
}

#[test]
fn a_rung_of_the_ladder_is_a_depth_on_the_classic_evaluation() {
    let folder = Folder::new();
    for (name, depth) in [("beginner", 4), ("intermediate", 7)] {
        let line = |commands: &[&str]| {
            let line = folder.engine(commands).ask("hint");
            ["move", "score", "depth", "nodes"].map(|key| field(&line, key).to_owned())
        };
        assert_eq!(
            line(&[&format!("level {name}")]),
            line(&["set eval classic", &format!("level {depth}")])
        );
    }
}

#[test]
fn the_textbook_algorithms_agree_and_only_pruning_saves_nodes() {
    let folder = Folder::new();
    for game in GAMES {
        let mut engine = folder.engine(&[&format!("newgame {game}"), "level 4"]);
        let all: u64 = (1..=4)
            .map(|depth| engine.ask(&format!("perft {depth}")).parse::<u64>().unwrap())
            .sum();
        let [minimax, negamax, alphabeta] = ["minimax", "negamax", "alphabeta"].map(|name| {
            engine.ask(&format!("set algorithm {name}"));
            let lines = engine.ask("hint 2");
            let scores: Vec<_> =
                lines.lines().map(|line| field(line, "score").to_owned()).collect();
            (scores, field(&lines, "nodes").parse::<u64>().unwrap())
        });
        assert_eq!((&minimax, minimax.1), (&negamax, all));
        assert!(alphabeta.0 == minimax.0 && alphabeta.1 < all);
    }
}

#[test]
fn a_textbook_search_that_is_cut_short_still_moves() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["set algorithm minimax", "level 60"]);
    engine.send("genmove\nstop");
    assert_eq!((engine.reply().len(), &*engine.reply()), ("= f5".len(), "="));
    engine.ask("set nodes 1000");
    assert_eq!(field(&engine.ask("hint"), "depth"), "4");
}
