"""The texts under `templates/`, which the wheel carries as `burr_md/_templates`."""

from pathlib import Path


def template_path(name: str) -> Path:
    package = Path(__file__).parent
    packaged = package / "_templates"
    return (packaged if packaged.is_dir() else package.parent / "templates") / name


def template(name: str) -> str:
    return template_path(name).read_text(encoding="utf-8")
