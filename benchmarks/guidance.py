"""Score own categories and a round of review on labelled files, beside logistic regression on the same vectors.

    python benchmarks/guidance.py FILE.csv ... [--seeds 3] [--tasks examples,review] [--real-names]

Each file has the columns `text` and `label`. The labels play the user: only those of the given rows reach textkin, by
default as opaque codes. Accuracy is by exact name, on the other rows. The tasks `setfit` and `names` need the peers'
environment, which `make bench` installs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from processes import ask_peer, vectors_of
from sklearn.linear_model import LogisticRegression

from textkin import TextClusterer
from textkin.guidance.sample import spelled_out

EXAMPLES = 3


def accuracy(found, table, given):
    others = ~table.index.isin(given)
    return 100 * (np.asarray(found)[others] == table["label"].to_numpy()[others]).mean()


def by_name(model, table, given):
    return accuracy(np.array([*model.cluster_names_, ""], object)[model.labels_], table, given)


def regression(model, table, given):
    vectors = vectors_of(model, table["text"])
    fitted = LogisticRegression(C=20, max_iter=300).fit(vectors[given], table["label"][given])
    return accuracy(fitted.predict(vectors), table, given)


def with_examples(table, seed, cache=True):
    given = table.sample(frac=1, random_state=seed).groupby("label").head(EXAMPLES).drop_duplicates("text")
    themes = given.rename(columns={"label": "name"})
    model = TextClusterer(given["label"].nunique(), themes=themes, levels=1, random_state=seed, cache=cache)
    return model.fit(table["text"]), given


def examples(table, seed):
    """Three random examples a class, as `themes`."""
    model, given = with_examples(table, seed)
    return {"textkin": by_name(model, table, given.index), "regression": regression(model, table, given.index)}


def setfit(table, seed):
    """The same examples and encoder for SetFit. Both times are the processor's, with encoding and without imports."""
    started = time.process_time()
    model, given = with_examples(table, seed, cache=False)
    ours = {"textkin": by_name(model, table, given.index), "its seconds": time.process_time() - started}
    examples, labels = given[["text", "label"]].to_numpy(str).T
    texts, encoder = table["text"].to_numpy(str), model.model_.encoder.name
    found = ask_peer("setfit", texts=texts, examples=examples, labels=labels, encoder=encoder, seed=seed)
    return ours | {"SetFit": accuracy(found["labels"], table, given.index), "SetFit's seconds": float(found["seconds"])}


def names(table, seed):
    """The classes' names alone, for `--real-names`. BERTopic's zero-shot topics get the same vectors."""
    themes = table["label"].unique()
    model = TextClusterer(len(themes), themes=themes, levels=1, random_state=seed).fit(table["text"])
    given = {"texts": table["text"].to_numpy(str), "vectors": vectors_of(model, table["text"])}
    found = ask_peer("zero_shot", **given, names=list(map(spelled_out, themes)), encoder=model.model_.encoder.name)
    return {"textkin": by_name(model, table, []), "BERTopic": accuracy(np.array(themes)[found["places"]], table, [])}


def review(table, seed, rounds=1):
    """A fit with the automatic number, and rounds of max(100, 3 K) answers. The regression gets random rows."""
    count, given = min(max(100, 3 * table["label"].nunique()), len(table) // 3), []
    model, scores = TextClusterer(levels=1, random_state=seed).fit(table["text"]), {}
    for later in range(rounds):
        sheet = model.review(min(count, (len(table) - len(given)) // 3) if later else count)
        model.teach(sheet.assign(answer=table["label"]))
        given += sheet.index.tolist()
        scores[f"round {later + 1}" if later else "textkin"] = by_name(model, table, given)
        if not later and (estimates := [note for note in model.notes_ if note.startswith("Estimated")]):
            scores["its estimate"] = float(estimates[-1].split(": ")[1].split("%")[0])
    return scores | {"regression": regression(model, table, table.sample(count, random_state=seed).index)}


def seconds(table, seed):
    """The processor time of whole commands on 10,000 rows, whose vectors are cached."""

    def timed(*arguments):
        before = sum(os.times()[2:4])
        subprocess.run([sys.executable, "-m", "textkin", *map(str, arguments), "-q"], check=True)
        return sum(os.times()[2:4]) - before

    table = table.sample(min(len(table), 10_000), random_state=seed, ignore_index=True)
    with tempfile.TemporaryDirectory() as scratch:
        file, out = Path(scratch, "in.csv"), Path(scratch, "out")
        table[["text"]].to_csv(file, index=False)
        times = {"cluster": min(timed("cluster", file, "-o", out, "--overwrite") for _ in range(2))}
        times |= {"split": timed("split", out, 0), "undo": timed("undo", out), "review": timed("review", out)}
        sheet = pd.read_csv(out / "review.csv")
        sheet.assign(answer=table["label"][sheet["row"] - 1].to_numpy()).to_csv(out / "review.csv", index=False)
        return times | {"teach": timed("teach", out)}


TASKS = {
    "seconds": seconds,
    "examples": examples,
    "setfit": setfit,
    "names": names,
    "review": review,
    "reviews": lambda *given: review(*given, rounds=2),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--tasks", default="examples,review", help=f"some of {', '.join(TASKS)}")
    parser.add_argument("--real-names", action="store_true", help="give the labels as they are, not as codes")
    given, lines = parser.parse_args(), []
    warnings.filterwarnings("ignore", "The number of unique classes")
    for path in given.files:
        table = pd.read_csv(path, dtype=str, keep_default_na=False)[["text", "label"]]
        table = table[table["text"].str.strip() != ""].reset_index(drop=True)
        if not given.real_names:
            table["label"] = [f"Q{code:03}" for code in table["label"].factorize()[0]]
        for task in given.tasks.split(","):
            for seed in range(given.seeds):
                lines.append({"task": task, "set": path.stem, "seed": seed} | TASKS[task](table, seed))
                print(lines[-1], file=sys.stderr)
    for task, runs in pd.DataFrame(lines).groupby("task"):
        scores = runs.drop(columns="task").dropna(axis=1, how="all").set_index(["set", "seed"])
        means, by_seed = scores.groupby("set").mean(), scores.groupby("seed").mean()
        means.loc["mean"], means.loc["sd over seeds"] = by_seed.mean(), by_seed.std()
        print(f"\n{task}, {given.seeds} seeds\n{means.round(1).to_string()}")
    print(f"\n{time.process_time():.0f} processor seconds")


if __name__ == "__main__":
    main()
