"""The config's JSON schema and docs/config.md, both made from the option models.

`python -m snakelearn.config.reference` prints the page.
"""

import inspect
import json
from typing import Any, Literal, Union

from pydantic import BaseModel, create_model

from snakelearn import analyses
from snakelearn.config.dataset import DatasetOptions
from snakelearn.config.files import as_typed
from snakelearn.config.project import Settings

_INTRODUCTION = """\
# Config reference

<!-- Made from the option models by `make docs`. Edit those, not this page. -->

A config is a YAML file. An unknown key or a bad value is refused before any job runs. A list of one
item may be typed without brackets. `snakelearn schema` prints the same rules as a JSON schema.
"""
_TYPES = {
    "boolean": "true or false",
    "integer": "whole number",
    "number": "number",
    "object": "mapping",
    "string": "text",
}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def json_schema() -> str:
    studies = tuple(
        create_model(name, __base__=model, analysis=(Literal[name], ...))  # type: ignore[arg-type]
        for name, model in _analysis_models().items()
    )
    config = create_model(
        "Config",
        __base__=Settings,
        datasets=(dict[str, DatasetOptions], {}),
        studies=(dict[str, Union[studies]], ...),  # type: ignore[valid-type]  # noqa: UP007
    )
    return json.dumps(_with_shorthands(config.model_json_schema()), indent=2)


def _with_shorthands(schema: Any) -> Any:
    """Widen a schema to the shorthands that the models read: one item for a list, 5 for "5"."""
    if isinstance(schema, list):
        return [_with_shorthands(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    schema = {key: _with_shorthands(part) for key, part in schema.items()}
    if schema.get("type") == "array" and "items" in schema:
        shorthand = schema["items"]
    elif schema.get("required") == ["name"]:
        shorthand = schema["properties"]["name"]
    elif schema.get("type") == "string" and schema.keys().isdisjoint({"enum", "const"}):
        shorthand = {"type": ["number", "boolean"]}
    else:
        return schema
    return {"anyOf": [schema, shorthand], "description": schema.get("description", "")}


def markdown() -> str:
    models: dict[str, type[BaseModel]] = {"Top level": Settings, "A data set": DatasetOptions}
    models |= {f"`{name}`": model for name, model in _analysis_models().items()}
    parts, shared = [_INTRODUCTION], dict[str, Any]()
    for title, model in models.items():
        schema = model.model_json_schema()
        parts.append(_section(title, schema))
        shared |= schema.get("$defs", {})
    parts += [_section(name, schema) for name, schema in shared.items() if "properties" in schema]
    return "\n".join(parts)


def _analysis_models() -> dict[str, type[BaseModel]]:
    return {name: analyses.load(name, "options").Options for name in analyses.ANALYSES}


def _section(title: str, schema: dict[str, Any]) -> str:
    lines = [f"## {title}\n", inspect.cleandoc(schema.get("description", "")) + "\n"]
    if schema["properties"]:
        lines += ["| Key | Value | Default | Meaning |", "|---|---|---|---|"]
    for key, field in schema["properties"].items():
        default = "required" if key in schema.get("required", ()) else ""
        if field.get("default") not in (None, []):
            default = f"`{as_typed(field['default'])}`"
        cells = [f"`{key}`", _kind(field), default, field.get("description", "")]
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines).rstrip() + "\n"


def _kind(field: dict[str, Any]) -> str:
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if choices := field.get("anyOf") or field.get("oneOf"):
        return " or ".join(_kind(each) for each in choices if each.get("type") != "null")
    if values := field.get("enum") or ("const" in field and [field["const"]]):
        return ", ".join(f"`{value}`" for value in values)
    if field.get("type") == "array":
        return f"list of {_kind(field.get('items') or field['prefixItems'][0])}"
    bounds = [f"{sign} {field[bound]:,.10g}" for bound, sign in _BOUNDS.items() if bound in field]
    return f"{_TYPES.get(field.get('type', ''), 'any')} {', '.join(bounds)}".strip()


if __name__ == "__main__":
    print(markdown(), end="")
