--- Keeps the server's order in completion menus, each of which re-sorts in its own way.
local M = {}

--- Nextcall's ranks are numbers of one width that start with 0, where jdtls's start with 9.
--- Going by the rank, not the client's name, also covers the items of a wrapped jdtls.
--- A loose fuzzy match gets no rank, or a likely `recordPayment` would lead `redo` after typing "red".
---@param item lsp.CompletionItem
---@param typed string
---@return string?
local function rank(item, typed)
  local names = "." .. (item.filterText or item.label):lower()
  return names:find("." .. typed:lower(), 1, true) and (item.sortText or ""):match("^0%d+") or nil
end

--- For blink.cmp's `fuzzy.sorts`. Gives nil, which passes on to the next rule, when Nextcall has no opinion.
---@param a lsp.CompletionItem
---@param b lsp.CompletionItem
---@return boolean?
function M.blink(a, b)
  if vim.bo.filetype ~= "java" then
    return nil
  end
  local typed = vim.api.nvim_get_current_line():sub(1, vim.fn.col(".") - 1):match("[%w_$\128-\255]*$")
  local rank_a, rank_b = rank(a, typed), rank(b, typed)
  if rank_a == rank_b then
    return nil
  end
  return rank_a ~= nil and (rank_b == nil or rank_a < rank_b)
end

--- For nvim-cmp's `sorting.comparators`.
---@return boolean?
function M.cmp(a, b)
  return M.blink(a.completion_item, b.completion_item)
end

--- For the `cmp` option of `vim.lsp.completion.enable()`, without which each server's list is sorted apart.
---@return boolean
function M.builtin(a, b)
  local function key(match)
    local item = vim.tbl_get(match, "user_data", "nvim", "lsp", "completion_item") or {}
    return item.sortText or item.label or match.word
  end
  return key(a) < key(b)
end

return M
