//! The exports, called as CheckerBoard calls them.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use super::{enginecommand, getmove};

type Board = [[i32; 8]; 8];

const WHITE: i32 = 1;
const BLACK: i32 = 2;
const EXACT: i32 = 2;
const UNKNOWN: i32 = 3;
const FOR_EVER: f64 = 8_600_000.0;

/// A DLL has one engine, so the tests take turns.
fn engine() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap();
    for setting in ["enable_wld 0", "book 0", "allscores 0", "hashsize 4"] {
        ask(&format!("set {setting}"));
    }
    turn
}

fn text_of(buffer: &[u8]) -> String {
    CStr::from_bytes_until_nul(buffer).unwrap().to_str().unwrap().into()
}

fn command(command: &str) -> (i32, String) {
    let (command, mut reply) = (CString::new(command).unwrap(), [1_u8; 1024]);
    // SAFETY: both are as the function asks.
    let result = unsafe { enginecommand(command.as_ptr(), reply.as_mut_ptr().cast()) };
    (result, text_of(&reply))
}

fn ask(text: &str) -> String {
    let (result, reply) = command(text);
    assert_eq!(result, 1, "{text}: {reply}");
    reply
}

/// The squares of white men, white kings, black men and black kings.
fn board(pieces: [&[usize]; 4]) -> Board {
    let mut board = Board::default();
    for (squares, code) in pieces.into_iter().zip([5, 9, 6, 10]) {
        for square in squares {
            let y = (square - 1) / 4;
            board[2 * (3 - (square - 1) % 4) + y % 2][y] = code;
        }
    }
    board
}

fn start() -> Board {
    let squares: Vec<_> = (1..=32).collect();
    board([&squares[20..], &[], &squares[..12], &[]])
}

fn search(board: &mut Board, color: i32, time: (f64, i32, i32), now: &AtomicI32) -> (i32, String) {
    let (mut text, (maxtime, info, moreinfo)) = ([0_u8; 1024], time);
    // SAFETY: all pointers are as the function asks.
    let result = unsafe {
        let text = text.as_mut_ptr().cast();
        getmove(board, color, maxtime, text, now.as_ptr(), info, moreinfo, null_mut())
    };
    (result, text_of(&text))
}

fn think(board: &mut Board, color: i32) -> (i32, String) {
    search(board, color, (0.2, EXACT, 0), &AtomicI32::new(0))
}

#[test]
fn it_answers_the_first_questions_and_keeps_its_settings() {
    let _turn = engine();
    assert!(ask("name").starts_with("negaply "));
    assert_eq!([ask("get protocolversion"), ask("get gametype")], ["2", "21"]);
    ask("set hashsize 8");
    assert_eq!(command("set hashsize lots").0, 0);
    assert_eq!(ask("get hashsize"), "8");
    assert_eq!(command("get dbmbytes"), (0, "?".into()));
}

#[test]
fn the_move_list_names_each_landing_square_and_victim() {
    assert_eq!(ask("get movelist B:W1:B"), "movelist 0");
    assert_eq!(ask("get movelist W:W5:B4"), "movelist 1,0,5,9,5,1;");
    assert_eq!(ask("get movelist B:W14,K22:B9"), "movelist 1,2,6,6,9,25,18,14,5,25,22,9;");
    assert_eq!(command("get movelist nonsense").0, 0);
}

#[test]
fn it_moves_in_place_and_claims_only_what_is_proven() {
    let _turn = engine();
    let mut cells = board([&[14], &[22], &[9], &[]]);
    let (result, line) = think(&mut cells, BLACK);
    assert!(result == 1 && line.starts_with("forced move 9x25 "), "{line}");
    assert_eq!(cells, board([&[], &[], &[25], &[]]));
    assert_eq!(think(&mut cells, WHITE), (2, "there is no move".into()));
    assert_eq!(think(&mut board([&[29], &[], &[], &[17, 18]]), BLACK).0, 1);
    let (result, line) = think(&mut start(), BLACK);
    assert!(result == UNKNOWN && line.starts_with("depth ") && line.contains(" pv "), "{line}");
}

#[test]
fn the_book_and_all_scores_can_be_switched_on() {
    let _turn = engine();
    ask("set skill 7");
    assert_eq!(ask("get skill"), "7");
    ask("set skill off");
    ask("set book 2");
    assert!(think(&mut start(), BLACK).1.starts_with("book move "));
    ask("set allscores 1");
    assert_eq!(think(&mut start(), BLACK).1.matches('(').count(), 7);
}

#[test]
fn the_history_lets_the_weaker_side_repeat() {
    let _turn = engine();
    let cells = board([&[], &[27], &[], &[1, 2, 3]]);
    assert!(!think(&mut cells.clone(), WHITE).1.contains("score +0.00"));
    ask("set gamehist B:WK32:BK2,K3,K5 5-1 32-27 1-5 27-32 5-1 32-27 1-5 27-32 5-1 32-27 1-5");
    let line = think(&mut board([&[], &[27], &[], &[5, 2, 3]]), WHITE).1;
    assert!(line.contains("pv 27-32") && line.contains("score +0.00"), "{line}");
}

#[test]
fn a_search_ends_on_its_clock_or_at_playnow_and_commands_do_not_wait() {
    let _turn = engine();
    // Half a second is left, with an increment of 0.01.
    let (mut cells, now) = (start(), AtomicI32::new(0));
    search(&mut cells, BLACK, (FOR_EVER, 1 << 2, 500 << 16 | 0xa), &now);
    assert_ne!(cells, start());
    cells = start();
    thread::scope(|scope| {
        scope.spawn(|| search(&mut cells, BLACK, (FOR_EVER, 0, 0), &now));
        thread::sleep(Duration::from_millis(100));
        ask("name");
        now.store(1, Relaxed);
    });
    assert_ne!(cells, start());
}

#[test]
fn nonsense_gets_a_reason_and_changes_nothing() {
    let _turn = engine();
    for (cells, color) in
        [(start(), 7), ([[-1; 8]; 8], BLACK), (board([&[1], &[], &[9], &[]]), BLACK)]
    {
        let mut after = cells;
        let (result, line) = think(&mut after, color);
        assert!(result == UNKNOWN && after == cells && line.starts_with("bad position"), "{line}");
    }
    for maxtime in [f64::NAN, -1.0, 0.0] {
        let mut cells = start();
        search(&mut cells, BLACK, (maxtime, 0, 0), &AtomicI32::new(0));
        assert_ne!(cells, start());
    }
}

/// The two examples of CheckerBoard's specification are of Italian draughts.
#[test]
fn the_name_of_the_file_chooses_the_game() {
    let italian = negaply::CheckerBoard::new("negaply_Italian.dll");
    assert_eq!(italian.command("get gametype").unwrap(), "22");
    let list = italian.command("get movelist B:W11,13,19,21:B6,9").unwrap();
    assert!(
        list.contains("2,6,6,9,25,18,13,5,25,21,5;")
            && list.contains("2,6,6,6,22,15,11,5,22,19,5;")
    );

    let russian = negaply::CheckerBoard::new("negaply_russian.dll");
    let list = russian.command("get movelist W:WK29:B4,10,22").unwrap();
    assert!(
        list.starts_with("movelist 2,2,9,9,29,") && list.contains(",15,22,6,1,10,6;"),
        "{list}"
    );
    let (mut cells, request) =
        (start(), negaply::MoveRequest { color: WHITE, maxtime: 0.01, info: 0, moreinfo: 0 });
    russian.get_move(&mut cells, request, &|| false, &mut |_| {});
    assert!(cells.iter().any(|column| column[4] == 5));
}
