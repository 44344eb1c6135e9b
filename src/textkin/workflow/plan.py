"""From settings to the list of runs, features and exhibits. Every name and value is checked here, before any job."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textkin.corpus.records import DatasetRecord, UserCorpus
from textkin.errors import TextkinError, unknown_name
from textkin.evaluation.exhibits import Arm, Exhibit, Report
from textkin.evaluation.results import read_published
from textkin.features.base import Feature
from textkin.features.terms import Tfidf
from textkin.hardware import has_usable_gpu
from textkin.methods import registry
from textkin.methods.base import Method, TermMethod
from textkin.methods.presets import Preset
from textkin.settings import read_yaml
from textkin.workflow.cluster import Site
from textkin.workflow.config import Paper, WorkflowSettings, read_folder

SHORT_SEEDS_A_JOB = 10
COMPARISON = "comparison"
"""The name of the report on the user's own corpora."""


@dataclass(frozen=True)
class Cell:
    """One configured method on one dataset, with all its seeds."""

    dataset: str
    name: str
    method: Method
    seeds: int
    paper_settings: dict[str, Any]
    seeds_a_job: int

    @property
    def blocks(self) -> list[str]:
        """The seeds of each job, as `first-last`."""
        size = self.seeds_a_job
        return [f"{first}-{min(first + size, self.seeds) - 1}" for first in range(0, self.seeds, size)]

    @property
    def resources(self) -> dict[str, int]:
        """Twice the peak measured on a CPU. For fine-tuning, and for all run times on a GPU, these are estimates."""
        if self.method.fine_tunes:
            return {"mem_mb": 8000, "runtime": 120}
        return {"mem_mb": 3000, "runtime": 10 + min(self.seeds, self.seeds_a_job) * (5 if self.method.quick else 30)}


class Plan:
    def __init__(
        self, settings: WorkflowSettings, config: Path, papers: Iterable[str] = (), site: Site | None = None
    ) -> None:
        """`config` is the folder of that name. The plan covers `papers`, or else all."""
        self.settings, self.config, self.site = settings, config, site
        self.presets, self.papers = read_folder(Preset, config / "presets"), read_folder(Paper, config / "papers")
        self.comparison = Paper.parse(read_yaml(path := config / f"{COMPARISON}.yaml"), str(path))
        self.published = config / "published.csv"
        records = read_yaml(config / "datasets.yaml").items()
        self.records = {name: DatasetRecord.parse(record, f"the record of {name}") for name, record in records}
        self.sources: dict[str, DatasetRecord | UserCorpus] = {**self.records, **settings.corpora}
        self._check_names()
        self.preset_name = settings.preset or (
            "paper" if site or (settings.device != "cpu" and has_usable_gpu()) else "cpu"
        )
        self.preset = self.presets[self.preset_name]
        self.device = self._device()
        self.kin = self._method(self.preset, "", "kin", settings.method_settings.get("kin", {}))
        for name, changes in settings.method_settings.items():
            self._method(self.preset, "", name, changes)
        self.cells: dict[tuple[str, str], Cell] = {}
        names = sorted(papers) or list(self.papers)
        reports = [*map(self._paper_report, names), self._comparison_report(names)]
        self.reports = {report.name: report for report in reports if report}
        if not self.cells:
            raise TextkinError(
                f"These datasets and methods leave nothing to run for {' and '.join(names)} "
                f"in the preset {self.preset_name}. Name both `datasets` and `methods`, or neither."
            )
        self.datasets = list(dict.fromkeys(dataset for dataset, _ in self.cells))
        self.features = {
            (cell.dataset, feature.name): feature
            for cell in self.cells.values()
            for feature in _with_prerequisites([*cell.method.needs(), self.tfidf(cell.dataset)])
        }

    def tfidf(self, dataset: str) -> Tfidf:
        return Tfidf(max_terms=self._terms(dataset) or TermMethod.model_fields["max_terms"].default)

    def shown_in(self, kind: str, dataset: str, name: str) -> bool:
        """Whether an exhibit of that kind could show the run, however this plan is narrowed."""
        return any(
            arm.method == name and (dataset in (exhibit.datasets or [dataset]) or dataset == self.preset.example)
            for paper in ([self.comparison] if dataset in self.settings.corpora else self.papers.values())
            for exhibit in paper.exhibits.values()
            for arm in exhibit.arms
            if exhibit.kind == kind
        )

    def timed_alone(self, dataset: str, name: str) -> bool:
        """Whether a figure shows the run's seconds, and it shares a CPU, so that other jobs must wait for it."""
        figures = (one for paper in self.papers.values() for one in paper.exhibits.values() if not one.is_table)
        timed = (one for one in figures if "seconds" in one.metrics and dataset in (one.datasets or [dataset]))
        shown = any(arm.method == name for exhibit in timed for arm in exhibit.arms)
        return shown and self.device == "cpu" and not self.site and not self.cells[dataset, name].method.fine_tunes

    def _device(self) -> str:
        """A job that is planned for a GPU insists on one. On a cluster, the submitting host's own plays no part."""
        device = self.settings.device or ("auto" if self.site else self.preset.device)
        if device == "auto" and self.site:
            return "cuda" if self.site.gpu_partition else "cpu"
        return "cuda" if device == "auto" and has_usable_gpu() else device

    def _check_names(self) -> None:
        settings = self.settings
        for kind, names, valid in (
            ("preset", [settings.preset] if settings.preset else [], self.presets),
            ("dataset", settings.datasets or [], self.sources),
            ("method", [*(settings.methods or []), *settings.method_settings], registry.METHODS),
        ):
            for name in names:
                if name not in valid:
                    raise unknown_name(kind, name, valid)
        if taken := set(settings.corpora) & set(self.records):
            raise TextkinError(f"'{min(taken)}' is the name of a benchmark set. Give your corpus another name.")

    def _terms(self, dataset: str) -> int | None:
        return self.records[dataset].terms if dataset in self.records else None

    def _datasets(self, name: str) -> list[str]:
        """A named dataset goes to the paper that lists it or that its corpus entry names, or else to the first."""
        own = [self.preset.example] if self.preset.example else self.papers[name].datasets
        corpora = self.settings.corpora

        def belongs(dataset: str) -> bool:
            if dataset in corpora:
                return corpora[dataset].paper == name
            homes = [other for other, paper in self.papers.items() if dataset in paper.datasets]
            return dataset in own or name == [*homes, *self.papers][0]

        return list(dict.fromkeys(filter(belongs, self.settings.datasets or list(corpora) or own)))

    def _paper_report(self, name: str) -> Report | None:
        paper, settings = self.papers[name], self.settings
        datasets = [dataset for dataset in self._datasets(name) if dataset not in settings.corpora]
        own = {arm.method for exhibit in paper.exhibits.values() for arm in exhibit.arms}
        guests = [method for method in settings.methods or [] if method not in own]
        if not (settings.datasets or settings.corpora) or datasets == [self.preset.example]:
            listed = {arm.method for other in self.papers.values() for e in other.exhibits.values() for arm in e.arms}
            guests = [method for method in guests if method not in listed]
        return self._report(name, paper, datasets, [Arm(method=method, group="Not in the paper") for method in guests])

    def _comparison_report(self, papers: Sequence[str]) -> Report | None:
        """Compare the named methods on the user's corpora, or else those of the main table of each one's paper."""
        corpora = [dataset for name in papers for dataset in self._datasets(name) if dataset in self.settings.corpora]
        datasets_of: dict[str, list[str]] = {}
        for dataset in corpora:
            exhibits = self.papers[self.settings.corpora[dataset].paper].exhibits.values()
            for method in self.settings.methods or [arm.method for one in exhibits if one.open for arm in one.arms]:
                datasets_of.setdefault(method, []).append(dataset)
        chosen = [Arm(method=method, datasets=datasets) for method, datasets in datasets_of.items()]
        exhibits_of_chosen = {
            key: one.model_copy(update={"arms": [arm for arm in chosen if arm.method in {a.method for a in one.arms}]})
            for key, one in self.comparison.exhibits.items()
        }
        return self._report(
            COMPARISON, self.comparison.model_copy(update={"exhibits": exhibits_of_chosen}), corpora, chosen
        )

    def _report(self, name: str, paper: Paper, datasets: Sequence[str], guests: Sequence[Arm]) -> Report | None:
        """Narrow a paper's exhibits to `datasets`. `guests` are further rows for its open tables."""
        narrowed = {key: self._narrow(exhibit, datasets, guests) for key, exhibit in paper.exhibits.items()}
        if not any(exhibit.arms for exhibit in narrowed.values()):
            return None
        tabled: dict[str, Arm] = {}
        for arm in (arm for exhibit in narrowed.values() if exhibit.is_table for arm in exhibit.arms):
            tabled[arm.label] = arm.model_copy(update={"runs": tabled.get(arm.label, arm).runs | arm.runs})
        for key, exhibit in narrowed.items():
            if exhibit.kind == "settings":
                narrowed[key] = exhibit.model_copy(update={"arms": list(tabled.values())})
        printed = {key: text for one in self.papers.values() for key, text in one.names.items()}
        records = {key: self.records[key] for key in datasets if key in self.records}
        names = {key: printed.get(key, records[key].title) if key in records else key for key in datasets}
        remarks = [remark for one in self.papers.values() for remark in one.remarks]
        return Report(
            name=name,
            title=paper.title,
            summary=paper.summary,
            preset=self.preset_name,
            names=names,
            caveats={key: record.caveat.replace(key, names[key]) for key, record in records.items()},
            remarks=[remark for remark in remarks if self.preset_name in (remark.presets or [self.preset_name])],
            exhibits={key: exhibit for key, exhibit in narrowed.items() if exhibit.has_content},
        )

    def _narrow(self, exhibit: Exhibit, datasets: Sequence[str], guests: Sequence[Arm]) -> Exhibit:
        """Keep the arms and datasets that are asked for, and plan their runs."""

        def among(wanted: Sequence[str] | None, offered: Sequence[str]) -> list[str]:
            return [name for name in offered if name in (wanted or offered) or name == self.preset.example]

        settings, shown = self.settings, among(exhibit.datasets, datasets)
        if exhibit.kind == "published":
            known = {dataset for _, dataset, _ in read_published(self.published)}
            shown = [name for name in shown if name in known]
        methods = settings.methods or self.preset.methods or registry.METHODS
        variants = settings.variants
        if variants is None:
            variants = self.preset.variant_seeds > 0 and not settings.methods
        if not variants and any(arm.is_variant for arm in exhibit.all_arms()) and exhibit.kind != "claims":
            return exhibit.model_copy(update={"arms": []})
        arms = []
        for arm in [*exhibit.all_arms(), *(guests if exhibit.open else ())]:
            title = registry.entry(arm.method).title
            if arm.method in methods and (variants or not arm.is_variant):
                runs = {name: self._plan_cell(name, arm, exhibit.is_table) for name in among(arm.datasets, shown)}
                arms += [arm.model_copy(update={"label": arm.label or title, "runs": runs})] if runs else []
        return exhibit.model_copy(update={"datasets": shown, "arms": arms, "sweeps": []})

    def _plan_cell(self, dataset: str, arm: Arm, in_table: bool) -> str:
        """Add the arm's run on a dataset, and name it. Only a variant that no table shows may have fewer seeds."""
        changes = arm.settings | arm.by_dataset.get(dataset, {})
        own = self.settings.method_settings.get(arm.method, {})
        usual = self._method(self.preset, dataset, arm.method, own).model_dump(mode="json")
        method = self._method(self.preset, dataset, arm.method, own | changes)
        values = method.model_dump(mode="json")
        differing = "-".join(f"{key}-{values[key]}" for key in sorted(changes) if values[key] != usual[key])
        name = arm.method + ("~" + "-".join(re.findall(r"[\w.]+", differing)) if differing else "")
        seeds = self.preset.seeds_by_method.get(arm.method, self.preset.seeds)
        seeds = self.settings.seeds or (max(1, self.preset.variant_seeds) if differing and not in_table else seeds)
        seeds = max(seeds, self.cells[dataset, name].seeds) if (dataset, name) in self.cells else seeds
        full = self._method(self.presets["paper"], dataset, arm.method, changes).model_dump(mode="json")
        reduced = {key: value for key, value in full.items() if value != values[key]}
        short = method.quick or (self.site is not None and not method.fine_tunes)
        self.cells[dataset, name] = Cell(dataset, name, method, seeds, reduced, SHORT_SEEDS_A_JOB if short else 1)
        return name

    def _method(self, preset: Preset, dataset: str, name: str, changes: dict[str, Any]) -> Method:
        """Later layers win: the dataset's record, the paper, the preset, then `changes`."""
        entry, values = registry.entry(name), {}
        if self._terms(dataset) and "max_terms" in entry.method.model_fields and "max_terms" not in entry.settings:
            values["max_terms"] = self._terms(dataset)
        for paper in self.papers.values():
            values |= paper.by_dataset.get(dataset, {}).get(name, {})
        return registry.create(name, **values | preset.method_settings.get(name, {}) | changes)


def _with_prerequisites(features: Iterable[Feature]) -> Iterator[Feature]:
    for feature in features:
        yield feature
        yield from _with_prerequisites(feature.needs())
