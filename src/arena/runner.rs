//! Playing a plan's games, several at a time.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::client::Conditions;
use super::connection::Stop;
use super::engine::{RunningEngine, Settings};
use super::openings::{Opening, OpeningList, Openings};
use super::referee;
use super::result::{GameResult, Termination};
use super::spec::Protocol;
use super::timeouts::Timeouts;
use super::tournament::{ScheduledGame, Tournament};
use crate::game::ByColor;
use crate::platform::threads::require_memory_for;

/// A signal to all of a job's processes may end an engine just before it stops the match.
const SIGNAL_LAG: Duration = Duration::from_millis(50);

type Results = SyncSender<Result<GameResult>>;

/// A match whose engines have all started and accepted their settings.
pub(crate) struct Arena<'a> {
    first_worker: Worker<'a>,
    openings: Openings,
    /// The games that are played at the same time.
    concurrency: usize,
}

impl<'a> Arena<'a> {
    /// Setting `stop` ends the match. The end of the match sets it too.
    pub(crate) fn open(
        plan: &'a Tournament,
        list: Option<OpeningList>,
        timeouts: Timeouts,
        concurrency: usize,
        stop: Stop,
    ) -> Result<Self> {
        ensure!(
            concurrency == 1 || plan.engines.iter().all(|spec| spec.protocol != Protocol::Dxp),
            "a DXP engine has one address, and so plays one game at a time: leave out --concurrency"
        );
        let has_set_ups = list.as_ref().is_some_and(OpeningList::has_set_ups);
        let conditions = Conditions { variant: plan.game, goal: plan.goal(), has_set_ups };
        let settings = Settings { conditions, timeouts, stop };
        let start = |(index, spec)| Ok((index, RunningEngine::start(spec, settings)?));
        let idle = plan.engines.iter().enumerate().map(start).collect::<Result<_>>()?;
        let first_worker = Worker { plan, settings, idle };
        Ok(Self { first_worker, openings: Openings::new(plan, list)?, concurrency })
    }

    /// Plays the games that are not among `played`, and hands each to `record` as it ends, until
    /// that returns true. Games that are still going on then are dropped.
    pub(crate) fn run(
        self,
        played: &[GameResult],
        mut record: impl FnMut(&GameResult) -> Result<bool>,
    ) -> Result<()> {
        let Self { first_worker, mut openings, concurrency } = self;
        // Each worker has a thread, and one for the stderr of each of its engines.
        require_memory_for(3 * concurrency)?;
        let Worker { plan, settings: settings @ Settings { stop, .. }, .. } = first_worker;
        let played: HashSet<_> = played.iter().map(|entry| entry.number).collect();
        let numbers = plan.numbers().filter(|number| !played.contains(number));
        let schedule = numbers.filter_map(|number| plan.scheduled(number));
        let games = schedule.map_while(|game| Some((game, openings.for_game(game, stop)?)));
        let queue = Mutex::new(games);
        let next = &|| queue.lock().unwrap_or_else(PoisonError::into_inner).next();

        thread::scope(|scope| {
            let (sender, entries) = mpsc::sync_channel(concurrency);
            let others = (1..concurrency).map(|_| Worker { plan, settings, idle: BTreeMap::new() });
            let collect = || {
                for worker in std::iter::once(first_worker).chain(others) {
                    let sender = sender.clone();
                    let work = move || worker.serve(next, &sender);
                    thread::Builder::new().spawn_scoped(scope, work).context("too many threads")?;
                }
                drop(sender);
                for entry in entries {
                    if record(&entry?)? {
                        break;
                    }
                }
                Ok(())
            };
            let outcome = collect();
            stop.store(true, Relaxed);
            outcome
        })
    }
}

/// Plays one game after another, with one process for each engine.
struct Worker<'a> {
    plan: &'a Tournament,
    settings: Settings,
    /// The engines that are running and not playing, by their places in the plan.
    idle: BTreeMap<usize, RunningEngine<'a>>,
}

impl<'a> Worker<'a> {
    fn serve(mut self, next: impl Fn() -> Option<(ScheduledGame, Opening)>, results: &Results) {
        while let Some((scheduled, opening)) = next()
            && let Some(entry) = self.play(scheduled, &opening).transpose()
        {
            let is_fatal = entry.is_err();
            if entry.as_ref().map_or(true, |entry| entry.reason == Termination::Crash) {
                thread::sleep(SIGNAL_LAG);
            }
            if self.settings.stop.load(Relaxed) || results.send(entry).is_err() || is_fatal {
                break;
            }
        }
    }

    fn play(&mut self, scheduled: ScheduledGame, opening: &Opening) -> Result<Option<GameResult>> {
        let [black, white] = scheduled.engines;
        let mut players =
            ByColor { black: self.take_engine(black)?, white: self.take_engine(white)? };
        // An engine that ponders on its last game would take a core from this one.
        self.idle.retain(|_, engine| !engine.spec.sets("ponder"));
        let entry = referee::play(self.plan, scheduled.number, opening, &mut players);
        let used = [(black, players.black), (white, players.white)];
        self.idle.extend(used.into_iter().filter(|(_, engine)| engine.connection.is_open));
        entry
    }

    fn take_engine(&mut self, index: usize) -> Result<RunningEngine<'a>> {
        let start = || RunningEngine::start(&self.plan.engines[index], self.settings);
        self.idle.remove(&index).map_or_else(start, Ok)
    }
}
