"""Who is answered, with what, and how many at once."""

import io
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import psutil
import pytest

import sddm
from sddm.web.app import create_app
from sddm.web.asking import Models
from sddm.web.wording import LABELS
from tests.store.kitchen import TRIPLES, refusal, store
from tests.web.samples import alert, form, shown

PAIRS = "item,condition,verb,noun\n1,a,cut,bread\n1,b,cut,cloud\n2,a,eat,bread\n2,b,eat,saw\n"


def test_twenty_requests_at_once_get_the_answers_of_one_at_a_time(server):
    verbs = "peeled", "painted", "sold", "folded", "carried"
    asked = []
    for verb in verbs:
        text = {"text": f"The nurse {verb} the apple."}
        asked += [
            (f"/sentences?{urlencode(text)}", None),
            (f"/sentences/course?{urlencode(text)}", None),
            (f"/words?word={verb}&model={'english' if verb in verbs[:2] else 'kitchen'}", None),
            (
                "/study/scored",
                form(PAIRS.replace("cut", verb), "item,condition,verb,noun", role="patient"),
            ),
        ]

    def answer(request):
        path, data = request
        with urlopen(server.address + path, data and urlencode(data, True).encode()) as response:
            return response.read()

    with ThreadPoolExecutor(20) as pool:  # first, while the model's caches lack these words
        together = list(pool.map(answer, asked))
    assert len(set(together)) == 20 and together == list(map(answer, asked))


def test_it_listens_on_this_computer_alone(server):
    sockets = psutil.Process(server.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_port_in_use_and_a_missing_model_are_named(kitchen):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        message = refusal("serve", kitchen, "--port", taken.getsockname()[1], "--no-browser")
    assert "cannot listen on port" in message and "choose another with --port" in message
    assert "nowhere" in refusal("serve", "nowhere", "--port", 0, "--no-browser")


def test_no_other_command_pays_for_the_framework():
    code = "import sys, sddm.cli.serve, sddm.api.model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"flask", "waitress", "sddm.web"}.isdisjoint(loaded)


@pytest.mark.parametrize("path", ["/words?word=cut", "/static/page.js", "/progress/1", "/nothing"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 400),
        ({"Host": "localhost.example:8765"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_sites_are_refused(client, path, headers, status):
    assert client.get(path, headers=headers).status_code == status


def test_no_request_opens_a_path(client, tmp_path):
    (table := tmp_path / "secret.csv").write_text(PAIRS)
    other = store(tmp_path / "other", TRIPLES)
    for name in ("model", "against"):
        refused = client.get("/words", query_string={"word": "cut", name: str(other)})
        assert refused.status_code == 400 and "started with english, kitchen" in alert(refused)
    named = client.post("/study", data=form("", "", name=str(table)))
    assert alert(named) == "secret.csv is empty."
    assert client.get("/static/../app.py").status_code == 404


def test_limits_are_refused_in_words(client):
    def upload(data):
        return alert(client.post("/study", data={"table": (io.BytesIO(data), "a.csv")}))

    assert "limit of 5 MB" in upload(b"a" * 5_000_001) == upload(b"a" * 8_000_000)
    assert "5,001 rows" in upload(b"item,condition,sentence\n" + b"1,a,Dogs bark.\n" * 5001)
    for text, said in (("Dogs bark.\n" * 101, "100 sentences"), ("a " * 600, "1,000 characters")):
        assert said in alert(client.get("/sentences", query_string={"text": text}))


def test_a_model_that_a_run_replaces_is_opened_again(tmp_path):
    folder = store(tmp_path / "m", TRIPLES)
    client = create_app(Models([str(folder)])).test_client()

    def best():
        return shown(client.get("/words?word=eat&role=patient"), r'<i class="noun">(.*?)</i>')

    assert best() != ["plum"]
    store(folder, [("plum-n", "ARG1", "eat-v", 9), ("pen-n", "ARG1", "buy-v", 1)])
    assert best() == ["plum"]


def test_a_word_that_the_corpus_lacks_still_has_its_fits(client):
    page = client.get("/words?word=smartphones")
    assert shown(page, r'<i class="noun">(.*?)</i>') == ["smartphone"]
    assert "Check its spelling" in alert(client.get("/words?word=qqzx"))


def test_the_page_has_a_name_for_each_option_that_its_calls_may_speak_of():
    package = Path(sddm.__file__).parent
    read = [*package.glob("sheets/**/*.py"), *package.glob("study/*.py")]
    named = {
        k for file in read for k in re.findall(r"\boption\([\"'](\w+)", file.read_text("utf-8"))
    }
    of_other_commands = {"fill", "keep", "like", "norms", "zipf_within", "length_within"}
    assert named - of_other_commands - {"ratings", "drop_rater"} <= LABELS.keys()
