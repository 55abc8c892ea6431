import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

import sddm
from sddm.models.load import load
from sddm.web.app import create_app
from sddm.web.asking import Models
from tests.web.samples import with_examples


@pytest.fixture(scope="package")
def kitchen(tmp_path_factory):
    return with_examples(tmp_path_factory.mktemp("it's here") / "kitchen")


@pytest.fixture(scope="package")
def english():
    """Opened once, for the commands and calls that these tests repeat too."""
    opened = load("english")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "sddm.api.model.open_model", lambda at: opened if at == "english" else load(at)
        )
        yield sddm.load("english")


@pytest.fixture(scope="package")
def server(kitchen, tmp_path_factory):
    """The command itself, with a temporary folder of its own."""
    temporary = tmp_path_factory.mktemp("temporary")
    command = [
        sys.executable,
        "-m",
        "sddm",
        "serve",
        "english",
        kitchen,
        "--port=0",
        "--no-browser",
    ]
    environment = os.environ | {"TMPDIR": str(temporary)}
    del environment["ORT_DISABLE_TELEMETRY"]  # it must set this itself, or a file is left there
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = process.stdout.readline().split()[-1].rstrip("/")
            yield SimpleNamespace(address=address, pid=process.pid, temporary=temporary)
        finally:
            process.terminate()


@pytest.fixture(scope="package")
def client(kitchen):
    """For what needs no browser."""
    app = create_app(Models(["english", str(kitchen)]))
    app.testing = True
    return app.test_client()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    """A test fails if a script does, if a dialog opens, or if any other address is asked for."""
    page, trouble = browser.new_page(base_url=server.address), []
    page.set_default_timeout(90_000)
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda said: "Content Security" in said.text and trouble.append(said.text))
    page.on("request", lambda r: r.url.startswith(server.address) or trouble.append(r.url))
    yield page
    page.close()
    assert trouble == []
