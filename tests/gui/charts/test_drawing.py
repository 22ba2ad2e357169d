from xml.etree import ElementTree

import pytest
from pyqtgraph import LabelItem
from PySide6.QtGui import QImage

from core.analysis.charts import Figure, LineChart, TableChart, share_bar
from core.analysis.scope import Scope
from gui.charts.panel import ChartPanel
from gui.charts.plot import Plot
from gui.common.theme import apply_theme


def test_a_saved_table_is_whole_and_titled_with_its_filter_and_has_no_controls(qapp, tmp_path):
    rows = [[Figure(f"<行{number}>"), share_bar(208, 3035)] for number in range(30)]
    panel = ChartPanel()
    panel.present(
        Scope(frozenset(), "类别 = 医学").titled(TableChart("Kept", "A note.", ["Row", "Share"], rows))
    )
    panel.save(tmp_path / "a.svg")
    text = "".join(map(str.strip, ElementTree.parse(tmp_path / "a.svg").getroot().itertext()))
    assert all(each in text for each in ("Kept", "类别", "<行29>", "6.9%"))
    assert "Show more" not in text


def test_a_saved_plot_is_light_in_a_dark_window_and_has_300_dots_an_inch(qapp, tmp_path):
    apply_theme(qapp, "dark")
    try:
        panel = ChartPanel()
        panel.present(LineChart("Curve", "", "x", "y", {"one": [(1, 1), (2, 3)]}))
        for name in ("a.png", "a.pdf"):
            panel.save(tmp_path / name)
    finally:
        apply_theme(qapp, "light")
    image = QImage(str(tmp_path / "a.png"))
    middle = {image.pixelColor(image.width() // 2, y).name() for y in range(image.height())}
    assert (round(image.dotsPerMeterX() * 0.0254), {"#ffffff", "#0072b2"} <= middle) == (300, True)
    assert "#1f252d" not in middle
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("name", ["Most uncertain first", "类别 = 医学、" * 20])
def test_a_long_legend_stays_inside_the_plot(qtbot, name):
    plot = Plot()
    qtbot.addWidget(plot)
    plot.present(LineChart("Curve", "", "x", "y", {f"{name} {n}": [(1, 1), (2, n)] for n in range(5)}))
    plot.show()
    for width in (900, 500):
        plot.setFixedWidth(width)
        qtbot.wait(20)
        parts = plot.getPlotItem().vb, *(each for each in plot.scene().items() if isinstance(each, LabelItem))
        assert max(each.sceneBoundingRect().right() for each in parts) <= width


def test_a_figure_for_a_paper_has_no_title_or_note_but_says_if_it_is_cut(qapp, tmp_path):
    panel = ChartPanel()
    panel.present(TableChart("Kept", "A note.", ["Row"], [[Figure(f"行{number}")] for number in range(201)]))
    panel.save(tmp_path / "a.svg", captioned=False)
    text = "".join(map(str.strip, ElementTree.parse(tmp_path / "a.svg").getroot().itertext()))
    assert [each in text for each in ("Kept", "A note.", "行199", "200 of 201")] == [False, False, True, True]
