import pytest

from core.chinese import simplified
from core.terms import Form
from db.learning.suggesting import current_suggester
from db.lifecycle.opening import open_project
from db.store.settings import change_settings
from db.transfer.exporting import export_terms
from tests.support import add, as_tsv, brand_labels

BRANDS = {simplified(text): simplified(answer) for text, answer in brand_labels().items()}
TEXTS = list(BRANDS)


def test_every_page_and_export_follows_the_labels_with_no_retraining(user, tmp_path):
    user.start_with("\n".join(["全称", *TEXTS]), retrain_after=50)
    user.settle()
    for _card in range(10):
        user.press("X 1 2 Return")
        user.settle()
    user.press("L")
    user.settle()
    text, best = user.on_card, user.session.card.candidates[0]
    assert best.abbreviation == BRANDS[text]

    user.press("Ctrl+2")
    user.settle()
    user.page.view.selectRow(TEXTS.index(text))
    user.settle()
    in_table = user.page.terms.row_at(TEXTS.index(text)).prediction
    assert (in_table.abbreviation, in_table.confidence) == (
        BRANDS[text],
        pytest.approx(best.probability, abs=1e-4),
    )
    in_detail = user.page.detail.candidates.text().splitlines()[0]
    assert f"{best.probability:.0%}" in in_detail and BRANDS[text] in in_detail

    user.press("Ctrl+3")
    user.page.input.setPlainText(text)
    user.settle()
    assert user.page.table.cell(0, 1).text().splitlines()[0] == in_detail

    with open_project(user.project.location) as elsewhere:
        [[theirs]] = current_suggester(elsewhere).predict([Form(text)], 1)
        export_terms(elsewhere, tmp_path / "out.csv", predictions=True)
    assert theirs.probability == pytest.approx(best.probability, abs=1e-4)
    [line] = [
        each for each in (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() if each.startswith(text)
    ]
    assert f",{BRANDS[text]}," in line


def test_the_grid_does_not_give_a_teammates_answer_away(user):
    user.start_with("全称\n中国科学技术协会\n", retrain_after=50)
    change_settings(user.project, votes_needed=2)
    add(user.project, as_tsv({"中国科学技术协会": "国术会", "中國科學技術協會": "國術會"}), "teammate")
    user.settle()
    user.press("R")
    assert [simplified(row.answer)[-2:] for row in user.page.grid_face.view.rows] == ["科协", "科协"]
