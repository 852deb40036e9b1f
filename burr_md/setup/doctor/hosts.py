"""Checks on the hosts: whether each is wired, whether its hook fires, and what has gone wrong in it."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from burr_md.hosts import NAMES, host_named
from burr_md.runtime import traces
from burr_md.setup.doctor.examine import Report
from burr_md.setup.doctor.finding import BY_FIX, Finding
from burr_md.setup.wiring.connect import connect
from burr_md.setup.wiring.installs import launcher, read_installs
from burr_md.setup.wiring.site import Site
from burr_md.store.layout import logs
from burr_md.store.store import Store
from burr_md.text.dates import age, timestamp
from burr_md.text.wording import count


@dataclass(frozen=True)
class HostStatus:
    host: str
    standing: dict[str, str]  # in each store's place
    last_fired: str | None
    left: dict[Path, str]


def host_statuses(store: Store) -> list[HostStatus]:
    sites = [(site, site.maintained()) for site in map(Site, store.both())]
    statuses = []
    for name in NAMES:
        surveys = {site.store.name: site.survey(name, among) for site, among in sites}
        left = {path: why for survey in surveys.values() for path, why in survey.left.items()}
        standing: dict[str, str] = {place: survey.standing for place, survey in surveys.items()}
        statuses.append(HostStatus(name, standing, _last_fired(name, store), left))
    return statuses


def _last_fired(host: str, store: Store) -> str | None:
    """In this project; or, asked of the home store, anywhere."""
    pattern = f"{host}-*" if store.is_home else traces.firing_name(host, store.root)
    times = [path.stat().st_mtime for path in (store.home.root / traces.FOLDER).glob(pattern)]
    return timestamp(datetime.fromtimestamp(max(times), UTC)) if times else None


def examine_hosts(store: Store, *, fix: bool = False) -> Report:
    """Only what this user connected can be a problem: a teammate's hosts are the teammate's."""
    site = Site(store)
    found = [*_wiring(site), *(_troubles(store) if store.is_home else ())]
    if not fix or not found:
        return Report([], found)
    connect(site, site.connected(), keep_python=True)
    if store.is_home:
        for path in (log := store.root / traces.TROUBLE_LOG, Path(logs.rotated(log))):
            path.unlink(missing_ok=True)
    remaining = list(_wiring(site))
    return Report([f for f in found if f.problem not in (each.problem for each in remaining)], remaining)


def _wiring(site: Site) -> Iterator[Finding]:
    if not (connected := site.connected()):
        return
    among, home = site.wired(), site.store.home
    for name in connected:
        survey = site.survey(name, among)
        if survey.standing != "wired":
            problem = f"The wiring of {host_named(name).TITLE} is {survey.standing}."
            path, why = next(iter(survey.left.items()), (site.top, ""))
            remedy = (
                f"Run `burr update`. This file is left alone, since {why}." if why else "Run `burr update`."
            )
            yield Finding("host", path, 1, problem, remedy, lambda _: None)
        for unread in host_named(name).unread(site.builder):
            problem = f"{host_named(name).TITLE} will not read burr's instructions, since {unread.reason}."
            yield Finding("host", unread.path, 1, problem, unread.remedy)
    if not shutil.which("sh"):
        remedy = "On Windows, add the `usr\\bin` folder of Git for Windows to the PATH."
        yield Finding(
            "host", site.top, 1, "Hooks and MCP entries run `sh`, and there is none on the PATH.", remedy
        )
    if not (launcher(home).exists() and read_installs(home)[site.key].is_present):
        problem = "The launcher, or the installation of burr that it names, is gone."
        yield Finding("host", launcher(home), 1, problem, "Run `burr update`.", lambda _: None)


def _troubles(home: Store) -> Iterator[Finding]:
    since = timestamp(datetime.now(UTC) - timedelta(days=7))
    log = home.root / traces.TROUBLE_LOG
    recent = [
        (str(each.get("host")), each) for each in logs.read_rotated(log, "problem") if each["time"] >= since
    ]
    for host, last in dict(recent).items():
        times = count(sum(other == host for other, _ in recent), "time")
        problem = f"The {host} hook failed {times} this week, last {age(last['time'])}: {last['problem']}"
        remedy = f"Each call went through. {BY_FIX} to clear this log."
        yield Finding("hook", log, 1, problem, remedy, lambda _: None)
