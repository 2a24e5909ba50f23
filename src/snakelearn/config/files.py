"""A config as text: in a file, on the command line, or shown to a reader."""

from pathlib import Path
from typing import Any

import yaml

from snakelearn.errors import InputError


def read_config(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such config file. `snakelearn init` writes one.")
    try:
        values = yaml.load(path.read_bytes(), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: this is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: this is not a text file in UTF-8. Save it as one.") from None
    if not isinstance(values, dict):
        raise InputError(f"{path}: a config is made of `key: value` lines, such as `studies:`.")
    return values


def typed_options(pairs: list[str]) -> dict[str, Any]:
    """`["header=false", "decimal=,"]` as a config would hold it."""
    options = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"'{pair}' is not of the form OPTION=VALUE.")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            value = text
        options[key] = value if isinstance(value, int | list) else text
    return options


def as_typed(value: Any) -> str:
    """A config's value on one line, for a reader. Options left to the data are left out."""
    if isinstance(value, dict):
        given = (
            f"{key}: {as_typed(each)}" for key, each in value.items() if each not in (None, [])
        )
        return f"{{{', '.join(given)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_typed, value[:30]))}{', …' * (len(value) > 30)}]"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.6g}" if isinstance(value, float) else str(value)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Refuses a repeated key. YAML would keep the last, and so lose a study without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key '{key.value}' stands here a second time"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)
