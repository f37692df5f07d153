//! `negaply book`, playing from a book, and learning.

use std::collections::HashSet;

use crate::folder::Folder;
use crate::support::{Conversation, field};

fn nodes(engine: &mut Conversation, command: &str) -> u64 {
    field(&engine.ask(command), "nodes").parse().unwrap()
}

#[test]
fn the_built_in_books_give_variety_that_a_seed_repeats() {
    let folder = Folder::new();
    for game in ["othello", "checkers", "international"] {
        let mut engine = folder.engine(&["level 1"]);
        let mut opening = |seed: u32| {
            engine.ask(&format!("set seed {seed}"));
            engine.ask(&format!("newgame {game}"));
            [(); 6].map(|()| engine.ask("genmove"))
        };
        assert_eq!(opening(1), opening(1));
        assert!((0..12).map(opening).collect::<HashSet<_>>().len() > 3, "{game}");
    }
}

#[test]
fn a_variety_of_two_discs_plays_the_perpendicular_and_the_diagonal_opening() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["level 1", "set variety 2"]);
    let reply = |seed: u32| {
        engine.ask(&format!("set seed {seed}"));
        engine.ask("newgame othello");
        engine.ask("play f5");
        engine.ask("genmove")
    };
    assert_eq!((0..40).map(reply).collect::<HashSet<_>>(), ["d6", "f6"].map(String::from).into());
}

#[test]
fn a_book_is_built_added_to_played_from_and_moved_as_text() {
    let folder = Folder::new();
    folder.run("book build a.book --game checkers --level 4 --positions 30");
    folder.write("games.txt", "f5f6e6f4\n");
    folder.run("book add a.book games.txt --level 3");
    // The same opening, mirrored.
    let known = folder.json("book show a.book --moves e6f6f5");
    assert!(known.iter().any(|link| link["move"] == "d6"));

    let best = folder.json("book show a.book --game checkers");
    let mut engine = folder.engine(&["newgame checkers", "set book a.book", "level 128"]);
    let played = engine.ask("genmove");
    assert!(best.iter().any(|link| link["move"] == *played));

    folder.run("book export a.book a.txt");
    folder.run("book import b.book a.txt");
    folder.run("book propagate b.book");
    assert_eq!(folder.run("book export b.book"), folder.read("a.txt"));
    folder.write("bad.txt", folder.read("a.txt") + "nonsense\n");
    folder.assert_fails("book import c.book bad.txt", "'nonsense' is not POSITION");
    assert!(!folder.join("c.book").exists());
}

#[test]
fn a_limit_of_nodes_lets_the_best_line_grow_until_it_is_solved() {
    let folder = Folder::new();
    folder.run("book build a.book --nodes 2000 --ply-cost 0 --positions 1");
    assert!(folder.json("book show a.book")[0]["depth"].as_u64().unwrap() < 20);
    let ending = "--XXXXX---XOOX--OOXXOXOOOOXOXOOOOOXXOXOOOOXOXXOO--OOOX---OOOOO--X";
    folder.run(&format!("book build a.book --nodes 500000 --position={ending}"));
    assert_eq!(folder.json(&format!("book show a.book --position={ending}"))[0]["exact"], true);
}

#[test]
fn shards_of_a_book_grow_different_lines_and_join() {
    let folder = Folder::new();
    let size = |arguments: &str| {
        folder.json(&format!("book {arguments}"))[0]["positions"].as_u64().unwrap()
    };
    let sizes = [1, 2].map(|shard| {
        size(&format!("build {shard}.book --level 2 --positions 60 --shard {shard}/2"))
    });
    let joined = size("import 1.book 2.book");
    assert!(sizes[0] + 20 < joined && joined < sizes[0] + sizes[1], "{sizes:?} make {joined}");
}

#[test]
fn a_book_without_its_leaves_keeps_each_best_move_and_grows_on() {
    let folder = Folder::new();
    folder.run("book build a.book --game checkers --level 4 --plies 2 --positions 100");
    folder.run("book export a.book small --format packed --no-leaves");
    assert_eq!(folder.json("book import b.book small")[0]["positions"], 1 + 7);
    for moves in ["11-15", "9-13"] {
        let best = |book| {
            let row = &folder.json(&format!("book show {book} --game checkers --moves {moves}"))[0];
            [row["move"].clone(), row["score"].clone()]
        };
        assert_eq!(best("a.book"), best("b.book"));
    }
    let grown =
        folder.json("book build b.book --game checkers --level 4 --plies 2 --positions 100");
    assert_eq!(grown[0]["positions"], 1 + 7 + 7);
}

#[test]
fn a_book_stops_growing_at_its_last_ply() {
    let built = Folder::new().json("book build a.book --game checkers --level 2 --plies 2");
    assert_eq!(built[0]["positions"], 1 + 7 + 7);
}

#[test]
fn a_book_goes_to_edax_and_back_and_a_cut_one_changes_nothing() {
    let folder = Folder::new();
    folder.run("book build a.book --level 3 --positions 40");
    folder.run("book export a.book book.dat --format edax");
    folder.run("book import b.book book.dat");
    let scores = |book: &str| {
        let moves = folder.json(&format!("book show {book} --moves f5"));
        let score = |it: &serde_json::Value| {
            (it["move"].to_string(), it["score"].as_f64().unwrap().round() as i32)
        };
        moves.iter().map(score).collect::<HashSet<_>>()
    };
    assert!(scores("a.book").len() > 1 && scores("a.book") == scores("b.book"));

    let (whole, before) = (folder.bytes("book.dat"), folder.bytes("a.book"));
    folder.write("cut.dat", &whole[..whole.len() - 1]);
    folder.assert_fails("book import a.book cut.dat", "cut.dat: it is cut short");
    folder.assert_fails("book export a.book book.dat", "it holds an Edax book");
    assert!(folder.bytes("a.book") == before && folder.bytes("book.dat") == whole);
}

#[test]
fn a_search_serves_a_running_process_at_the_root_and_as_a_leaf() {
    let folder = Folder::new();
    let [mut first, mut second] =
        [(); 2].map(|()| folder.engine(&["set learn m.db", "level 8", "play f5d6"]));
    let searched = first.ask("hint 2");
    let recalled = second.ask("hint 2");
    assert_eq!(field(&recalled, "nodes"), "0");
    for (searched, recalled) in searched.lines().zip(recalled.lines()) {
        assert_eq!(field(searched, "score"), field(recalled, "score"));
    }
    second.ask("undo");
    second.ask("level 1");
    let lines = second.ask("hint 3");
    let line = lines.lines().find(|line| field(line, "move") == "d6").unwrap();
    let score = |line| field(line, "score").parse::<f64>().unwrap();
    assert!((score(line) + score(&searched)).abs() < 0.001, "{line}");

    // Other weights, and a greater depth, need a search of their own.
    first.ask("level 9");
    assert!(nodes(&mut first, "hint") > 0);
    first.ask("set eval classic");
    assert!(nodes(&mut first, "hint") > 0);
}

#[test]
fn a_result_that_hangs_on_the_path_is_not_kept() {
    let folder = Folder::new();
    let mut engine =
        folder.engine(&["newgame checkers", "set learn m.db", "level 6", "setboard B:WK32:BK1"]);
    assert_eq!(field(&engine.ask("solve"), "score"), "draw");
    engine.ask("setboard B:WK32,30:BK1,2");
    engine.ask("play 1-5");
    engine.ask("hint");
    assert_eq!(folder.run("book export m.db"), "negaply book 1\n");
}

#[test]
fn a_lost_game_is_not_played_again() {
    let folder = Folder::new();
    folder.write("start.txt", "f5d6\n".repeat(4));
    let games = folder.json(
        "match --game othello --games 8 --openings start.txt --seed 1 \
         --engine 'name=pupil level=1 set.learn=m.db' --engine 'name=teacher level=4'",
    );
    let is_lost = |game: &&serde_json::Value| {
        game["result"].as_str().is_some_and(|winner| game[winner] == "teacher")
    };
    let lost: Vec<_> = games.iter().filter(is_lost).map(|game| game["moves"].as_str()).collect();
    assert!(lost.len() >= 4);
    assert_eq!(lost.iter().collect::<HashSet<_>>().len(), lost.len());
}

#[test]
fn two_writers_lose_nothing_and_a_killed_one_leaves_a_whole_file() {
    let folder = Folder::new();
    let mut engines = ["checkers", "international"].map(|game| {
        folder.engine(&[&format!("newgame {game}"), "set book off", "set learn m.db", "level 2"])
    });
    for engine in &mut engines {
        engine.send(&"genmove\n".repeat(60));
    }
    for engine in &mut engines {
        (0..10).for_each(|_| assert!(engine.reply().starts_with('=')));
    }
    drop(engines);
    for game in ["checkers", "international"] {
        let mut engine = folder.engine(&[&format!("newgame {game}"), "set learn m.db", "level 2"]);
        assert_eq!(nodes(&mut engine, "hint"), 0);
    }
}

#[test]
fn a_file_that_is_not_ours_is_refused_and_left_alone() {
    let folder = Folder::new();
    let other = rusqlite::Connection::open(folder.join("other.db")).unwrap();
    other.execute_batch("CREATE TABLE positions (id)").unwrap();
    folder.write("notes.txt", "my notes");
    let mut engine = folder.engine(&[]);
    for name in ["other.db", "notes.txt"] {
        let before = folder.bytes(name);
        for option in ["book", "learn"] {
            assert!(
                engine
                    .refusal(&format!("set {option} {name}"))
                    .contains(&format!("{name}: it is not a negaply"))
            );
        }
        folder.assert_fails(&format!("book build {name}"), name);
        assert_eq!(folder.bytes(name), before);
    }
    assert!(
        engine.refusal("set book absent.db").contains("absent.db")
            && !folder.join("absent.db").exists()
    );
}

#[test]
fn a_move_that_was_taken_back_is_not_blamed() {
    let folder = Folder::new();
    let mut engine =
        folder.engine(&["set learn m.db", "set book off", "level 6", "play f5", "genmove"]);
    let learnt = folder.run("book export m.db");
    engine.ask("undo 2");
    engine.ask("play d3 c3 b3 d2 e1 d6 d7 e3 f4");
    assert_eq!(folder.run("book export m.db"), learnt);
}

#[test]
fn a_shallow_guess_never_stands_beside_a_proof() {
    let folder = Folder::new();
    let ending = "setboard --O-XOX--OXXOOXXO-XOXO--OXOXOO--OXXXXO-OOXXXOXOOOXOXXXXOOOXX-XXX X";
    let mut engine = folder.engine(&[
        "set learn m.db",
        ending,
        "level 1",
        "play a1",
        "hint",
        "undo",
        "level 20",
    ]);
    for _ in 0..2 {
        let lines = engine.ask("hint 2");
        assert_eq!(lines.matches("score=-16.00 exact=yes").count(), 2, "{lines}");
    }
}
