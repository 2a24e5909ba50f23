"""How every job script starts and ends."""

import gc
import json
import resource
import sys
from collections.abc import Callable
from types import SimpleNamespace

from snakelearn.errors import InputError

# Starts each line that is meant for the user, among Snakemake's own.
MESSAGE_MARK = "snakelearn: "

Job = SimpleNamespace


def run(work: Callable[[Job], None]) -> None:
    """Call `work` with the script's JSON argument. What the user can mend gets no traceback."""
    try:
        work(Job(**json.loads(sys.argv[1])))
    except InputError as error:
        sys.exit(marked(str(error)))
    except OSError as error:
        sys.exit(marked(f"a file could not be read or written: {error}"))
    except MemoryError:
        sys.exit(marked("a job ran out of memory. Use fewer cores, or a smaller table."))
    usage = resource.getrusage(resource.RUSAGE_SELF)
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{usage.ru_utime + usage.ru_stime:.2f} s of CPU, {peak_mb:.0f} MB", file=sys.stderr)
    gc.freeze()  # spares the interpreter a last walk through every imported object


def marked(message: str) -> str:
    return "\n".join(MESSAGE_MARK + line for line in message.splitlines())
