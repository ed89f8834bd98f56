import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.driving import serving

ROOT = Path(__file__).parents[2]


def test_the_installed_wheel_serves_from_any_folder(tmp_path, visit):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"abcft_core"}

    # The new environment borrows the dependencies, but not the checkout, from this one.
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    install = ["--python", environment / "bin/python", "install", "--no-deps", "--no-index", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    where = [environment / "bin/python", "-c", "import abcft_core.paths as p; print(p.DASHBOARD)"]
    assert str(packages) in subprocess.check_output(where, cwd=tmp_path, text=True)

    with serving([environment / "bin/abcft", "serve"], tmp_path) as server:
        page = visit(f"{server.url}/controversy")
        expect(page.locator(".answer").first).to_contain_text("like it")
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        assert f"127.0.0.1:{server.port}" in server.log.read_text()
