"""Moments in time, as burr writes them and as people type them."""

import re
from datetime import UTC, datetime

_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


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
        if text.isdigit() and len(text) > 8:
            raise ValueError(text)
        readings = {datetime.fromisoformat(text.upper())}
    except ValueError:
        readings = _typed_readings(text)
    if len(readings) > 1:
        raise ValueError("is ambiguous: the day and the month could be either way round")
    if not readings or not 1 < (moment := readings.pop()).year < 9999:
        raise ValueError("is not one that burr can read")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _typed_readings(text: str) -> set[datetime]:
    """dateutil always finds one reading. Asking it in several ways shows what it had to guess."""
    if re.fullmatch(r"\d{10}(\d{3})?", text):  # seconds or milliseconds since 1970
        return {datetime.fromtimestamp(int(text) / 10 ** (len(text) - 10), UTC)}
    from dateutil.parser import parse as read

    def zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:  # such as CST, which is three different zones
            raise ValueError(name)
        return offset

    text, has_year_first = re.sub("[年月]", "-", text[:80]).replace("日", " "), re.match(r"\d{4}", text)
    try:
        if (
            not re.search(r"\d{4}", text)
            or len({read(text, default=d, ignoretz=True) for d in _DEFAULTS}) > 1
        ):
            return set()  # the century, the year, the month or the day is missing
        return {read(text, dayfirst=first and not has_year_first, tzinfos=zone) for first in (False, True)}
    except (ValueError, OverflowError):
        return set()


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
