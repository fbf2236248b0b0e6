import time

from checks.reporting import terminal


def test_a_long_run_whose_output_is_piped_writes_a_line_now_and_then(capsys, monkeypatch):
    monkeypatch.setattr(terminal, "SECONDS_BETWEEN_LINES", 0.01)
    written = ""
    with terminal.progress("Judging") as advance:
        advance(1200, 3400)
        while written.count("Judging: 1,200 of 3,400, after ") < 2:
            time.sleep(0.01)
            out, errors = capsys.readouterr()
            written += errors
            assert out == ""


def test_a_short_run_writes_none(capsys, monkeypatch):
    monkeypatch.setattr(terminal, "SECONDS_BETWEEN_LINES", 3600)
    with terminal.progress("Judging") as advance:
        advance(1, 2)
    assert capsys.readouterr() == ("", "")
