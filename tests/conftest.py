import pytest


@pytest.fixture
def in_repository(tmp_path, monkeypatch):
    """Work in an empty folder, at which searches for configuration and `.gitignore` stop."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """No test reads or writes the user's cache of converted schemas."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("KRO_LOGIC_CACHE_KEY", raising=False)
        yield
