"""Rules about the source that the linters cannot check."""

import ast
import re
import sys
import tomllib
from collections import Counter
from importlib.metadata import packages_distributions
from inspect import signature

import sensemill
from sensemill.client.runs import Client
from sensemill.runs import Runs
from tests.servers import ROOT
from workers.service.service import Service

PACKAGES = ["sensemill", "db", "migrations", "workers", "api", "cli"]
NODES = [
    node
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text()))
]


def normal(name):
    return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")


def test_no_class_name_is_used_twice():
    names = Counter(node.name.lstrip("_") for node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_imported_library_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    declared = set(map(normal, project["dependencies"] + extras["frames"] + extras["spacy"]))
    modules = [node.module for node in NODES if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in NODES if isinstance(node, ast.Import) for alias in node.names]
    foreign = {module.partition(".")[0] for module in modules} - {*PACKAGES, *sys.stdlib_module_names}
    owners = packages_distributions()
    assert {module for module in foreign if declared.isdisjoint(map(normal, owners[module]))} == set()


def test_the_service_and_the_client_take_the_same_arguments():
    for name in (name for name in vars(Runs) if not name.startswith("_")):
        wanted = list(signature(getattr(Runs, name)).parameters)
        for runs in (Service, Client):
            assert list(signature(getattr(runs, name)).parameters)[: len(wanted)] == wanted, (runs, name)


def test_dir_shows_the_api_and_all_of_it_loads():
    assert {"usual_senses", "link", "score", "discover", "train", "Client", "Use"} <= set(dir(sensemill))
    assert all(getattr(sensemill, name).__doc__ for name in dir(sensemill))
