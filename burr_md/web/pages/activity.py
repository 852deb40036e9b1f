from burr_md.runtime import reports
from burr_md.runtime.timeline import timeline
from burr_md.web.view import View, Visit

_SPANS = (7, 30, 90)
_RUNS, _EVENTS = 30, 500


def overview(visit: Visit) -> View:
    span = visit.number("days") if visit.number("days") in _SPANS else 30
    start = visit.start(reports.latest_runs(visit.nearest, 0, 0)[1], _RUNS)
    runs, total = reports.latest_runs(visit.nearest, start, _RUNS)
    values = {"days": reports.by_day(visit.nearest, span), "span": span, "spans": _SPANS}
    return View("activity.html", {**values, "runs": runs, "total": total, "start": start, "size": _RUNS})


def run(visit: Visit) -> View:
    """With `block`, it is the page that has the first block."""
    report = reports.run_report(visit.nearest, visit.part("run"))
    moments = timeline(visit.nearest, report.run)
    blocks = [number for number, moment in enumerate(moments) if moment.event == "block"]
    start = (
        blocks[0] // _EVENTS * _EVENTS
        if blocks and visit.text("block")
        else visit.start(len(moments), _EVENTS)
    )
    values = {
        "run": report,
        "moments": moments[start : start + _EVENTS],
        "total": len(moments),
        "blocks": blocks,
    }
    return View("run.html", {**values, "start": start, "size": _EVENTS})
