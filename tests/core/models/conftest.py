from functools import cache
from itertools import product
from random import Random

import pytest

from core.models.base import TrainingJob
from core.models.catalogue import train
from core.terms import Example, Form

PLACES = "北京 上海 南京 武汉 成都 广州 西安 天津 重庆 杭州 沈阳 厦门 长沙 昆明".split()
FIELDS = "师范 医科 工业 农业 交通 财经 体育 音乐 邮电 林业".split()


def example(text, *answers):
    return Example(Form(text), answers)


def made_up(shorten):
    """Made-up universities, shortened by a rule, and made-up sights, which have no abbreviation."""
    pairs = list(product(PLACES, FIELDS))
    examples = [example(f"{place}{field}大学", shorten(place, field)) for place, field in pairs]
    examples += [example(f"{place}的{field}风景", None) for place, field in pairs[::3]]
    Random(0).shuffle(examples)
    return examples[:140], examples[140:]


@pytest.fixture(scope="session")
def initials():
    """Examples to train on and to score on, such as 北京师范大学, 北师大."""
    return made_up(lambda place, field: f"{place[0]}{field[0]}大")


@pytest.fixture(scope="session")
def house_style():
    """The same terms under a rule that no starter follows: 北京师范大学, 京范学."""
    return made_up(lambda place, field: f"{place[1]}{field[1]}学")


@pytest.fixture(scope="session")
def trained(initials):
    return cache(lambda kind: train(kind, TrainingJob(initials[0][:120], initials[0][120:])))
