"""Keeps a watcher running for race control, through changes of log and practice races."""

import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Literal, TypeVar

from msgspec import Struct

from adjudicator.control.panel import Panel
from adjudicator.control.practice import Practice
from adjudicator.errors import BadInput, Stopped, cause_of
from adjudicator.output.views import Screen
from adjudicator.output.web.live import LivePage
from adjudicator.saying import obey
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import Location
from adjudicator.store.league_file import LeagueFile, open_copy, open_league
from adjudicator.watch.choosing import remembered, to_follow
from adjudicator.watch.screens import Screens
from adjudicator.watch.session import Session, catch_up
from adjudicator.watch.watcher import AlreadyWatched, Watcher

T = TypeVar("T")

_STUCK_SECONDS, _PATIENCE_SECONDS = 4, 20
_STUCK = "The watcher is stuck. Is text selected in its window, or is the league's file in use?"


class Plan(Struct, frozen=True):
    """What a watcher is to follow. Whatever it leaves out is as the league remembers."""

    sources: Sequence[Location] = ()
    hosts: tuple[str, ...] = ()
    forced: Forced = None
    given: Mapping[str, str] = {}
    is_practice: bool = False


class Status(Struct, frozen=True):
    """How the watcher is."""

    state: Literal["new", "starting", "watching", "waiting", "stuck", "stopped"]
    cause: str = ""


class Control:
    """Runs one watcher after another on the main thread. The pages call it from any other."""

    def __init__(self, folder: Path, plan: Plan, terminal: Screen) -> None:
        self.home = folder
        self.plan = plan
        """The latest for the league's own watcher."""
        self.panel, self.live = Panel(), LivePage()
        self.practice: Practice | None = None
        self._terminal = terminal
        self._plans: SimpleQueue[tuple[Plan, Future[None]]] = SimpleQueue()
        self._session: Session | None = None
        self._watcher: Watcher | None = None
        self._status = Status("starting")
        self._is_stopped = threading.Event()

    @property
    def folder(self) -> Path:
        """The league that is being raced in."""
        return practice.folder if (practice := self.practice) else self.home

    @property
    def league_mark(self) -> str:
        """Tells a practice from any other, and from the real league."""
        return practice.folder.parent.name if (practice := self.practice) else "own"

    def settings(self) -> Settings:
        moment = self.panel.moment
        return moment.settings if moment else settings_file.read(self.folder)

    def own_settings(self) -> Settings:
        """Those of the real league, even during a practice."""
        return settings_file.read(self.home)

    def reading(self) -> AbstractContextManager[LeagueFile]:
        return open_copy(self.folder, settings_file.read(self.folder), briefly=True)

    # Starting and stopping

    def run(self, on_ready: Callable[[], None], *, once: bool) -> None:
        """Until `stop`. A failure is shown on the page, unless there will be no use for that."""

        def when_begun(begun: Future[None]) -> None:
            if not isinstance(failure := begun.exception(), AlreadyWatched):
                on_ready()
                if failure and not once:
                    self._terminal.notice(str(failure))

        (first := Future[None]()).add_done_callback(when_begun)
        self._watch(self.plan, first, once=once)
        if (failure := first.exception()) and (once or isinstance(failure, AlreadyWatched)):
            raise failure
        while not (once or self._is_stopped.is_set()):
            with suppress(Empty):  # On Windows, an endless wait would not hear Ctrl+C.
                self._watch(*self._plans.get(timeout=0.25), once=False)

    def stop(self) -> None:
        self._is_stopped.set()
        self._end_session()

    def restart(self, plan: Plan | None = None) -> None:
        """If a new plan cannot begin, it raises BadInput, and goes back to the one before."""
        self._plans.put((plan or self.plan, begun := Future[None]()))
        self._end_session()
        try:
            _outcome(begun)
        except BadInput:
            if plan:
                self._plans.put((self.plan, Future()))
            raise

    def _end_session(self) -> None:
        if session := self._session:
            session.stop.set()

    def _watch(self, plan: Plan, begun: Future[None], *, once: bool) -> None:
        if not begun.set_running_or_notify_cancel():
            return
        self._become(Status("starting"))
        try:
            with ExitStack() as stack:
                stack.callback(self._let_go)
                session = self._begin(plan, stack, once)
                self._become(Status("watching" if session else "new"))
                begun.set_result(None)
                if session:
                    session.run(obey)
                    self._become(Status("starting"))
        except Stopped:
            self._fail(begun, "The watcher was stopped while it waited for the league's file.")
        except (BadInput, OSError) as problem:
            if once and begun.done():
                raise
            self._fail(begun, cause_of(problem), problem)
        except Exception as fault:  # The page must outlive it, to say so and to try again.
            traceback.print_exc()
            self._fail(begun, f"The watcher has met a fault in its own code: {fault!r}.")

    def _begin(self, plan: Plan, stack: ExitStack, once: bool) -> Session | None:
        """None if there is no log or no host yet."""
        notify = Screens(self._terminal, self.panel).notice
        if plan.is_practice:
            self.practice = stack.enter_context(Practice(self.home, self.attend))
            plan = Plan([self.practice.log], (self.practice.HOST,))
            self.panel.forget()
        settings = settings_file.read(self.folder, notify).given(plan.hosts, **plan.given)
        sources = plan.sources or remembered(settings.reading.logs, notify)
        if not (sources and settings.reading.hosts):
            if once:
                raise BadInput("--once needs a log and a host. Name both, as for `watch`.")
            return None
        session = self._session = Session(self.folder, settings, self._terminal, once=once)
        if self._is_stopped.is_set() or not self._plans.empty():
            session.stop.set()
        stack.enter_context(session).open()
        self.panel.attach(session.league)
        session.screens.add(self.panel, self.practice.racers if self.practice else self.live)
        followed = to_follow(sources, plan.forced, settings, must_exist=once)
        session.follow(followed, plan.forced, are_new=bool(plan.sources))
        if not self.practice:
            session.post()
            # The league has the rest by now, and the host may change it there.
            self.plan = Plan([it for it in followed if str(it) == "-"], forced=plan.forced)
        self._watcher = session.watcher
        return session

    def _let_go(self) -> None:
        if self.practice:
            self.panel.forget()
        self._session = self._watcher = self.practice = None
        self.panel.detach()

    def _fail(self, begun: Future[None], cause: str, problem: object = None) -> None:
        self._become(Status("stopped", cause))
        if begun.done():
            self._terminal.notice(cause)
        else:
            begun.set_exception(problem if isinstance(problem, BadInput) else BadInput(cause))

    def _become(self, status: Status) -> None:
        if status != self._status:
            self._status = status
            self.panel.changes.announce()

    def status(self) -> Status:
        """A watcher that is stuck cannot say so, and so it is asked here."""
        if (watcher := self._watcher) and self._session and not self._session.stop.is_set():
            if time.monotonic() - watcher.looked_at > _STUCK_SECONDS:
                self._become(Status("stuck", _STUCK))
            else:
                troubles = " ".join(watcher.troubles())
                self._become(Status("waiting" if troubles else "watching", troubles))
        return self._status

    # Commands

    def attend(self, errand: Callable[[LeagueFile], T]) -> T:
        """Runs an errand on the league, after every line that the log has by now."""
        if not (watcher := self._watcher):
            with open_league(self.home, self.own_settings()) as file:
                catch_up(file, self.home, self.panel.notice)
                return errand(file)
        done = Future[T]()

        def run(file: LeagueFile) -> None:
            if done.running() or done.set_running_or_notify_cancel():  # A full disk means retries.
                try:
                    done.set_result(errand(file))
                except BadInput as mistake:
                    done.set_exception(mistake)

        watcher.soon(run)
        return _outcome(done)


def _outcome(future: Future[T]) -> T:
    try:
        return future.result(_PATIENCE_SECONDS)
    except TimeoutError:
        ending = "Nothing was done." if future.cancel() else "This may yet be done."
        raise BadInput(f"{_STUCK} {ending}") from None
