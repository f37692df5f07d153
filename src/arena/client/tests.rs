//! The clients against scripted engines.

use std::time::Duration;

use super::*;
use crate::engine::{Game, Variant};
use crate::formats::ggf::TimedMove;
use crate::game::{Action, Goal};
use crate::player::GameClock;

/// An engine that says `answers` whatever it is asked, and then ends.
struct Script {
    answers: std::str::Lines<'static>,
    heard: String,
}

impl Channel for Script {
    fn send(&mut self, text: &str) -> Result<(), Fault> {
        self.heard += text;
        Ok(())
    }

    fn receive(&mut self) -> Result<String, Fault> {
        self.answers.next().map(String::from).ok_or(Fault::Gone)
    }
}

/// A game up to an engine's first turn.
#[derive(Default)]
struct Scene {
    spec: &'static str,
    game: &'static str,
    losing: bool,
    position: Option<&'static str>,
    opening: &'static str,
    new_moves: &'static str,
}

impl Scene {
    /// All that the engine hears, and then its move or the error.
    fn run(&self, answers: &'static str) -> String {
        let mut script = Script { answers: answers.lines(), heard: String::new() };
        let end = match self.converse(&mut script) {
            Ok(choice) => choice.map_or("resign".into(), |action| action.to_string()),
            Err(error) => error.to_string(),
        };
        format!("{}=> {end}", script.heard.replace('\n', " | "))
    }

    fn converse(&self, script: &mut Script) -> Result<Option<Action>> {
        let (spec, variant): (EngineSpec, Variant) = (self.spec.parse()?, self.game.parse()?);
        let goal = Goal::losing_if(self.losing);
        let has_set_ups = self.position.is_some();
        let mut client = for_spec(&spec, Conditions { variant, goal, has_set_ups })?;
        let game = &mut *variant.game(goal);
        self.position.map(|position| game.set_board(position)).transpose()?;
        let position = game.position();
        let [opening, new_moves] = &[self.opening, self.new_moves].map(|moves| plies(game, moves));
        client.greet(script)?;
        client.begin(script, &Start { position, opening, seed: 7 })?;
        let clock = GameClock::new(spec.time());
        Ok(client.choose(script, &Turn { game, own: None, new_moves, clock })?)
    }
}

fn plies(game: &mut dyn Game, moves: &str) -> Vec<TimedMove> {
    let play = |action| {
        let color = game.turn();
        game.play_one(Some(color), &action).unwrap();
        TimedMove { color, action: game.last_action().unwrap(), spent: Duration::from_millis(250) }
    };
    Action::read_all(moves).unwrap().into_iter().map(play).collect()
}

fn othello(spec: &'static str) -> Scene {
    Scene { spec, game: "othello", opening: "f5", new_moves: "d6", ..Scene::default() }
}

fn international(spec: &'static str) -> Scene {
    Scene { game: "international", opening: "32-28 19-23", new_moves: "28x19", ..othello(spec) }
}

#[test]
fn a_native_engine_gets_its_settings_and_its_clock() {
    let scene = Scene { losing: true, ..international("level=3 nodes=9 time=5+1 set.book=a#b") };
    assert_eq!(
        scene.run("=\n=\n? no tables\n=\n=\n=\n=\n=\n=\n=\n=\n=\n= 14x23"),
        "newgame international losing | set book off | set tables off | set book \"a#b\" | \
         level 3 | set nodes 9 | time 5+1 | set seed 7 | newgame international losing | \
         play 32-28 19-23 | play 28x19 | time left black 5.000000 | genmove black | => 14-23"
    );
}

#[test]
fn gtp_passes_over_banners_and_what_an_engine_may_refuse() {
    let answers =
        "An engine\n=========\n= 2\n\n?\n\n=\n\n=\n\n? unknown\n\n=\n\n=\n\n?\n\nthinking\n=C3";
    assert_eq!(
        othello("protocol=gtp time=40/90.5").run(answers),
        "protocol_version | set_game Othello | boardsize 8 | clear_board | time_settings 0 90 40 | \
         play black f5 | play white d6 | time_left black 90 40 | genmove black | => c3"
    );
}

#[test]
fn a_gtp_engine_may_refuse_a_pass_but_not_a_move() {
    let scene =
        Scene { opening: "", new_moves: "d3c3b3b2f5a3a1c1 pass", ..othello("protocol=gtp") };
    let heard = scene.run("=\n=\n=\n=\n=\n=\n=\n=\n=\n=\n=\n=\n? syntax error\n= Resign");
    assert!(heard.ends_with("play black pass | genmove white | => resign"), "{heard}");
    assert!(scene.run("=\n=\n=\n=\n? no").ends_with("=> it refused 'play black d3': no"));
}

#[test]
fn an_answer_must_be_one_move() {
    for answers in ["=\n=\n=\n=\n=\n=\n= ", "=\n=\n=\n=\n=\n=\n= c3 d3", "=\n=\n=\n=\n=\n=\n= z9"] {
        assert!(othello("protocol=gtp").run(answers).ends_with("which is no move"));
    }
}

#[test]
fn nboard_gets_a_game_record_and_timed_moves() {
    let answers = "set myname x\npong 1\n=== A1\npong 2\nstatus thinking\n=== C3/-1.00/0.1";
    assert_eq!(
        othello("protocol=nboard level=4 time=90+2 set.contempt=0").run(answers),
        "nboard 2 | set depth 4 | set contempt 0 | ping 1 | set game (;GM[Othello]PC[negaply]\
         PB[black]PW[white]RE[?]TI[1:30/0:02]TY[8]BO[8 ---------------------------O*------*O-------\
         -------------------- *]B[F5/0.00/0.250];) | ping 2 | move D6/0.00/0.250 | go | => c3"
    );
}

#[test]
fn hub_spells_a_capture_by_its_victims() {
    let answers = "id name=x\nparam name=variant values=\"normal losing\"\nwait\nready\npong\n\
                   info depth=1\ndone move=14x23x19 ponder=33-28";
    assert_eq!(
        Scene { losing: true, ..international("protocol=hub level=4 time=60+1") }.run(answers),
        "hub | set-param name=variant value=losing | init | new-game | ping | \
         pos pos=Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww \
         moves=\"32-28 19-23 28x19x23\" | level depth=4 time=59.000 inc=1.000 | go think | => 14x23"
    );
}

#[test]
fn hub_turns_a_checkers_position_round_but_not_its_moves() {
    let position = Some("B:W14,22,K23,15:B10");
    let scene = Scene { spec: "protocol=hub", game: "checkers", position, ..Scene::default() };
    assert_eq!(
        scene.run("wait\nready\npong\ndone move=10x26x23x15"),
        "hub | init | new-game | ping | pos pos=WeeeeeeeeeBbeeeeeebbeeeweeeeeeeee | \
         level move-time=1 | go think | => 10x26"
    );
    assert!(scene.run("wait\nready\npong\nerror message=\"bad pos\"").ends_with("error: bad pos"));
}

#[test]
fn hub_settings_must_be_declared() {
    let answers = "param name=variant values=\"normal killer\"\nwait";
    let losing = Scene { losing: true, ..international("protocol=hub") };
    assert!(losing.run(answers).ends_with("no param 'variant' that can be 'losing'"));
    assert!(international("protocol=hub set.hash=8").run(answers).contains("no param 'hash'"));
}

#[test]
fn dxp_asks_for_a_game_from_the_engines_first_turn() {
    let (scene, accept) =
        (international("protocol=dxp address=1 time=75/120"), "A________________________________0");
    let run = |answers: &str| scene.run(format!("{accept}\n{answers}").leak());
    assert_eq!(
        run("Chello\nM000114230119"),
        "R01negaply                         Z002075BZ\
         zzzzzzzzzzzzzzzzzzwzeeeeeeeeeewewwwwwwwwwwwwwwwwww | => 14x23"
    );
    let untimed = international("protocol=dxp address=1 time=off").run(accept);
    assert!(untimed.contains(" Z001000B"), "{untimed}");
    assert!(run("E10").ends_with("| E30 | => resign"));
    assert!(run("E20").ends_with("a game that the rules have not"));
    assert!(run("M01").ends_with("'M01', which is no message"));
}

#[test]
fn what_a_protocol_cannot_express_is_refused_before_a_word_is_sent() {
    let set_up = Some("---------------------------OX------XO--------------------------- O");
    for (scene, cause) in [
        (international("protocol=gtp"), "GTP carries only Othello"),
        (othello("protocol=dxp address=1"), "DXP carries only international"),
        (international("protocol=dxp address=1 level=3"), "DXP has no levels"),
        (international("protocol=dxp address=1 time=90+0"), "DXP has only whole minutes"),
        (international("protocol=dxp address=1 time=60+1"), "DXP has only whole minutes"),
        (othello("protocol=hub"), "Hub carries only draughts"),
        (Scene { losing: true, ..othello("protocol=nboard") }, "NBoard cannot tell"),
        (Scene { position: set_up, ..othello("protocol=gtp") }, "GTP cannot set up"),
        (othello("protocol=gtp level=3"), "GTP has no levels"),
        (othello("protocol=gtp time=0.5"), "GTP counts whole seconds"),
        (othello("protocol=nboard nodes=5"), "NBoard has no node limit"),
        (othello("protocol=nboard time=5"), "NBoard has only a time for the whole game"),
        (international("protocol=hub level=easy"), "in Hub, a level is a depth"),
    ] {
        assert!(scene.run("").starts_with(&format!("=> {cause}")), "{}", scene.run(""));
    }
}
