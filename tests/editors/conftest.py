"""These tests need the editors that editors/test.sh installs, and run only through it."""

import os

import pytest

if "NEXTCALL_EDITOR_TOOLS" not in os.environ:
    collect_ignore_glob = ["test_*.py"]

pytest.register_assert_rewrite("editors.shop")


@pytest.fixture
def sandbox(tmp_path):
    from editors.sandbox import Sandbox

    sandbox = Sandbox(tmp_path)
    yield sandbox
    assert sandbox.end_stragglers() == [], "these processes outlived the editor"
