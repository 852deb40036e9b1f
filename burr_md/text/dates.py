"""Moments in time, as burr writes them and as people type them."""

import re
from datetime import UTC, datetime

_WORDED = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%Y %B %d", "%Y %b %d")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")


def timestamp(moment: datetime | None = None) -> str:
    """`moment`, by default now, as `2026-11-02T08:15:30.412Z`."""
    moment = (moment or datetime.now(UTC)).astimezone(UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def normalize(text: str) -> str:
    """`text` as ISO 8601 with a zone: itself if it is so already. Raises as `parse` does."""
    moment = parse(text)
    complete = re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", text)
    return text if complete else timestamp(moment)


def parse(text: str) -> datetime:
    """The moment that `text` names, in UTC where it gives no zone.

    Raises ValueError, with words that complete "the date ...", if there is no one reading.
    """
    text = re.sub(r"(?i)\s*\b(utc|gmt)$", "", text.strip())
    try:
        readings = {datetime.fromisoformat(text.upper())}
    except ValueError:
        readings = _typed_readings(text)
    if len(readings) > 1:
        raise ValueError("is ambiguous: the day and the month could be either way round")
    if not readings or not 1 < (moment := readings.pop()).year < 9999:
        raise ValueError("is not one that burr can read")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _typed_readings(text: str) -> set[datetime]:
    text = re.sub(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bat\b", "", text[:80])
    text = re.sub(r"(?i)\bsept\b", "Sep", re.sub(r"(?i)(?<=\d)([ap]m)\b", r" \1", text))
    day, clock = re.split(r"(?=\b\d\d?:)|$", text, maxsplit=1)
    text = " ".join([*re.split(r"[\s,./年月日-]+", day), clock])
    text = " ".join(text.split())
    readings = set()
    for date in (*_WORDED, "%Y %m %d", "%d %m %Y", "%m %d %Y"):
        for time in _CLOCKS:
            for zone in ("", " %z") if time else ("",):
                try:
                    readings.add(datetime.strptime(text, date + time + zone))
                except ValueError:
                    continue
    return readings


def age(text: str) -> str:
    """How long ago an ISO 8601 moment was, as `3d ago`. Another program's log may hold any text for one."""
    try:
        seconds = (datetime.now(UTC) - datetime.fromisoformat(text)).total_seconds()
    except (ValueError, TypeError):
        return "undated"
    for unit, length in (("y", 365 * 86400), ("w", 7 * 86400), ("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{int(seconds // length)}{unit} ago"
    return "just now"
