import pytest
from editing import Editor, client  # noqa: F401


@pytest.fixture
async def editor(client, tmp_path):  # noqa: F811
    """Each test has a project of its own, in the module's one server."""
    (tmp_path / "kro-logic.toml").write_text("")
    editor = Editor(client, tmp_path)
    yield editor
    for name in list(editor.texts):
        editor.close(name)
