"""How every job starts and ends: `python -m snakelearn.workflow.job SCRIPT JSON`."""

import gc
import json
import resource
import runpy
import sys
from types import SimpleNamespace

from snakelearn.errors import InputError

# Starts each line that is meant for the user, among Snakemake's own.
MESSAGE_MARK = "snakelearn: "

Job = SimpleNamespace


def run(script: str, argument: str) -> None:
    """Call the script's `main`. What the user can mend gets no traceback."""
    # Imports make many objects and no garbage, and collecting during them costs a tenth more.
    gc.disable()
    main = runpy.run_path(script)["main"]
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    try:
        main(Job(**json.loads(argument)))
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


if __name__ == "__main__":
    run(*sys.argv[1:])
