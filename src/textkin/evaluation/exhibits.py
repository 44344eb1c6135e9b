"""Descriptions of a paper's tables and figures. They say which runs are needed, and how to show them."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, model_validator

from textkin.settings import Settings

Metric = Literal["acc", "nmi", "ari", "ami", "clusters", "seconds", "swing"]
TableKind = Literal["statistics", "scores", "gains", "published", "claims", "settings"]
FigureKind = Literal["maps", "sweeps", "bars", "curves"]
TABLE_FORMATS, FIGURE_FORMATS = ("csv", "md", "tex", "html"), ("pdf", "png", "txt")
METRIC_TITLES = {"clusters": "Clusters in use", "seconds": "Seconds", "swing": "Swing of ACC"}


def metric_title(metric: str) -> str:
    return METRIC_TITLES.get(metric, metric.upper())


class Arm(Settings):
    """A row, line or bar: a method, perhaps with some settings changed."""

    method: str
    label: str = ""
    settings: dict[str, Any] = {}
    by_dataset: dict[str, dict[str, Any]] = {}
    datasets: list[str] | None = None
    group: str = ""
    """Arms of one group share a heading in a table, a colour, or the panel of a sweep."""
    note: str = ""
    """A sentence for the caption, if the arm is shown."""
    value: float | None = None
    """The arm's place on a sweep's axis."""
    runs: dict[str, str] = {}
    """Dataset → the name of the run that fills the cell. The plan works this out."""

    @property
    def full_label(self) -> str:
        """The label, with the setting's name before it in a sweep."""
        return self.label if self.value is None else f"{self.group} {self.label}"

    @property
    def is_variant(self) -> bool:
        return bool(self.settings or self.by_dataset)

    @property
    def key(self) -> str:
        """How claims name it."""
        return self.label if self.is_variant else self.method


class Remark(Settings):
    """Something that a caption must say of these methods, and that their records do not tell."""

    says: str
    methods: list[str]
    presets: list[str] | None = None
    """By default it holds in all."""


class Sweep(Settings):
    method: str
    setting: str
    label: str
    values: list[int | float]


class Claim(Settings):
    """That one arm scores above the best of some others."""

    statement: str
    higher: str
    than: list[str]
    """Arms are named by their method, and variants by their label."""
    metrics: list[Metric] = ["acc"]
    datasets: list[str] | None = None
    margins: dict[str, float] = {}
    """By how much, on the only datasets for which the claim is made."""


class Exhibit(Settings):
    kind: TableKind | FigureKind
    title: str
    note: str = ""
    """Title and note must hold whichever arms are shown. What is said of one arm goes in its own note."""
    datasets: list[str] | None = None
    """By default all of the paper's."""
    arms: list[Annotated[Arm, BeforeValidator(lambda arm: {"method": arm} if isinstance(arm, str) else arm)]] = []
    sweeps: list[Sweep] = []
    claims: list[Claim] = []
    shared_start: list[str] = []
    """Methods that start alike from one seed, so that claims compare them seed by seed."""
    least_arms: int = 1
    """A plan with fewer leaves the exhibit out."""
    metrics: list[Metric] = ["acc"]
    columns: list[Literal["texts", "terms", "classes", "words", "vocabulary", "imbalance"]] = []
    colour: Literal["clusters", "classes"] = "clusters"
    open: bool = False
    """Whether methods that the user names, but the paper lacks, get a row here."""

    @property
    def is_table(self) -> bool:
        return self.kind in get_args(TableKind)

    @property
    def has_content(self) -> bool:
        """Whether enough of it is left, once a plan has narrowed it."""
        if self.kind == "claims":
            keys = {arm.key for arm in self.arms}
            return any(claim.higher in keys and keys & set(claim.than) for claim in self.claims)
        return self.kind == "statistics" or len(self.arms) >= self.least_arms

    def all_arms(self) -> list[Arm]:
        return self.arms + [
            Arm(method=one.method, label=f"{value:g}", settings={one.setting: value}, group=one.label, value=value)
            for one in self.sweeps
            for value in one.values
        ]

    @model_validator(mode="after")
    def _has_columns(self) -> Self:
        if self.kind == "statistics" and not self.columns:
            raise ValueError("A table of statistics needs columns.")
        return self


class Report(Settings):
    """One paper's exhibits, narrowed to the runs of a plan."""

    name: str
    title: str
    summary: str
    preset: str
    names: dict[str, str]
    """What each dataset is called in print."""
    caveats: dict[str, str]
    """By dataset."""
    remarks: list[Remark]
    exhibits: dict[str, Exhibit]

    def remarks_on(self, arm: Arm) -> list[str]:
        return [remark.says for remark in self.remarks if arm.method in remark.methods]
