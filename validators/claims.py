"""Checks a spec's claims about its profiles against its scores."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.prose.standings import objection, score_table
from nanospec.spec.tasks import Owner
from nanospec.validators.registry import Problem, prose_rules


@prose_rules("unsupported-claim")
def unsupported_claim(owner: Owner) -> Iterator[Problem]:
    """A claim says that a profile leads on a metric, and the scores say otherwise. Scores are compared at four
    decimals, as pages print them; a group's are query-weighted. A tie supports a claim only with `ties: true`."""
    table = score_table(owner) if owner.spec.claims else {}
    for index, claim in enumerate(owner.spec.claims):
        if message := objection(claim, table):
            remedy = "if the figures are right, change the claim, and the prose that rests on it"
            yield Problem(message, owner.document.locate("claims", index, "profile"), remedy, claim.profile)
