"""The same sections as a script and as a notebook. The first section is the heading."""

import json
import textwrap
from collections.abc import Sequence

from .source import WIDTH, Section, blocks


def as_script(sections: Sequence[Section]) -> str:
    heading, *steps = sections
    remarks = textwrap.fill(" ".join(heading.remarks), WIDTH)
    parts = [f'"""{heading.title}.\n\n{remarks}\n"""\n\n{heading.code}']
    for number, step in enumerate(steps, 1):
        comment = textwrap.indent(textwrap.fill(" ".join(step.remarks), WIDTH), "# ")
        parts.append(f"# {number}. {step.title}\n#\n{comment}\n\n{step.code}")
    return blocks(*parts) + "\n"


def as_notebook(sections: Sequence[Section]) -> bytes:
    cells: list[dict[str, object]] = []
    for number, section in enumerate(sections):
        title = f"## {number}. {section.title}" if number else f"# {section.title}"
        cells += [
            _cell("markdown", number, f"{title}\n\n{' '.join(section.remarks)}"),
            _cell("code", number, section.code) | {"execution_count": None, "outputs": []},
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def _cell(kind: str, number: int, source: str) -> dict[str, object]:
    return {"cell_type": kind, "id": f"{kind}-{number}", "metadata": {}, "source": source}
