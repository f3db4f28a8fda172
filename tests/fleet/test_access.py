"""Who gets in, with what, and what the server tells those who run it."""

import socket
from contextlib import closing

import httpx
import pytest
from fastapi.routing import APIRoute, iter_route_contexts
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from api import access
from api.app import create_app
from db import tokens
from sensemill import limits
from sensemill.errors import InputError
from tests.servers import Server, command, free_port, until
from workers.settings import Settings

OPEN_TO_ALL = {"/health", "/ready", "/sign-in", "/sign-out"}


class Site:
    """An app on a new database, called without a network."""

    def __init__(self, settings, *, loopback=True):
        self.app = create_app(settings, loopback=loopback)
        self.http = TestClient(self.app, "http://127.0.0.1:8000", follow_redirects=False)
        self.database = self.app.state.service.backend.database

    def token(self, role):
        with self.database.write() as connection:
            return tokens.create(connection, role, [role])

    def status(self, method, path, token="", **headers):
        headers |= {"authorization": f"Bearer {token}"} if token else {}
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.http.request(method, path, headers=headers).status_code


@pytest.fixture
def site(tmp_path):
    return Site(Settings(home=tmp_path))


def test_loopback_needs_no_token_until_one_was_made(site):
    assert [site.status("GET", "/runs", host=host) for host in ("localhost", "[::1]:80")] == [200, 200]
    token = site.token("read")
    assert [site.status("GET", "/runs", given) for given in ("", "wrong", token)] == [401, 401, 200]
    with site.database.write() as connection:
        tokens.revoke(connection, "read")
    assert [site.status("GET", "/runs", given) for given in ("", token)] == [401, 401]


def test_any_other_address_needs_a_token_from_the_start(tmp_path):
    assert Site(Settings(home=tmp_path), loopback=False).status("GET", "/runs") == 401


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {"host": "rebound.example:8000"}, 401),
        ("GET", {"host": "127.0.0.1.rebound.example"}, 401),
        ("GET", {"x_forwarded_for": "192.0.2.1"}, 401),
        ("GET", {"sec_fetch_site": "cross-site", "sec_fetch_dest": "script"}, 403),
        ("GET", {"sec_fetch_site": "cross-site", "sec_fetch_dest": "iframe"}, 403),
        ("GET", {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"}, 200),
        ("POST", {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"}, 403),
        ("POST", {"sec_fetch_site": "same-site"}, 403),
        ("POST", {"origin": "http://127.0.0.1:3000"}, 403),
        ("POST", {"origin": "null"}, 403),
        ("POST", {"origin": "http://127.0.0.1:8000"}, 422),
    ],
)
def test_other_sites_can_only_link_to_the_server(site, method, headers, status):
    assert site.status(method, "/runs", **headers) == status


def test_every_route_refuses_a_stranger(site):
    site.token("read")
    for route in iter_route_contexts(site.app.routes):
        if not isinstance(route.original_route, APIRoute):
            assert route.path in ("/openapi.json", "/static")
        elif route.path not in OPEN_TO_ALL and not route.path.startswith("/static/"):
            path = route.path_format.format_map(dict.fromkeys(route.param_convertors, "1"))
            assert {site.status(method, path) for method in route.methods} == {401}, route.path


def test_each_role_opens_only_its_routes(site):
    site.app.get("/forgot-its-role")(lambda: None)
    given = {role: site.token(role) for role in tokens.ROLES}
    allowed = {
        "GET /runs": "read review submit admin",
        "GET /metrics": "read review submit admin",
        "POST /runs": "submit admin",
        "POST /runs/1/cancel": "submit admin",
        "DELETE /runs/1": "submit admin",
        "POST /uploads": "submit worker admin",
        "GET /resources/x/files/y": "worker admin",
        "PUT /resources/x": "worker admin",
        "DELETE /resources/x": "admin",
        "GET /forgot-its-role": "admin",
    }
    for route, roles in allowed.items():
        assert [role for role in given if site.status(*route.split(), given[role]) != 403] == roles.split()


def test_a_browser_signs_in_until_its_token_is_revoked(site):
    token = site.token("review")
    sent = site.http.get("/runs?limit=5", headers={"accept": "text/html"})
    assert sent.headers["location"] == "/sign-in?next=%2Fruns%3Flimit%3D5"
    assert "set-cookie" not in site.http.post("/sign-in", data={"token": "wrong"}).headers
    cookie = site.http.post("/sign-in", data={"token": token}).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert site.status("GET", "/runs") == 200
    with site.database.write() as connection:
        tokens.revoke(connection, "review")
    assert site.status("GET", "/runs") == 401


@pytest.mark.parametrize("target", ["//other.example", "/\\other.example", "https://other.example", "/\t/x"])
def test_signing_in_never_leads_to_another_site(target):
    assert access.own_path(target) == "/"


def test_a_given_token_can_be_repeated_and_replaced_but_not_revived(site):
    first, second = "a" * 32, "b" * 32
    with site.database.write() as connection:
        for secret in (first, first, second):
            tokens.accept(connection, "workers", ["worker"], secret)
        assert [bool(tokens.find(connection, secret)) for secret in (first, second)] == [False, True]
        for secret, problem in ((first, "revoked"), ("short", "32 to 200")):
            with pytest.raises(InputError, match=problem):
                tokens.accept(connection, "workers", ["worker"], secret)


def test_a_client_cannot_name_a_path_or_an_address(site, material):
    path = material.home / "mi-words.txt"
    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/words.txt"
        for ref in (str(path), f"file://{path}", f"upload:../../{path}", "~nobody-here/x", address):
            reply = site.http.post("/resources", json={"kind": "lexicon", "sources": [ref], "lang": "mi"})
            assert (reply.status_code, reply.json()["detail"][:11]) == (422, "cannot find")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.fixture(scope="module")
def guarded(material, postgres):
    """A real server with a token, whose Redis is down."""
    settings = {
        "home": material.home,
        "database_url": postgres.new_database().replace("sensemill@", "sensemill:database-secret@"),
        "broker_url": f"redis://:broker-secret@127.0.0.1:{free_port()}/0",
    }
    token = command("tokens", "create", "ops", "--role=submit", **settings).stdout.strip()
    server = Server(token=token, **settings)
    server.http.headers["authorization"] = f"Bearer {token}"
    yield server, settings | {"token": token, "server": server.url}
    server.kill()


@pytest.mark.parametrize(
    ("path", "size", "signed", "status"),
    [
        ("/runs", limits.JSON_BYTES * 2, True, 413),
        ("/runs/file", limits.TABLE_BYTES * 2, True, 413),
        ("/resources", limits.REQUEST_BYTES + 1, True, 413),
        ("/runs/file", 1000, False, 401),
    ],
)
def test_a_body_is_refused_before_it_is_sent(guarded, path, size, signed, status):
    server, settings = guarded
    kind = "multipart/form-data; boundary=x" if "file" in path else "application/json"
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\nContent-Type: {kind}\r\n"
    head += f"Authorization: Bearer {settings['token']}\r\n" * signed
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), 60) as connection:
        connection.sendall(f"{head}\r\n".encode())
        assert connection.recv(12).decode() == f"HTTP/1.1 {status}"


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(guarded):
    reply = guarded[0].http.post("/resources", content=(bytes(1 << 16) for _ in range(20)))
    assert (reply.status_code, reply.json()["detail"]) == (413, "the request is larger than the limit of 1 MiB")


def test_metrics_the_log_and_doctor_tell_of_a_waiting_run_and_no_secret(guarded, material):
    server, settings = guarded
    body = {"words": material.vocabulary[:7], "lang": "mi", **material.request}
    run = server.http.post("/runs", json=body).json()["id"]
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(server.http.get("/metrics").text)
        for sample in family.samples
    }
    assert samples["sensemill_backlog_jobs", "mi", "ready"] == 7
    assert samples["sensemill_runs", "running"] == 1
    assert samples["sensemill_oldest_run_seconds",] > 0
    assert samples["sensemill_request_seconds_count", "POST", "/runs", "202"] == 1

    doctor = command("doctor", check=False, **settings)
    found = {part: rest for part, *rest in (line.split("\t") for line in doctor.stdout.splitlines()[1:])}
    assert doctor.returncode == 1
    assert [part for part in found if found[part][0] != "ok"] == ["workers", "broker"]
    assert f"run {run} waits: no live worker serves mi" in found["runs"][1]

    server.http.post(f"/runs/{run}/cancel")
    assert [line["run"] for line in server.logged("accepted a run")] == [run]
    assert until(lambda: server.logged("/cancel"))[0].items() >= {"caller": "ops", "run": run}.items()
    assert len(server.logged()) == len(server.log.splitlines())
    stored = command("tokens", "list", **settings).stdout
    for secret in ("database-secret", "broker-secret", settings["token"]):
        assert secret not in server.log + doctor.stdout + doctor.stderr + stored


@pytest.mark.parametrize(
    "setting",
    [{"database_url": "postgresql://me:top@secret@host/db"}, {"broker_url": "redis://:secret/1#x@host/0"}],
)
def test_a_mistyped_address_is_not_repeated(setting, tmp_path):
    done = command("doctor", check=False, home=tmp_path, **setting)
    assert done.returncode == 1
    assert "SENSEMILL_" in done.stdout + done.stderr
    assert "secret" not in done.stdout + done.stderr
