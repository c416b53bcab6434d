"""What the publisher says of training on a task, and of leakage."""

from __future__ import annotations

from typing import Any

from nanospec.interop.hakari.ledger import Ledger
from nanospec.interop.hakari.metadata import Learning
from nanospec.interop.hakari.values import Published
from nanospec.prose.placeholders import as_literal


def training_values(learning: Learning, ledger: Ledger) -> dict[str, Any]:
    verdict, audit = learning.train_eval_overlap_audit, _declared(learning.leakage_audit)
    if not verdict.startswith("not_audited"):
        audit["verdict"] = verdict
    elif "train_eval_overlap_audit" in learning.model_fields_set:
        ledger.leave_out("metadata: learning.train_eval_overlap_audit", "a card with no audit says so")
    return {
        "original_train_split": learning.original_train_split or None,
        "evaluation_split": learning.evaluation_split_origin or None,
        "multi_positive_training": learning.multi_positive_training or None,
        "leakage_note": as_literal(learning.leakage_note or "") or None,
        "useful_data": [as_literal(each) for each in learning.useful_training_data if each],
        "outside_audit": audit or None,
        "leakage_risk": _declared(learning.leakage_risk) or None,
        "synthetic_data": {
            topic: advice if isinstance(advice, str) else "; ".join(advice)
            for topic, advice in learning.synthetic_data.items()
            if advice
        },
    }


def _declared(record: Published | None) -> dict[str, Any]:
    keys = type(record).model_fields if record else {}
    return {key: value for key in keys if (value := getattr(record, key)) not in (None, "")}
