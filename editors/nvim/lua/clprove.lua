-- Connects a buffer to `clprove lsp`, and keeps a pane with the goals at the cursor.
local M = {}

local pane -- its buffer

local function pane_is_open()
  return pane and vim.api.nvim_buf_is_valid(pane) and vim.fn.bufwinid(pane) ~= -1
end

local cancel_request = function() end

local function refresh_pane()
  if not pane_is_open() or not vim.lsp.get_clients({ bufnr = 0, name = 'clprove' })[1] then
    return
  end
  cancel_request()
  local at = vim.lsp.util.make_position_params(0, 'utf-16')
  cancel_request = select(2, vim.lsp.buf_request(0, 'clprove/goals', at, function(_, goals)
    if goals and pane_is_open() then
      vim.api.nvim_buf_set_lines(pane, 0, -1, false, vim.split(goals.text, '\n', { trimempty = true }))
    end
  end))
end

local function toggle_pane()
  if pane_is_open() then
    vim.api.nvim_buf_delete(pane, { force = true })
    return
  end
  pane = vim.api.nvim_create_buf(false, true)
  vim.bo[pane].bufhidden, vim.bo[pane].syntax = 'wipe', 'clprove'
  vim.api.nvim_open_win(pane, false, { split = 'right', style = 'minimal' })
  refresh_pane()
end

local function on_status(_, status)
  local buffer = vim.uri_to_bufnr(status.uri)
  vim.b[buffer].clprove_status = status.text
  vim.cmd.redrawstatus()
  if buffer == vim.api.nvim_get_current_buf() then
    refresh_pane()
  end
end

function M.attach()
  vim.lsp.start({
    name = 'clprove',
    cmd = vim.g.clprove_command or { 'clprove', 'lsp' },
    handlers = { ['clprove/status'] = on_status },
    on_attach = function(_, buffer)
      vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    end,
  })
  vim.api.nvim_buf_create_user_command(0, 'ClproveGoals', toggle_pane, { desc = 'Show or hide the goals at the cursor' })
  local group = vim.api.nvim_create_augroup('clprove', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = 0 })
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI' }, { group = group, buffer = 0, callback = refresh_pane })
end

return M
