import re
import threading

from support import cli, wait_until

from nanospec.cli import progress as display
from nanospec.core import progress


def test_a_log_gets_a_line_now_and_then_even_from_a_silent_step(monkeypatch, capsys):
    monkeypatch.setattr(display, "FIRST_LINE_SECONDS", 0.01)
    monkeypatch.setattr(display, "NEXT_LINE_SECONDS", 0.01)
    printed = []

    def has_said(text, times):
        printed.append(capsys.readouterr())
        return len(re.findall(rf"(?m)^\[0:\d\d\] {text}$", "".join(each.err for each in printed))) >= times

    with display.live_progress():
        wait_until(lambda: has_said("Working", 1), 20)
        with progress.step("Building", 1200) as advance, progress.step("Installing Java"):
            advance(3)
            wait_until(lambda: has_said("Building 3/1,200 > Installing Java", 2), 20)
    assert not any(each.out for each in printed)


def test_a_long_step_says_how_much_time_is_left(monkeypatch):
    monkeypatch.setattr(display.time, "monotonic", lambda: 130.0)
    assert str(display._Step("Pooling", 5000, done=1000, start=100.0)) == "Pooling 1,000/5,000, about 2:00 left"


def test_a_quick_command_prints_no_line_and_leaves_no_thread():
    threads = set(threading.enumerate())
    assert cli("rules").err == ""
    assert set(threading.enumerate()) <= threads
