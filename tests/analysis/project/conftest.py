import pytest


@pytest.fixture
def root(tmp_path, monkeypatch):
    """An empty workspace, for a user whose Maven and Gradle caches are empty."""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for variable in (
        *("MAVEN_OPTS", "MAVEN_ARGS", "GRADLE_USER_HOME", "GRADLE_RO_DEP_CACHE"),
        *("ANDROID_HOME", "ANDROID_SDK_ROOT"),
    ):
        monkeypatch.delenv(variable, raising=False)
    (tmp_path / "work space").mkdir()
    return tmp_path / "work space"
