import pytest

from core.documents.definitions import finder
from core.documents.definitions.finder import find_definitions, mine_document
from core.documents.definitions.local_names import is_local
from core.documents.document import Document, search_key


def pairs(text):
    found = (each for each in find_definitions(text) if not each.is_cover)
    return "; ".join(f"{each.full_form} {each.abbreviation}{'*' * each.is_local}" for each in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "公司、青禾乳业\t指\t青禾乳业股份有限公司",
            "青禾乳业股份有限公司 公司*; 青禾乳业股份有限公司 青禾乳业",
        ),
        ("3\t远帆有限\t指\t远帆物流有限公司，系本公司前身", "远帆物流有限公司 远帆有限"),
        ("白沙港务 指 发行人控股子公司，海州白沙港务有限公司（原白沙码头）", "海州白沙港务有限公司 白沙港务"),
        ("星河投资\n指\n海州星河投资中心（有限合伙）", "海州星河投资中心（有限合伙） 星河投资"),
        ("《证券法》\t指《中华人民共和国证券法》", "中华人民共和国证券法 证券法"),
        ("人民银行/人行\t指\t中国人民银行", "中国人民银行 人民银行; 中国人民银行 人行"),
        ("國家發改委\t指\t國家發展和改革委員會", "國家發展和改革委員會 國家發改委"),
        ("和风泰\t指\t海州和风泰之家股份有限公司", "海州和风泰之家股份有限公司 和风泰"),
        ("远帆系\t指\t远帆物流有限公司及其子公司", ""),
        ("上交所：指上海证券交易所。", "上海证券交易所 上交所"),
        ("UHT\t指\tUltra High Temperature的缩写，即超高温瞬时灭菌，一种工艺", "超高温瞬时灭菌 UHT"),
        ("报告期\t指\t2024年度和2025年度", "2024年度和2025年度 报告期*"),
        ("释义项\t指\t释义内容\n巴氏奶\t指\t以较低温度杀菌的牛奶", ""),
        ("项目\t指标\t数值\n产量\t指数\t3", ""),
        ("缩略语\t英文全称\t中文全称\nPCR\tpolymerase chain reaction\t聚合酶链反应", "聚合酶链反应 PCR"),
        ("简称\t全称\n北大\t北京大学\n简称\t全称\n央行\t中央银行", "北京大学 北大; 中央银行 央行"),
        ("序号\t公司名称\t简称\n1\t远帆物流有限公司\t远帆物流", "远帆物流有限公司 远帆物流"),
        (
            "4 缩略语\n下列缩略语适用于本文件。\nAPI：应用程序接口（Application Programming Interface）",
            "应用程序接口 API",
        ),
        ("英文缩略词表\nSEM  scanning electron microscope  扫描电子显微镜", "扫描电子显微镜 SEM"),
        ("患者接受了PCI（经皮冠状动脉介入治疗）。", "经皮冠状动脉介入治疗 PCI"),
        ("新建项目须先通过环评（环境影响评价）。", "环境影响评价 环评"),
        ("We apply full waveform inversion (FWI) here.", "full waveform inversion FWI"),
        ("本市推行环境影响评价［以下简称环评］制度。", "环境影响评价 环评"),
        ("各地疾病预防控制中心【以下简称疾控中心】负责监测。", "疾病预防控制中心 疾控中心"),
        ("样品用扫描电镜(SEM)、X射线衍射仪( ＸＲＤ )表征。", "扫描电镜 SEM; X射线衍射仪 ＸＲＤ"),
        ("急性心肌梗死（AMI；见表1）起病很急。", "急性心肌梗死 AMI"),
        ("此案由被上诉人远帆物流集团有限公司（以下简称远帆公司）提起。", "远帆物流集团有限公司 远帆公司"),
        (
            "执行《企业会计准则解释第13号》（财会〔2019〕21号）（以下简称解释第13号）。",
            "企业会计准则解释第13号 解释第13号",
        ),
        ("Yuanfan, LLC\t指\t远帆美国有限公司", "远帆美国有限公司 Yuanfan, LLC"),
        ("证券代码：600000 证券简称：青禾乳业 公告编号：2026-001", ""),
        ("股东是远帆（BVI）有限公司和星河（HK）。", ""),
        ("全市GDP（亿元）和上清液（1mL），见某书[EB/OL]。", ""),
    ],
)
def test_what_filings_papers_and_rulings_define(text, expected):
    assert pairs(text) == expected


@pytest.mark.parametrize(
    "name", "公司 本公司 甲方 通知 發行人 标的公司 本次交易 保荐人（主承销商） 协议二 董事会".split()
)
def test_local_names(name):
    assert is_local("青禾乳业股份有限公司", name)


@pytest.mark.parametrize("name", "公司法 证监会 白沙公司 国务院 市疾控中心 省政府 PCR".split())
def test_names_that_hold_anywhere(name):
    assert not is_local("中华人民共和国公司法", name)


def test_definitions_past_the_limit_are_named(monkeypatch):
    monkeypatch.setattr(finder, "MAX_CUES", 2)
    lines = [f"{each}环境监测中心（以下简称{each}中心）" for each in ("青禾", "白沙", "远帆")]
    assert mine_document(Document("a", "\n".join(lines[:2])))[1] == []
    found, [gap] = mine_document(Document("a", "\n".join(lines)))
    assert len(found) == 2 and "paragraph 3" in gap


def test_a_long_text_has_the_key_of_its_parts():
    part = "環境ＡＢ（⼈𠮷）\0a\n"
    assert search_key(part * 500) == search_key(part) * 500 != part * 500


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "上交所指上海证券交易所\n深交所指深圳证券交易所\n公司指青禾乳业股份有限公司",
            "上海证券交易所 上交所; 深圳证券交易所 深交所; 青禾乳业股份有限公司 公司*",
        ),
        ("他的手指很长\n财务指标良好\n专家指出问题\n上级指导工作", ""),
        ("青禾\t指\t青禾发展基金（海州有限合伙）", "青禾发展基金（海州有限合伙） 青禾"),
        ("白沙\t指\t白沙港务有限公司 系公司股东", "白沙港务有限公司 白沙"),
        ("执行《金融资产转移准则》和《金融工具列报准则》（以下简称新金融工具准则）。", ""),
        ("根据《青禾条例》和《中华人民共和国证券法》（以下简称《证券法》）", "中华人民共和国证券法 证券法"),
        ("根据《上市公司收购管理办法》（以下简称《收购办法》）", "上市公司收购管理办法 收购办法"),
    ],
)
def test_rows_without_gaps_and_lists_of_titles(text, expected):
    assert pairs(text) == expected


@pytest.mark.parametrize("lead", ["本办法由", "该项目经"])
def test_a_preposition_before_an_unknown_name_leaves_no_doubt(lead):
    [found] = find_definitions(f"{lead}青禾师范大学（以下简称青禾师大）负责。")
    assert (found.full_form, found.confidence > 0.8) == ("青禾师范大学", True)
