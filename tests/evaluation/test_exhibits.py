import csv
import re
import shutil
import subprocess

import pytest

from tests.evaluation.synthetic import absent, results
from tests.project import ROOT, plan
from textkin.evaluation import figures, tables
from textkin.evaluation.captions import Caption
from textkin.evaluation.claims import claims
from textkin.evaluation.departures import departures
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


def only(found, keep):
    """The same results, of which only the runs that `keep` accepts were made."""
    for runs in found._runs.values():
        runs[:] = filter(keep, runs)
    return found


def test_scores_show_mean_and_deviation_side_by_side_with_the_best_two_marked():
    built = table(tables.scores, "cgfn_table2", small_results())
    text = built.render("md")
    for row in (
        "Method | BBC ACC | NMI | ARI",
        "k-means | 52.0 ± 2.0",
        "LDA | <ins>70.0 ± 10.0</ins>",
        "CGFN | **91.0 ± 1.0**",
    ):
        assert f"| {row} |" in text
    assert "over 3 seeds; best bold, second underlined." in built.caption
    assert r"CGFN & \textbf{91.0{\tiny$\pm$1.0}} &" in built.render("tex")
    assert "<u>70.0 ± 10.0</u>" in built.render("html")
    assert "lda,LDA,bbc,acc,70.0,10.0,3,0" in built.render("csv")


def test_failures_stay_in_the_cell_and_their_reason_goes_to_the_table_of_settings():
    def outcome(cell, seed):
        return absent("failed", "It turned NaN.") if cell.name == "lda" or seed == 2 else {"acc": ACC[cell.name][seed]}

    found = small_results(outcome)
    text = table(tables.scores, "cgfn_table2", found).render("md")
    assert "| LDA | failed |" in text and "90.5 ± 0.7 (1 failed)" in text and "NaN" not in text
    assert "| k-means; LDA; CGFN | failed: It turned NaN |" in table(departures, "cgfn_settings", found).render("md")


def test_published_scores_have_their_own_column_and_never_meet_a_stand_in():
    built = table(tables.published, "cgfn_published", small_results(datasets=["bbc", "reuters_r8_top4"]))
    assert "| CGFN | 91.0 ± 1.0 | 95.8ᵃ |" in built.render("md") and built.footnote == "ᵃFrom the CGFN paper."
    assert {row["dataset"] for row in built.data} == {"bbc"}


def test_a_claim_is_tested_against_the_best_rival():
    found = small_results(lambda cell, seed: {"nmi": {"kmeans": 80, "lda": 50, "cgfn": 85}[cell.name] + seed / 10})
    lead, _, size, _ = table(claims, "cgfn_claims", found).data
    assert (lead["than"], lead["difference"], lead["verdict"]) == ("k-means", pytest.approx(5), "holds")
    assert (lead["test"], size["margin"], size["verdict"]) == ("Welch", 11.73, "fails")


def test_a_small_steady_gain_from_a_shared_start_holds_on_each_dataset_and_on_all():
    def outcome(cell, seed):
        return {"acc": 50 + 10 * seed + (1 + seed / 10) * (cell.name == "cgfn")}

    found = results(plan(methods=["cgfn", "cgfn_c"]), "documents", outcome)
    tests = [row for row in table(claims, "cgfn_claims", found).data if row["metric"] == "acc"]
    assert [(row["test"], row["verdict"]) for row in tests] == [("paired", "holds")] * 4 + [("combined", "holds")]
    assert (tests[-1]["dataset"], tests[-1]["difference"]) == ("all", pytest.approx(1.1))


def test_what_was_not_run_is_left_out_with_all_that_is_said_of_it():
    def keep(run):
        seeds = {("hapl", "tweet"): 3, ("hapl", "agnews"): 1, ("rstc", "tweet"): 2}
        return run.seed < seeds.get((run.method, run.dataset), 0)

    built = table(tables.scores, "hapl_table3", only(results(plan(), "short_texts"), keep))
    (panel,) = built.panels
    assert [title for title, _ in panel.groups] == ["", "AgNews", "Tweet"]
    assert [[row[at].text for at in (0, 3, 6)] for row in panel.sections[""]] == [["RSTC", "", "2"], ["HAPL", "1", "3"]]
    assert "1–3 seeds (n)" in built.caption and "left out: 6 methods and 6 datasets." in built.caption
    assert "RSTC+" not in built.render("md") and "Not in the paper" not in built.render("md")


def test_a_caveat_on_the_encoder_is_kept_in_place_of_its_folder():
    caveat = "the paper's encoder with its weights rounded to 7 bits"
    changed = plan(preset="paper", method_settings={"hapl": {"encoder": "/some/folder"}})
    found = results(changed, "short_texts", lambda cell, seed: {"caveats": [caveat]} if cell.name == "hapl" else {})
    for name in ("hapl_table2", "hapl_training", "hapl_figure8"):
        exhibit = found.report.exhibits[name]
        text = Caption(exhibit, found, marking=exhibit.is_table).text
        assert caveat in text and "fine-tuned encoder" in text.lower() and "folder" not in text


def test_a_users_corpus_gets_a_plain_comparison():
    own = plan(corpora={"mine": {"path": ROOT / "config/examples/tickets.csv"}}, methods=["kin", "hapl", "ot_ma"])
    (report,) = own.reports.values()
    assert {exhibit.kind for exhibit in report.exhibits.values()} == {"statistics", "scores", "settings", "maps"}
    (panel,) = table(tables.scores, "comparison_scores", results(own, "comparison")).panels
    assert [row[0].text.rstrip("†‡§") for row in panel.sections[""]] == ["kin (ours)", "HAPL", "OT-MA"]


def test_a_legend_of_long_names_stays_within_its_figure():
    found = results(plan(preset="demo"), "short_texts")
    names = {"class_names": [f"a long name of class {n}" for n in range(6)], "classes": list(range(6))}
    found.maps = {key: one.model_copy(update=names | {"x": range(6), "y": range(6)}) for key, one in found.maps.items()}
    figure = figures.maps(found.report.exhibits["hapl_figure4"], found)
    figure.draw_without_rendering()
    box = figure.legends[0].get_window_extent()
    assert 0 <= box.x0 < box.x1 <= figure.bbox.width


@pytest.mark.parametrize(("alone", "expected"), [(True, "timed alone"), (False, "Other jobs may have run")])
def test_the_caption_of_times_says_whether_other_jobs_ran(alone, expected):
    found = results(plan(methods=["hapl", "pota"]), "short_texts", lambda cell, seed: {"alone": alone})
    assert expected in Caption(found.report.exhibits["hapl_figure9"], found).text


def test_a_strategy_that_did_not_run_has_no_bar_and_says_so():
    found = results(plan(), "short_texts", no_translation)
    axis = figures.bars(found.report.exhibits["hapl_figure5"], found).axes[0]
    assert [label.get_text() for label in axis.get_yticklabels()].index("bt0.1") == 3
    assert (len(axis.patches), axis.patches[3].get_width(), axis.texts[3].get_text()) == (10, 0, "not run")


def test_a_sweep_compares_like_seeds_with_like():
    found = results(plan("documents"), "documents", lambda cell, seed: {"acc": 90 - 10 * seed})
    axis = figures.sweeps(found.report.exhibits["cgfn_sensitivity"], found).axes[0]
    assert list(axis.lines[0].get_ydata()) == [90] * 5


def test_captions_say_what_a_reader_must_know_and_settings_have_their_own_table(written):
    documents, short = ((written / f"tables/{paper}_table2.md").read_text() for paper in ("cgfn", "hapl"))
    assert "arXiv-3 stands in for the paper's Abstract" in documents and "epochs" not in documents
    assert "| SEDCN | epochs 150 (300) |" in (written / "tables/cgfn_settings.md").read_text()
    for row, remark in [
        ("HAPL", "Our reconstruction"),
        ("HAPL", "Designed with labels in view"),
        ("SCCL", "Frozen encoder all-MiniLM-L6-v2"),
        ("TF-IDF", "Word counts only"),
    ]:
        mark = short[short.index(remark) - 1]
        assert mark in re.search(rf"\| {row}(\W*) \|", short)[1] and "| STC2-LPI |" in short
    assert "left out: bt0.1" in (written / "figures/hapl_figure5.txt").read_text()


def test_no_caption_has_over_100_words_and_every_table_has_a_label(written):
    for path in written.glob("tables/*.tex"):
        caption, label = re.search(r"\\caption\{(.*)\}\\label\{(.*)\}", path.read_text()).groups()
        assert len(caption.split()) <= 100 and label == f"tab:{path.stem}"
    assert max(len(path.read_text().split()) for path in written.glob("figures/*.txt")) <= 100


def test_every_exhibit_is_on_the_page_and_text_stays_text(written):
    page = (written / "index.html").read_text()
    stems = {path.stem for path in written.glob("*/*")}
    assert stems >= {f"hapl_figure{number}" for number in range(2, 10)} | {"cgfn_figure3", "cgfn_table1", "hapl_table3"}
    assert all(f'<section id="{stem}">' in page for stem in stems)
    assert "&lt;model&gt;" in page and "<model>" not in page
    assert all(list(csv.DictReader(path.read_text().splitlines())) for path in written.glob("tables/*.csv"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_alone_and_fits_a_two_column_paper(written, tmp_path):
    body = "".join(rf"\input{{{path}}}\clearpage" for path in sorted(written.glob("tables/*.tex")))
    packages = r"\usepackage[a4paper,margin=25mm]{geometry}\usepackage{booktabs,graphicx}"
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass[twocolumn]{{article}}{packages}\begin{{document}}{body}\end{{document}}"
    )
    for path in (written / "tables/hapl_table2.tex", tmp_path / "paper.tex"):
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", path], cwd=tmp_path, capture_output=True
        )
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0 and "Overfull" not in log and "too large" not in log, log[-2500:]
