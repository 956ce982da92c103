import shutil

import pytest

from tests.downhill_kit.publishing.homework.forked import forked_sandbox
from tests.downhill_kit.publishing.homework.teacher import shared_course


@pytest.fixture(scope="session")
def fresh_course(tmp_path_factory):
    return shared_course(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def forked():
    with forked_sandbox():
        yield


@pytest.fixture
def course(fresh_course, tmp_path):
    return shutil.copytree(fresh_course, tmp_path / "my course")
