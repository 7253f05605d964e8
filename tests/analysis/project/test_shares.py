from pathlib import PurePosixPath, PureWindowsPath

import pytest

from nextcall_analysis.project.drafts import is_on_another_share


@pytest.mark.parametrize(
    ("path", "workspace", "is_refused"),
    [
        ("//far/share/a.jar", "C:/work", True),
        (r"\\?\UNC\far\share\a.jar", "C:/work", True),
        (r"\??\UNC\far\share\a.jar", "C:/work", True),
        ("//far/share/a.jar", "//near/share/work", True),
        ("//NEAR/share/lib/a.jar", "//near/share/work", False),
        ("Z:/lib/a.jar", "C:/work", False),
    ],
)
def test_on_windows_a_workspace_names_no_share_but_its_own(path, workspace, is_refused):
    assert is_on_another_share(PureWindowsPath(path), PureWindowsPath(workspace)) == is_refused


def test_elsewhere_two_slashes_are_one():
    assert not is_on_another_share(PurePosixPath("//opt/lib/a.jar"), PurePosixPath("/work"))
