"""Made-up records for every cell of a plan, so that exhibits can be built without training."""

import numpy as np

from textkin.evaluation.records import DatasetFacts, MapRecord, RunRecord
from textkin.evaluation.results import Results, read_published


def results(plan, paper, outcome=lambda cell, seed: {}):
    """`outcome` overrides fields of a run's record."""
    rng, runs, maps = np.random.default_rng(0), [], []
    for cell in plan.cells.values():
        names = {"dataset": cell.dataset, "method": cell.name}
        for seed in range(cell.seeds):
            scores = dict(zip(("acc", "nmi", "ari", "ami", "seconds"), rng.uniform(40, 90, 5), strict=True))
            curve = [
                {"step": step, "seconds": step, "clusters": 4, "acc": rng.uniform(0, 99), "nmi": 9} for step in range(4)
            ]
            facts = {
                "status": "ok",
                "clusters": 4,
                "processor": "",
                "threads": 1,
                "versions": {},
                "source": "",
                "curve": curve,
            }
            facts |= {"settings": cell.method.model_dump(mode="json"), "caveats": cell.method.caveats()}
            runs.append(
                RunRecord(**names | scores | facts | outcome(cell, seed), seed=seed, paper_settings=cell.paper_settings)
            )
        points = {"x": [0, 5, 999], "y": [9, 0, 500], "clusters": [0, 2, 2], "classes": [0, 1, 1]}
        maps.append(MapRecord(**names, seed=0, **points, class_names=["_$\\frac", "<b>"]))
    sizes = {"texts": 3000, "classes": 4, "imbalance": None, "words": 2.5, "vocabulary": 7, "terms": 5}
    facts = [DatasetFacts(dataset=name, **sizes) for name in plan.datasets]
    published = read_published(plan.published)
    return Results(plan.reports[paper], runs, maps, facts, published)


def absent(status, problem):
    return dict.fromkeys(("acc", "nmi", "ari", "ami", "seconds", "clusters")) | {
        "status": status,
        "problem": problem,
        "curve": [],
    }
