//! `negaply play` and `negaply scores`: from a script, and through a pseudo-terminal.

use crate::folder::Folder;
use crate::support::{ENDING, stdout_of};

const WIPE_OUT: &str = "e6\nf4\ne3\nf6\ng5\nd6\ne7\nf5\nc5\n";

impl Folder {
    fn play(&self, arguments: &str, script: &str) -> String {
        stdout_of(&mut self.negaply(&format!("play {arguments}")), script)
    }
}

#[test]
fn a_finished_game_is_scored_once() {
    let folder = Folder::new();
    assert!(folder.run("scores").starts_with("No game"));
    let screen = folder.play("--two-players", &format!("{WIPE_OUT}undo\nredo\nd3\n"));
    assert_eq!(screen.matches("Game over: black wins (64-0)").count(), 2);
    assert!(screen.contains("The game is over. Type new") && !screen.contains('\x1b'));
    folder.play("--game checkers --level easy", "resign\n");
    let scores = folder.json("scores");
    assert_eq!((&scores[0]["level"], &scores[0]["losses"]), (&"easy".into(), &1.into()));
    assert_eq!((&scores[1]["games"], &scores[1]["best"]["margin"]), (&1.into(), &64.into()));
}

#[test]
fn two_losses_suggest_the_skill_below_now_and_at_the_next_start() {
    let folder = Folder::new();
    assert!(!folder.play("--skill 7", "resign\n").contains("suggest"));
    assert!(folder.play("--set skill=7", "resign\n").contains("suggest skill 6"));
    let screen = folder.play("", "skill 6\nlevel easy\n");
    assert!(screen.contains("suggest skill 6") && screen.contains("The skill is 6."), "{screen}");
    assert!(screen.contains("The level is easy."), "{screen}");
    assert_eq!(folder.json("scores")[0]["level"], "skill 7");
}

#[test]
fn a_game_can_begin_anywhere_and_be_scored_and_reviewed() {
    let folder = Folder::new();
    let screen = folder.play(&format!("--position '{ENDING}' --hash 1 --threads 2"), "scores\n");
    assert!(screen.contains("with perfect play") && screen.contains(" -8.00 "), "{screen}");
    folder.write("games.txt", "f5\ne6f4e3f6g5d6e7f5c5\n");
    let arguments = "--load games.txt --number 2 --plies 8 --two-players";
    let screen = folder.play(arguments, "c5\nreview page\n");
    assert!(screen.contains("review, save FILE") && screen.contains("ply 8: f5 lost"), "{screen}");
    assert!(folder.read("page.html").contains("black against white"));
}

#[test]
fn slips_are_explained_and_undo_takes_back_a_whole_turn() {
    let screen = Folder::new()
        .play("--game checkers --level 1", "11-14\nhello\nundo\n11 15\nundo\nhistory\n");
    for text in [
        "the piece on 11 cannot move there",
        "'hello' is no move",
        "no move to take back",
        "negaply plays",
        "No move has been",
    ] {
        assert!(screen.contains(text), "{text}\n{screen}");
    }
}

#[test]
fn the_options_choose_who_starts_the_marks_and_the_clock() {
    let folder = Folder::new();
    assert!(folder.play("--first engine", "").contains("white> "));
    let screen = folder.play("--color white --first me --time 5:00+0", "");
    assert!(
        !screen.contains("negaply plays")
            && screen.contains("Moves: e3 f4 c5 d6")
            && screen.contains("5:00")
    );
    assert!(!folder.play("--level hard", "").contains('*'));
    assert!(
        folder
            .play("--two-players --time 0.000001+0", "f5\n")
            .contains("white wins (black ran out of time)")
    );
}

#[test]
fn leaving_offers_to_save_and_asks_before_replacing_a_file() {
    let folder = Folder::new();
    folder.write("old.pgn", "precious");
    folder.play("--two-players", "f5\nquit\nold\nn\nmine\n");
    assert_eq!(folder.read("old.pgn"), "precious");
    let screen = folder.play("--two-players", "load mine\nhistory\nquit\n");
    assert!(screen.contains("1. f5") && !screen.contains("Save this game?"));
}

#[test]
fn leaving_can_be_called_off_and_a_resignation_is_worth_saving() {
    let folder = Folder::new();
    folder.write("g.pgn", "1. f5 *");
    let script = "11-15\nnew\ncancel\nsave g\nload g\nhistory\nresign\nredo\nquit\nlost\n";
    let screen = folder.play("--game checkers --two-players", script);
    assert!(screen.contains("The game goes on.") && screen.contains("1. 11-15"), "{screen}");
    assert!(folder.read("lost.pdn").contains("1-0"));
}

#[test]
fn a_fallen_flag_is_final_and_canadian_time_is_refused() {
    let folder = Folder::new();
    let screen = folder.play("--two-players --time 0.000001+0", "board\nundo\n");
    assert!(
        screen.contains("Type new, review") && screen.contains("The game is over."),
        "{screen}"
    );
    folder.assert_fails("play --time '0 then 10/60'", "no Canadian time");
}

#[cfg(unix)]
mod terminal {
    use rexpect::session::{PtySession, spawn_command};

    use crate::folder::Folder;
    use crate::support::PATIENCE;

    fn start(folder: &Folder, arguments: &str, no_color: &str) -> PtySession {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_negaply"));
        command.args(arguments.split_whitespace()).current_dir(folder.path()).env_clear();
        command.env("NEGAPLY_HOME", folder.path()).env("TERM", "xterm").env("NO_COLOR", no_color);
        spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap()
    }

    #[test]
    fn a_whole_game_is_played_in_colour() {
        let folder = Folder::new();
        let mut terminal = start(&folder, "play --level easy --set seed=1", "");
        assert!(terminal.exp_string("Black").unwrap().contains("\x1b[48;5;"));
        loop {
            let (_, found) = terminal.exp_regex("Moves: [a-h][1-8]|Game over").unwrap();
            let Some(mv) = found.strip_prefix("Moves: ") else { break };
            terminal.exp_string("black> ").unwrap();
            // A slip, mended with the backspace key.
            terminal.send_line(&format!("z\x7f{mv}")).unwrap();
        }
        terminal.exp_string("> ").unwrap();
        terminal.send_control('d').unwrap();
        terminal.exp_string("Save this game?").unwrap();
        terminal.send_line("kept").unwrap();
        terminal.exp_eof().unwrap();
        assert!(folder.read("kept.pgn").contains("negaply, level easy"));
        assert_eq!(folder.json("scores")[0]["games"], 1);
    }

    #[test]
    fn ctrl_c_ends_a_search_and_no_color_is_honoured() {
        let folder = Folder::new();
        let mut terminal = start(&folder, "play --level 60 --color white --set book=off", "1");
        terminal.exp_string("Playing othello").unwrap();
        terminal.send_control('c').unwrap();
        terminal.exp_string("negaply plays").unwrap();
        assert!(!terminal.exp_string("Moves: ").unwrap().contains('\x1b'));
    }

    #[test]
    fn the_bare_program_greets_a_person() {
        let folder = Folder::new();
        let mut terminal = start(&folder, "", "");
        terminal.exp_string("negaply play").unwrap();
        terminal.send_line("name").unwrap();
        terminal.exp_string("= negaply").unwrap();
    }
}
