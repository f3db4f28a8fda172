import subprocess
import sys
import zipfile

from tests.servers import ROOT


def test_a_wheel_holds_every_file_that_the_product_reads(tmp_path):
    packages = ["sensemill", "db", "migrations", "workers", "api", "cli"]
    source = tmp_path / "source"
    source.mkdir()
    subprocess.run(
        ["cp", "-R", *packages, "pyproject.toml", "README.md", "LICENSE", source], cwd=ROOT, check=True
    )
    files = (path for package in packages for path in (source / package).rglob("*"))
    expected = {
        str(path.relative_to(source))
        for path in files
        if path.is_file() and path.suffix not in (".pyc", ".nbi", ".nbc")
    }
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, source], check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()
