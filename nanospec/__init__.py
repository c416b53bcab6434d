"""Nano retrieval benchmarks, declared once. The names in `__all__` are the public API; all else may change."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nanospec.commands.assess import assess as assess
    from nanospec.commands.audit import audit as audit
    from nanospec.commands.build import build as build
    from nanospec.commands.check import check as check
    from nanospec.commands.compare import compare as compare
    from nanospec.commands.diff import diff as diff
    from nanospec.commands.evaluate import evaluate as evaluate
    from nanospec.commands.export import export as export
    from nanospec.commands.extras import extras as extras
    from nanospec.commands.fetch import fetch as fetch
    from nanospec.commands.generate import generate as generate
    from nanospec.commands.import_hakari import import_hakari as import_hakari
    from nanospec.commands.init import init as init
    from nanospec.commands.list_tasks import list_tasks as list_tasks
    from nanospec.commands.load import load as load
    from nanospec.commands.new import new as new
    from nanospec.commands.other_tools import mteb_tasks as mteb_tasks
    from nanospec.commands.other_tools import register_ir_datasets as register_ir_datasets
    from nanospec.commands.other_tools import sentence_transformers_evaluator as sentence_transformers_evaluator
    from nanospec.commands.run import run as run
    from nanospec.commands.score import score as score
    from nanospec.commands.sync import sync as sync
    from nanospec.commands.validate import validate as validate
    from nanospec.commands.verify import verify as verify
    from nanospec.core.errors import InputError as InputError
    from nanospec.core.errors import NanospecError as NanospecError
    from nanospec.core.findings import Finding as Finding
    from nanospec.core.report import Report as Report
    from nanospec.core.report import Result as Result
    from nanospec.generator.site import build_site as build_site
    from nanospec.spec.schema import schema as schema
    from nanospec.spec.schema import write_schemas as write_schemas
    from nanospec.systems.comparison import Comparison as Comparison
    from nanospec.systems.comparison import Evaluation as Evaluation
    from nanospec.validators import rules as rules

__version__ = "0.1.0"

# Each name is imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Comparison": "systems.comparison",
    "Evaluation": "systems.comparison",
    "Finding": "core.findings",
    "InputError": "core.errors",
    "NanospecError": "core.errors",
    "Report": "core.report",
    "Result": "core.report",
    "build": "commands.build",
    "check": "commands.check",
    "compare": "commands.compare",
    "diff": "commands.diff",
    "extras": "commands.extras",
    "fetch": "commands.fetch",
    "generate": "commands.generate",
    "import_hakari": "commands.import_hakari",
    "list_tasks": "commands.list_tasks",
    "load": "commands.load",
    "mteb_tasks": "commands.other_tools",
    "register_ir_datasets": "commands.other_tools",
    "sentence_transformers_evaluator": "commands.other_tools",
    "rules": "validators",
    "run": "commands.run",
    "schema": "spec.schema",
    "validate": "commands.validate",
    "build_site": "generator.site",
    "score": "commands.score",
    "evaluate": "commands.evaluate",
    "new": "commands.new",
    "export": "commands.export",
    "sync": "commands.sync",
    "init": "commands.init",
    "assess": "commands.assess",
    "audit": "commands.audit",
    "verify": "commands.verify",
    "write_schemas": "spec.schema",
}
__all__ = [*_HOMES]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'nanospec' has no attribute {name!r}")
        return getattr(import_module(f"nanospec.{_HOMES[name]}"), name)
