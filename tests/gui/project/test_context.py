import gc
import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from db.learning.rebuilding import rebuilds_due
from db.learning.stored_models import list_models
from db.learning.training import retrain
from db.lifecycle.opening import open_project
from db.team.packages import make_packages
from gui.dashboard.page import DashboardPage
from tests.outdating import outdate_models
from tests.support import FIVE_CSV, add, as_tsv, regular_labels


@pytest.fixture
def trained(file_project):
    add(file_project, as_tsv(regular_labels()) + "贵阳音乐大学\t\n")
    for _older_and_newer in range(2):
        retrain(file_project, "heuristic")
    return file_project


def test_an_older_projects_models_are_rebuilt_while_it_is_open(user, trained):
    outdate_models(trained)
    user.launch(trained.location)
    user.wait(lambda: user.session.suggester is not None)
    user.settle()
    assert (user.context.learning.model.id, rebuilds_due(trained)) == (2, [])
    assert not user.window.project_view.problem.isVisible()

    models = user.window.project_view.show_page(DashboardPage).models
    user.press("Right")
    user.settle()
    models.table.selectRow(1)
    user.click(models.activate)
    user.settle()
    assert user.context.learning.model.id == 1
    assert all(info.weights == info.checksum for info in list_models(trained))


def test_a_work_package_says_that_the_starter_serves(user, trained, tmp_path):
    [path] = make_packages(trained, tmp_path, ["one"])
    with open_project(path) as package:
        outdate_models(package)
    user.launch(path)
    user.wait(lambda: user.session.suggester is not None)
    assert user.context.learning.model.is_starter
    assert "General starter is used instead" in user.window.project_view.problem.text()


def test_a_closed_projects_model_is_freed(user):
    user.start_with(FIVE_CSV)
    user.settle()
    model, location = weakref.ref(user.session.suggester), user.project.location
    user.window.close_project()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.window.open_project(location)
    user.settle()
    gc.collect()
    assert model() is None
