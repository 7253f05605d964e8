local M = {}

local TIMEOUT_MS = 60000

---@param command string[]
---@return boolean succeeded, string output
local function run(command)
  local result = vim.system(command, { text = true }):wait(TIMEOUT_MS)
  return result.code == 0, vim.trim((result.stdout or "") .. (result.stderr or ""))
end

---@param client vim.lsp.Client
local function is_wrapper(client)
  local command = client.config.cmd
  return type(command) == "table" and command[2] == "wrap"
end

---@return string[] roots The folders that Nextcall is serving.
local function check_clients()
  local own = vim.lsp.get_clients({ name = "nextcall" })
  local wrappers = vim.tbl_filter(is_wrapper, vim.lsp.get_clients())
  local roots = {}
  for _, client in ipairs(vim.list_extend(vim.list_slice(own), wrappers)) do
    local root = client.root_dir or vim.fn.getcwd()
    local state = is_wrapper(client) and "wrapping " .. client.name or require("nextcall.status").describe(client)
    vim.health.ok(("Running in %s: %s"):format(root, state))
    roots[root] = true
  end
  if #own > 0 and #wrappers > 0 then
    vim.health.warn(
      "Nextcall is running both by itself and around jdtls, so items are listed twice",
      'Remove vim.lsp.enable("nextcall").'
    )
  elseif #own + #wrappers == 0 then
    local next_step = vim.lsp.is_enabled("nextcall") and "Open a Java file." or 'Call vim.lsp.enable("nextcall").'
    vim.health.info("No server is running. " .. next_step)
  end
  return vim.tbl_keys(roots)
end

function M.check()
  vim.health.start("Nextcall")
  if vim.fn.has("nvim-0.12") == 0 then
    return vim.health.error("Nextcall's plugin needs Neovim 0.12 or later")
  end
  local nextcall = vim.lsp.config.nextcall.cmd[1]
  if vim.fn.executable(nextcall) == 0 then
    return vim.health.error(("`%s` is not an executable"):format(nextcall), "See docs/install.md in Nextcall's clone.")
  end
  local starts, version = run({ nextcall, "--version" })
  if not starts then
    return vim.health.error(("`%s --version` failed: %s"):format(nextcall, version))
  end
  vim.health.ok(("%s at %s"):format(version, vim.fn.exepath(nextcall)))

  for _, root in ipairs(check_clients()) do
    vim.health.start("nextcall doctor " .. root)
    local healthy, report = run({ nextcall, "doctor", root })
    local show = healthy and vim.health.info or vim.health.warn
    show(report)
  end
end

return M
