"""The warning that heads a page when its spec tells of overlap with training data."""

from __future__ import annotations

import re

from nanospec.generator.labels import readable
from nanospec.spec.narrative import OutsideAudit, Training

# `risk` is free text, so it causes a warning unless it starts with a word such as "no" or "low".
_DISMISSED = re.compile(r"(very[ _])?(no|none|low|minimal|negligible)(?![a-z])", re.IGNORECASE)


def leakage_warning(training: Training) -> tuple[str, str] | None:
    """The warning's title and sentence, for the strongest evidence of leakage. It is None if there is no evidence."""
    outside = training.outside_audit or OutsideAudit()
    if outside.exact_queries or outside.exact_positives:
        return "Known leakage", "An outside audit found some of these texts in training data."
    if any(audit.queries_found or audit.positives_found for audit in training.audits):
        return "Known leakage", "An audit found some of these texts in the training files that it read."
    if outside.near_queries or outside.near_positives:
        return "Possible leakage", "An outside audit found near matches of some of these texts in training data."
    if outside.risk and not _DISMISSED.match(outside.risk):
        return "Possible leakage", f"An outside audit gives the risk as: {readable(outside.risk).rstrip('.')}."
    if (known := training.leakage_risk) and known.dataset:
        return "Possible leakage", f"{known.dataset} may hold some of these texts."
    return None
