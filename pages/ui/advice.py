"""The verdict, with its one-click fixes and anything else that the learner must not miss."""

from dataclasses import dataclass

from core.common.wording import sentences
from core.textbook.scaling import SCALINGS
from core.verdict import Fix, Verdict, judge

from .analysis import Analysis


@dataclass(frozen=True)
class Advice:
    """`fixes` has the verdict's own, best first, and then those that go with the `remarks`."""

    verdict: Verdict
    remarks: str
    fixes: list[Fix]

    def is_best(self, fix: Fix) -> bool:
        return self.verdict.fixes[:1] == (fix,)


def advise(analysis: Analysis) -> Advice:
    verdict = analysis.result(judge, analysis.problem, analysis.descent)
    remarks, offers = _remarks(analysis)
    fixes = [*verdict.fixes, *(fix for fix in offers if fix not in verdict.fixes)]
    return Advice(verdict, sentences(*remarks), fixes)


def _remarks(analysis: Analysis) -> tuple[list[str], list[Fix]]:
    """What changes the numbers and is easy to overlook, and the ways to undo it."""
    examples, s = analysis.examples, analysis.settings
    remarks, fixes = examples.blank_notes(), []
    remarks += examples.label_notes()
    if examples.merged or examples.dropped:
        fixes.append(Fix("Restore the labels", {"merged_labels": (), "dropped_labels": ()}))
    if s.log_target or (len(examples.target.labels) > 2 and not s.all_classes):
        remarks += examples.target.notes()

    if not analysis.source.dataset and s.scaling != "none" and (s.alpha or s.l2):
        remarks.append(
            f"α and λ act on the scaled features ({SCALINGS[s.scaling]}). To match code that does "
            "not scale, choose “no scaling”."
        )
    if analysis.start is not None:
        remarks.append("Descent starts from the point that you chose.")
        fixes.append(Fix("Start from zeros again", {"start": None}))
    return remarks, fixes
