import os
import re
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

import burr_md
from tests.support import files, write


def ask(dashboard, path, method="GET", **headers):
    connection = HTTPConnection(dashboard.removeprefix("http://"), timeout=30)
    connection.request(
        method, path, headers={name.replace("_", "-"): value for name, value in headers.items()}
    )
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    connection.close()
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    return response


def test_only_its_own_pages_may_ask_and_nothing_is_written(store, dashboard):
    before, port = files(store), dashboard.rpartition(":")[2]
    assert dashboard.startswith("http://127.0.0.1:")
    assert ask(dashboard, "/", Host=f"localhost:{port}", Origin=dashboard).status == 200
    assert ask(dashboard, "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document").status == 200
    for foreign in (
        {"Host": f"example.com:{port}"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "image"},
    ):
        assert ask(dashboard, "/", **foreign).status == 403
    assert [ask(dashboard, "/search", method).status for method in ("POST", "PUT", "DELETE")] == [405] * 3
    assert files(store) == before


def test_no_file_outside_the_stores_folders_is_served(store, cards, dashboard, tmp_path):
    (cards / "link.png").symlink_to(write(tmp_path / "secret", "secret text"))
    write(cards / "page.html", "<script></script>")
    for path in (
        "cards/link.png",
        "../../secret",
        "cards/%2e%2e/%2e%2e/%2e%2e/secret",
        f"/{tmp_path}/secret",
        "local/lock",
    ):
        assert ask(dashboard, f"/files/project/{path}").status == 404
    assert ask(dashboard, "/static/../base.html").status == 404
    assert ask(dashboard, "/files/project/cards/page.html").headers["Content-Disposition"] == "attachment"


def test_a_wrong_address_gets_a_page_that_says_so(dashboard):
    for path in (
        "/nothing",
        "/cards/project/00000000",
        "/cards/other",
        "/history/project/--all",
        "/activity/..%2Fx",
        "/memory/global/%00",
    ):
        assert (ask(dashboard, path).status, "Go to the cards" in ask(dashboard, path).text) == (404, True)
    for path in ("/history?start=-1", "/activity?days=x", "/memory?kind=x&start=99", "/search?q=x&kind=%ff"):
        assert ask(dashboard, path).status == 200


def test_a_port_in_use_or_out_of_range_gets_a_clear_error(dashboard, burr):
    assert "is in use" in burr.refuses("dashboard", env={**os.environ, "PORT": dashboard.rpartition(":")[2]})
    assert "is not a port" in burr.refuses("dashboard", "--port", "70000")


def test_a_store_that_cannot_be_read_is_the_servers_fault_and_no_wrong_address(store, dashboard):
    write(store.root / "config.json", '{"format": 2, "cardsFolder": "../elsewhere"}')
    answer = ask(dashboard, "/cards/project")
    assert (answer.status, "outside the repository" in answer.text) == (500, True)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can be another account")
def test_another_account_on_the_machine_is_refused(store, dashboard):
    burr_md.add(store, "Private")
    os.seteuid(65534)
    try:
        connection = HTTPConnection(dashboard.removeprefix("http://"), timeout=30)
        connection.sock = socket.socket()
    finally:
        os.seteuid(0)
    with closing(connection):
        connection.sock.connect((connection.host, connection.port))
        connection.request("GET", "/")
        answer = connection.getresponse()
        assert (answer.status, b"Private" in answer.read()) == (403, False)
    assert "Private" in ask(dashboard, "/").text


def test_with_a_token_only_who_has_it_is_admitted(store, burr):
    command = [*burr.command, "dashboard", "--port", "0", "--token"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            dashboard, first = re.search(r"(http://[\d.:]+)(\S+)", process.stdout.readline()).groups()
            assert [ask(dashboard, path).status for path in ("/", "/version", "/?token=%C3%A9")] == [403] * 3
            cookie = ask(dashboard, first).headers["Set-Cookie"].partition(";")[0]
            assert ask(dashboard, "/memory", Cookie=cookie).status == 200
        finally:
            process.terminate()
