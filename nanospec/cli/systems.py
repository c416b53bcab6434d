"""The commands for a user's own system: score, evaluate and compare."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import nanospec
from nanospec.cli import options
from nanospec.cli.evaluations import ComparisonFormat, finish_scores

app = typer.Typer()


class Similarity(StrEnum):
    cosine = "cosine"
    dot = "dot"
    euclidean = "euclidean"
    manhattan = "manhattan"
    maxsim = "maxsim"
    meanmaxsim = "meanmaxsim"


class Precision(StrEnum):
    float32 = "float32"
    float16 = "float16"
    bfloat16 = "bfloat16"


Output = Annotated[ComparisonFormat, typer.Option("--format", help="Text, one JSON object, Markdown, LaTeX or CSV.")]
PerQuery = Annotated[bool, typer.Option("--per-query", help="Show each query's scores. JSON always holds them.")]
Seed = Annotated[int, typer.Option("--seed", min=0, metavar="N", help="Seeds the intervals and the tests.")]
Strict = Annotated[bool, typer.Option("--strict", help="Fail if any task is not scored.")]
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="M",
        help="One of ir-measures' names, such as RR@10. Repeat it for several. Default: the reference figures.",
    ),
]
Losses = Annotated[
    int,
    typer.Option(
        "--losses", min=0, metavar="N", help="Show the N queries of each task that lose most, on the first metric."
    ),
]


@app.command()
def score(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A task's file or id, a group folder or a specs folder.")
    ],
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN...", help="One task's TREC run; or runs named <task>.run, or a folder of them."),
    ],
    data: options.Data = None,
    metrics: Metrics = None,
    losses: Losses = 0,
    language: options.Languages = None,
    family: options.Families = None,
    per_query: PerQuery = False,
    seed: Seed = 0,
    strict: Strict = False,
    output: Output = ComparisonFormat.text,
) -> None:
    """Score your run files beside the references."""
    job = partial(
        nanospec.score,
        path,
        runs,
        data=data,
        seed=seed,
        strict=strict,
        metrics=metrics,
        losses=losses,
        language=language or (),
        family=family or (),
    )
    finish_scores(job, nanospec.Evaluation, output, per_query)


@app.command()
def compare(
    paths: options.SpecPaths = None,
    systems: Annotated[
        list[str] | None,
        typer.Option("--system", metavar="NAME=RUNS", help="A system, and its run file or folder. Repeat it for each."),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A system or a subset. Default: the first of several systems, or else the first subset.",
        ),
    ] = None,
    metrics: Metrics = None,
    losses: Losses = 0,
    data: options.Data = None,
    language: options.Languages = None,
    family: options.Families = None,
    per_query: PerQuery = False,
    seed: Seed = 0,
    strict: Strict = False,
    output: Output = ComparisonFormat.text,
) -> None:
    """Compare your systems and the references against a baseline."""

    def job() -> "nanospec.Comparison":
        named = options.named_runs(systems or [])
        return nanospec.compare(
            options.selected(paths),
            named,
            baseline=baseline,
            metrics=metrics,
            losses=losses,
            data=data,
            seed=seed,
            strict=strict,
            language=language or (),
            family=family or (),
        )

    finish_scores(job, nanospec.Comparison, output, per_query)


@app.command()
def evaluate(
    model: Annotated[
        list[str], typer.Option("--model", metavar="NAME", help="A Hub model id, or a folder; may be repeated.")
    ],
    paths: options.SpecPaths = None,
    name: Annotated[
        list[str] | None,
        typer.Option(
            "--name", metavar="NAME", help="The system's name in the report and its runs; one for each --model."
        ),
    ] = None,
    variants: Annotated[
        list[str] | None,
        typer.Option(
            "--variant",
            metavar="PARTS",
            help="Also score dim=N, int8, binary, rescore, or several, as dim=128,binary,rescore; may be repeated.",
        ),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="A system or a subset. Default: the first of several systems.")
    ] = None,
    rerank: Annotated[
        str | None,
        typer.Option(
            metavar="SUBSET|RUNS", help="With a cross-encoder, rerank this subset's candidates, or your runs."
        ),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Documents to retrieve (default: 100, or as a metric needs), or candidates to rerank (all).",
        ),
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
    similarity: Annotated[
        Similarity | None, typer.Option(help="How embeddings are compared. Default: the model's own.")
    ] = None,
    precision: Annotated[
        Precision, typer.Option(help="The number format in which the model runs.")
    ] = Precision.float32,
    data: options.Data = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Save TREC runs as DIR/<group>/<task>.run.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Also replace another system's runs.")] = False,
    metrics: Metrics = None,
    losses: Losses = 0,
    language: options.Languages = None,
    family: options.Families = None,
    per_query: PerQuery = False,
    seed: Seed = 0,
    strict: Strict = False,
    no_cache: options.NoCache = False,
    trust_remote_code: options.TrustRemoteCode = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    output: Output = ComparisonFormat.text,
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
        name=name or None,
        variants=variants or (),
        baseline=baseline,
        language=language or (),
        family=family or (),
        metrics=metrics,
        losses=losses,
    )
    finish_scores(job, nanospec.Evaluation, output, per_query)
