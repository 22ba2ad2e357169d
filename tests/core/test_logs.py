from core import logs
from core.preferences import home


def test_the_log_holds_the_newest_errors_and_stays_small(monkeypatch):
    monkeypatch.setattr(logs, "MAX_LOG_BYTES", 1000)
    for number in range(30):
        try:
            raise ValueError(f"第{number}个 100% \ud800")
        except ValueError as error:
            assert "errors.log" in logs.message_for(error)
    newest = (home() / "errors.log").read_text("utf-8")
    assert "Traceback" in newest and "ValueError: 第29个 100%" in newest
    assert [path.stat().st_size < 1100 for path in home().glob("errors.log*")] == [True, True]
