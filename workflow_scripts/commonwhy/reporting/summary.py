"""All of a run's results on one page."""

from pathlib import Path

from commonwhy.files import write_bytes


def write_summary(parts: list[Path], page: Path) -> None:
    """`parts` are Markdown files and figures, in the page's folder or below it."""
    sections = ["# Results"]
    for part in parts:
        if part.suffix == ".md":
            sections += [f"## {part.stem}", part.read_text(encoding="utf-8").strip()]
    sections.append("## loss curves")
    sections += [f"![{p.stem}]({p.relative_to(page.parent).as_posix()})" for p in parts if p.suffix != ".md"]
    write_bytes(page, "\n\n".join(sections).encode() + b"\n")
