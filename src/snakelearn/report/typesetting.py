"""Typeset the assembled report as HTML and PDF, from one Typst source."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from snakelearn.fingerprint import PACKAGE

TEMPLATE = Path(__file__).with_name("template")
# The one warning that says nothing about this document.
_EXPECTED_WARNING = "html export is under active development"


def typeset(document: dict[str, Any], results: Path) -> dict[str, bytes]:
    """The contents of each format, by suffix. Results reach Typst as data, never as markup."""
    with TemporaryDirectory(dir=results / ".cache", prefix="typst-") as scratch:
        root = Path(scratch)
        for file in TEMPLATE.iterdir():
            shutil.copyfile(file, root / file.name)
        _bring_files(document, results, root)
        (root / "document.json").write_text(json.dumps(document))
        compiler = typst.Compiler(root / "report.typ", root=root)
        return {suffix: _compile(compiler, suffix) for suffix in ("html", "pdf")}


def _bring_files(document: dict[str, Any], results: Path, root: Path) -> None:
    """Typst reads nothing outside its root."""
    for study in document["studies"]:
        for block in [study["method"], *study["blocks"]]:
            if "file" in block:
                source = results if block["kind"] == "Picture" else PACKAGE / "analyses"
                copy = root / block["kind"] / block["file"]
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / block["file"], copy)


def _compile(compiler: Any, suffix: str) -> bytes:
    content, warnings = compiler.compile_with_warnings(format=suffix)
    # HTML export drops what it cannot show with only a warning.
    problems = [each.diagnostic for each in warnings if _EXPECTED_WARNING not in each.message]
    if problems:
        raise RuntimeError("Typst could not set all of the report:\n" + "\n".join(problems))
    return content
