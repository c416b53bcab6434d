"""Java in this process, with Anserini's classes.

Pyserini's own index and search modules call the network when imported, so they are driven through `pyserini.pyclass`.
"""

from __future__ import annotations

import json
import os
from functools import cache
from typing import Any

from nanospec.baselines.java import java_home
from nanospec.core.errors import UnavailableError
from nanospec.core.extras import import_extra

_MAX_QUERY_TERMS = 2**31 - 1


@cache
def _java_class_loader() -> Any:
    os.environ["JAVA_HOME"] = str(java_home())
    settings = import_extra("jnius_config", "pyserini")
    if not settings.vm_running:
        # -Xrs leaves Ctrl-C to Python.
        settings.add_options("-Xrs", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms64m")
        # On small tasks, the optimising compiler costs more than it saves.
        settings.add_options("-XX:TieredStopAtLevel=1")
        settings.add_options("-Dsun.misc.unsafe.memory.access=allow")  # or a new Java warns about an old Lucene
    try:
        autoclass = import_extra("pyserini.pyclass", "pyserini").autoclass
        system = autoclass("java.lang.System")
        system.setOut(system.err)  # standard output belongs to the report
        autoclass("org.apache.logging.log4j.core.config.Configurator").setRootLevel(
            autoclass("org.apache.logging.log4j.Level").OFF
        )
        autoclass("java.util.logging.LogManager").getLogManager().reset()  # Lucene's advice on tuning
        autoclass("org.apache.lucene.search.IndexSearcher").setMaxClauseCount(_MAX_QUERY_TERMS)
    except UnavailableError:
        raise
    except Exception as error:
        raise UnavailableError(f"Java at {java_home()} did not start ({error}); set JAVA_HOME to another") from error
    return autoclass


@cache
def java_class(name: str) -> Any:
    return _java_class_loader()(name)


@cache
def _json_writer() -> Any:
    mapper = java_class("com.fasterxml.jackson.databind.ObjectMapper")()
    ignoring = java_class("com.fasterxml.jackson.annotation.JsonIgnoreProperties$Value").forIgnoredProperties
    mapper.configOverride(java_class("io.anserini.search.ScoredDoc")).setIgnorals(
        ignoring("lucene_document", "lucene_docid", "score")
    )
    return mapper


def to_python(hits: Any) -> Any:
    """Hits cross as one JSON text: wrapping each Java object costs more than finding it."""
    return json.loads(_json_writer().writeValueAsString(hits))
