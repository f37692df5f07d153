//! `negaply review`.

use crate::folder::Folder;
use crate::support::{ENDING, field};

#[test]
fn the_losses_of_a_solved_ending_add_up_to_the_result() {
    let folder = Folder::new();
    let start = format!("setboard {ENDING}");
    let mut engine = folder.engine(&[&start, "set seed 3", "level random"]);
    let mut for_black: f64 = field(&engine.ask("solve"), "score").parse().unwrap();
    while !engine.ask("legal").is_empty() {
        engine.ask("genmove");
    }
    engine.ask("save game.ggf");
    for ply in folder.json("review game.ggf --level 8") {
        let sign = if ply["color"] == "black" { 1.0 } else { -1.0 };
        for_black -= sign * ply["loss"].as_f64().unwrap();
        assert_eq!((&ply["exact"], ply["score"].as_f64()), (&true.into(), Some(sign * for_black)));
    }
    let margin = format!("{}+{}", if for_black > 0.0 { 'B' } else { 'W' }, for_black.abs());
    assert_eq!(engine.ask("final_score"), margin);
}

#[test]
fn a_blunder_is_summed_up_and_drawn_and_names_stay_text() {
    let folder = Folder::new();
    folder.write(
        "game.pdn",
        "[White \"<script>&\"]\n1. 32-28 17-22 2. 28x17 11x22 3. 31-27 22x31 4. 37-32 *",
    );
    folder.write(
        "short.pdn",
        "[White \"<script>&\"]\n1. 32-28 19-24 2. 28-23 18x29 3. 34x23 24-29 *",
    );
    folder.assert_fails("review game.pdn", "move 7: illegal move 37-32");
    let table = folder.run("review short.pdn --level 6 --html page.html");
    assert!(table.contains("ply 6: 24-29 lost"), "{table}");
    let page = folder.read("page.html");
    assert!(page.contains("&lt;script&gt;&amp;") && !page.contains("<script"));
    assert!(page.contains("<figure id=\"ply-6\"><svg"));
}
