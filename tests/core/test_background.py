import sys
import threading
from itertools import count

import pytest

from core.background import made_ahead


def test_items_come_in_order_and_an_error_comes_in_its_turn():
    seen = []
    with pytest.raises(ZeroDivisionError), made_ahead(6 // each for each in (1, 2, 3, 0, 6)) as items:
        seen.extend(items)
    assert seen == [6, 3, 2]


def test_leaving_early_stops_the_thread():
    before = threading.active_count(), sys.getswitchinterval()
    with made_ahead(count()) as items:
        assert next(items) == 0
    assert (threading.active_count(), sys.getswitchinterval()) == before
