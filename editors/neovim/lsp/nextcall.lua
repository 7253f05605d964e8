---@type vim.lsp.Config
return {
  cmd = { "nextcall", "serve" },
  filetypes = { "java" },
  -- Marks of a whole build come first, so that its modules share one server and one set of counts.
  root_markers = {
    "nextcall.toml",
    { "settings.gradle", "settings.gradle.kts", "gradlew", "mvnw", ".git" },
    { "pom.xml", "build.gradle", "build.gradle.kts", "build.xml", ".classpath" },
  },
  capabilities = { experimental = { nextcallStatus = true } },
  handlers = { ["nextcall/status"] = require("nextcall.status").record },
}
