//! What the fuzzer does with an input. Any panic is a finding; `scripts/fuzz.sh` runs it.
#![expect(clippy::unwrap_used, reason = "a finding is reported by panicking")]

use std::io::Cursor;
use std::path::Path;

use bytemuck::cast_slice_mut;

use crate::arena::{EngineSpec, JournalContents};
use crate::book::{for_each_exported_row, text};
use crate::draughts::Material;
use crate::engine::{Game, Playable, Variant, for_game};
use crate::eval::Weights;
use crate::formats::dxp::{self, Message};
use crate::formats::records::{Collection, Format};
use crate::game::{Action, Goal};
use crate::platform::cpu::Portable;
use crate::platform::files::checksum;
use crate::platform::lines::{Line, file_lines, lines};
use crate::platform::text::first_line;
use crate::player::{Level, Player, TimeControl};
use crate::protocol::{Dialect, run_script};
use crate::search::Evaluator;

/// Feeds `input` to the parsers that `target` names. It writes files in the current folder.
///
/// # Panics
///
/// If the program has a fault, or there is no such target.
pub fn fuzz(target: &str, input: &[u8]) {
    match target {
        "native" => converse(Dialect::Native, input),
        "hub" => converse(Dialect::Hub { paced: false }, input),
        "nboard" => converse(Dialect::NBoard, input),
        "xboard" => converse(Dialect::XBoard, input),
        "edax" => converse(Dialect::Edax, input),
        "cassio" => converse(Dialect::Cassio, input),
        "dxp" => messages(input),
        "positions" => positions(&String::from_utf8_lossy(input)),
        "games" => games(input),
        "weights" => {
            for_game!(Variant::ALL[input.len() % Variant::ALL.len()], |P| weights::<P>(input));
        }
        "tables" => tables(input),
        "texts" => texts(input),
        _ => panic!("there is no target {target}"),
    }
}

fn small_player() -> Player {
    let mut player = Player::new().unwrap();
    for (name, value) in [("hash", "1"), ("book", "off"), ("tables", "off"), ("seed", "1")] {
        player.set_option(name, value).unwrap();
    }
    player
}

/// Leaves out the commands that could reach any file, or take all memory.
fn converse(dialect: Dialect, input: &[u8]) {
    let risks = ["save", "load", "learn", "weights", "tables", "book", "hash", "memory"];
    let risky_words = ["h", "o", "s", "open", "option-file", "tt-size", "bb-size"];
    let is_harmless = |line: &Line| {
        let text = line.text.to_ascii_lowercase();
        let mut words = text.split([' ', '=']).map(|word| word.trim_matches(['-', '"']));
        !words.any(|word| risky_words.contains(&word))
            && !risks.iter().any(|word| text.contains(word))
    };
    run_script(small_player(), lines(input).filter(is_harmless).collect(), dialect).unwrap();
}

fn messages(input: &[u8]) {
    let mut game = Variant::International.game(Goal::Win);
    let texts = input.split(|&byte| byte == dxp::TERMINATOR).map(dxp::decode);
    for message in texts.filter_map(|text| Message::read(&text)) {
        assert!(Message::read(&message.to_string()).is_some(), "{message}");
        match message {
            Message::Request(dxp::GameRequest { position: Some(position), .. }) => {
                _ = game.set_up(position);
            }
            Message::Move { action, .. } => _ = game.play(None, &[action]),
            _ => {}
        }
    }
}

/// A position, and on the next line moves.
fn positions(text: &str) {
    let (position, moves) = first_line(text);
    for variant in Variant::ALL {
        let mut game = variant.game(Goal::Win);
        if game.set_board(position).is_ok() {
            _ = game.play(None, &Action::read_all(moves).unwrap_or_default());
            assert_text_is_read_back(&mut *game);
        }
    }
}

fn assert_text_is_read_back(game: &mut dyn Game) {
    let position = game.board_text();
    for (action, position_key) in game.successors() {
        game.set_board(&position).unwrap();
        game.play(None, &Action::read_all(&action.to_string()).unwrap()).unwrap();
        assert_eq!(game.position_key(), position_key, "{position}: {action}");
    }
}

/// Each game that is read must come back from each format that holds it.
fn games(input: &[u8]) {
    let open = |bytes: &[u8]| Collection::open(Cursor::new(bytes.to_vec()), Path::new("games"));
    let Ok(mut collection) = open(input) else { return };
    for record in std::iter::from_fn(|| collection.next_game().unwrap()).flatten() {
        for name in ["a.pgn", "a.pdn", "a.ggf", "a.sgf"] {
            let Ok(text) = Format::of(Path::new(name)).unwrap().text(&record) else { continue };
            let again = open(text.as_bytes()).unwrap().next_game().unwrap().unwrap().unwrap();
            assert_eq!(again.game.board_text(), record.game.board_text(), "{text}");
        }
    }
}

/// No mutation keeps a checksum right, so an input that is no header serves as the numbers.
fn weights<P: Playable>(input: &[u8]) {
    if input.starts_with(b"n") {
        return drop(Weights::read::<P>(Goal::Win, input));
    }
    let Ok(Weights { mut network, .. }) = Weights::read_built_in::<P>(P::builtin(Goal::Win).0)
    else {
        return;
    };
    fill(cast_slice_mut(&mut network.heads), input);
    fill(cast_slice_mut(&mut network.embeddings), input);
    let file = Weights::encode::<P>(Goal::Win, &network);
    let trained = P::trained(Weights::read::<P>(Goal::Win, &file[..]).unwrap().network, Goal::Win);
    let mut position = P::START;
    while let Some(&mv) = position.moves().first().filter(|_| position.pieces() > 3) {
        let score = trained.evaluate_from_scratch(Portable, &position);
        assert!(!P::is_proof(score), "{score:?}");
        let next = position.after(Portable, mv);
        if !next.restarts_count(&std::mem::replace(&mut position, next), Goal::Win) {
            break;
        }
    }
}

/// The input is each file of two pieces if it begins like one, and else their entries.
fn tables(input: &[u8]) {
    let mut tables = Variant::Checkers.tablebase(Path::new(".")).unwrap();
    for material in Material::up_to(2) {
        let mut file = input.to_vec();
        if !input.starts_with(b"n") {
            let mut entries = vec![0; tables.size(material) as usize];
            fill(&mut entries, input);
            file = [format!("negaply table 1 checkers win {material}\n").into(), entries].concat();
            file.extend(checksum([&file[..]]).to_le_bytes());
        }
        std::fs::write(format!("checkers-{material}.table"), file).unwrap();
    }
    std::fs::write("db5.idx", input.split(|&byte| byte == 0).next().unwrap()).unwrap();
    std::fs::write("db5.cpr", input).unwrap();
    tables.load_all(2, crate::draughts::Check::Quick);
    for material in Material::up_to(2) {
        _ = (tables.statistics(material), tables.verify(material, None, &|_| true));
    }
    let mut player = small_player();
    player.set_option("tables", ".").unwrap_or_default();
    player.level = Level::Plies(4);
    for position in ["W:WK14:BK4", "B:W30:B3", "W:WK18:B14,K2", "B:WK32,K30:BK1,K2,K3"] {
        player
            .set_game(Variant::Checkers, Variant::Checkers.read_position(position).unwrap(), &[])
            .unwrap();
        player.hint(2, &|| false).unwrap();
    }
}

/// A book, a match's journal, and the values of flags.
fn texts(input: &[u8]) {
    if let Ok(rows) = text::read(file_lines(input).map(|line| Ok(line?.text))) {
        let (count, lines) = (rows.len(), text::write(rows).unwrap());
        assert_eq!(text::read(lines.map(Ok)).unwrap().len(), count);
    }
    _ = for_each_exported_row(input, &mut |_| Ok(()));
    _ = JournalContents::read(input);
    for line in lines(input).map(|line| line.text) {
        _ = (line.parse::<TimeControl>(), line.parse::<Level>(), line.parse::<EngineSpec>());
    }
}

fn fill(bytes: &mut [u8], pattern: &[u8]) {
    for chunk in bytes.chunks_mut(pattern.len().max(1)).filter(|_| !pattern.is_empty()) {
        chunk.copy_from_slice(&pattern[..chunk.len()]);
    }
}
