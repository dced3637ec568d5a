import pytest

from parlata import Tagger


@pytest.fixture(params=["network", "vest"], scope="module")
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def tagger(engine):
    return Tagger(engine)
