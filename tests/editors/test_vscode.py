"""Real VS Code with the packaged extension."""

import json
import sys
from pathlib import Path

from playwright.sync_api import expect

from editors import shop
from editors.sandbox import EDITORS, HERE, JDTLS, MOMENT, PATIENCE, TOOLS, eventually, write_script
from editors.workbench import open_workbench, pack

VSIX = EDITORS / "vscode/nextcall.vsix"


def complete_the_habit(code):
    def attempt():
        after_dot = code.menu_after_dot()
        code.page.keyboard.type(shop.TWO_LETTERS)
        shop.check_order(after_dot, eventually(lambda: narrowed_menu(code), patience=MOMENT))
        return code.accept_the_habit()

    eventually(attempt)


def narrowed_menu(code):
    menu = code.menu()
    return "open" not in shop.names(menu) and menu


def servers(sandbox):
    return {process.pid for process in sandbox.processes() if process.info["cmdline"][-1:] == ["serve"]}


def restart(code, sandbox):
    before = servers(sandbox)
    code.run_command("Nextcall: Restart Server")
    eventually(lambda: (now := servers(sandbox)) and not now & before)
    code.wait_until_ranking("standalone")


def extension_log(sandbox):
    return "".join(log.read_text() for log in sandbox.home.rglob("Nextcall.log"))


def test_alone_it_ranks_the_menu_and_runs_its_commands(sandbox):
    sandbox.install_nextcall()
    # Only a dot opens the menu, which would hide the ghost text.
    with open_workbench(sandbox, [VSIX], settings={"editor.quickSuggestions": {"other": "off"}}) as code:
        code.wait_until_ranking("standalone")

        complete_the_habit(code)
        expect(code.page.locator(".parameter-hints-widget.visible")).to_contain_text("long amount")

        code.menu_after_dot()
        code.page.keyboard.press("Escape")
        code.page.keyboard.type(shop.UNMISTAKABLE)
        expect(code.page.locator(".ghost-text-decoration").first).to_be_visible()
        code.page.keyboard.press("Tab")
        expect(code.page.locator(".ghost-text-decoration")).to_have_count(0)
        assert code.line().startswith("ledger.recordPayment(")

        restart(code, sandbox)

        code.run_command("Nextcall: Run Doctor")
        eventually(lambda: f"Workspace  {sandbox.project}" in extension_log(sandbox))
        assert "[warning]" not in extension_log(sandbox)


def test_it_becomes_a_companion_with_the_classpath_of_the_java_extension(sandbox):
    sandbox.install_nextcall()
    sandbox.environment["MOCK_JAVA_JAR"] = str(next(JDTLS.glob("plugins/com.google.gson_*.jar")))
    java = pack(HERE / "java_extension_mock", sandbox.folder / "java.vsix")
    with open_workbench(sandbox, [VSIX, java]) as code:
        code.wait_until_ranking("standalone")
        eventually(lambda: set(shop.names(code.menu_after_dot())) >= shop.MEMBERS)
        before = servers(sandbox)

        code.run_command("Mock Java: Become Ready")
        code.wait_until_ranking("companion")

        def attempt():
            menu = code.menu_after_dot()
            shop.check_companion_order(menu)
            assert "★" in menu[0]
            return code.accept_the_habit()

        eventually(attempt)

        parser = "com.google.gson.JsonParser"
        eventually(lambda: any(name.startswith("parse") for name in shop.names(code.menu_after_dot(parser))))
        assert servers(sandbox) == before


def test_an_untrusted_workspace_cannot_choose_the_executable(sandbox):
    sandbox.install_nextcall()
    chosen, mark = sandbox.project / "chosen", sandbox.folder / "chosen-ran"
    write_script(chosen, f'touch "{mark}"; exec nextcall "$@"')
    (sandbox.project / ".vscode").mkdir()
    (sandbox.project / ".vscode/settings.json").write_text(json.dumps({"nextcall.path": str(chosen)}))
    # The extension must leave this setting to the file, since the user has not set it in the editor.
    (sandbox.project / "nextcall.toml").write_text('mode = "companion"\n')
    with open_workbench(sandbox, [VSIX], trusted=False) as code:
        code.wait_until_ranking("companion")
        assert not mark.exists()

        code.run_command("Workspaces: Manage Workspace Trust")
        code.page.get_by_role("button", name="Trust").filter(has_text="Trust").last.click()
        eventually(mark.exists)


def test_it_installs_the_server_that_it_carries_and_refreshes_it(sandbox):
    (sandbox.bin / "python3").symlink_to(Path(sys.executable).resolve())
    sandbox.environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(TOOLS / "wheels"), "PIP_COMPILE": "0"}
    with open_workbench(sandbox, [VSIX]) as code:
        expect(code.status).to_contain_text("stopped")
        code.run_command("Notifications: Show Notifications")  # Toasts close by themselves.
        code.page.locator(".notifications-center").get_by_role("button", name="Install", exact=True).click()
        eventually(lambda: servers(sandbox), patience=4 * PATIENCE)
        code.wait_until_ranking("standalone")
        complete_the_habit(code)

        # What an update of the extension leaves: a server from another wheel.
        [receipt] = sandbox.home.rglob("wheel.sha256")
        [module] = receipt.parent.rglob("nextcall_server/cli.py")
        receipt.write_text("another wheel's")
        module.write_text("raise SystemExit('from another wheel')")
        restart(code, sandbox)
