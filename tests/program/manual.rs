//! The examples of `protocol.md` are true.

use crate::support::{Conversation, negaply};

/// Whether `text` is `pattern`, in which `...` stands for anything.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    (0..=text.len()).filter_map(|skipped| text.get(skipped..)).any(|tail| fits(rest, tail))
}

/// The program's arguments, which follow the opening fence, and the text of each block of a kind.
fn examples(kind: &str) -> Vec<(Vec<&'static str>, &'static str)> {
    let manual = include_str!("../../protocol.md").replace("\r\n", "\n").leak();
    let blocks = manual.split("```").skip(1).step_by(2);
    let examples = blocks.filter_map(|block| block.strip_prefix(kind)?.split_once('\n'));
    examples.map(|(arguments, text)| (arguments.split_whitespace().collect(), text)).collect()
}

#[test]
fn every_native_example_runs_as_shown() {
    let examples = examples("session");
    assert!(examples.len() >= 8);
    for (arguments, example) in examples {
        let mut engine = Conversation::start(negaply().args(arguments));
        for exchange in example.trim_start_matches("> ").split("\n> ") {
            let (command, shown) = exchange.trim_end().split_once('\n').unwrap();
            engine.send(command);
            let reply = engine.reply();
            assert!(fits(shown, &reply), "{command} was answered\n{reply}\nand not\n{shown}");
        }
    }
}

/// A dialect has no mark at the end of a reply, so each line is held against the next one shown.
#[test]
fn every_dialogue_runs_as_shown() {
    let examples = examples("dialogue");
    assert!(examples.len() >= 2);
    for (arguments, example) in examples {
        let mut engine = Conversation::start(negaply().args(arguments));
        let mut may_skip = false;
        for shown in example.lines() {
            if let Some(command) = shown.strip_prefix("> ") {
                engine.send(command);
            } else if shown == "..." {
                may_skip = true;
            } else {
                let mut lines = std::iter::repeat_with(|| engine.line());
                let line = lines.find(|line| !may_skip || fits(shown, line)).unwrap();
                assert!(fits(shown, &line), "the engine wrote\n{line}\nand not\n{shown}");
                may_skip = false;
            }
        }
    }
}
