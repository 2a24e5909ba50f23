"""Boil Snakemake's output down to progress, and to messages that the user can act on."""

import re
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from snakelearn.errors import nearest
from snakelearn.workflow.job import MESSAGE_MARK, marked

_PROGRESS = re.compile(r"\d+ of \d+ steps \(\d+%\) done")
_UNKNOWN_TARGET = re.compile(r"No rule to produce (.+) \(if you use input functions")


def follow(command: list[str], environment: dict[str, str], studies: Iterable[str]) -> int:
    """Run Snakemake. A failure that no message explains shows everything that it printed."""
    on_terminal = sys.stderr.isatty()
    lines: list[str] = []
    progress = ""
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as snakemake:
        # Ctrl-C reaches Snakemake by itself; its output is needed until it has tidied up.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: snakemake.terminate())
        for line in snakemake.stderr or ():
            unknown = _UNKNOWN_TARGET.match(line)
            lines.append(f"{marked(_no_such_target(unknown[1], studies))}\n" if unknown else line)
            if _PROGRESS.match(line):
                progress = line.strip()
                print(progress, end="\r" if on_terminal else "\n", file=sys.stderr, flush=True)
    if progress and on_terminal:
        print(file=sys.stderr)

    messages = dict.fromkeys(line for line in lines if line.startswith(MESSAGE_MARK))
    explained = any("from an earlier run" not in message for message in messages)
    crashed = any(line.startswith("Traceback") for line in lines)
    if snakemake.returncode and (crashed or not explained):
        sys.stderr.writelines(lines)
    else:
        sys.stderr.writelines(messages)
    if not snakemake.returncode and not progress:
        print("Everything is up to date.", file=sys.stderr)
    return snakemake.returncode


def _no_such_target(word: str, studies: Iterable[str]) -> str:
    problem = f"'{word}' is not a study, a result file or a config."
    if Path(f"{word}.yaml").is_file():
        return f"{problem} Did you mean '{word}.yaml'?"
    if Path(word).exists():
        return f"{problem} A config is a .yaml file, which `snakelearn init` writes for a table."
    return f"{problem} {nearest(word, studies)}".rstrip()
