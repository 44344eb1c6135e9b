"""The files, parameters and resources of each job of a plan."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from textkin.augment.views import BackTranslation
from textkin.corpus.records import UserCorpus
from textkin.encoders.choice import MULTILINGUAL_ENCODER, SMALL_ENCODER
from textkin.errors import TextkinError
from textkin.evaluation.exhibits import FIGURE_FORMATS, TABLE_FORMATS, Report
from textkin.features.base import Feature
from textkin.fingerprint import fingerprint
from textkin.methods.base import Method
from textkin.settings import Settings, digest
from textkin.workflow.plan import Plan
from textkin.workflow.provenance import recipe


class Layout:
    def __init__(self, plan: Plan, scripts: Path) -> None:
        self.plan, self.scripts = plan, scripts
        self.root = plan.settings.results
        self.out = self.root / plan.preset_name
        self.download = str(self.root / "data/{dataset}/downloads/{file}")
        self.built = str(self.root / "data/{dataset}/{dataset}.csv.gz")
        self.corpus = str(self.root / "data/{dataset}/corpus.npz")
        self.labels = str(self.root / "data/{dataset}/labels.json")
        self.fit = str(self.out / "fits/{dataset}/{method}/seeds-{seeds}.npz")
        self.run = str(self.out / "runs/{dataset}/{method}.jsonl")
        self.map = str(self.out / "runs/{dataset}/maps/{method}.jsonl")
        self.facts = str(self.out / "runs/{dataset}/dataset.json")
        self.checkpoints = self.out / "checkpoints"
        self.page = self.out / "index.html"
        self.model = str(self.root / "models/{model}.fetched")
        self.clusters = str(self.out / "clusters/{dataset}")
        self.kin_records = str(self.root / "kin/records/{dataset}.jsonl")
        self._narrowed: dict[frozenset[str], Layout] = {}

    def for_targets(self, targets: Iterable[str]) -> "Layout":
        """If all targets are papers, the scores and the page cover only those."""
        papers = frozenset(targets)
        if not papers or not papers <= set(self.plan.papers):
            return self
        if papers not in self._narrowed:
            self._narrowed[papers] = Layout(
                Plan(self.plan.settings, self.plan.config, papers, self.plan.site), self.scripts
            )
        return self._narrowed[papers]

    def log(self, name: str) -> str:
        return str(self.out / "logs" / f"{name}.log")

    def code(self, script: str, settings: Settings | None = None) -> str:
        """The fingerprint of a script and, if it is handed a method or feature, of that one's code."""
        return fingerprint(self.scripts / f"{script}.py", *([settings.describe()["type"]] if settings else []))

    def job(self, script: str, settings: Settings | None = None, **values: Any) -> dict[str, Any]:
        """A job's parameters, as plain values that Snakemake can compare between runs."""
        return {"code": self.code(script, settings), **(settings.describe() if settings else {}), **values}

    def sources(self, dataset: str) -> list[str]:
        source = self.plan.sources[dataset]
        if isinstance(source, UserCorpus):
            return sorted(str(path) for path in [source.path, *source.path.rglob("*")] if path.is_file())
        if source.bundled:
            return [str(self.plan.config / source.bundled)]
        downloads = [self.download.format(dataset=dataset, file=file.name) for file in source.files]
        return downloads or [self.built.format(dataset=dataset)]

    def feature(self, stage: str) -> str:
        return str(self.out / "features/{dataset}" / stage / "{feature}.npz")

    def features(self, dataset: str, features: list[Feature]) -> list[str]:
        return sorted({self.feature(one.stage).format(dataset=dataset, feature=one.name) for one in features})

    def fits(self, dataset: str, method: str) -> list[str]:
        blocks = self.plan.cells[dataset, method].blocks
        return [self.fit.format(dataset=dataset, method=method, seeds=block) for block in blocks]

    def runs(self) -> list[str]:
        return [self.run.format(dataset=dataset, method=method) for dataset, method in self.plan.cells]

    def recipes(self) -> dict[str, str]:
        """By `dataset/method`, the recipe that a record has if the present code and settings made it."""
        return {
            f"{cell.dataset}/{cell.name}": recipe(self.code("train", cell.method), cell.method.model_dump(mode="json"))
            for cell in self.plan.cells.values()
        }

    def records(self, report: Report, tables: bool) -> dict[str, list[str]]:
        """The record files that a paper's tables, or else its figures, are built from."""
        found: dict[str, set[str]] = {"runs": set(), "maps": set(), "facts": set()}
        for exhibit in report.exhibits.values():
            if exhibit.is_table == tables:
                found["facts"] |= {self.facts.format(dataset=dataset) for dataset in exhibit.datasets or []}
                for dataset, method in (run for arm in exhibit.arms for run in arm.runs.items()):
                    found["runs"].add(self.run.format(dataset=dataset, method=method))
                    if exhibit.kind == "maps":
                        found["maps"].add(self.map.format(dataset=dataset, method=method))
        return {kind: sorted(paths) for kind, paths in found.items()}

    def all_records(self) -> dict[str, list[str]]:
        """The record files of every exhibit."""
        groups = [self.records(report, tables) for report in self.plan.reports.values() for tables in (True, False)]
        return {kind: sorted({path for group in groups for path in group[kind]}) for kind in groups[0]}

    def exhibits(self, tables: bool, *reports: Report) -> list[str]:
        """The files of the tables, or else the figures, of some papers; by default of all."""
        folder, formats = ("tables", TABLE_FORMATS) if tables else ("figures", FIGURE_FORMATS)
        return [
            str(self.out / folder / f"{name}.{suffix}")
            for report in reports or self.plan.reports.values()
            for name, exhibit in report.exhibits.items()
            if exhibit.is_table == tables
            for suffix in formats
        ]

    def request(self, gains_from_gpu: bool) -> dict[str, Any]:
        site = self.plan.site
        return site.request(gains_from_gpu) if site else {"gpu": int(gains_from_gpu and self.plan.device == "cuda")}

    def models(self, users: Iterable[Feature | Method], dataset: str) -> list[str]:
        """On a cluster, the marks that their models have been fetched. On one machine a job fetches its own."""
        names = [name for user in users for name in user.models()] if self.plan.site else []
        if dataset in self.plan.records and SMALL_ENCODER in names:  # The benchmark sets are in English.
            names = [name for name in names if name != MULTILINGUAL_ENCODER]
        return [self.model.format(model=_file_name(name)) for name in names]

    @cached_property
    def wanted_models(self) -> dict[str, tuple[str, bool]]:
        """By file name, each model and whether the run can do without it."""
        plan = self.plan
        users: list[Feature | Method] = [*plan.features.values(), *plan.kin.needs()]
        users += [cell.method for cell in plan.cells.values()]
        return {_file_name(name): (name, isinstance(user, BackTranslation)) for user in users for name in user.models()}

    def sharded(self, dataset: str, name: str) -> str:
        return str(self.out / "shards" / dataset / name)

    def count_chosen_by(self, dataset: str) -> list[str]:
        """kin's findings, for a corpus whose number of clusters follows from neither a setting nor labels."""
        corpus = self.plan.settings.corpora.get(dataset)
        automatic = corpus and corpus.format == "table" and not (corpus.n_clusters or corpus.label_column)
        return [self.sharded(dataset, "learned.npz")] if automatic else []

    def cluster_reports(self) -> list[str]:
        corpora = self.plan.settings.corpora
        if not (names := [name for name in corpora if name in self.plan.datasets and corpora[name].format == "table"]):
            raise TextkinError("The target `clusters` needs a file of texts. Name one under the setting `corpora`.")
        return [f"{self.clusters.format(dataset=name)}/report.html" for name in names]

    def kin_corpora(self) -> dict[str, list[str]]:
        """By name, the files of each corpus that the target `kin_quality` measures."""
        plan, folder = self.plan, self.plan.settings.further_corpora
        found = {
            name: [path.format(dataset=name) for path in (self.corpus, self.labels)]
            for name in plan.datasets
            if name in plan.records and plan.records[name].format != "matrix"
        }
        further = (
            [path for path in folder.glob("[!.]*") if path.name.lower().endswith((".csv", ".csv.gz"))] if folder else []
        )
        if folder and not further:
            raise TextkinError(f"There is no .csv or .csv.gz file in {folder}. Check the setting `further_corpora`.")
        for path in sorted(further):
            if (name := path.name.partition(".")[0]) in found or not re.fullmatch(r"[\w-]+", name):
                raise TextkinError(f"Give {path} a name that no other corpus has, of letters, digits, '_' and '-'.")
            found[name] = [str(path)]
        if not found:
            raise TextkinError("The target `kin_quality` has no corpus. Set `datasets` or `further_corpora`.")
        return found

    def complete_results(self) -> list[str]:
        """What the target `reference` copies. It replaces the whole reference, so it needs the whole preset."""
        settings = self.plan.settings
        narrowing = ("datasets", "methods", "seeds", "variants", "corpora", "method_settings")
        if given := [key for key in narrowing if getattr(settings, key) not in (None, {})]:
            raise TextkinError(
                f"The target `reference` takes complete runs only. Run it without setting {', '.join(given)}, or add "
                f"finished cells with: python -m textkin.workflow.reference {self.plan.preset_name} {self.root}"
            )
        shown = [path for path in self.exhibits(True) + self.exhibits(False) if not path.endswith(".html")]
        return [
            *(str(self.out / name) for name in ("index.html", "scores.csv", "variants.csv")),
            *shown,
            *(path for paths in self.all_records().values() for path in paths),
        ]


def _file_name(model: str) -> str:
    return "-".join([*re.findall(r"[A-Za-z0-9]+", model)[-6:], digest(model, 6)])
