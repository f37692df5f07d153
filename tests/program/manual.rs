//! The examples of `protocol.md` are true.

use crate::support::{Conversation, negaply};

/// Whether `text` is `pattern`, in which `...` stands for anything.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    (0..=text.len()).filter_map(|skipped| text.get(skipped..)).any(|tail| fits(rest, tail))
}

#[test]
fn every_example_runs_as_shown() {
    let blocks = include_str!("../../protocol.md").split("```session").skip(1);
    let examples: Vec<_> = blocks.map(|block| block.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let mut engine = Conversation::start(&mut negaply());
        for exchange in example.split("\n> ").skip(1) {
            let (command, shown) = exchange.trim_end().split_once('\n').unwrap();
            engine.send(command);
            let reply = engine.reply();
            assert!(fits(shown, &reply), "{command} was answered\n{reply}\nand not\n{shown}");
        }
    }
}
