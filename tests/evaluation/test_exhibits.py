import csv
import shutil
import subprocess

import pytest
from scipy.stats import ttest_ind

from tests.evaluation.synthetic import absent, results
from tests.project import plan
from textkin.evaluation import figures, tables
from textkin.evaluation.claims import claims, difference_interval, verdict
from textkin.evaluation.page import write_page
from textkin.evaluation.writing import write_exhibits

ACC = {"kmeans": [50, 52, 54], "lda": [60, 70, 80], "cgfn": [90, 91, 92]}


def small_results(outcome=lambda cell, seed: {"acc": ACC[cell.name][seed]}, datasets=("bbc",)):
    return results(plan(datasets=list(datasets), methods=list(ACC)), "documents", outcome)


def table(builder, name, found):
    return builder(found.report.exhibits[name], found)


def no_translation(cell, seed):
    return absent("not run", "No <model> & no 100% network.") if "bt0.1" in cell.name else {}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Every exhibit of both papers."""
    folder, whole = tmp_path_factory.mktemp("exhibits"), plan()
    for paper in whole.reports:
        found = results(whole, paper, no_translation)
        write_exhibits(found, True, folder / "tables")
        write_exhibits(found, False, folder / "figures")
    write_page(list(whole.reports.values()), "A summary.", folder / "index.html")
    return folder


def test_scores_show_mean_deviation_and_seeds_with_the_best_two_marked():
    built = table(tables.scores, "cgfn_table2", small_results())
    assert (
        "| k-means | 52.00 ± 2.00 | 3 |\n| LDA | <ins>70.00 ± 10.00</ins> | 3 |\n| CGFN | **91.00 ± 1.00** | 3 |"
        in built.render("md")
    )
    assert r"CGFN & \textbf{91.00 $\pm$ 1.00} & 3 \\" in built.render("tex")
    assert "<u>70.00 ± 10.00</u>" in built.render("html")
    assert "lda,LDA,bbc,acc,70.0,10.0,3,0" in built.render("csv")


def test_failures_stay_in_the_cell_and_the_caption():
    def outcome(cell, seed):
        return absent("failed", "It turned NaN.") if cell.name == "lda" or seed == 2 else {"acc": ACC[cell.name][seed]}

    text = table(tables.scores, "cgfn_table2", small_results(outcome)).render("md")
    for expected in ("| LDA | failed | 3 |", "90.50 ± 0.71 (1 failed)", "LDA (3 on bbc)", "It turned NaN."):
        assert expected in text


def test_published_scores_have_their_own_column_and_never_meet_a_stand_in():
    built = table(tables.published, "cgfn_published", small_results(datasets=["bbc", "reuters_r8_top4"]))
    assert "| CGFN | 91.00 ± 1.00 | 95.77 |" in built.render("md")
    assert list(built.sections) == ["bbc"]


def test_the_interval_is_welchs(rng):
    a, b = rng.normal(size=4).tolist(), rng.normal(2, 3, size=7).tolist()
    assert difference_interval(a, b) == pytest.approx(tuple(ttest_ind(a, b, equal_var=False).confidence_interval()))
    assert difference_interval(a, b[:1]) == pytest.approx(tuple(ttest_ind(a, b[:1]).confidence_interval()))
    assert difference_interval(a[:1], b[:1]) is None
    assert difference_interval([3, 3], [1, 1]) == (2, 2)


@pytest.mark.parametrize(
    ("interval", "expected"),
    [((2, 3), "holds"), ((0, 3), "unclear"), ((-1, 0.5), "fails"), ((1, 1), "fails"), (None, "untested")],
)
def test_verdicts_against_a_margin_of_one(interval, expected):
    assert verdict(interval, 1) == expected


def test_a_claim_is_tested_against_the_best_rival():
    found = small_results(lambda cell, seed: {"nmi": {"kmeans": 80, "lda": 50, "cgfn": 85}[cell.name] + seed / 10})
    lead, size = table(claims, "cgfn_claims", found).data
    assert (lead["than"], lead["difference"], lead["verdict"]) == ("k-means", pytest.approx(5), "holds")
    assert (size["margin"], size["verdict"]) == (11.73, "fails")


def test_a_strategy_that_did_not_run_has_no_bar_and_says_so():
    found = results(plan(), "short_texts", no_translation)
    axis = figures.bars(found.report.exhibits["hapl_figure5"], found).axes[0]
    assert [label.get_text() for label in axis.get_yticklabels()].index("bt0.1") == 3
    assert (len(axis.patches), axis.patches[3].get_width(), axis.texts[3].get_text()) == (10, 0, "not run")


def test_a_sweep_compares_like_seeds_with_like():
    found = results(plan("documents"), "documents", lambda cell, seed: {"acc": 90 - 10 * seed})
    axis = figures.sweeps(found.report.exhibits["cgfn_sensitivity"], found).axes[0]
    assert list(axis.lines[0].get_ydata()) == [90] * 5


def test_captions_name_stand_ins_reconstructions_and_reductions(written):
    documents, short = ((written / f"tables/{paper}_table2.md").read_text() for paper in ("cgfn", "hapl"))
    for expected in (
        "stands in for the paper's Abstract",
        "DCEC-like",
        "SDCMS-like",
        "DSEDC-like",
        "(paper preset: 10)",
        "for SEDCN, epochs 150 (300)",
    ):
        assert expected in documents
    assert "frozen encoder sentence-transformers/all-MiniLM-L6-v2" in short
    assert "oracle" not in short
    assert "Not run: bt0.1" in (written / "figures/hapl_figure5.txt").read_text()


def test_every_exhibit_is_on_the_page_and_text_stays_text(written):
    page = (written / "index.html").read_text()
    stems = {path.stem for path in written.glob("*/*")}
    assert stems >= {f"hapl_figure{number}" for number in range(2, 10)} | {"cgfn_figure3", "cgfn_table1", "hapl_table3"}
    assert all(f'<section id="{stem}">' in page for stem in stems)
    assert "&lt;model&gt;" in page and "<model>" not in page
    assert all(list(csv.DictReader(path.read_text().splitlines())) for path in written.glob("tables/*.csv"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_alone_and_inside_a_paper(written, tmp_path):
    files = sorted(written.glob("tables/*.tex"))
    body = "".join(rf"\input{{{path}}}" for path in files)
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,longtable}}\begin{{document}}{body}\end{{document}}"
    )
    for path in [*files, tmp_path / "paper.tex"]:
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", path], cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0, done.stdout.decode()[-1500:]
