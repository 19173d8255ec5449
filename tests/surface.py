"""Describes all that users and their stores rely on, as facts by name. A new release records them with:

python -m tests.surface
"""

import dataclasses
import inspect
import json
import re
import tempfile
from importlib import import_module
from pathlib import Path

import typer
import yaml
from typer.testing import CliRunner

import numkb
import numkb.nn
from numkb.cli import app
from tests.helpers import ROOT, internals, released_store

PACKAGE = Path(numkb.__file__).parent
FLOWS = {
    "pipeline": ("pipeline", "prepare", "pretrain", "train", "rerun"),
    "reproduce": ("reproduce",),
    "correlate": ("correlate",),
}
METHODS = {
    "numkb.Model": ("__init__", "ask"),
    "numkb.CorrelationModel": ("__init__", "judge"),
    "numkb.nn.Dataset": ("__init__", "collate"),
    "numkb.nn.Batch": ("to",),
    "numkb.nn.Labels": ("to",),
    "numkb.nn.Reasoner": ("forward", "walk", "loss"),
    "numkb.nn.Reasoning": ("from_logits",),
}
QUESTION = "which town in Land1 has the largest population"


def _plain(value):
    return "the default settings" if value == numkb.Settings() else json.loads(json.dumps(value, default=str))


def _flat(prefix, value):
    if not isinstance(value, dict) or not value:
        return {prefix: value}
    return {name: leaf for key, item in value.items() for name, leaf in _flat(f"{prefix}.{key}", item).items()}


def _signature(name, function):
    """A parameter may be added only with a default, which the list of required ones holds it to."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    facts = {f"{name} requires": [each.name for each in parameters if each.default is each.empty]}
    for place, each in enumerate(parameters):
        fact = {} if each.kind is each.KEYWORD_ONLY else {"place": place}
        facts[f"{name}({each.name})"] = fact | ({} if each.default is each.empty else {"default": _plain(each.default)})
    return facts


def _members(name, members):
    return {f"{name}.{member}": True for member in members if not member.startswith("_")}


def commands(command=None, name="numkb"):
    command = command or typer.main.get_command(app)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    facts = {f"{name} requires": [each.opts[0] for each in command.params if each.required and each not in arguments]}
    facts[f"{name} least arguments"] = sum(each.required for each in arguments)
    for each in command.params:
        fact = {"default": _plain(each.default), "many": each.multiple or each.nargs != 1}
        fact |= {} if each in arguments else {"takes a value": not each.is_flag}
        fact |= {"envvar": each.envvar} if each.envvar else {}
        for spelling in [f"argument {arguments.index(each)}"] if each in arguments else each.opts + each.secondary_opts:
            facts[f"{name} {spelling}"] = fact
    for word, subcommand in getattr(command, "commands", {}).items():
        facts |= commands(subcommand, f"{name} {word}")
    return facts


def settings():
    """Each default, and each word that a setting may be."""
    facts = {}
    for name, value in numkb.Settings().model_dump(mode="json").items():
        facts |= _flat(name, value)
    schema = numkb.Settings.model_json_schema()
    for section, entry in schema["properties"].items():
        model = schema["$defs"].get(entry.get("$ref", "").rpartition("/")[2], {})
        for name, field in model.get("properties", {}).items():
            facts |= {f"{section}.{name} may be {word}": True for word in field.get("items", field).get("enum", ())}
    return facts


def presets():
    """What each changes, however its file spells that."""
    defaults, facts = _flat("", numkb.Settings().model_dump(mode="json")), {}
    for path in sorted((PACKAGE / "presets").glob("*.yaml")):
        values = _flat("", numkb.Settings(**yaml.safe_load(path.read_text("utf-8"))).model_dump(mode="json"))
        facts[path.stem] = True
        facts |= {path.stem + name: value for name, value in values.items() if value != defaults.get(name)}
    return facts


def steps():
    return {name: step.flow for name, step in internals().steps.items()}


def operations():
    """Stored planners number their actions in this order."""
    return {op.name: op.value for op in internals().Op}


def flows():
    facts = {}
    for module, names in FLOWS.items():
        for name in names:
            flow, path = getattr(import_module(f"numkb.flows.{module}"), name), f"numkb.flows.{module}.{name}"
            facts |= {path: flow.name} | _signature(path, flow.fn)
    return facts


def deployments():
    listed = yaml.safe_load((ROOT / "prefect.yaml").read_text("utf-8"))["deployments"]
    return {name: value for each in listed for name, value in _flat(each["name"], each).items()}


def variables():
    """The environment variables that the source names. Other tests check what each does."""
    sources = (path for folder in PACKAGE.iterdir() for path in ([folder] if folder.is_file() else folder.rglob("*")))
    text = "".join(path.read_text("utf-8") for path in sources if path.suffix == ".py")
    quoted = r'"(NUMKB_\w+|AWS_\w+|XDG_\w+|PREFECT_API_URL|CUDA_VISIBLE_DEVICES)"'
    return dict.fromkeys(sorted(re.findall(quoted, text)), True)


def python():
    facts = {}
    for module in (numkb, numkb.nn):
        facts |= _members(module.__name__, [name for name in module.__all__ if hasattr(module, name)])
    for path, methods in METHODS.items():
        module, _, name = path.rpartition(".")
        kind = getattr(import_module(module), name)
        facts |= _members(path, [name for name, member in vars(kind).items() if isinstance(member, property)])
        facts |= {f"{path}.{field}": place for place, field in enumerate(getattr(kind, "_fields", ()))}
        for method in methods:
            facts |= _signature(f"{path}.{method}", getattr(kind, method))
    facts |= _signature("numkb.nn.attach", numkb.nn.attach)
    facts["numkb.nn.Reasoner.walk_length"] = numkb.nn.Reasoner.walk_length
    return facts | _members("judgement", [field.name for field in dataclasses.fields(internals().Judgement)])


def results():
    """The fields of what a model, a dataset and `ask --json` give back."""
    with tempfile.TemporaryDirectory() as folder:
        store = released_store(Path(folder))
        reply, dataset = numkb.Model(store).ask(QUESTION), numkb.nn.Dataset(store)
        said = CliRunner().invoke(app, ["ask", QUESTION, "--json", "--store", str(store)], catch_exceptions=False)
    printed = json.loads(said.stdout)
    objects = {"reply": reply, "answer": reply[0], "evidence": reply[0].evidence, "topic": reply.topics[0]}
    fields = {name: vars(each) for name, each in (objects | {"dataset": dataset}).items()}
    fields |= {"dataset.questions": dataset.questions.columns, "json": printed, "json.topic": printed["topics"][0]}
    fields |= {"json.answer": printed["answers"][0], "json.evidence": printed["answers"][0]["evidence"]}
    return {name: True for owner, names in fields.items() for name in _members(owner, names)}


PARTS = [commands, settings, presets, steps, operations, flows, deployments, variables, python, results]

if __name__ == "__main__":
    parts = (
        f' "{part.__name__}": {{\n' + ",\n".join(f"  {json.dumps({name: fact})[1:-1]}" for name, fact in part().items())
        for part in PARTS
    )
    (ROOT / "tests" / "released" / "surface.json").write_text("{\n" + "\n },\n".join(parts) + "\n }\n}\n")
