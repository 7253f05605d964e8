"""Real Emacs, set up as docs/emacs.md says, with Eglot and with lsp-mode."""

import json
import shutil
import subprocess

import pytest

from editors import shop
from editors.sandbox import EDITORS, HERE, PATIENCE, eventually

EMACS = shutil.which("emacs")


@pytest.fixture
def emacs(sandbox):
    """A function that evaluates a form in an Emacs that is visiting the example file."""
    command = [EMACS, "--batch", "-L", EDITORS / "emacs", "-l", HERE / "drive_emacs.el", "-f", "drive-serve"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=sandbox.project, env=sandbox.environment, **pipes) as process:

        def evaluate(form):
            print(form, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        try:
            evaluate(f'(drive-open "{shop.FILE}" {shop.BLANK_LINE})')
            yield evaluate
            process.communicate("(kill-emacs)\n", timeout=PATIENCE)
        finally:
            process.kill()


def complete_the_habit(emacs):
    def menus_are_ranked():
        after_dot = emacs('(drive-retype "ledger.")')
        assert after_dot
        shop.check_order(after_dot, emacs(f'(drive-type "{shop.TWO_LETTERS}")'))
        return True

    eventually(menus_are_ranked)
    assert emacs("(drive-accept)") in ("ledger.recordPayment", "ledger.recordPayment()")


@pytest.mark.parametrize("client", ["eglot", "lsp-mode"])
def test_alone_it_ranks_the_menu(sandbox, emacs, client):
    sandbox.install_nextcall()
    emacs(f"(drive-{client})")

    complete_the_habit(emacs)


def test_eglot_runs_whichever_servers_are_installed(sandbox, emacs):
    contact = "(progn (require 'eglot) (vconcat (mapcar #'file-name-nondirectory (nth 3 (eglot--guess-contact)))))"

    sandbox.install_jdtls(wrapped=True)
    assert emacs(contact) == ["jdtls"]
    sandbox.install_nextcall()
    assert emacs(contact) == ["nextcall", "wrap", "--", "jdtls"]
    (sandbox.bin / "jdtls").unlink()
    assert emacs(contact) == ["nextcall", "serve"]


def test_eglot_ranks_the_menu_of_a_wrapped_jdtls(sandbox, emacs):
    sandbox.install_nextcall()
    sandbox.install_jdtls(wrapped=True)
    emacs("(drive-eglot)")
    # Only jdtls finds definitions.
    eventually(lambda: "Ledger.java" in json.dumps(emacs('(drive-eglot-definition "open")')))

    complete_the_habit(emacs)


def test_in_lsp_mode_it_leads_the_list_of_jdtls(sandbox, emacs):
    sandbox.install_nextcall()
    sandbox.install_jdtls(wrapped=False)
    emacs("(drive-lsp-mode)")
    eventually(lambda: emacs("(length (lsp-workspaces))") == 2)

    eventually(lambda: shop.check_companion_order(emacs('(drive-retype "ledger.")')) is None)

    assert emacs("(drive-accept)") in ("ledger.recordPayment", "ledger.recordPayment()")


def test_lsp_mode_passes_over_a_missing_nextcall(sandbox, emacs):
    sandbox.install_jdtls(wrapped=False)
    emacs("(drive-lsp-mode)")

    assert emacs("(vconcat (mapcar #'lsp--client-server-id (lsp--find-clients)))") == ["jdtls"]


def test_the_doctor_reports_on_the_project(sandbox, emacs):
    sandbox.install_nextcall()
    emacs("(progn (require 'nextcall) (nextcall-doctor) nil)")

    report = '(with-current-buffer "*nextcall doctor*" (buffer-string))'
    eventually(lambda: "Compilation finished" in emacs(report))
    assert f"Workspace  {sandbox.project}" in emacs(report)
