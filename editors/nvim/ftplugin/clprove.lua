vim.bo.commentstring = '// %s'
vim.bo.expandtab, vim.bo.shiftwidth = true, 2

require('clprove').attach()
