"""Whether the grid was fine enough, and when not. docs/postprocessing.md gives the rules."""

import re

import xarray as xr

from whorl_post.figures.series import has_kolmogorov_scale, is_driven
from whorl_post.reading.run import Run
from whorl_post.reading.statistics import time_span
from whorl_post.report.verdict import Verdict, sentence

LEAST_KMAX_ETA = 1.0
# The part of a run within which a transient must end.
DRIVEN_TRANSIENT, DECAYING_TRANSIENT = 0.25, 0.1
# The solver's warnings of formulas that no verdict on the flow can make up for.
FLAWS = {" is not periodic along ": "Not periodic", " is aliased along ": "Aliased"}


def is_transient(run: Run, series: xr.Dataset, first: float, last: float) -> bool:
    """A driven flow forgets its start. Any other may only shed the roughness that it began with."""
    start, end = float(series.time[0]), float(series.time[-1])
    if run.statistics is not None and last >= time_span(run.statistics)[0]:
        return False
    if is_driven(series):
        return last < start + DRIVEN_TRANSIENT * (end - start)
    return first <= start and last < start + DECAYING_TRANSIENT * (end - start)


def judge_gradients(run: Run, series: xr.Dataset) -> Verdict | None:
    """The solver's own checks, if any failed."""
    summary = run.log.last("^Resolution: (.*)") or ""
    complaints = [text for text in run.log.warnings if "under-resolved" in text]
    span = re.match(r"too low from t = (\S+) to t = ([^,]+),", summary)
    onset = re.search(r"at t = (\S+):", complaints[0]) if complaints else None
    # A job of release 0.1 left its warning, but no record for later jobs.
    if not span or (onset and float(onset[1]) < float(span[1])):
        return Verdict("Under-resolved", sentence(complaints[0]), "bad") if complaints else None
    evidence = sentence(f"The resolution was {summary}")
    if is_transient(run, series, float(span[1]), float(span[2])):
        return Verdict(f"Resolved after t = {float(span[2]):.3g}", evidence, "neutral")
    return Verdict("Under-resolved", evidence, "bad")


def judge_kolmogorov_scale(run: Run, series: xr.Dataset) -> tuple[str, bool]:
    """What kmax_eta says, and whether it was too low for more than a transient."""
    if not has_kolmogorov_scale(series):
        return "", False
    scales = series.kmax_eta.where(series.kmax_eta > 0, drop=True)
    least = scales[int(scales.argmin("time"))]
    when = f" at its least, at t = {float(least.time):.4g}" if scales.size > 1 else ""
    evidence = f"kmax η is {float(least):.3g}{when}. "
    low = scales.time.values[scales.values < LEAST_KMAX_ETA]
    if not low.size:
        return evidence, False
    evidence += f"Turbulence needs {LEAST_KMAX_ETA:g} or more"
    later = scales.time.values[scales.time.values > low[-1]]
    if later.size and is_transient(run, series, low[0], later[0]):
        return f"{evidence}, which it has from t = {later[0]:.4g} on. ", False
    return f"{evidence}. ", True


def judge_resolution(run: Run, series: xr.Dataset) -> Verdict:
    for sign, answer in FLAWS.items():
        if flaw := next((text for text in run.log.warnings if sign in text), None):
            return Verdict(answer, sentence(flaw), "bad")
    gradients = judge_gradients(run, series)
    eta, is_coarse = judge_kolmogorov_scale(run, series)
    if gradients and gradients.tone == "bad":
        return Verdict(gradients.answer, f"{gradients.evidence} {eta}", "bad")
    if run.log.last("^error: .*(?:blew|blow|without bound)"):
        return Verdict("Unknown", "The run blew up, so its last states mean nothing.", "doubtful")
    if not run.log.text and not eta:
        return Verdict("Unknown", "The solver's own test is in run.log, which is gone.", "neutral")
    tail = "Gradients near the cutoff stayed within the solver's limit." if run.log.text else ""
    evidence = eta + (gradients.evidence if gradients else tail)
    if is_coarse:
        return Verdict("Marginal", evidence, "doubtful")
    if gradients:
        return Verdict(gradients.answer, evidence, gradients.tone)
    return Verdict("Resolved", evidence, "good")
