//! DXP, on loopback ports that the system picks.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::Value;

use crate::support::{Conversation, PATIENCE, negaply, stdout_of};

/// An engine that waits for a connection, and its address.
pub(crate) fn listener(arguments: &str) -> (Conversation, String) {
    let mut command = negaply();
    command
        .args(["dxp", "--listen", "0", "--json", "--book", "off"])
        .args(arguments.split_whitespace());
    let engine = Conversation::start(&mut command);
    let address = json(&engine.line())["listening"].as_str().unwrap().to_owned();
    assert!(address.starts_with("127.0.0.1:"));
    (engine, address)
}

fn json(line: &str) -> Value {
    serde_json::from_str(line).unwrap()
}

/// The other program.
struct Peer {
    engine: Conversation,
    stream: BufReader<TcpStream>,
}

impl Peer {
    fn new(arguments: &str) -> Self {
        let (engine, address) = listener(arguments);
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { engine, stream: BufReader::new(stream) }
    }

    /// Sends messages that stand apart by `|`, and returns the next `N` that come back.
    fn ask<const N: usize>(&mut self, messages: &str) -> [String; N] {
        self.stream.get_mut().write_all((messages.replace('|', "\0") + "\0").as_bytes()).unwrap();
        [(); N].map(|()| {
            let mut bytes = Vec::new();
            self.stream.read_until(0, &mut bytes).unwrap();
            String::from_utf8(bytes).unwrap().trim_end_matches('\0').to_owned()
        })
    }
}

fn request(terms: &str) -> String {
    format!("R01{:32}{terms}", "A test")
}

#[test]
fn two_engines_agree_on_every_game() {
    let (mut follower, address) = listener("--level random --set seed=1");
    let arguments = "dxp --games 2 --minutes 0 --moves 0 --level 4 --json --connect";
    let stdout = stdout_of(negaply().args(arguments.split(' ')).arg(address), "");
    let games: Vec<_> = stdout.lines().map(json).collect();
    assert_eq!(games.iter().map(|game| &game["color"]).collect::<Vec<_>>(), ["white", "black"]);
    for game in games {
        let other = json(&follower.line());
        assert_eq!((&game["result"], &other["result"]), (&"win".into(), &"loss".into()));
        assert_eq!(game["moves"], other["moves"]);
    }
    assert!(follower.child.wait().unwrap().success());
}

#[test]
fn the_initiator_ends_a_game_at_the_move_limit() {
    let mut peer = Peer::new("--games 1 --moves 1 --level 1");
    assert!(peer.ask::<1>("")[0].ends_with(" Z005001A"));
    assert!(peer.ask::<1>(&format!("A{:32}0", "A test"))[0].starts_with('M'));
    assert_eq!(peer.ask("M0000162100"), ["E01"]);
    peer.ask::<0>("E01");
    assert!(peer.engine.child.wait().unwrap().success());
}

#[test]
fn a_set_up_game_can_be_taken_back_and_lost() {
    // Black, on 22, moves first, and White stands on 33.
    let cells = format!("{}z{}w{}", "e".repeat(21), "e".repeat(10), "e".repeat(17));
    let mut peer = Peer::new("--level 1");
    assert!(peer.ask::<1>(&request(&format!("W001000BZ{cells}")))[0].ends_with('0'));
    assert_eq!(peer.ask("Chello|M0000222800"), ["M000033220128"]);
    assert_eq!(peer.ask("B001W|B003W|B001Z"), ["K2", "K2", "K0"]);
    assert_eq!(peer.ask("M0000222800"), ["M000033220128"]);
    assert_eq!(peer.ask("E11"), ["E31"]);
    assert_eq!(json(&peer.engine.line())["moves"], "22-28 33x22");
}

#[test]
fn the_end_of_the_game_ends_a_search_without_a_move() {
    let mut peer = Peer::new("");
    assert!(peer.ask::<1>(&request("W999001A"))[0].starts_with("Anegaply "));
    assert_eq!(peer.ask("E20"), ["E20"]);
}

#[test]
fn a_bad_message_is_named_and_still_answered() {
    let mut peer = Peer::new("");
    let [chat, answer] = peer.ask("R01short");
    assert!(chat.starts_with("Crefused 'R01short'") && answer.ends_with('2'));
    assert!(peer.ask::<1>(&request("Z001000A").replace("R01", "R02"))[0].ends_with('1'));
    let [_, chat, end] = peer.ask(&(request("Z001000A") + "|M0000322600"));
    assert!(chat.contains("illegal move 32-26") && end == "E00", "{chat}");
}

#[test]
fn a_connection_that_closes_in_a_search_is_a_failure() {
    let mut peer = Peer::new("");
    peer.ask::<1>(&request("W999001A"));
    drop(peer.stream);
    assert_eq!(peer.engine.child.wait().unwrap().code(), Some(1));
}

#[test]
fn an_unreadable_end_still_leads_to_the_next_game() {
    let mut peer = Peer::new("--games 3 --level 1");
    let acceptance = format!("A{:32}0", "A test");
    let kinds = |messages: &[String]| messages.iter().map(|text| &text[..1]).collect::<String>();
    assert_eq!(kinds(&peer.ask::<1>("")), "R");
    assert_eq!(kinds(&peer.ask::<1>(&acceptance)), "M");
    assert_eq!(kinds(&peer.ask::<3>("E?")), "CER");
    // As the answer to the engine's own end, which a bad move brings about.
    assert_eq!(kinds(&peer.ask::<4>(&format!("{acceptance}|M0000322600|E?"))), "CECR");
}

#[test]
fn minutes_may_be_a_fraction_and_are_never_zero() {
    let [answer, first] = Peer::new("--level 1").ask(&request("W0.5075A"));
    assert!(answer.ends_with('0') && first.starts_with('M'), "{answer}");
    for (minutes, sent) in [("0.5", " Z0.5075A"), ("0", " Z001075A")] {
        let [request] = Peer::new(&format!("--games 1 --minutes {minutes}")).ask("");
        assert!(request.ends_with(sent), "{request}");
    }
}

#[test]
fn no_move_comes_in_the_old_game_after_a_refused_request() {
    let mut peer = Peer::new("--level 1");
    let script = format!("{}|R01short|M0000322800", request("Z001000A"));
    assert!(peer.ask::<4>(&script)[3].ends_with("it comes out of turn"));
}
