from core.rules import Rules
from db.lifecycle.opening import open_project
from db.queries.breaches import flagged_terms
from db.store.settings import change_rules
from db.team.packages import make_packages
from tests.support import add, fill_with, label, merge_in


def test_a_merge_counts_the_duplicates_that_its_packages_could_not_see(project, tmp_path):
    add(
        project,
        "全称\t简称\n臺灣大學\t臺大、灣大\n办公自动化\tNULL\n东北大学\t\n台中大学\t\n云计算\t\n南京大学\t\n",
    )
    [path] = make_packages(project, tmp_path, "a")
    add(project, "北京大学")
    fill_with(project, {"北京大学": "北大"})
    with open_project(path) as package:
        for text, answer in {
            "东北大学": "北大",
            "台中大学": "台大",
            "云计算": None,
            "南京大学": "南大",
        }.items():
            label(package, text, answer)

    without_rule = merge_in(project, path, preview=True)
    assert without_rule.duplicates == 0 and "share" not in without_rule.summary()
    change_rules(project, Rules(unique=True))
    assert "against the list's rules: 4" in merge_in(project, path, preview=True).summary()
    assert merge_in(project, path).duplicates == len(flagged_terms(project)) == 4
