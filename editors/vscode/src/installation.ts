import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { showFailure } from "./log";
import type { PrivateEnvironment } from "./privateEnvironment";
import { findProgram } from "./processes";

/** Decides which `nextcall` runs: the configured one, then the one on PATH, then the private one. */
export class Installation {
  private installing: Promise<void> | undefined;

  constructor(readonly environment: PrivateEnvironment) {}

  /** Undefined if there is none and the user declines to install it. */
  async findOrOffer(): Promise<string | undefined> {
    // VS Code hides an untrusted workspace's value: the manifest lists this setting as restricted.
    const configured = vscode.workspace.getConfiguration("nextcall").get<string>("path")?.trim();
    if (configured) {
      return findConfigured(configured);
    }
    const onPath = await findProgram("nextcall");
    if (onPath) {
      return onPath;
    }
    if (this.environment.isInstalled) {
      // A failed update, offline for example, leaves the previous server usable.
      await this.oneAtATime(() => this.environment.refresh()).catch(showFailure);
    } else if (this.installing || (await offerInstallation())) {
      await this.oneAtATime(() => this.environment.install());
    } else {
      return undefined;
    }
    return this.environment.executable;
  }

  /** A request that comes while pip is running waits for that run instead of starting another. */
  private oneAtATime(change: () => Promise<void>): Promise<void> {
    this.installing ??= change().finally(() => {
      this.installing = undefined;
    });
    return this.installing;
  }
}

async function findConfigured(setting: string): Promise<string> {
  let program = setting.replace(/^~(?=[/\\])/, () => homedir());
  if (!path.isAbsolute(program) && path.basename(program) !== program) {
    const folder = vscode.workspace.workspaceFolders?.[0];
    if (!folder || !vscode.workspace.isTrusted) {
      throw new Error(`nextcall.path is the relative path "${setting}", which needs a trusted workspace.`);
    }
    program = path.resolve(folder.uri.fsPath, program);
  }
  const found = await findProgram(program);
  if (!found) {
    throw new Error(`nextcall.path is "${setting}", which is not an executable.`);
  }
  return found;
}

async function offerInstallation(): Promise<boolean> {
  const choice = await vscode.window.showInformationMessage(
    "Nextcall's server is not installed. Install it into a private environment? This downloads up to 300 MB of Python packages.",
    "Install",
    "Set Path",
  );
  if (choice === "Set Path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "nextcall.path");
  }
  return choice === "Install";
}
