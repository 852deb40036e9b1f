from datetime import UTC, datetime

due = datetime.fromisoformat("2026-03-01 09:00")
print("overdue" if due < datetime.now(UTC) else "on time")
