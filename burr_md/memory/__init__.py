"""Debugging memory: signals (unsolved failures) and playbooks (verified fixes)."""
