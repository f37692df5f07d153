//! The table of commands, which feeds dispatch, `help` and `list_commands`.

use anyhow::{Context, Result, ensure};

use super::call::{Call, Reply};
use super::{files, games, gogui, gtp, searches, settings};
use crate::engine::Variant;
use crate::game::Action;
use crate::platform::text::{joined, quoted};
use crate::player::OPTIONS;
use crate::protocol::dialect::{SPOKEN, is_greeting};
use crate::protocol::{NAME, VERSION};

struct Command {
    /// The name, then the arguments: `[OPTIONAL]`, `REQUIRED`, and `...` for any further words.
    usage: &'static str,
    summary: &'static str,
    run: fn(Call) -> Result<Reply>,
}

const fn command(
    usage: &'static str,
    summary: &'static str,
    run: fn(Call) -> Result<Reply>,
) -> Command {
    Command { usage, summary, run }
}

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    command("newgame [GAME] [losing]", "start {games}", games::new_game),
    command("play [COLOR] MOVE...", "play moves such as f5, pass, 11-15 or 9x18", games::play),
    command("genmove [COLOR]", "search, play the best move and answer it", searches::genmove),
    command("undo [N]", "take moves back", games::undo),
    command("redo [N]", "play moves again that were taken back", games::redo),
    command("legal", "list the legal moves", games::legal),
    command("history", "list the moves so far", games::history),
    command("setboard POSITION...", "set up an Othello board string or a draughts FEN", games::set_board),
    command("getboard", "give the position as setboard takes it", games::get_board),
    command("status", "say who is to move, or how the game ended", games::status),
    command("showboard", "draw the board", games::show_board),
    command("load FILE... [N]", "read game N of a file, the first by default", files::load),
    command("save FILE...", "write the game as .txt, .ggf, .sgf, .pgn or .pdn", files::save),
    command("hint [N]", "give the best N moves with their scores", searches::hint),
    command("solve", "prove the result, whatever the level", searches::solve),
    command("analyze [N]", "show the best N lines until the next command", searches::analyze),
    command("stop", "end the search now", |_| Ok(Reply::DONE)),
    command("perft N", "count the leaves N plies on", searches::perft),
    command("level [LEVEL]", "a depth; random, easy, medium, hard or max; beginner, intermediate or advanced", settings::level),
    command("time [CONTROL...]", "0.5 a move, 60+1, 40/120, off, or left COLOR SECONDS", settings::time),
    command("set NAME VALUE...", "change an option", settings::set),
    command("get [NAME]", "show an option, or all", settings::get),
    command("help [COMMAND]", "list the commands, or explain one", help),
    command("quit", "end the program", |_| Ok(Reply::Farewell)),
    command("protocol_version", "GTP: 2", |_| Ok(Reply::text(2))),
    command("name", "GTP: the program's name", |_| Ok(Reply::text(NAME))),
    command("version", "GTP: the program's version", |_| Ok(Reply::text(VERSION))),
    command("known_command NAME", "GTP: true or false", |call| Ok(Reply::text(find(call.arguments).is_ok()))),
    command("list_commands", "GTP: every command's name", list_commands),
    command("boardsize N", "GTP: accept the game's own size, and start again", gtp::board_size),
    command("clear_board", "GTP: start the same game again", games::new_game),
    command("komi POINTS", "GTP: accepted, and of no effect", gtp::komi),
    command("final_score", "GTP: the result, such as B+6", gtp::final_score),
    command("time_settings MAIN OVERTIME MOVES", "GTP: set the time control", gtp::time_settings),
    command("time_left COLOR SECONDS MOVES", "GTP: correct a clock", gtp::time_left),
    command("loadsgf FILE... [MOVE]", "GTP: read a game, up to before that move", files::load_sgf),
    command("list_games", "Quarry: Othello", |_| Ok(Reply::text("Othello"))),
    command("set_game GAME", "Quarry: start that game", gtp::set_game),
    command("gogui-interrupt", "GoGui: says that '# interrupt' ends a search", |_| Ok(Reply::DONE)),
    command("gogui-rules_game_id", "GoGui: Othello", gogui::game_id),
    command("gogui-rules_board_size", "GoGui: 8", gogui::board_size),
    command("gogui-rules_board", "GoGui: the discs, row 8 first", gogui::board),
    command("gogui-rules_side_to_move", "GoGui: black or white", gogui::side_to_move),
    command("gogui-rules_legal_moves", "GoGui: the legal moves in capitals", gogui::legal_moves),
    command("gogui-rules_final_result", "GoGui: the same as status", games::status),
];

impl Command {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or(self.usage)
    }

    fn accepts(&self, words: usize) -> bool {
        let parameters = || self.usage.split(' ').skip(1);
        let required = parameters().filter(|parameter| !parameter.starts_with('[')).count();
        words >= required && (words <= parameters().count() || self.usage.contains("..."))
    }
}

pub(super) fn run(name: &str, call: Call) -> Result<Reply> {
    let command = find(name)?;
    ensure!(command.accepts(call.arguments.split_whitespace().count()), "usage: {}", command.usage);
    (command.run)(call)
}

fn find(name: &str) -> Result<&'static Command> {
    COMMANDS.iter().find(|command| command.name().eq_ignore_ascii_case(name)).with_context(|| {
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

fn list_commands(_: Call) -> Result<Reply> {
    Ok(Reply::Text(joined(COMMANDS.iter().map(Command::name), "\n")))
}

fn help(call: Call) -> Result<Reply> {
    let row = |name: &str, meaning: &str| format!("\n  {name:24} {meaning}");
    let summary = |command: &Command| command.summary.replace("{games}", &Variant::names());
    if call.arguments.is_empty() {
        let rows = COMMANDS.iter().map(|command| row(command.usage, &summary(command)));
        return Ok(Reply::Text(format!("Commands:{}", joined(rows, ""))));
    }
    let command = find(call.arguments)?;
    let mut text = format!("{}: {}", command.usage, summary(command));
    if matches!(command.name(), "set" | "get") {
        text.extend(OPTIONS.iter().map(|option| row(option.name, option.values)));
    }
    Ok(Reply::Text(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::manual::documented;

    #[test]
    fn the_manual_has_exactly_the_commands_of_the_table() {
        let usages: Vec<_> = COMMANDS.iter().map(|command| command.usage).collect();
        assert_eq!(documented("| Command |"), usages);
    }

    #[test]
    fn the_manual_has_exactly_the_options_of_the_table() {
        let names: Vec<_> = OPTIONS.iter().map(|option| option.name).collect();
        assert_eq!(documented("| Option |"), names);
    }
}
