"""Gives the tests Ctrl-C, and adds --forbid-skips, since a test always skipped guards nothing."""

import signal

import pytest

EXCUSES = ("absent data:", "absent peer:", "absent processor feature:")


def pytest_addoption(parser):
    parser.addoption(
        "--forbid-skips",
        action="store_true",
        help=f"fail a skipped test, unless its reason starts with one of {EXCUSES}",
    )


def pytest_configure():
    # A shell starts a job in the background with SIGINT ignored, and Python then leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def forbid_skip(report, config):
    if not (config.getoption("--forbid-skips") and report.skipped) or hasattr(report, "wasxfail"):
        return report
    *_, reason = report.longrepr
    if not reason.removeprefix("Skipped: ").startswith(EXCUSES):
        report.outcome = "failed"
        report.longrepr = f"{reason}\n--forbid-skips allows only reasons that start {EXCUSES}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return forbid_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return forbid_skip((yield), collector.config)
