"""The commands for a user's own system: score and evaluate."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.evaluations import ScoresFormat, finish_evaluation

app = typer.Typer()


class Similarity(StrEnum):
    cosine = "cosine"
    dot = "dot"
    euclidean = "euclidean"


class Precision(StrEnum):
    float32 = "float32"
    float16 = "float16"
    bfloat16 = "bfloat16"


Output = Annotated[ScoresFormat, typer.Option("--format", help="Text, one JSON object, or Markdown.")]
PerQuery = Annotated[bool, typer.Option("--per-query", help="Show each query's scores. JSON always holds them.")]
Seed = Annotated[int, typer.Option("--seed", min=0, metavar="N", help="Seeds the intervals and the tests.")]
Strict = Annotated[bool, typer.Option("--strict", help="Fail if any task is not scored.")]


@app.command()
def score(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A task file, a group folder or a specs folder.")],
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN...", help="One task's TREC run; or runs named <task>.run, or a folder of them."),
    ],
    data: options.Data = None,
    per_query: PerQuery = False,
    seed: Seed = 0,
    strict: Strict = False,
    output: Output = ScoresFormat.text,
) -> None:
    """Score your run files beside the references."""
    finish_evaluation(partial(nanospec.score, path, runs, data=data, seed=seed, strict=strict), output, per_query)


@app.command()
def evaluate(
    model: Annotated[str, typer.Option("--model", metavar="NAME", help="A Hub model id, or a folder.")],
    paths: options.SpecPaths = None,
    rerank: Annotated[
        str | None, typer.Option(metavar="SUBSET", help="Rerank this subset's candidates with a cross-encoder.")
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Documents to retrieve (default: 100), or candidates to rerank (all)."),
    ] = None,
    safeguard: Annotated[bool, typer.Option("--safeguard", help="Offer the reranker the safeguard id too.")] = False,
    revision: Annotated[str | None, typer.Option(metavar="REV", help="The model's commit, tag or branch.")] = None,
    query_prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="Text put before each query.")] = None,
    query_prompt_name: Annotated[
        str | None, typer.Option(metavar="NAME", help="One of the model's own prompts, for queries.")
    ] = None,
    document_prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="Text put before each document.")] = None,
    document_prompt_name: Annotated[
        str | None, typer.Option(metavar="NAME", help="One of the model's own prompts, for documents.")
    ] = None,
    max_length: Annotated[
        int | None, typer.Option(min=4, metavar="N", help="Tokens kept of each text or pair. Default: the model's.")
    ] = None,
    similarity: Annotated[Similarity | None, typer.Option(help="How embeddings are compared. Default: cosine.")] = None,
    precision: Annotated[
        Precision, typer.Option(help="The number format in which the model runs.")
    ] = Precision.float32,
    data: options.Data = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Save TREC runs as DIR/<group>/<task>.run.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Also replace another system's runs.")] = False,
    per_query: PerQuery = False,
    seed: Seed = 0,
    strict: Strict = False,
    no_cache: options.NoCache = False,
    trust_remote_code: options.TrustRemoteCode = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    output: Output = ScoresFormat.text,
) -> None:
    """Run your retriever or reranker beside the references."""
    job = partial(
        nanospec.evaluate,
        options.selected(paths),
        model=model,
        rerank=rerank,
        depth=depth,
        safeguard=safeguard,
        revision=revision,
        query_prompt=query_prompt,
        query_prompt_name=query_prompt_name,
        document_prompt=document_prompt,
        document_prompt_name=document_prompt_name,
        max_length=max_length,
        similarity=similarity.value if similarity else None,
        precision=precision.value,
        data=data,
        out=out,
        overwrite=overwrite,
        seed=seed,
        strict=strict,
        cache=not no_cache,
        trust_remote_code=trust_remote_code,
        jobs=jobs,
        scheduler=scheduler,
    )
    finish_evaluation(job, output, per_query)
