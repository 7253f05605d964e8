import * as vscode from "vscode";
import { Installation } from "./installation";
import { JavaExtension } from "./javaExtension";
import { log, showFailure } from "./log";
import { PrivateEnvironment } from "./privateEnvironment";
import { Server } from "./server";
import { serverSettings } from "./settings";
import { StatusBar } from "./statusBar";
import { askBuildTool, runDoctor, train } from "./tools";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const statusBar = new StatusBar();
  const java = new JavaExtension();
  const installation = new Installation(new PrivateEnvironment(context));
  const running = new Server(() => serverSettings(java), statusBar);
  server = running;

  const restart = async () => {
    const executable = await installation.findOrOffer();
    if (executable) {
      await running.restart(executable);
    }
  };
  const command = (name: string, action: () => Promise<void> | void) =>
    vscode.commands.registerCommand(name, () => Promise.resolve().then(action).catch(showFailure));
  const requestRestart = () => vscode.commands.executeCommand("nextcall.restart");

  context.subscriptions.push(
    log,
    statusBar,
    java,
    command("nextcall.restart", restart),
    command("nextcall.showLog", () => log.show(true)),
    command("nextcall.doctor", () => runDoctor(installation)),
    command("nextcall.classpath", () => askBuildTool(installation, restart)),
    command("nextcall.train", () => train(installation, restart)),
    java.onDidChange(() => running.sendSettings()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("nextcall.path")) {
        void requestRestart();
      } else if (change.affectsConfiguration("nextcall") || change.affectsConfiguration("java.completion.enabled")) {
        void running.sendSettings();
      }
    }),
  );
  void requestRestart();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
