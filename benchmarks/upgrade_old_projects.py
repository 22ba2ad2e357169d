"""Makes projects with an earlier release, for benchmarks.upgrade. It imports that release's modules.

PYTHONPATH=RELEASE python benchmarks/upgrade_old_projects.py FOLDER EMPTY_DATABASE QUERY

It writes main.jiancheng, package.jiancheng and the database. expected.json has what the release itself gets
from them: QUERY's rows after a merge and after each undo and redo, a segmenter's words and models' scores.
"""

import json
import shutil
import sys
from itertools import product
from pathlib import Path

from xlsxwriter import Workbook

from core.version import VERSION

IS_FIRST_RELEASE = VERSION == "0.1.0"
if IS_FIRST_RELEASE:
    from core.formats.table import open_table
    from core.scoring import evaluate
    from db.copying import copy_project
    from db.importing import import_table
    from db.incoming import read_incoming
    from db.merging import merge
    from db.opening import create_project, open_project
    from db.packages import make_packages
    from db.project import Project
    from db.queueing import Order, next_terms, write_bookmark
    from db.schema import terms
    from db.segmenting import train_and_keep
    from db.settings import change_settings
    from db.suggesting import refresh_suggestions
    from db.terms import finished_terms, read_terms
    from db.training import retrain

    from db import labelling, models, steps
else:
    from core.formats.term_lists.reading import read_term_list as open_table
    from core.models.scoring import evaluate
    from db.documents import library, review
    from db.history import undo as steps
    from db.history.terms import finished_terms, read_terms
    from db.known import glossaries
    from db.labelling import decisions as labelling
    from db.labelling import tidying
    from db.labelling.queues import Order, next_terms, write_bookmark
    from db.learning import model_files
    from db.learning import stored_models as models
    from db.learning.predictions import refresh_suggestions
    from db.learning.segmenters import train_and_keep
    from db.learning.training import retrain
    from db.lifecycle.copying import copy_project
    from db.lifecycle.opening import create_project, open_project
    from db.store.project import Project
    from db.store.schema import terms
    from db.store.settings import change_settings
    from db.team.columns import choose_team_columns
    from db.team.incoming import read_incoming
    from db.team.merging import merge
    from db.team.packages import make_packages
    from db.transfer.importing import import_table

_PLACES = ("北京", "南京", "天津", "上海", "武汉", "西安", "成都", "重庆", "长沙", "沈阳", "兰州", "昆明")
_FIELDS = ("工业", "农业", "师范", "医科", "交通", "财经", "科技", "林业", "海洋", "民族", "政法", "邮电")
_PAIRS = list(product(_PLACES, _FIELDS))
_DEFINED = {
    "青禾师范大学": "青禾师大",
    "白沙港务管理局": "白沙局",
    "远帆物流集团": "远帆",
    "青禾市轨道交通集团": "青禾轨交",
}


def _id(project: Project, text: str) -> int:
    with project.read() as connection:
        return connection.execute(terms.select().where(terms.c.text == text)).one().id


def _label(project: Project, text: str, *answers: str | None, overrule: bool = False, **context) -> None:
    labelling.decide(project, [labelling.Decision(_id(project, text), answers, **context)], overrule)


def _import(project: Project, path: Path, text: str, encoding: str = "utf-8") -> None:
    path.write_text(text, encoding)
    import_table(project, open_table(path))


def _import_sheets(project: Project, folder: Path) -> None:
    with Workbook(folder / "术语.xlsx") as book:
        sheet = book.add_worksheet("术语")
        rows = [("全称", "简称", "地区", "次数")]
        rows += [(f"{a}{b}大学", f"{a[0]}{b[0]}大", a, count) for count, (a, b) in enumerate(_PAIRS)]
        rows += [(f"{a}{b}", "无", a) for a, b in _PAIRS[::2]] + [
            ("臺灣大學", "臺大、台大"),
            ("云计算", "待定"),
        ]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    import_table(project, open_table(folder / "术语.xlsx"))
    waiting = [f"{a}{b}学院,=1+1" for a, b in _PAIRS[:30]]
    _import(project, folder / "待标.csv", "\n".join(["全称,备注", *waiting, "贵阳音乐太学,"]), "gbk")
    _import(project, folder / "pku.txt", "环评: 环境/n 影响/vn 评价/vn\nn: 日内瓦/ns 协议/n\n")
    _import(project, folder / "撤销.txt", "撤销的术语\n也被撤销\n")
    steps.undo(project)


def _train(project: Project, folder: Path) -> None:
    (folder / "分词.txt").write_text("".join(f"{a} {b} 大学 很 好\n" for a, b in _PAIRS), "utf-8")
    retrain(project, "blstm", "none")
    change_settings(project, segmenter=train_and_keep(project, folder / "分词.txt", "crf", [], "院校"))
    compared = retrain(project, "crf", "general").model
    models.activate_model(project, retrain(project, "ranker").model)
    change_settings(project, compared_model=compared.id, guidelines="取最常用的简称。", blind_share=10)
    refresh_suggestions(project)


def _judge(project: Project) -> None:
    checksum = models.active_model(project).checksum
    _label(project, "北京工业学院", "北工院", "北工", shown=labelling.Shown("北工院", checksum), seconds=1.5)
    _label(project, "北京农业学院", None, shown=labelling.Shown("北农院", checksum, blind=True))
    _label(project, "北京师范学院", "BNC")
    labelling.accept_predictions(project, [_id(project, "北京医科学院")])
    labelling.defer(project, [_id(project, "北京交通学院")])
    labelling.clear_labels(project, [_id(project, "昆明邮电大学")])
    labelling.set_note(project, _id(project, "北京工业学院"), "两种都常见")
    _label(project, "贵阳音乐太学", "贵音")
    labelling.correct_term(project, _id(project, "贵阳音乐太学"), "贵阳音乐大学", ["贵阳", "音乐", "大学"])


def _use_what_format_2_added(project: Project, folder: Path) -> None:
    for name in ("院内术语表", "弃用的术语表"):
        glossaries.attach_pairs(project, name, [("天津工业学院", "天工院"), (name, None)])
    glossaries.detach_glossary(project, "弃用的术语表")
    sentences = [f"本办法由{term}（以下简称{short}）负责解释。" for term, short in _DEFINED.items()]
    (folder / "办法.txt").write_text("\n".join(sentences[:-1]) + "南京师范学院另行规定。", "utf-8")
    (folder / "通知.md").write_text(sentences[-1], "utf-8")
    library.add_documents(project, [folder / "办法.txt", folder / "通知.md"])
    first, second, *_rest = review.waiting_pairs(project)
    review.accept(project, first)
    review.reject(project, second)
    library.remove_documents(project, library.documents_named(project, ["通知.md"]))
    _label(project, "南京海洋学院", "南海院", tags=("PSPSSP",), seconds=2.0)
    tidying.set_cells(project, [_id(project, "北京工业大学")], "地区", "华北")
    tidying.remove_terms(project, [_id(project, "南京民族学院")])
    _import(project, folder / "异体.txt", "台湾大学\n")
    tidying.join_terms(project, {_id(project, "臺灣大學"): [_id(project, "台湾大学")]})
    choose_team_columns(project, ["备注"])
    with create_project(folder / "lender.jiancheng") as lender:
        _import(lender, folder / "借用.txt", "".join(f"{a}{b}局\t{a[0]}{b[0]}局\n" for a, b in _PAIRS[:60]))
        models.activate_model(lender, retrain(lender, "ranker").model)
        model_files.export_model(lender, folder / "借用.jcmodel")
    own = models.active_model(project)
    model_files.import_model(project, folder / "借用.jcmodel")
    models.activate_model(project, own)


def _work_on(package: Path) -> None:
    with open_project(package) as project:
        first, second, third, fourth = read_terms(project, next_terms(project, Order.IMPORTED, 4))
        _label(project, first.text, first.text[::2])
        _label(project, second.text, None)
        labelling.defer(project, [third.id])
        labelling.set_note(project, third.id, "要查")
        _label(project, fourth.text, fourth.text[:2])
        steps.undo(project)


def _merge_and_rule(project: Project, folder: Path) -> None:
    disputed = ["南京工业大学", "南京农业大学", "南京师范大学"]
    for name in ("second", "third"):
        with create_project(folder / f"{name}.jiancheng", "none", name) as other:
            _import(other, folder / f"{name}.txt", "\n".join([*disputed, "同事的术语"]))
            for text in disputed if name == "second" else disputed[2:]:
                _label(other, text, text[2::2] if name == "second" else text[:3])
        merge(project, [read_incoming(folder / f"{name}.jiancheng")])
        if name == "second":
            for text in disputed[1:]:
                _label(project, text, text[::2], overrule=True)


def _rows(project: Project, query: str) -> list[list]:
    with project.read() as connection:
        return [list(row) for row in connection.exec_driver_sql(query)]


def _what_the_release_gets(location: str | Path, scratch: Path, package: Path, query: str) -> dict:
    """Score the models, merge the package, and undo and redo every step. The changes go to copies."""
    scratch.mkdir()
    with open_project(location) as project:
        for name in ("walked", "merged"):
            copy_project(project, scratch / name)
        annotator = project.annotator
        found = {"annotator": annotator, "right": {}, "words": {}}
        test = [term.example for term in finished_terms(project) if term.split == "test"]
        for info in models.list_models(project):
            found["right"][info.id] = evaluate(models.load_model(project, info), test).right
        for each in models.list_segmenters(project):
            words = models.load_project_segmenter(project, each).cut("长沙海洋大学很好")
            found["words"][each] = [word.text for word in words]
    with open_project(scratch / "merged", annotator) as project:
        merge(project, [read_incoming(package)])
        found["merged"] = _rows(project, query)
    with open_project(scratch / "walked", annotator) as project:
        found["walk"] = []
        for move in (steps.redo, steps.undo, steps.redo):
            while move(project):
                found["walk"].append(_rows(project, query))
    return found


def main(folder: Path, database: str, query: str) -> None:
    package = folder / "package.jiancheng"
    with create_project(folder / "main.jiancheng") as project:
        _import_sheets(project, folder)
        _train(project, folder)
        _judge(project)
        if not IS_FIRST_RELEASE:
            _use_what_format_2_added(project, folder)
        choices = {} if IS_FIRST_RELEASE else {"checks": 2, "limit": 16}
        [made, _other] = make_packages(project, folder / "packages", ["first", "fourth"], 20, **choices)
        _work_on(shutil.move(made, package))
        _merge_and_rule(project, folder)
        for text in ("南京工业学院", "南京农业学院"):
            _label(project, text, text[::2])
        for move in (steps.undo, steps.undo, steps.redo):
            move(project)
        write_bookmark(project, {"term": _id(project, "南京农业学院")})
        copy_project(project, database)
    with open_project(database, "second") as colleague:
        [held, _next] = read_terms(colleague, next_terms(colleague, Order.IMPORTED, 2))
        _label(colleague, held.text, held.text[:2])
    expected = {
        name: _what_the_release_gets(location, folder / f"scratch-{name}", package, query)
        for name, location in (
            ("file", folder / "main.jiancheng"),
            ("package", package),
            ("server", database),
        )
    }
    (folder / "expected.json").write_text(json.dumps(expected))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
