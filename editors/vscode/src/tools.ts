// The commands that run one of the server's command-line tools on the workspace.
import * as path from "node:path";
import * as vscode from "vscode";
import type { Installation } from "./installation";
import { log } from "./log";
import { type Command, run } from "./processes";

type Restart = () => Promise<void>;

export async function runDoctor(installation: Installation): Promise<void> {
  const nextcall = await executableWithLogShown(installation);
  const commands = workspaceFolders().map((folder): Command => [nextcall, "doctor", folder]);
  await run("The doctor's check", ...(commands.length > 0 ? commands : [[nextcall, "doctor"] as const]));
}

export async function askBuildTool(installation: Installation, restart: Restart): Promise<void> {
  const folders = trustedFolders();
  const nextcall = await executableWithLogShown(installation);
  await run("Asking the build tool", ...folders.map((folder): Command => [nextcall, "classpath", folder]));
  await restart();
}

export async function train(installation: Installation, restart: Restart): Promise<void> {
  const folders = trustedFolders();
  const nextcall = await executableWithLogShown(installation);
  const { environment } = installation;
  if (nextcall === environment.executable && !(await environment.canTrain())) {
    const question = "Training needs PyTorch, a download of up to 3 GB. Add it to Nextcall's private environment?";
    if (!(await vscode.window.showInformationMessage(question, { modal: true }, "Install"))) {
      return;
    }
    await environment.addTraining();
  }
  await run("Training", [nextcall, "train", ...folders, "--out", path.join(folders[0], ".nextcall", "model")]);
  await restart();
  void vscode.window.showInformationMessage("Nextcall saved this workspace's model in .nextcall/model.");
}

async function executableWithLogShown(installation: Installation): Promise<string> {
  const executable = await installation.findOrOffer();
  if (!executable) {
    throw new vscode.CancellationError();
  }
  log.show(true);
  return executable;
}

function workspaceFolders(): string[] {
  return vscode.workspace.workspaceFolders?.map((folder) => folder.uri.fsPath) ?? [];
}

/** The manifest's `enablement` only hides a command; a key binding or a link can still run it. */
function trustedFolders(): [string, ...string[]] {
  const [first, ...others] = workspaceFolders();
  if (!first || !vscode.workspace.isTrusted) {
    throw new Error("This command needs an open folder that you trust.");
  }
  return [first, ...others];
}
