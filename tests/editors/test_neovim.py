"""Real Neovim, set up as docs/neovim.md says, with keys typed into its own completion menu."""

import subprocess

import pynvim
import pytest

from editors import shop
from editors.sandbox import EDITORS, MOMENT, PATIENCE, TOOLS, eventually

ALONE = """
vim.lsp.enable("nextcall")
require("nextcall").enable_menu()
"""
WRAPPED = """
local cmd = require("nextcall").wrap({ "jdtls" })
vim.lsp.config("jdtls", { cmd = cmd, filetypes = { "java" }, root_markers = { ".git" } })
vim.lsp.enable("jdtls")
require("nextcall").enable_menu()
"""
BESIDE = """
vim.lsp.config("jdtls", { cmd = { "jdtls" }, filetypes = { "java" }, root_markers = { ".git" } })
vim.lsp.config("nextcall", { settings = { nextcall = { mode = "companion" } } })
vim.lsp.enable({ "jdtls", "nextcall" })
require("nextcall").enable_menu()
"""


class Neovim:
    def __init__(self, sandbox, configuration):
        init = sandbox.folder / "init.lua"
        init.write_text(f"vim.opt.runtimepath:append([[{EDITORS / 'neovim'}]])\n{configuration}")
        socket = sandbox.folder / "nvim"
        self.process = subprocess.Popen(
            [TOOLS / "nvim/bin/nvim", "--headless", "-n", "-u", init, "--listen", socket, shop.FILE],
            cwd=sandbox.project,
            env=sandbox.environment,
            stdin=subprocess.DEVNULL,
        )
        eventually(socket.exists)
        self.api = pynvim.attach("socket", path=str(socket))
        eventually(lambda: self.value("vim.v.vim_did_enter"))

    def value(self, expression):
        return self.api.exec_lua(f"return {expression}")

    def type(self, keys):
        self.api.input(keys)

    def line(self):
        return self.api.current.buffer[shop.BLANK_LINE - 1].strip()

    def retype(self, text):
        self.type(f"<Esc>{shop.BLANK_LINE}Gcc{text}")
        eventually(lambda: self.line() == text, patience=MOMENT)

    def menu(self):
        matches = self.value("vim.fn.pumvisible() == 1 and vim.fn.complete_info({ 'matches' }).matches or {}")
        return [match["abbr"] for match in matches]

    def menu_after_dot(self):
        self.retype("ledger")
        self.type(".")
        return eventually(self.menu, patience=MOMENT)

    def accept_the_habit(self):
        self.type("<C-y>")
        return eventually(lambda: self.line().startswith(shop.ACCEPTED), patience=MOMENT)

    def wait_for_status(self, mode):
        eventually(lambda: self.value("require('nextcall').status()").startswith(f"Nextcall: {mode}, "))

    def wait_for_jdtls(self):
        """Only jdtls reports a type error, and only once it has imported the project."""
        self.api.current.buffer[shop.BLANK_LINE - 1] = "int wrong = ledger;"
        messages = "vim.tbl_map(function(found) return found.message end, vim.diagnostic.get(0))"
        eventually(lambda: "Type mismatch: cannot convert from Ledger to int" in self.value(messages))

    def health(self):
        self.api.command("checkhealth nextcall")
        return "\n".join(self.api.current.buffer[:])

    def quit(self):
        try:
            self.type("<Esc>:qall!<CR>")
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.api.close()


@pytest.fixture
def start(sandbox):
    started = []

    def start(configuration):
        started.append(Neovim(sandbox, configuration))
        return started[-1]

    yield start
    for neovim in started:
        neovim.quit()


def complete_the_habit(neovim):
    """Retries, since a server that is still indexing or importing may rightly answer otherwise."""

    def attempt():
        after_dot = neovim.menu_after_dot()
        neovim.type(shop.TWO_LETTERS)
        shop.check_order(after_dot, eventually(lambda: (menu := neovim.menu()) != after_dot and menu, patience=MOMENT))
        neovim.accept_the_habit()
        return after_dot

    return eventually(attempt)


def test_alone_it_ranks_the_menu_and_reports_its_health(sandbox, start):
    sandbox.install_nextcall()
    neovim = start(ALONE)
    neovim.wait_for_status("standalone")

    complete_the_habit(neovim)

    report = neovim.health()
    assert f"OK Running in {sandbox.project}: standalone" in report
    assert "ERROR" not in report


def test_ghost_text_is_accepted_with_the_chosen_key(sandbox, start):
    sandbox.install_nextcall()
    neovim = start('vim.lsp.enable("nextcall") require("nextcall").enable_ghost_text("<Tab>")')
    neovim.wait_for_status("standalone")

    neovim.retype(f"ledger.{shop.UNMISTAKABLE}")
    ghosts = "vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('nvim.lsp.inline_completion'), 0, -1, {})"
    eventually(lambda: neovim.value(ghosts))
    neovim.type("<Tab>")

    eventually(lambda: neovim.line().startswith("ledger.recordPayment("))


def test_wrapped_jdtls_keeps_its_diagnostics_and_navigation(sandbox, start):
    sandbox.install_nextcall()
    sandbox.install_jdtls(wrapped=True)
    neovim = start(WRAPPED)

    neovim.wait_for_jdtls()
    menu = complete_the_habit(neovim)
    assert shop.names(menu).count(shop.HABIT) == 1

    neovim.type("<Esc>")
    neovim.api.current.buffer[shop.BLANK_LINE - 1] = "ledger.archive();"
    neovim.type(f"{shop.BLANK_LINE}G0fv<Cmd>lua vim.lsp.buf.definition()<CR>")
    eventually(lambda: neovim.api.current.buffer.name.endswith("Ledger.java"))
    assert "void archive()" in neovim.api.current.line
    assert "wrapping jdtls" in neovim.health()


def test_as_a_companion_it_leads_the_list_of_jdtls(sandbox, start):
    sandbox.install_nextcall()
    sandbox.install_jdtls(wrapped=False)
    neovim = start(BESIDE)
    neovim.wait_for_status("companion")
    neovim.wait_for_jdtls()

    def attempt():
        shop.check_companion_order(neovim.menu_after_dot())
        return neovim.accept_the_habit()

    eventually(attempt)


def test_the_comparator_for_other_menus_puts_ranked_prefix_matches_first(start):
    neovim = start("")
    neovim.retype("ledger.red")
    likely, unlikely = {"label": "redraw", "sortText": "000001"}, {"label": "redo", "sortText": "000007"}
    loose_match = {"label": "recordPayment", "sortText": "000000"}
    from_jdtls = {"label": "redact", "sortText": "999999035"}

    def before(a, b):
        return neovim.api.exec_lua("return require('nextcall.order').blink(...)", a, b)

    assert [before(likely, unlikely), before(unlikely, likely)] == [True, False]
    assert [before(unlikely, from_jdtls), before(unlikely, loose_match)] == [True, True]
    assert before(loose_match, from_jdtls) is None


def test_without_nextcall_the_wrapped_set_up_runs_plain_jdtls(start):
    neovim = start(WRAPPED)

    assert neovim.value("vim.lsp.config.jdtls.cmd") == ["jdtls"]
    assert "ERROR `nextcall` is not an executable" in neovim.health()
