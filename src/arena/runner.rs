//! Playing a plan's games, several at a time.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::client::Conditions;
use super::contestant::Contestant;
use super::entry::{Ending, Entry};
use super::link::Halt;
use super::openings::{Opening, OpeningList, Openings};
use super::plan::{Fixture, Plan};
use super::referee;
use super::spec::Protocol;
use super::tolerance::Tolerance;
use crate::game::ByColor;
use crate::platform::threads::require_memory_for;

/// A signal to all of a job's processes may end an engine just before it halts the match.
const SIGNAL_LAG: Duration = Duration::from_millis(50);

/// A match whose engines have all started and accepted their settings.
pub(crate) struct Arena<'a> {
    first_table: Table<'a>,
    openings: Openings,
    /// The games that are played at the same time.
    concurrency: usize,
}

impl<'a> Arena<'a> {
    /// Setting `halt` ends the match. The end of the match sets it too.
    pub(crate) fn open(
        plan: &'a Plan,
        list: Option<OpeningList>,
        tolerance: Tolerance,
        concurrency: usize,
        halt: Halt,
    ) -> Result<Self> {
        ensure!(
            concurrency == 1 || plan.engines.iter().all(|spec| spec.protocol != Protocol::Dxp),
            "a DXP engine has one address, and so plays one game at a time: leave out --concurrency"
        );
        let has_set_ups = list.as_ref().is_some_and(OpeningList::has_set_ups);
        let conditions = Conditions { variant: plan.game, goal: plan.goal(), has_set_ups };
        let venue = Venue { plan, conditions, tolerance, halt };
        let idle = (0..plan.engines.len()).map(|engine| venue.start(engine).map(Some));
        let first_table = Table { venue, idle: idle.collect::<Result<_>>()? };
        Ok(Self { first_table, openings: Openings::new(plan, list)?, concurrency })
    }

    /// Plays the games that are not among `played`, and hands each to `record` as it ends, until
    /// that has seen enough. Games that are still going on then are dropped.
    pub(crate) fn run(
        self,
        played: &[Entry],
        mut record: impl FnMut(&Entry) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Self { first_table, mut openings, concurrency } = self;
        // Each table has a thread, and one for the stderr of each of its engines.
        require_memory_for(3 * concurrency)?;
        let venue = first_table.venue;
        let played: HashSet<_> = played.iter().map(|entry| entry.number).collect();
        let numbers = venue.plan.numbers().filter(|number| !played.contains(number));
        let fixtures = numbers.filter_map(|number| venue.plan.fixture(number));
        let games = fixtures.map_while(|game| Some((game, openings.for_game(game, venue.halt)?)));
        let queue = Mutex::new(games);
        let next = &|| queue.lock().unwrap_or_else(PoisonError::into_inner).next();

        thread::scope(|scope| {
            let (sender, entries) = mpsc::sync_channel(concurrency);
            let more_tables = (1..concurrency).map(|_| Table::empty(venue));
            let conduct = || {
                for table in std::iter::once(first_table).chain(more_tables) {
                    let sender = sender.clone();
                    let work = move || table.serve(next, &sender);
                    thread::Builder::new().spawn_scoped(scope, work).context("too many threads")?;
                }
                drop(sender);
                for entry in entries {
                    if record(&entry?)?.is_break() {
                        break;
                    }
                }
                Ok(())
            };
            let outcome = conduct();
            venue.halt.store(true, Relaxed);
            outcome
        })
    }
}

/// What all tables share.
#[derive(Clone, Copy)]
struct Venue<'a> {
    plan: &'a Plan,
    conditions: Conditions,
    tolerance: Tolerance,
    halt: Halt,
}

impl<'a> Venue<'a> {
    fn start(self, engine: usize) -> Result<Contestant<'a>> {
        Contestant::start(&self.plan.engines[engine], self.conditions, self.tolerance, self.halt)
    }

    fn is_halted(self) -> bool {
        self.halt.load(Relaxed)
    }
}

/// Where one game is played after another, with one process for each engine.
struct Table<'a> {
    venue: Venue<'a>,
    idle: Vec<Option<Contestant<'a>>>,
}

impl<'a> Table<'a> {
    fn empty(venue: Venue<'a>) -> Self {
        Self { venue, idle: venue.plan.engines.iter().map(|_| None).collect() }
    }

    fn serve(
        mut self,
        next: impl Fn() -> Option<(Fixture, Opening)>,
        entries: &SyncSender<Result<Entry>>,
    ) {
        while let Some((fixture, opening)) = next()
            && let Some(entry) = self.play(fixture, &opening).transpose()
        {
            let is_fatal = entry.is_err();
            if entry.as_ref().map_or(true, |entry| entry.reason == Ending::Crash) {
                thread::sleep(SIGNAL_LAG);
            }
            if self.venue.is_halted() || entries.send(entry).is_err() || is_fatal {
                break;
            }
        }
    }

    fn play(&mut self, fixture: Fixture, opening: &Opening) -> Result<Option<Entry>> {
        let [black, white] = fixture.seats;
        let mut players = ByColor { black: self.seat(black)?, white: self.seat(white)? };
        // An engine that ponders on its last game would take a core from this one.
        for bystander in &mut self.idle {
            bystander.take_if(|contestant| contestant.spec.sets("ponder"));
        }
        let entry = referee::play(self.venue.plan, fixture.number, opening, &mut players);
        self.idle[black] = Some(players.black).filter(Contestant::is_running);
        self.idle[white] = Some(players.white).filter(Contestant::is_running);
        entry
    }

    fn seat(&mut self, engine: usize) -> Result<Contestant<'a>> {
        self.idle[engine].take().map_or_else(|| self.venue.start(engine), Ok)
    }
}
