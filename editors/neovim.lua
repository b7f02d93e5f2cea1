vim.lsp.config("kro-logic", {
  cmd = { "kro-logic", "lsp" },
  filetypes = { "yaml" },
  root_markers = { "kro-logic.toml", ".git" },
})
vim.lsp.enable("kro-logic")
