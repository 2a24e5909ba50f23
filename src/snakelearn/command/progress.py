"""Boil Snakemake's output down to progress, and to messages that the user can act on."""

import re
import signal
import subprocess
import sys

from snakelearn.workflow.job import MESSAGE_MARK

_PROGRESS = re.compile(r"\d+ of \d+ steps \(\d+%\) done")


def follow(command: list[str], environment: dict[str, str]) -> int:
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
            lines.append(line)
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
