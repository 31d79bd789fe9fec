-- Works on a file as a user would. Run by `make test-editors`.
local here = vim.fs.dirname(vim.fn.fnamemodify(arg[0], ':p'))
vim.opt.runtimepath:prepend(here)
vim.cmd('runtime ftdetect/clprove.lua | filetype plugin on | syntax on')

local function await(what, holds)
  assert(vim.wait(20000, holds, 10), 'never came about: ' .. what)
  io.stdout:write('ok  ', what, '\n')
end

local function shows(buffer, text)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n'):find(text, 1, true) ~= nil
end

local function some_window_shows(text)
  return function()
    return vim.iter(vim.api.nvim_list_wins()):any(function(w) return shows(vim.api.nvim_win_get_buf(w), text) end)
  end
end

local folder = vim.fn.tempname()
vim.fn.mkdir(folder)
vim.fn.writefile({ 'action mail, burn' }, folder .. '/names.cl')
vim.cmd.edit(folder .. '/ross.cl')
local buffer = vim.api.nvim_get_current_buf()
vim.api.nvim_buf_set_lines(buffer, 0, -1, false, {
  'import   "names.cl"',
  '/* 😀 */ theorem ross: O(mail) => O(mail + brun)',
  'theorem same: O(mail) => P(mail)',
  'proof',
  '  intro duty',
  'qed',
})
assert(vim.fn.synIDattr(vim.fn.synID(3, 1, 1), 'name') == 'clproveKeyword')

await('an error at its column', function()
  local d = vim.diagnostic.get(buffer)[1]
  return d and d.message:find('did you mean `burn`', 1, true) and vim.fn.getline(2):sub(d.col + 1, d.end_col) == 'brun'
end)

vim.cmd('2s/brun/burn/')
await('verdicts', function() return vim.b.clprove_status == '0 ok, 1 failed, 1 undecided' end)
await('an inlay hint', function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = buffer })):any(function(h) return h.inlay_hint.label == '✗ refuted' end)
end)

vim.fn.cursor(2, 1)
vim.fn.search('ross')
vim.lsp.buf.hover()
await('the countermodel on hover', some_window_shows('step mail leads to'))

vim.cmd.ClproveGoals()
vim.fn.cursor(6, 1)
vim.cmd.doautocmd('CursorMoved')
await('the goals at the cursor', some_window_shows('duty: O(mail)'))

vim.fn.append(5, '  ')
vim.fn.cursor(6, 2)
local answers = vim.lsp.buf_request_sync(buffer, 'textDocument/completion', vim.lsp.util.make_position_params(0, 'utf-16'), 20000)
await('a tactic among the completions', function()
  return vim.iter(select(2, next(answers)).result):any(function(item) return item.label == 'auto' end)
end)
vim.fn.setline(6, '  auto')
await('a finished proof', function() return vim.b.clprove_status == '1 ok, 1 failed' end)

vim.lsp.buf.format({ timeout_ms = 20000 })
await('formatting', function() return vim.fn.getline(1) == 'import "names.cl"' and vim.fn.line('$') == 7 end)

vim.fn.cursor(2, 1)
vim.fn.search('burn')
vim.lsp.buf.definition()
await('a definition in another file', function() return vim.fn.expand('%:t') == 'names.cl' and vim.fn.expand('<cword>') == 'burn' end)

vim.fn.setline(1, 'action mail')
await('an unsaved import', function() return vim.b[buffer].clprove_status == '1 error' end)
