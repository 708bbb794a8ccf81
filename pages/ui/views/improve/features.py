"""Choosing features by what each adds on unseen rows."""

import uuid
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import core
from core.common.wording import count, number, sentences
from core.data.features import Choice
from core.teaching.pictures.selecting import UNFAIR, candidates, ranking_finding, search_finding
from core.validation import Ranking, Search, forward_search, rank_features

from ...analysis import Analysis
from ...charts import Scale, line_chart
from ...charts.colours import PURPLE
from ...settings import Choices, columns_of
from ...sources import Source
from ...waiting import working
from ...widgets import notice, table
from ...workspace import inputs
from .building import build_feature
from .parts import pick_part

ROW_HEIGHT, MOST_ROWS_SHOWN = 35, 12


def show(analysis: Analysis) -> None:
    parts = {"Rank the columns": _rank, "Forward search": _search, "Build a feature": build_feature}
    parts[pick_part("features", list(parts))](analysis)


@dataclass
class Ticks:
    """The table on screen. Its lines keep their order while the learner is ticking them.

    The browser reports every tick since it opened, so `opened` must stay put.
    """

    choices: Choices
    lines: list[Choice]
    opened: list[bool]
    shows: tuple[object, ...]
    features: tuple[Choice, ...]
    key: str = field(default_factory=lambda: f"ticks.{uuid.uuid4().hex[:8]}")
    heard: dict[int, bool] = field(default_factory=dict)

    def hear(self, report: dict[str, Any]) -> None:
        before = self.heard
        self.heard = {int(i): bool(line["use"]) for i, line in report["edited_rows"].items()}
        for i in {*before, *self.heard}:
            if (used := self.heard.get(i, self.opened[i])) != before.get(i, self.opened[i]):
                if used:
                    self.choices.add_feature(self.lines[i])
                elif len(self.choices.settings().features) > 1:
                    self.choices.drop_features(str(self.lines[i]))
                else:
                    self.shows = ()
                    raise core.DataError("A model needs a feature. Tick another one first.")
                self.features = self.choices.settings().features


def _ticks(analysis: Analysis, ranked: list[Choice]) -> Ticks:
    s, ticks = analysis.settings, inputs.scratch().get("ticks")
    shows = (analysis.source.version, s.target, s.split_labels)
    on_screen = ticks and ticks.key in st.session_state
    if not (ticks and on_screen and (ticks.shows, ticks.features) == (shows, s.features)):
        opened = [feature in s.features for feature in ranked]
        ticks = Ticks(analysis.choices, ranked, opened, shows, s.features)
        inputs.scratch()["ticks"] = ticks
    return ticks


def _ranking(
    problem: core.Problem, source: Source, chosen: tuple[Choice, ...], others: tuple[str, ...]
) -> Ranking:
    return rank_features(problem, source.table.frame, chosen, others)


def _rank(analysis: Analysis) -> None:
    s, profile = analysis.settings, analysis.source.profile
    usable = analysis.choices.possible_features(s)
    sensible, doubts = analysis.result(candidates, profile, s.target, tuple(usable))
    others = tuple(name for name in sensible if name not in s.features)
    with st.container(), working("Trying each feature"):
        ranking = analysis.result(_ranking, analysis.overall, analysis.source, s.features, others)
    by_name: dict[str, Choice] = {str(each): each for each in (*usable, *s.features)}
    ticks = _ticks(analysis, [by_name[name] for name in {**ranking.gains, **by_name}])
    _show_ticks(ticks, ranking, doubts)
    notice(ranking_finding(ranking, analysis.family.error_name))
    st.caption(
        sentences(
            "For a ticked feature, the figure is how much it lowers the unseen error of the other "
            "ticked ones; for the rest, how much ticking it would. Below 0 it does harm. Two "
            "that say the same thing each look worthless while the other is ticked.",
            _method_note(analysis, ranking),
        )
    )


def _show_ticks(ticks: Ticks, ranking: Ranking, doubts: dict[str, str]) -> None:
    names = list(map(str, ticks.lines))
    shares = pd.Series(ranking.percents, dtype=float).reindex(names)
    cells = {
        "use": ticks.opened,
        "name": names,
        "gain": shares.to_numpy(),
        "note": [doubts.get(name, "") for name in names],
    }
    config = {
        "use": st.column_config.CheckboxColumn("Use", width=56, pinned=True),
        "name": st.column_config.TextColumn("Feature"),
        "gain": st.column_config.ProgressColumn(
            "Lowers the error by",
            format="%.2f%%",
            min_value=0,
            max_value=max([1.0, *ranking.percents.values()]),
            color=PURPLE,
        ),
        "note": st.column_config.TextColumn("Take care") if doubts else None,
    }
    st.data_editor(
        pd.DataFrame(cells),
        column_config=config,
        disabled=["name", "gain", "note"],
        hide_index=True,
        placeholder="",
        height=ROW_HEIGHT * (1 + min(len(names), MOST_ROWS_SHOWN)) + 3,
        alt="Every feature, with what it adds. Tick those to use.",
        **inputs.heard_by("ticks", ticks.key, ticks.hear),
    )


def _method_note(analysis: Analysis, found: Ranking | Search) -> str:
    m = analysis.examples.m
    rows = f"a sample of {found.m:,} rows" if found.m < m else f"your {count(m, 'row')}"
    return (
        f"Each trial is cross-validated on {rows}, at degree 1, on z-scores, with "
        f"λ = {number(found.l2)} and any blanks filled."
    )


def _searched(problem: core.Problem, source: Source, features: tuple[Choice, ...]) -> Search:
    return forward_search(problem, source.table.frame, features)


def _search(analysis: Analysis) -> None:
    s, profile = analysis.settings, analysis.source.profile
    usable = analysis.choices.possible_features(s)
    sensible, doubts = analysis.result(candidates, profile, s.target, tuple(usable))
    fair = [name for name in sensible if doubts.get(name) not in UNFAIR]
    built = [each for each in s.features if isinstance(each, core.Engineered)]
    tried: tuple[Choice, ...] = (*fair, *built)
    if not tried:
        raise core.DataError("No column here is a fair feature, so there is nothing to search.")
    with working("Adding one feature at a time"):
        found = analysis.result(_searched, analysis.overall, analysis.source, tried)
    name = analysis.family.error_name
    if found.features:
        left, right = st.columns([3, 2])
        with left:
            curve = {"x": np.arange(len(found.errors)), "y": np.array(found.errors)}
            x, y = (
                Scale("features", whole_numbers=True),
                Scale(analysis.error_title, from_zero=True),
            )
            line_chart({"unseen rows": curve}, x, y, PURPLE, dotted=True).show(
                "The error on unseen rows, as features are added."
            )
        with right, st.container(height=340, border=False):
            steps = enumerate(zip(found.features, found.errors[1:], strict=True), 1)
            table(["Added", name], ([f"{i}. {feature}", error] for i, (feature, error) in steps))
    notice(search_finding(found, len(tried), name))
    if found.features:
        _offer(analysis, found)
    st.caption(
        sentences(
            _method_note(analysis, found),
            "The same folds choose the features and score them, so the score is a little "
            "flattered. A test set tells by how much.",
        )
    )


def _offer(analysis: Analysis, found: Search) -> None:
    """The model must fill blanks and be penalised as the search's trials were."""
    s, profiles, features = analysis.settings, analysis.source.profile.columns, found.features
    new: dict[str, Any] = {"features": tuple(features)}
    label = "Use this feature" if len(features) == 1 else f"Use these {len(features)}"
    if any(profiles[name].blanks for each in features for name in columns_of(each)):
        new["fill"] = True
    if found.l2 != s.l2:
        new["l2"] = found.l2
        label += f", with λ = {number(found.l2)}"
    is_yours = set(features) == set(s.features) and found.l2 == s.l2
    st.button(
        label, type="primary", disabled=is_yours, on_click=analysis.choices.change, kwargs=new
    )
