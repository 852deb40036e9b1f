"""Connecting hosts, bringing them up to date, and disconnecting them. Twice is the same as once."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.hosts import NAMES, host_named
from burr_md.hosts.items import Item, Section
from burr_md.setup.wiring.draft import Draft
from burr_md.setup.wiring.installs import FOR_USER, Install, read_installs, recording
from burr_md.setup.wiring.site import REASONS, Site, identity
from burr_md.store.layout import disk
from burr_md.store.layout.location import checkout_at
from burr_md.store.store import Store


@dataclass
class Wiring:
    """What was done, or would be. `left` holds the files that were left alone, and `steps` what the user must do."""

    hosts: list[str] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    left: dict[Path, str] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)


def connect(
    site: Site, names: Collection[str], *, dry_run: bool = False, keep_python: bool = False
) -> Wiring:
    """Install what is missing of these hosts' wiring, and regenerate what is out of date."""
    done = Wiring([name for name in NAMES if name in names])
    for name in names:
        host_named(name)
    if not names:
        return done
    fresh = set(names) - set(site.connected())
    items = site.items_among(done.hosts, sorted({*site.wired(), *names}, key=NAMES.index))
    with _record(site, dry_run) as install:
        install.hosts = sorted({*install.hosts, *names})
        if not (keep_python and install.is_present):
            install.point_here()
        _apply(site, items, done, dry_run, putting=True)
    for name in done.hosts:
        if name in fresh or any(
            item.path in done.written for item in site.items([name]) if item.path.suffix == ".json"
        ):
            done.steps += host_named(name).steps(site.builder)
    return done


def disconnect(site: Site, names: Collection[str] = NAMES, *, dry_run: bool = False) -> Wiring:
    """Take out what is burr's and no other host needs. The notes are never touched."""
    for name in names:
        host_named(name)
    wired = site.wired()
    done = Wiring([name for name in wired if name in names])
    staying = {identity(item) for item in site.items(name for name in wired if name not in names)}
    items = [item for item in site.items(names) if item.path.name != "exclude" or not _needs_exclusion(site)]
    items += [replace(p, path=p.hides) for p in items if isinstance(p, Section) and p.hides]
    leaving = {identity(item): item for item in items if identity(item) not in staying}
    with _record(site, dry_run or not site.connected()) as install:
        install.hosts = [name for name in install.hosts if name not in names]
        _apply(site, list(leaving.values())[::-1], done, dry_run, putting=False)
    ours = {item.path for item in site.items(done.hosts)}
    done.left = {path: why for path, why in done.left.items() if path in ours and why != REASONS["foreign"]}
    return done


def _needs_exclusion(site: Site) -> bool:
    """Worktrees share their excludes, and an edited hook stays in its file."""
    others = (
        checkout_at(Path(top))
        for top, each in read_installs(site.store.home).items()
        if top not in (site.key, FOR_USER) and "claude" in each.hosts
    )
    shared = site.store.checkout and any(
        each and each.common_dir == site.store.checkout.common_dir for each in others
    )
    return bool(shared) or any(
        path.name == "settings.local.json" and why == REASONS["edited"]
        for path, why in site.survey("claude", NAMES).left.items()
    )


def update(store: Store, *, dry_run: bool = False) -> list[Wiring]:
    """Regenerate the wiring of the project, and of the user."""
    sites = [Site(each) for each in store.both()]
    return [
        connect(site, names, dry_run=dry_run, keep_python=site.store.is_home and not store.is_home)
        for site in sites
        if (names := site.maintained())
    ]


def follow_settings(store: Store) -> list[Path]:
    """Rewrite the standing instructions, after a change to what they say. Nothing is installed."""
    site, done = Site(store), Wiring()
    items = site.items(site.maintained())
    _apply(site, items, done, False, putting=True, only_outdated=True)
    return done.written


@contextmanager
def _record(site: Site, in_memory: bool) -> Iterator[Install]:
    if in_memory:
        yield read_installs(site.store.home).get(site.key) or Install()
        return
    try:
        with recording(site.store.home, site.key) as install:
            yield install
    except OSError as error:
        raise disk.failure(
            error, "Hooks find burr through the home store. Make it writable, or set BURR_HOME."
        ) from error


def _apply(
    site: Site,
    items: Sequence[Item],
    done: Wiring,
    dry_run: bool,
    *,
    putting: bool,
    only_outdated: bool = False,
) -> None:
    by_file: dict[str, list[Item]] = {}
    for item in items:
        by_file.setdefault(os.path.realpath(item.path), []).append(item)
    kept = site.kept()
    for group in by_file.values():
        path = group[0].path
        try:
            draft = site.draft(path, kept)
            for item in group:
                if reason := _change(draft, item, putting, only_outdated):
                    done.left[path] = reason
            if draft.text != draft.original:
                if not dry_run:
                    draft.write(site.top)
                (done.removed if draft.text is None else done.written).append(path)
        except BurrError as error:
            done.left[path] = error.cause
    if not dry_run and (done.written or done.removed):
        site.keep(kept if putting or site.wired() else set())


def _change(draft: Draft, item: Item, putting: bool, only_outdated: bool) -> str | None:
    state = draft.state_of(item)
    if putting and (state == "outdated" or (state == "absent" and not only_outdated)):
        draft.put(item)
    elif not putting and state in ("current", "outdated"):
        draft.take(item)
    return REASONS.get(state)
