"""The fixture `warpglass_run`. pytest finds this file by itself, once the package is installed."""

from collections.abc import Generator, Iterator

import pytest

from warpglass.runs import Run
from warpglass.watching import watch


@pytest.fixture
def warpglass_run() -> Iterator[Run]:
    """Runs the test's kernels on the simulator, and fails the test if one has a finding."""
    with watch() as run:
        yield run


# The fixture's own end would be too late: pytest would count the test as passed, with an error after it.
@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    run = getattr(item, "funcargs", {}).get("warpglass_run")
    if run is None:
        return (yield)
    try:
        result = yield
    except Exception:
        if run.findings:  # They may be why it failed.
            item.add_report_section("call", "warpglass", str(run))
        raise
    if run.findings:
        pytest.fail(str(run), pytrace=False)
    return result
