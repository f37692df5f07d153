//! The table of commands, which feeds dispatch, `help` and `list_commands`.

use anyhow::{Context, Result, ensure};

use super::framing::Gtp;
use super::{games, gtp, searches};
use crate::engine::Variant;
use crate::game::Action;
use crate::platform::text::{joined, quoted};
use crate::player::OPTIONS;
use crate::protocol::command::{Command, described, find};
use crate::protocol::dialect::{NAME, SPOKEN, VERSION, is_greeting};

#[rustfmt::skip]
pub(in crate::protocol) const COMMANDS: &[Command<Gtp>] = &[
    described("newgame [GAME] [losing]", "start {games}", games::new_game),
    described("play [COLOR] MOVE...", "play moves such as f5, pass, 11-15 or 9x18", games::play),
    described("genmove [COLOR]", "search, play the best move and answer it", searches::genmove),
    described("undo [N]", "take moves back", games::undo),
    described("redo [N]", "play moves again that were taken back", games::redo),
    described("legal", "list the legal moves", |gtp, _| gtp.answer(joined(gtp.player.game().legal(), " "))),
    described("history", "list the moves so far", |gtp, _| gtp.answer(joined(gtp.player.game().history(), " "))),
    described("setboard POSITION...", "set up an Othello board string or a draughts FEN", |gtp, text| Ok(gtp.player.set_board(text)?)),
    described("getboard", "give the position as setboard takes it", |gtp, _| gtp.answer(gtp.player.game().board_text())),
    described("status", "say who is to move, or how the game ended", |gtp, _| gtp.answer(gtp.player.game().status())),
    described("showboard", "draw the board", games::show_board),
    described("load FILE... [N]", "read game N of a file, the first by default", games::load),
    described("save FILE...", "write the game as .txt, .ggf, .sgf, .pgn or .pdn", games::save),
    described("hint [N]", "give the best N moves with their scores", searches::hint),
    described("solve", "prove the result, whatever the level", searches::solve),
    described("analyze [N]", "show the best N lines until the next command", searches::analyze),
    described("stop", "end the search now", Gtp::accept),
    described("perft N", "count the leaves N plies on", |gtp, depth| gtp.answer(gtp.perft(depth)?)),
    described("level [LEVEL]", "a depth; random, easy, medium, hard or max; beginner, intermediate or advanced", searches::level),
    described("time [CONTROL...]", "0.5 a move, 60+1, 40/120, off, or left COLOR SECONDS", searches::time),
    described("set NAME VALUE...", "change an option", searches::set),
    described("get [NAME]", "show an option, or all", searches::get),
    described("help [COMMAND]", "list the commands, or explain one", help),
    described("quit", "end the program", Gtp::quit),
    described("protocol_version", "GTP: 2", |gtp, _| gtp.answer(2)),
    described("name", "GTP: the program's name", |gtp, _| gtp.answer(NAME)),
    described("version", "GTP: the program's version", |gtp, _| gtp.answer(VERSION)),
    described("known_command NAME", "GTP: true or false", |gtp, name| gtp.answer(find(COMMANDS, name).is_some())),
    described("list_commands", "GTP: every command's name", |gtp, _| gtp.answer(joined(COMMANDS.iter().map(Command::name), "\n"))),
    described("boardsize N", "GTP: accept the game's own size, and start again", gtp::board_size),
    described("clear_board", "GTP: start the same game again", games::new_game),
    described("komi POINTS", "GTP: accepted, and of no effect", gtp::komi),
    described("final_score", "GTP: the result, such as B+6", gtp::final_score),
    described("time_settings MAIN OVERTIME MOVES", "GTP: set the time control", gtp::time_settings),
    described("time_left COLOR SECONDS MOVES", "GTP: correct a clock", gtp::time_left),
    described("loadsgf FILE... [MOVE]", "GTP: read a game, up to before that move", games::load_sgf),
    described("list_games", "Quarry: Othello", |gtp, _| gtp.answer("Othello")),
    described("set_game GAME", "Quarry: start that game", gtp::set_game),
    described("gogui-interrupt", "GoGui: says that '# interrupt' ends a search", Gtp::accept),
    described("gogui-rules_game_id", "GoGui: Othello", |it, _| gtp::gogui(it, |_| "Othello".into())),
    described("gogui-rules_board_size", "GoGui: 8", |it, _| gtp::gogui(it, |_| "8".into())),
    described("gogui-rules_board", "GoGui: the discs, row 8 first", |it, _| gtp::gogui(it, gtp::gogui_board)),
    described("gogui-rules_side_to_move", "GoGui: black or white", |it, _| gtp::gogui(it, |game| game.turn().to_string())),
    described("gogui-rules_legal_moves", "GoGui: the legal moves in capitals", |it, _| gtp::gogui(it, gtp::gogui_moves)),
    described("gogui-rules_final_result", "GoGui: the same as status", |gtp, _| gtp.answer(gtp.player.game().status())),
];

pub(super) fn run(gtp: &mut Gtp, name: &str, arguments: &str) -> Result<()> {
    let command = known(name)?;
    ensure!(command.accepts(arguments.split_whitespace().count()), "usage: {}", command.usage);
    (command.run)(gtp, arguments)
}

fn known(name: &str) -> Result<&'static Command<Gtp>> {
    find(COMMANDS, name).with_context(|| {
        let is_move = Action::read_all(name).is_ok_and(|moves| !moves.is_empty());
        let advice = if is_move {
            "put play before a move"
        } else if is_greeting(name) {
            SPOKEN
        } else if name.eq_ignore_ascii_case("go") {
            "genmove plays a move, and Edax's console needs negaply -edax or -q"
        } else {
            "help lists the commands"
        };
        format!("unknown command {}: {advice}", quoted(name))
    })
}

fn help(gtp: &mut Gtp, name: &str) -> Result<()> {
    let row = |name: &str, meaning: &str| format!("\n  {name:24} {meaning}");
    let summary = |command: &Command<_>| command.summary.replace("{games}", &Variant::names());
    if name.is_empty() {
        let rows = COMMANDS.iter().map(|command| row(command.usage, &summary(command)));
        return gtp.answer(format!("Commands:{}", joined(rows, "")));
    }
    let command = known(name)?;
    let mut text = format!("{}: {}", command.usage, summary(command));
    if matches!(command.name(), "set" | "get") {
        text.extend(OPTIONS.iter().map(|option| row(option.name, option.values)));
    }
    gtp.answer(text)
}
