import mimetypes

import pytest
from fastapi.testclient import TestClient

from parlata.web.app import create_app

TYPES = {
    "/js/main.js": "text/javascript",
    "/css/base.css": "text/css",
    "/icon.svg": "image/svg+xml",
    "/index.html": "text/html",
    "/static-offline-docs/swagger-ui-bundle.js": "text/javascript",
}


@pytest.fixture
def faulty_registry():
    """On Windows, Python takes file types from the registry, where any program may have changed them."""
    for suffix in (".js", ".css", ".svg", ".html"):
        mimetypes.add_type("text/plain", suffix)
    yield
    mimetypes.init()


def test_the_page_s_files_have_their_own_types_whatever_the_system_says(faulty_registry):
    client = TestClient(create_app(), base_url="http://127.0.0.1:8000")
    assert {path: client.get(path).headers["content-type"].partition(";")[0] for path in TYPES} == TYPES
