from burr_md.runtime import reports
from burr_md.web.view import View, Visit

_SPANS = (7, 30, 90)
_RUNS, _EVENTS = 30, 500


def overview(visit: Visit) -> View:
    span, start = visit.number("days") if visit.number("days") in _SPANS else 30, visit.number("start")
    runs, total = reports.latest_runs(visit.nearest, start, _RUNS)
    values = {"days": reports.by_day(visit.nearest, span), "span": span, "spans": _SPANS}
    return View("activity.html", {**values, "runs": runs, "total": total, "start": start, "size": _RUNS})


def run(visit: Visit) -> View:
    report, start = reports.run_report(visit.nearest, visit.part("run")), visit.number("start")
    moments = reports.timeline(visit.nearest, report.run)
    values = {"run": report, "moments": moments[start : start + _EVENTS], "total": len(moments)}
    return View("run.html", {**values, "start": start, "size": _EVENTS})
