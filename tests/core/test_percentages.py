from core.percentages import percent, show_percent


def test_a_share_is_rounded_once_and_a_half_goes_up():
    assert [show_percent(percent(*each)) for each in ((208, 3035), (1, 16), (0, 0))] == ["6.9%", "6.3%", "–"]
