from textkin import progress


def test_a_log_gets_a_line_a_stage_and_few_more_in_a_days_work(monkeypatch):
    clock, lines = [0.0], []
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    with progress.displaying(progress.Lines(lines.append)):
        for _ in progress.reporting(range(8640), "Assigning"):
            list(progress.reporting([1], "Embedding"))
            clock[0] += 10
    assert lines[:3] == ["Assigning", "Embedding", "Assigning: 0%"] and 10 < len(lines) < 25
    assert lines.count("Embedding") == 1
