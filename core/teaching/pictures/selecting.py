"""Which columns are worth trying as features, and what trying them shows."""

from collections.abc import Sequence

from ...common.wording import count, number, percent, quote, sentences
from ...data.columns import OFTEN_BLANK
from ...data.default_features import GIVEAWAY, PART
from ...data.profile import TableProfile
from ...validation import Ranking, Search

# A search would seize on these, and the model would be no use.
UNFAIR = (GIVEAWAY, PART)
# A smaller change than this, in percent, is not worth a word.
WORTH_A_WORD = 0.5


def candidates(
    profile: TableProfile, target: str, columns: Sequence[str]
) -> tuple[list[str], dict[str, str]]:
    """The columns that are worth a trial, and a doubt about each column that deserves one."""
    objections = {name: profile.columns[name].objection for name in columns}
    unfair = {name: why for name, why in profile.left_out(target).items() if why in UNFAIR}
    doubts = {name: why for name in columns if (why := unfair.get(name) or objections[name])}
    return [name for name in columns if objections[name] in ("", OFTEN_BLANK)], doubts


def ranking_finding(ranking: Ranking, error_name: str) -> str:
    percents = ranking.percents
    inside = {name: gain for name, gain in percents.items() if name in ranking.chosen}
    outside = {name: gain for name, gain in percents.items() if name not in ranking.chosen}
    found = []
    if inside[best := max(inside, key=inside.__getitem__)] >= WORTH_A_WORD:
        found.append(f"Of your features, {quote(best)} would be missed most.")
    if outside and outside[best := max(outside, key=outside.__getitem__)] >= WORTH_A_WORD:
        share = percent(outside[best] / 100)
        found.append(f"Adding {quote(best)} lowers the unseen {error_name} most, by {share}.")
    elif outside:
        found.append(f"No other column lowers the unseen {error_name} by {WORTH_A_WORD}%.")
    if inside[worst := min(inside, key=inside.__getitem__)] <= -WORTH_A_WORD:
        found.append(f"The model does better without {quote(worst)}.")
    return sentences(*found) or "No one feature makes much difference, beside the others."


def search_finding(found: Search, tried: int, error_name: str) -> str:
    if not found.features:
        return f"No feature does better on unseen rows than guessing, of the {tried:,} tried."
    return (
        f"Starting from none, the search added whichever feature helped most, and kept "
        f"{len(found.features):,} of {count(tried, 'candidate')}. The unseen {error_name} falls "
        f"from {number(found.errors[0])} to {number(found.errors[-1])}."
    )
