import * as vscode from "vscode";
import { describe, log } from "./log";

/** The part of vscode-java's exported API that is used here (src/extension.api.ts in its repository). */
interface JavaApi {
  serverReady(): Promise<boolean>;
  getClasspaths(
    uri: string,
    options: { scope: "runtime" | "test" },
  ): Promise<{ projectRoot: string; classpaths: string[]; modulepaths: string[] }>;
  onDidClasspathUpdate: vscode.Event<vscode.Uri>;
  onDidProjectsImport: vscode.Event<vscode.Uri[]>;
}

/** Follows Red Hat's Java extension, if it is installed: whether its server completes yet, and its projects' jars. */
export class JavaExtension implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable[] = [this.changed];
  private readonly jarsByProject = new Map<string, string[]>();
  private found = false;
  private ready = false;

  constructor() {
    const look = () => this.follow().catch((error) => log.warn(`Red Hat's Java extension: ${describe(error)}`));
    this.subscriptions.push(vscode.extensions.onDidChange(look));
    void look();
  }

  get completes(): boolean {
    return this.ready && vscode.workspace.getConfiguration("java").get("completion.enabled", true);
  }

  get jars(): string[] {
    return [...new Set([...this.jarsByProject.values()].flat())];
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async follow(): Promise<void> {
    const extension = vscode.extensions.getExtension<JavaApi>("redhat.java");
    if (!extension || this.found) {
      return;
    }
    this.found = true;
    const api = await extension.activate();
    // Projects are imported before the server is ready, so subscribe first.
    const ready = api.serverReady();
    const read = (uris: vscode.Uri[]) => ready.then(() => this.readClasspaths(api, uris));
    this.subscriptions.push(
      api.onDidProjectsImport(read),
      api.onDidClasspathUpdate((project) => read([project])),
      vscode.workspace.onDidOpenTextDocument((document) => isJavaFile(document) && read([document.uri])),
    );
    // In lightweight mode this never resolves, and the full list stays.
    await ready;
    this.ready = true;
    this.changed.fire();
    await read(vscode.workspace.textDocuments.filter(isJavaFile).map((document) => document.uri));
  }

  private async readClasspaths(api: JavaApi, uris: vscode.Uri[]): Promise<void> {
    for (const uri of uris) {
      try {
        // The test scope includes the main one.
        const { projectRoot, classpaths, modulepaths } = await api.getClasspaths(uri.toString(), { scope: "test" });
        // The folders on a classpath are the workspace's own compiled output, which is older than its sources.
        const jars = [...classpaths, ...modulepaths].filter((entry) => /\.jar$/i.test(entry));
        this.jarsByProject.set(projectRoot, jars);
      } catch (error) {
        log.debug(`No classpath for ${uri.fsPath}: ${describe(error)}`);
      }
    }
    this.changed.fire();
  }
}

function isJavaFile(document: vscode.TextDocument): boolean {
  return document.languageId === "java" && document.uri.scheme === "file";
}
