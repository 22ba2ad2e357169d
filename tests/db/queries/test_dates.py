from db.queries.browse import OwnColumn
from db.queries.conditions import parse_condition
from tests.support import add, texts

SHEET = """全称\t简称\t日期
北京大学\t北大\t2020/10/1
清华大学\t\t2020/9/30
南京大学\t\t2020年1月5日
武汉大学\t\t2020-01-05 08:30:00
浙江大学\t\t2019.12.31
中山大学\t\t２０２０年２月
四川大学\t\t2019年
复旦大学\t\t不详
"""


def found(project, condition):
    return {text[:2] for text in texts(project, conditions=(parse_condition(condition, ["日期"]),))}


def test_dates_sort_by_time_however_they_are_written(project):
    add(project, SHEET)
    in_order = [text[:2] for text in texts(project, sort=OwnColumn("日期"))]
    assert in_order == "四川 浙江 南京 武汉 中山 清华 北京 复旦".split()


def test_dates_compare_by_time_however_they_are_written(project):
    add(project, SHEET)
    assert found(project, "日期>=2020-09-30") == {"北京", "清华"}
    assert found(project, "日期=2020/1/5") == {"南京"}
    assert found(project, "日期<2020") == {"浙江", "四川"}
    assert found(project, "日期>2020年9月") == {"北京", "清华"}
    assert found(project, "日期~2020/") == {"北京", "清华"}
