"""Nano retrieval benchmarks, declared once. The names in `__all__` are the public API; all else may change."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nanospec.authoring.fetch import fetch as fetch
    from nanospec.authoring.hakari import import_hakari as import_hakari
    from nanospec.authoring.init import init as init
    from nanospec.authoring.new import new as new
    from nanospec.authoring.sync import sync as sync
    from nanospec.errors import InputError as InputError
    from nanospec.errors import NanospecError as NanospecError
    from nanospec.exports.export import export as export
    from nanospec.findings import Finding as Finding
    from nanospec.generator.generation import generate as generate
    from nanospec.generator.site import build_site as build_site
    from nanospec.leakage.audit import audit as audit
    from nanospec.report import Report as Report
    from nanospec.report import Result as Result
    from nanospec.spec.schema import schema as schema
    from nanospec.spec.schema import write_schemas as write_schemas
    from nanospec.systems.evaluate import evaluate as evaluate
    from nanospec.systems.evaluation import Evaluation as Evaluation
    from nanospec.systems.score import score as score
    from nanospec.validators import rules as rules
    from nanospec.validators.validation import validate as validate
    from nanospec.verification.check import check as check
    from nanospec.verification.run import run as run
    from nanospec.verification.verify import verify as verify

__version__ = "0.1.0"

# Each name is imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Evaluation": "systems.evaluation",
    "Finding": "findings",
    "InputError": "errors",
    "NanospecError": "errors",
    "Report": "report",
    "Result": "report",
    "check": "verification.check",
    "fetch": "authoring.fetch",
    "generate": "generator.generation",
    "import_hakari": "authoring.hakari",
    "rules": "validators",
    "run": "verification.run",
    "schema": "spec.schema",
    "validate": "validators.validation",
    "build_site": "generator.site",
    "score": "systems.score",
    "evaluate": "systems.evaluate",
    "new": "authoring.new",
    "export": "exports.export",
    "sync": "authoring.sync",
    "init": "authoring.init",
    "audit": "leakage.audit",
    "verify": "verification.verify",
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
