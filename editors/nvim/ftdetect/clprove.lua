vim.filetype.add({ extension = { cl = 'clprove' } })
