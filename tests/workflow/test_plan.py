import pytest

from tests.project import ROOT, plan
from textkin.encoders.choice import SMALL_ENCODER, encoder_name
from textkin.errors import TextkinError
from textkin.methods.registry import METHODS, create
from textkin.workflow import plan as planning
from textkin.workflow.layout import Layout

TICKETS = {"path": ROOT / "config/examples/tickets.csv", "label_column": "label"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"dataset": ["bbc"]}, "setting 'dataset'. Did you mean 'datasets'"),
        ({"datasets": ["bbc_sport"]}, "Did you mean 'bbcsport'"),
        ({"methods": ["k-means"]}, "Did you mean 'kmeans'"),
        ({"preset": "Demo"}, "Did you mean 'demo'"),
        ({"seeds": 0}, "seeds: Input should be greater than 0"),
        ({"method_settings": {"cgfm": {}}}, "Did you mean 'cgfn'"),
        ({"method_settings": {"cgfn": {"alpah": 1}}}, "Did you mean 'alpha'"),
        ({"method_settings": {"cgfn": {"alpha": -1}}}, "alpha: Input should be greater"),
        ({"corpora": {"mine": {"path": "absent.csv", "n_clusters": 2}}}, "no file or folder"),
        ({"corpora": {"mine": TICKETS | {"shards": 0}}}, "shards: .*greater than 0"),
        ({"corpora": {"../up": TICKETS}}, "only letters and digits"),
        ({"corpora": {"bbc": TICKETS}}, "name of a benchmark set"),
    ],
)
def test_bad_settings_name_the_cause_and_the_remedy(settings, message):
    with pytest.raises(TextkinError, match=message):
        plan(**settings)


def test_values_that_arrive_as_strings_are_converted():
    found = plan(
        datasets="bbc",
        methods="cgfn, kmeans",
        seeds="2",
        method_settings={"cgfn": {"detach_targets": "true", "alpha": "1e-5"}},
    )
    cell = found.cells["bbc", "cgfn"]
    assert (cell.seeds, cell.method.detach_targets, cell.method.alpha, len(found.cells)) == (2, True, 1e-5, 2)


def test_settings_are_checked_together_with_the_presets():
    assert (
        plan(methods=["hapl"], method_settings={"hapl": {"max_steps": 300}}).cells["tweet", "hapl"].method.max_steps
        == 300
    )


@pytest.mark.parametrize(("gpu", "preset"), [(True, "paper"), (False, "cpu")])
def test_the_default_preset_follows_the_machine(gpu, preset, monkeypatch):
    monkeypatch.setattr(planning, "has_usable_gpu", lambda: gpu)
    assert plan(preset=None).preset_name == preset


def test_the_paper_preset_has_every_method_unreduced_with_ten_seeds():
    found = plan(preset="paper")
    assert {name for _, name in found.cells} >= set(METHODS)
    assert len(found.datasets) == 12
    assert {cell.seeds for cell in found.cells.values()} == {10}
    assert not any(cell.paper_settings for cell in found.cells.values())
    assert found.cells["tweet", "hapl"].method == create("hapl")


def test_the_cpu_preset_compares_on_one_encoder_with_one_setting_for_all_short_texts():
    cells = [cell for cell in plan("short_texts").cells.values() if "~" not in cell.name]
    assert len({(cell.name, cell.method) for cell in cells}) == len({cell.name for cell in cells})
    encoders = {getattr(cell.method, "encoder", "auto") for cell in cells if cell.name != "sbert_distilbert"}
    assert {encoder_name(name, []) for name in encoders} == {SMALL_ENCODER}


def test_the_papers_own_rates_and_vocabularies_apply_to_its_datasets_only():
    cells = plan("documents").cells
    found = [cells[name, "cgfn"].method for name in ("bbc", "bbcsport", "reuters_r8_top4")]
    assert [(one.learning_rate, one.max_terms) for one in found] == [(5e-4, 10_000), (1e-3, 4613), (1e-3, 2000)]


@pytest.mark.parametrize(
    ("settings", "cells"),
    [
        ({"datasets": ["bbc", "tweet"], "methods": ["kmeans", "hapl"]}, "bbc/kmeans bbc/hapl tweet/kmeans tweet/hapl"),
        ({"methods": ["lda"]}, "bbc/lda bbcsport/lda arxiv_abstracts3/lda reuters_r8_top4/lda"),
        ({"datasets": ["reuters10k"], "methods": ["cgfn"]}, "reuters10k/cgfn"),
        ({"corpora": {"abstract": TICKETS}, "methods": ["cgfn", "sbert"]}, "abstract/cgfn abstract/sbert"),
        ({"preset": "demo", "methods": ["vgae", "pota"]}, "demo_tickets/vgae demo_tickets/pota"),
    ],
)
def test_narrowing(settings, cells):
    assert {"/".join(key) for key in plan(**settings).cells} == set(cells.split())


@pytest.mark.parametrize("preset", ["demo", "cpu"])
def test_without_a_gpu_no_preset_fine_tunes(preset):
    cells = plan(preset=preset, methods=list(METHODS)).cells.values()
    assert not any(getattr(cell.method, "finetune", False) for cell in cells)


@pytest.mark.parametrize("preset", ["demo", "cpu", "paper"])
def test_only_the_method_named_as_ours_has_our_start(preset):
    cells = plan(preset=preset, methods=list(METHODS), variants=True).cells.values()
    assert {cell.name for cell in cells if getattr(cell.method, "first_labels", "") == "neighbours"} == {
        "hapl_neighbours"
    }


def test_a_sweeps_default_value_reuses_the_main_run():
    arms = plan().reports["documents"].exhibits["cgfn_sensitivity"].arms
    assert [arm.runs["bbcsport"] for arm in arms[2:4]] == ["cgfn~neighbours-25", "cgfn"]


def test_quick_seeds_share_a_job():
    cells = plan(datasets=["bbc"], seeds=12).cells
    assert cells["bbc", "kmeans"].blocks == ["0-9", "10-11"]
    assert len(cells["bbc", "cgfn"].blocks) == 12


def test_a_narrowed_run_cannot_become_the_reference():
    with pytest.raises(TextkinError, match="complete runs only"):
        Layout(plan(seeds=1), ROOT / "scripts").complete_results()


@pytest.mark.parametrize("preset", ["demo", "cpu", "paper"])
def test_all_methods_in_a_table_have_the_same_three_or_more_seeds(preset):
    found = plan(preset=preset)
    tables = [one for report in found.reports.values() for one in report.exhibits.values() if one.is_table]
    (seeds,) = {found.cells[cell].seeds for table in tables for arm in table.arms for cell in arm.runs.items()}
    assert seeds >= 3


def test_the_demo_has_no_comparison_with_one_side():
    exhibits = plan(preset="demo").reports["short_texts"].exhibits
    assert "hapl_figure8" in exhibits and not {"hapl_figure6", "hapl_figure7", "hapl_published"} & set(exhibits)


def test_only_the_runs_of_the_figure_of_times_are_timed_alone():
    found = plan()
    bars = {cell for arm in found.reports["short_texts"].exhibits["hapl_figure9"].arms for cell in arm.runs.items()}
    assert {cell for cell in found.cells if found.timed_alone(*cell)} == bars
