"""The set-up in `editors/neovim.lua`, in a real Neovim, which counts columns in UTF-8."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from editing import app

SET_UP = Path(__file__).parents[2] / "editors" / "neovim.lua"
SCRIPT = """
vim.cmd.filetype("on")
vim.cmd.edit("app.yaml")
local function errors() return vim.diagnostic.get(0, { severity = 1 }) end
assert(vim.wait(60000, function() return #errors() > 0 end))
local found = errors()[1]
local marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.lnum, found.end_col, {})

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title:match("^Write") end })
assert(vim.wait(60000, function() return #errors() == 0 end))
vim.lsp.buf.rename("picture")
assert(vim.wait(60000, function() return vim.api.nvim_get_current_line():match("picture") end))
vim.cmd.write()
io.write(vim.json.encode(marked))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs nvim 0.11 or later on PATH")
def test_a_mistake_is_shown_fixed_and_renamed(tmp_path):
    (tmp_path / "kro-logic.toml").write_text("")
    (tmp_path / "app.yaml").write_text(app("é😀 ${schema.spec.imgae}"), "utf-8")
    (tmp_path / "script.lua").write_text(SET_UP.read_text() + SCRIPT)
    homes = {f"XDG_{each}_HOME": str(tmp_path / ".home") for each in ("STATE", "DATA", "CACHE")}
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        ["nvim", "--clean", "--headless", "-l", "script.lua"],
        cwd=tmp_path,
        env=os.environ | homes | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert json.loads(done.stdout or "null") == ["imgae"], done.stderr
    wanted = app("é😀 ${schema.spec.image}").replace(".image", ".picture")
    assert (tmp_path / "app.yaml").read_text("utf-8") == wanted.replace(
        "image: str", "picture: str"
    )
