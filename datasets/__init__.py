"""The bundled data sets. catalogue.toml gives each one's lesson, source and licence."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@dataclass(frozen=True, eq=False)
class Dataset:
    """`pages` holds, for each page that offers this set, the settings that it opens with."""

    key: str
    title: str
    lesson: str
    source: str
    licence: str
    pages: dict[str, dict[str, Any]]

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.key}.csv"


CATALOGUE = {
    key: Dataset(key, **entry)
    for key, entry in tomllib.loads((FOLDER / "catalogue.toml").read_text("utf-8")).items()
}
