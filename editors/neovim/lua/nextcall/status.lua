--- What each running server last said about itself.
local M = {}

---@class nextcall.Status
---@field indexing boolean
---@field model string The model's folder, or "" when ranking by counts alone.
---@field device string
---@field mode string

---@type table<integer, nextcall.Status>
local by_client = {}

--- Handles the `nextcall/status` notification.
---@type lsp.Handler
function M.record(_, status, context)
  by_client[context.client_id] = status
  vim.cmd.redrawstatus()
end

---@param client vim.lsp.Client
---@return string
function M.describe(client)
  local status = by_client[client.id]
  if not status then
    return "starting"
  elseif status.indexing then
    return "indexing"
  end
  return ("%s, %s"):format(status.mode, status.model ~= "" and status.device or "counts only")
end

return M
