"""Plain answers about a run, each with its evidence. docs/postprocessing.md gives the rules."""

import numpy as np
import xarray as xr

from whorl_post.figures.series import is_driven
from whorl_post.reading.run import Run
from whorl_post.reading.statistics import time_span
from whorl_post.report.resolution import judge_resolution
from whorl_post.report.verdict import Verdict, sentence

MOST_DRIFT = 0.1  # of the mean energy, between the halves of the window
LEAST_RENEWALS = 2  # energy dissipated in the window, over the mean energy
LEAST_ROWS = 8


def is_steady(run: Run) -> bool:
    return "steady" in run.settings


def judge_state(run: Run) -> Verdict:
    series = run.series
    reached = "It has no results yet."
    if series is not None:
        step, time = int(series.step[-1]), float(series.time[-1])
        reached = f"The series reaches t = {time:.6g}, at step {step:,}."
    if run.text(".whorl").startswith("finished") or run.log.last("^Finished"):
        if run.solution is not None or is_steady(run):
            method = run.log.last("^(?:Method|Newton step [0-9]+): [^;\n]*")
            return Verdict("Solved", sentence(method or "The solution is written"), "good")
        return Verdict("Finished", reached, "good")
    if error := run.log.last("^error: (.*)"):
        return Verdict("Failed", sentence(error), "bad")
    if run.log.last("^Where the time went"):
        return Verdict("Stopped early", f"{reached} The same command resumes it.", "neutral")
    return Verdict("Unfinished", f"{reached} It is still going, or was killed.", "neutral")


def judge_driven(run: Run, series: xr.Dataset) -> Verdict:
    time = series.time.values
    start = (time[0] + time[-1]) / 2
    if run.statistics is not None:
        start = max(time[0], time_span(run.statistics)[0])
    if (time >= start).sum() < LEAST_ROWS:
        return Verdict("Too short to tell", f"Few rows follow t = {start:.4g}.", "doubtful")
    # Rows need not be evenly spaced in time.
    moments = np.linspace(start, time[-1], 4096)
    energy, loss = (np.interp(moments, time, series[name]) for name in ("energy", "dissipation"))
    mean = energy.mean() or np.nan
    early, late = energy.reshape(2, -1).mean(axis=1)
    drift, renewals = (late - early) / mean, loss.mean() * (time[-1] - start) / mean
    evidence = (
        f"From t = {start:.4g} to {time[-1]:.4g} the mean energy "
        f"{'rises' if drift > 0 else 'falls'} by {abs(drift):.1%} between the two halves, and is "
        f"dissipated {renewals:.3g} times over."
    )
    if abs(drift) > MOST_DRIFT:
        return Verdict("Not stationary", evidence, "doubtful")
    if not renewals >= LEAST_RENEWALS:
        return Verdict("Too short to tell", evidence, "doubtful")
    return Verdict("Stationary", evidence, "good")


def judge_stationarity(run: Run, series: xr.Dataset) -> Verdict:
    if is_steady(run):
        return Verdict("Steady", "It was found by Newton's method, and may be unstable.", "good")
    if series.sizes["time"] < 2:
        return Verdict("Too short to tell", "The series has one row.", "neutral")
    if is_driven(series):
        return judge_driven(run, series)
    first, last = series.energy.values[[0, -1]]
    evidence = f"Nothing forces the velocity. Its kinetic energy goes from {first:.4g} to {last:.4g}."
    is_decaying = series.dissipation.any() and last < first
    return Verdict("Decaying" if is_decaying else "Unforced", evidence, "neutral")


def judge_accuracy(solution: xr.Dataset) -> dict[str, Verdict]:
    facts = solution.attrs
    verdicts = {"Error": Verdict("Not known", "The case gives no poisson.exact.", "neutral")}
    if "max_error" in facts:
        evidence = "The largest difference from the exact solution, over all points."
        verdicts["Error"] = Verdict(f"{facts['max_error']:.3g}", evidence, "neutral")
    if "iterations" in facts:
        evidence = f"The relative residual is {facts['residual']:.3g}."
        verdicts["Iterations"] = Verdict(str(facts["iterations"]), evidence, "neutral")
    return verdicts


def judge(run: Run) -> dict[str, Verdict]:
    verdicts = {"Run": judge_state(run)}
    if run.solution is not None:
        verdicts |= judge_accuracy(run.solution)
    elif run.series is not None:
        verdicts["Resolution"] = judge_resolution(run, run.series)
        if rounding := next(
            (text for text in run.log.warnings if "single precision" in text), None
        ):
            verdicts["Precision"] = Verdict("Too low", sentence(rounding), "bad")
        if verdicts["Run"].tone != "bad":
            verdicts["Stationarity"] = judge_stationarity(run, run.series)
    return verdicts
