//! Hub.

use std::collections::HashSet;

use super::transcript;
use crate::support::{Conversation, field, negaply};

fn started() -> Conversation {
    let mut engine = Conversation::start(negaply().args(["--book", "off"]));
    engine.send("hub\ninit");
    engine.until("ready");
    engine
}

fn is_done(line: &str) -> bool {
    line.starts_with("done")
}

#[test]
fn a_capture_is_known_by_its_victims_in_any_order() {
    // Checkers: the man on 10 reaches 26 over 14 and 22, or over 15 and 23.
    let answer = |capture| {
        let position = format!("pos pos=Weeeeeeeeebbeeeeeebbeeeweeeeeeeee moves={capture}");
        transcript(&["hub"], &format!("{position}\nlevel depth=1\ngo think\n")).concat()
    };
    let moves_from =
        |text: String, men: [u8; 2]| men.iter().any(|m| text.contains(&format!("move={m}-")));
    assert!(moves_from(answer("10x26x14x22"), [15, 23]));
    assert!(moves_from(answer("10x26x23x15"), [14, 22]));
    assert!(answer("10x26x14x23").starts_with("error message=\"illegal move"));
}

#[test]
fn ping_overtakes_a_search_and_leaves_it_running() {
    let mut engine = started();
    for level in ["infinite", "move-time=9999"] {
        engine.send(&format!("level {level}\ngo think\nsomething new"));
        for _ in 0..2 {
            engine.send("ping");
            assert!(!engine.until("pong").iter().any(|line| is_done(line)));
        }
        engine.send("stop");
        assert!(engine.until("done").pop().unwrap().starts_with("done move="));
    }
}

#[test]
fn pondering_ends_in_one_move_after_a_hit_or_a_miss() {
    let mut engine = started();
    for (level, ending) in [("time=0.2", "ponder-hit"), ("time=9999", "stop"), ("depth=1", "stop")]
    {
        engine.send(&format!("level {level}\ngo ponder\nping"));
        assert!(!engine.until("pong").iter().any(|line| is_done(line)));
        engine.send(&format!("{ending}\nponder-hit\ninit"));
        assert_eq!(engine.until("ready").iter().filter(|line| is_done(line)).count(), 1);
    }
}

#[test]
fn the_end_of_input_ends_an_endless_search() {
    let lines = transcript(&["hub"], "level infinite\ngo analyze\n");
    assert!(lines.last().unwrap().starts_with("done move="));
}

#[test]
fn a_level_from_the_command_line_holds_beside_the_clock() {
    let lines =
        transcript(&["hub", "--level", "3", "--book", "off"], "level time=9999\ngo think\n");
    assert!(lines[lines.len() - 2].starts_with("info depth=3 "), "{lines:?}");
}

#[test]
fn the_losing_variant_gives_its_last_man_away() {
    // A black man on 22, and a white one on 33.
    let start = format!("pos pos=W{}b{}w{}", "e".repeat(21), "e".repeat(10), "e".repeat(17));
    let script = format!("set-param name=variant value=losing\n{start}\nlevel depth=4\ngo think\n");
    let lines = transcript(&["hub"], &script);
    assert!(lines[lines.len() - 2].contains(" score=99.98 "), "{lines:?}");
    assert_eq!(lines[lines.len() - 1], "done move=33-28 ponder=22x33x28");
}

#[cfg(target_os = "linux")]
#[test]
fn with_the_argument_hub_every_read_gets_one_line() {
    use std::io::{Read, Write};

    let mut child = negaply().args(["hub", "--book", "off"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"hub\ninit\nlevel depth=6\ngo think\n").unwrap();
    let (mut stdout, mut buffer, mut reads) = (child.stdout.take().unwrap(), [0; 4096], Vec::new());
    while let length @ 1.. = stdout.read(&mut buffer).unwrap() {
        reads.push(String::from_utf8_lossy(&buffer[..length]).into_owned());
    }
    assert!(child.wait().unwrap().success());
    assert!(reads.iter().all(|read| read.lines().count() == 1), "{reads:?}");
    assert!(is_done(reads.last().unwrap()));
}

#[test]
fn no_move_comes_for_a_position_that_was_too_long() {
    let script = format!("pos moves=\"{}\"\ngo think\n", "1-7 ".repeat(1 << 19));
    assert_eq!(transcript(&["hub"], &script).last().unwrap(), "done");
}

fn infos(script: &str) -> Vec<String> {
    let lines = transcript(&["--set", "seed=1"], &format!("hub\n{script}\n"));
    assert!(!lines.iter().any(|line| line.starts_with("error")), "{lines:?}");
    let last = lines.windows(2).filter(|pair| is_done(&pair[1]));
    last.map(|pair| pair[0].clone()).collect()
}

#[test]
fn level_lines_add_up_until_a_search() {
    let script = "set-param name=book value=false\nlevel depth=3\nlevel move-time=9999,5\ngo think\n\
                  go think\nlevel nodes=9000\ngo think";
    let depths: Vec<u32> =
        infos(script).iter().map(|it| field(it, "depth").parse().unwrap()).collect();
    assert!(depths[..2] == [3, 3] && depths[2] > 3, "{depths:?}");
}

#[test]
fn a_move_that_needs_no_search_has_a_score_too() {
    let last_man = format!("pos pos=W{}b{}w{}", "e".repeat(27), "e".repeat(4), "e".repeat(17));
    let random = "set-param name=level value=random\ngo think";
    let lines = infos(&format!("go think\n{random}\n{last_man}\ngo think"));
    assert_eq!(field(&lines[0], "nodes"), "0");
    assert!(lines[..2].iter().all(|it| field(it, "score").parse::<f64>().unwrap().abs() < 1.0));
    assert_eq!((field(&lines[2], "score"), field(&lines[2], "pv")), ("99.99", "\"33x22x28\""));
}

#[test]
fn scans_parameters_are_our_options() {
    let params = [("tt-size", "18"), ("bb-size", "0"), ("book-margin", "10"), ("ponder", "true")];
    let script = params.map(|(name, value)| format!("set-param name={name} value={value}\n"));
    let script = script.concat() + "set-param name=initial-time value=60\nhub\n";
    let declared = transcript(&["hub"], &script).concat();
    assert!(declared.starts_with("id "), "{declared}");
    for (name, value) in
        [("hash", "4"), ("tables", "off"), ("variety", "0.1")].iter().chain(&params)
    {
        assert!(declared.contains(&format!("param name={name} value={value} ")), "{declared}");
    }
}

#[test]
fn the_book_varies_only_within_its_margin_and_its_plies() {
    let scores = |margin, plies| {
        let params = format!(
            "set-param name=book-margin value={margin}\nset-param name=book-ply value={plies}\n"
        );
        let lines = infos(&(params + &"go think\n".repeat(30)));
        lines.iter().map(|line| field(line, "score")).collect::<HashSet<_>>().len()
    };
    assert!(scores(100, 4) > 1);
    assert_eq!([scores(0, 4), scores(100, 0)], [1, 1]);
}

#[test]
fn no_move_comes_under_rules_that_were_refused() {
    let search = |variant| format!("set-param name=variant value={variant}\ngo think\n");
    let lines = transcript(&["hub"], &(search("dameo") + &search("normal")));
    assert!(lines[2] == "done" && lines.last().unwrap().starts_with("done move="), "{lines:?}");
}
