local M = {}

--- Calls back for each client on a Java buffer that supports a method, now and whenever one attaches.
---@param method string
---@param callback fun(client: vim.lsp.Client, buffer: integer)
local function for_java_clients(method, callback)
  local function visit(client, buffer)
    if client and vim.bo[buffer].filetype == "java" and client:supports_method(method, buffer) then
      callback(client, buffer)
    end
  end
  local function visit_buffers(client)
    for buffer in pairs(client.attached_buffers) do
      visit(client, buffer)
    end
  end
  vim.api.nvim_create_autocmd("LspAttach", {
    group = vim.api.nvim_create_augroup("nextcall." .. method, {}),
    callback = function(event)
      visit(vim.lsp.get_client_by_id(event.data.client_id), event.buf)
    end,
  })
  vim.iter(vim.lsp.get_clients()):each(visit_buffers)
end

--- The command that runs jdtls with its completions ranked, or plain jdtls if Nextcall is not installed.
---@param jdtls string[]
---@return string[]
function M.wrap(jdtls)
  local nextcall = vim.lsp.config.nextcall.cmd[1]
  if vim.fn.executable(nextcall) == 0 then
    return jdtls
  end
  return vim.list_extend({ nextcall, "wrap", "--" }, jdtls)
end

--- Opens Neovim's own completion menu after a dot in Java buffers, in rank order.
function M.enable_menu()
  for_java_clients("textDocument/completion", function(client, buffer)
    -- Without "noinsert", the first item would be typed in as soon as the menu opens.
    vim.bo[buffer].completeopt = "menuone,noinsert,popup"
    vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true, cmp = require("nextcall.order").builtin })
  end)
end

--- Shows the next call as ghost text in Java buffers.
---@param key string Accepts the ghost text, and is typed as usual when there is none.
function M.enable_ghost_text(key)
  vim.validate("key", key, "string")
  for_java_clients("textDocument/inlineCompletion", function(_, buffer)
    vim.lsp.inline_completion.enable(true, { bufnr = buffer })
    vim.keymap.set("i", key, function()
      return vim.lsp.inline_completion.get() and "" or key
    end, { buffer = buffer, expr = true, desc = "Accept the suggested call" })
  end)
end

--- For a status line: "Nextcall: indexing", for example, or "" when the current buffer has no Nextcall client.
---@return string
function M.status()
  local client = vim.lsp.get_clients({ name = "nextcall", bufnr = 0 })[1]
  return client and "Nextcall: " .. require("nextcall.status").describe(client) or ""
end

return M
