"""`pytest --check-bounds`: the tests again, with every index in every kernel checked.

Tests that start a process are skipped. They take most of the time, and the property tests give
the kernels far more varied input.
"""

import os
import subprocess
from importlib import import_module

import pytest


class BoundsChecks:
    def __init__(self):
        os.environ["COOC_CHECK_BOUNDS"] = "1"
        from cooc.runtime.native import KERNELS, sources

        assert sources.CHECKS_BOUNDS, "the kernels were imported too early"
        for module in sources.kernel_modules():
            import_module(module)
        self.kernels = KERNELS
        self.never_called = {kernel.name for kernel in KERNELS}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self):
        def skip(*_, **__):
            pytest.skip("starts a process")

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(subprocess.Popen, "_execute_child", skip)
            return (yield)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node):
        """With `-n`, each worker tells what it has called."""
        self.never_called -= set(getattr(node, "workeroutput", {}).get("called", []))

    def pytest_sessionfinish(self, session):
        called = [kernel.name for kernel in self.kernels if kernel.loaded]
        self.never_called -= set(called)
        config = session.config
        if hasattr(config, "workeroutput"):
            config.workeroutput["called"] = called
        elif self.never_called and config.args_source == config.ArgsSource.TESTPATHS:
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        checked = len(self.kernels) - len(self.never_called)
        terminalreporter.line(f"Bounds were checked in {checked} of {len(self.kernels)} kernels.")
        for name in sorted(self.never_called):
            terminalreporter.line(f"No test called {name}.", red=True)
