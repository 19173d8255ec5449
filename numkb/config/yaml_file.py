"""Reads the text files that users write, and words their faults."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from numkb.errors import NumkbError, suggest
from numkb.io.encoding import decode

MAX_SIZE = 1 << 20
MAX_DEPTH = 20


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, whose first value would be lost, and aliases, which can multiply without bound."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent) or self.depth > MAX_DEPTH:
            problem = f"aliases (*name) and nesting past {MAX_DEPTH} levels are not supported"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        try:
            repr(value := super().construct_object(node, deep))  # Python refuses to print too long an integer.
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            problem = f"{node.value!r:.40} is no {node.tag.replace('tag:yaml.org,2002:', '!!')}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from error
        return value

    def fetch_more_tokens(self) -> None:
        try:
            super().fetch_more_tokens()
        except (ValueError, OverflowError) as error:  # Such as an escape past the last character of Unicode.
            raise yaml.MarkedYAMLError(
                problem="a number or an escape is too large", problem_mark=self.get_mark()
            ) from error

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


# Scalars stay text until the model types them, so that the language `no` is not false, nor the commit 0123 octal.
_Loader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(":null")]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}


def parse_yaml(text: str, place: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        unseen = text.count("\n", 0, text.find("\xa0")) + 1 if "\xa0" in text else None
        hint = f" Line {unseen} has a no-break space, which YAML does not take for a space." if unseen else ""
        raise NumkbError(f"{place}{line}: {error.problem}. Mend the YAML there.{hint}") from error
    except yaml.YAMLError as error:
        raise NumkbError(f"{place} is not YAML: {str(error).splitlines()[0]}.") from error


def read_yaml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise NumkbError(f"{path}: there is no such file.")
    if path.stat().st_size > MAX_SIZE:
        raise NumkbError(f"{path} is larger than the limit of {MAX_SIZE >> 20} MiB for a settings file.")
    content = parse_yaml(decode(str(path), path.read_bytes()), str(path)) or {}
    if not isinstance(content, dict):
        raise NumkbError(f"{path} must hold `name: value` pairs.")
    return content


def setting_names(model: type[BaseModel], prefix: str = "") -> list[str]:
    """Every setting, with dots."""
    names = []
    for name, field in model.model_fields.items():
        nested = isinstance(field.default, BaseModel)
        names += setting_names(type(field.default), f"{prefix}{name}.") if nested else [prefix + name]
    return names


def problems_of(error: ValidationError, model: type[BaseModel], place: str) -> list[str]:
    problems = []
    for each in error.errors():
        name = ".".join(map(str, each["loc"]))
        if each["type"] == "extra_forbidden":
            value = each["input"]
            name += f".{next(iter(value))}" if isinstance(value, dict) and value else ""
            known = setting_names(model)
            namesakes = [full for full in known if full.endswith("." + name.rpartition(".")[2])]
            hint = suggest(name, namesakes or known)
            problems.append(f"{place}: there is no setting {name}. {hint}")
        elif each["type"] == "model_type":
            inside = [full for full in setting_names(model) if full.startswith(f"{name}.")]
            problems.append(f"{place}: {name} is a group of settings. Set one of: {', '.join(inside)}.")
        else:
            cause = each["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            problems.append(f"{place}: {name} is {each['input']!r:.80}, but {cause}." if name else f"{place}: {cause}.")
    return problems
