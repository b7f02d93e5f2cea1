import pytest


@pytest.fixture
def in_repository(tmp_path, monkeypatch):
    """Work in an empty folder, at which searches for configuration and `.gitignore` stop."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
