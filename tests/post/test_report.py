"""whorl-post report: its contents, its verdicts, and whose files it may replace."""

import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from conftest import ROOT
from post_runs import DIAGNOSED, PLANAR
from whorl_post import open_run
from whorl_post.report.verdicts import judge

pytest_plugins = ["post_runs"]

HOSTILE = r"<script>alert(1)</script> & $\frac{ --> {0}"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def captions(self):
        return " ".join(attributes["alt"] for tag, attributes in self.tags if tag == "img")


def answers(folder):
    return {topic: verdict.answer for topic, verdict in judge(open_run(folder)).items()}


def test_a_flow_is_reported_whole_and_its_title_stays_text(whorl, post):
    couplings = {
        "title": f"'{HOSTILE}'",
        "physics.scalars": "{_dye: {diffusivity: 0.1, gradient: [0, 0, 1]}}",
        "output.snapshots.fields": "[vorticity, _dye]",
    }
    whorl.run("out", settings=DIAGNOSED | couplings)
    before = whorl.tree("out")
    path = post("report", "out")
    assert whorl.tree("out") == before | {"report.html": path.read_bytes()}
    page = Page(path)
    assert page.texts.count(HOSTILE) == 2
    assert "script" not in dict(page.tags)
    links = [each[key] for _, each in page.tags for key in ("src", "href") if key in each]
    assert all(link.startswith(("data:image/", "#")) for link in links)
    for subject in ("Energy", "losses", "spectrum", "Compensated", "flux", "PDFs", "faces", "dye"):
        assert subject in page.captions()
    assert {"Finished", "checkpoints", "flatness"} <= set(page.texts)


def test_a_run_that_blew_up(whorl, post):
    whorl.run(
        "out",
        code=3,
        settings=PLANAR | {"time": "{end: 1000, dt: 9}", "output": "{series: {steps: 1}}"},
    )
    text = " ".join(Page(post("report", "out")).texts)
    assert "Failed" in text
    assert "has no spectra" in text
    assert "Resolved" not in text


def test_a_fluid_at_rest_with_one_row(whorl, post):
    settings = PLANAR | {
        "initial": "{vorticity: 0}",
        "output.spectra": "{every: 1}",
        "time": "{end: 1, dt: 0.01}",
    }
    whorl.run("out", "--max-steps=1", code=75, settings=settings)
    assert {"Stopped early", "Too short to tell"} <= set(Page(post("report", "out")).texts)


@pytest.mark.parametrize("points", ["[16]", "[16, 6, 5]"])
def test_poisson_shows_solution_source_and_error(whorl, post, points):
    problem = "{source: -sin(x), exact: sin(x), inputs: true}"
    case = ROOT / "cases/poisson-periodic"
    whorl.run("out", case=case, settings={"grid.points": points, "poisson": problem})
    page = Page(post("report", "out"))
    for subject in ("The solution", "The source", "difference from the exact"):
        assert subject in page.captions()
    assert f"{open_run('out').solution.max_error:.3g}" in page.texts
    assert "fields and solve" in page.texts


def test_a_steady_state(whorl, post):
    case = ROOT / "cases/kolmogorov-branch"
    settings = {"steady": "{}", "constants.Re": 1, "grid.points": "[16, 16]"}
    process = whorl.start("run", case, "-o", "out", settings=settings)
    if "-DWHORL_PETSC=ON" in process.communicate()[0]:
        pytest.skip("this build has no PETSc")
    assert {"Solved", "Steady", "0.0009765625"} <= set(Page(post("report", "out")).texts)


def test_only_an_earlier_report_is_replaced_unasked(flow, post, tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        shutil.copy(flow / "settings.yaml", tmp_path / name)
    assert "Unfinished" in Page(post("report", "one")).texts
    post("report", "one")
    post("report", "one", "-o", "kept.html")
    assert "kept.html exists" in post("report", "two", "-o", "kept.html", code=2)
    (tmp_path / "two/report.html").write_text("mine")
    assert "--overwrite" in post("report", "two", code=2)
    assert (tmp_path / "two/report.html").read_text() == "mine"
    assert "Unfinished" in Page(post("report", "two", "--overwrite")).texts


def test_verdicts_on_resolution_follow_the_solver(whorl, flow):
    assert answers(flow) == {
        "Run": "Finished",
        "Resolution": "Under-resolved",
        "Stationarity": "Decaying",
    }
    for viscosity, answer in ((1, "Resolved"), (1e-4, "Marginal")):
        shear = {"initial.velocity": "[sin(y/2), 0, 0]", "physics.viscosity": viscosity}
        whorl.run("out", "--overwrite", settings=shear)
        assert answers(whorl.folder / "out")["Resolution"] == answer


ROUGH = "{random: {energy: 0.01, peak: 7}}"


@pytest.mark.parametrize(
    ("viscosity", "fields", "answer"),
    [
        (0.005, "initial: {velocity: {random: {energy: 0.5, peak: 3}}}", "Under-resolved"),
        (0.05, f"initial: {{velocity: {ROUGH}}}", "Resolved after t = "),
        (
            0.05,
            f"initial: {{velocity: {ROUGH}}}\nforcing: {{velocity: [sin(y)/9, 0]}}",
            "Resolved a",
        ),
        (0.05, "initial: {velocity: [y, 0]}", "Not periodic"),
        (0.05, "forcing: {velocity: [sin(30*y), 0]}", "Aliased"),
    ],
)
def test_the_verdict_on_resolution_needs_no_rows_and_says_when(whorl, viscosity, fields, answer):
    (whorl.folder / "case.yaml").write_text(
        f"grid: {{points: [32, 32]}}\nphysics: {{viscosity: {viscosity}}}\n{fields}\n"
        "time: {end: 40}\noutput: {series: {every: 40}}\n"
    )
    whorl.run("out")
    verdict = judge(open_run(whorl.folder / "out"))["Resolution"]
    assert verdict.answer.startswith(answer)
    assert ("too low from t = " in verdict.evidence) == ("esolved" in answer)


@pytest.mark.parametrize(
    ("energy", "dissipation", "answer"),
    [
        (lambda t: 1 + 0.2 * np.sin(t) + 9 * (t < 20), 0.1, "Stationary"),
        (lambda t: 1 + t / 50, 0.1, "Not stationary"),
        (lambda t: 1 + t / 1000, 0.001, "Too short to tell"),
    ],
)
def test_verdicts_on_stationarity(tmp_path, energy, dissipation, answer):
    rows = [f"{t},{t},1,{energy(t)},{dissipation},0.1\n" for t in range(101)]
    (tmp_path / "series.csv").write_text(
        "step,time,dt,energy,dissipation,injection\n" + "".join(rows)
    )
    assert answers(tmp_path)["Stationarity"] == answer


@pytest.mark.parametrize(
    ("lift", "answer"), [(1, "Decaying"), (0, "Decaying"), (-1, "Too short to tell")]
)
def test_only_unstable_layers_count_as_forcing(whorl, lift, answer):
    scalar = f"{{diffusivity: 0.1, gradient: [0, 0, 1], buoyancy: [0, 0, {lift}]}}"
    whorl.run("out", settings={"physics.scalars.b": scalar})
    assert answers(whorl.folder / "out")["Stationarity"] == answer
