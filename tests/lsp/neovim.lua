-- Run by test_neovim.py, after the manual's set-up, in a vault. It prints what it saw as JSON.
local seen = {}

local function wait_until(what, is_so)
  assert(vim.wait(30000, is_so, 20), "timed out: " .. what)
end

vim.cmd.edit("docs/plan.md")
wait_until("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
wait_until("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
local problem = vim.diagnostic.get(0)[1]
seen.flagged = vim.api.nvim_buf_get_text(0, problem.lnum, problem.col, problem.end_lnum, problem.end_col, {})[1]

local client, plan = vim.lsp.get_clients({ bufnr = 0 })[1], vim.api.nvim_get_current_buf()
vim.api.nvim_buf_set_lines(0, -1, -1, true, { "😀 [[depl]]" })
vim.api.nvim_win_set_cursor(0, { 2, #"😀 [[depl" })
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
local item = client:request_sync("textDocument/completion", place, 30000, plan).result.items[1]
vim.lsp.util.apply_text_edits({ item.textEdit }, plan, client.offset_encoding)
seen.completed = vim.api.nvim_get_current_line()

vim.lsp.buf.definition()
wait_until("the jump", function() return vim.api.nvim_get_current_buf() ~= plan end)
seen.jumped = vim.fn.expand("%:t")

wait_until("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.lsp.buf.rename("Release")
wait_until("the rename", function() return vim.fn.filereadable("docs/Release.md") == 1 end)
vim.cmd.wall()
io.stdout:write(vim.json.encode(seen))
