from db.known.full_forms import stated_full_forms
from db.known.glossaries import attach_pairs, detach_glossary
from tests.support import add


def test_a_short_form_is_found_in_any_script_among_labels_and_attached_glossaries(project):
    add(project, "全称,简称\n青禾醫院,青醫\n青禾大学,青大\n")
    attach_pairs(project, "old.csv", [("青山医馆", "青医")])
    detach_glossary(project, "old.csv")
    attach_pairs(project, "ours.csv", [("青海醫學院", "青醫"), ("青禾医院", "青医"), ("青禾诊所", None)])
    found, nothing = stated_full_forms(project, ["青医", "青诊"])
    assert [(each.full_form, each.kind) for each in found] == [
        ("青禾醫院", "project"),
        ("青海醫學院", "glossary"),
    ]
    assert nothing == []
