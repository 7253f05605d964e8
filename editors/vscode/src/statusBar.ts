import * as vscode from "vscode";

/** The parameters of the server's `nextcall/status` notification. */
export interface Status {
  indexing: boolean;
  /** The model's folder, or "" when ranking by counts alone. */
  model: string;
  device: string;
  mode: string;
}

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);

  constructor() {
    this.item.name = "Nextcall";
    this.showStopped();
    this.item.show();
  }

  showStopped(): void {
    this.set("$(circle-slash) Nextcall: stopped", "Click to start the server.", "nextcall.restart");
  }

  showStarting(): void {
    this.set("$(sync~spin) Nextcall: starting", "Click to show the log.", "nextcall.showLog");
  }

  show({ indexing, model, device, mode }: Status): void {
    const ranking = model ? device.toUpperCase() : "counts only";
    const text = indexing ? "$(sync~spin) Nextcall: indexing" : `$(star-full) Nextcall: ${ranking}`;
    const details = [`Model: ${model || "none"}`, `Device: ${device}`, `Mode: ${mode}`];
    this.set(text, [...details, "Click to show the log."].join("\n"), "nextcall.showLog");
  }

  dispose(): void {
    this.item.dispose();
  }

  private set(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command });
  }
}
