"""Give `snakemake --report` the captions that the figures have in our own report."""

import json
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Captions:
    """Read only when Snakemake renders a caption, not on every run."""

    file: Path
    study: str

    def of(self, figure: str) -> str:
        captions = json.loads(self.file.read_bytes()) if self.file.exists() else {}
        text = " ".join(captions.get(self.study, {}).get(figure, figure).split())
        return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)  # text, not reStructuredText
