// Like the real extension, this one neither completes nor knows a classpath until its server is ready.
const vscode = require("vscode");

const MEMBERS = ["archive", "balance", "open", "reconcile", "recordPayment", "redo", "rename"];

exports.activate = () => {
  const root = vscode.workspace.workspaceFolders[0].uri;
  const imported = new vscode.EventEmitter();
  let isReady = false;
  const ready = new Promise((resolve) => {
    vscode.commands.registerCommand("mockJava.becomeReady", () => {
      const provideCompletionItems = () => MEMBERS.map((label) => ({ label, kind: 1, sortText: "999999035" }));
      vscode.languages.registerCompletionItemProvider({ scheme: "file", language: "java" }, { provideCompletionItems }, ".");
      imported.fire([root]);
      isReady = true;
      resolve(true);
    });
  });
  return {
    serverReady: () => ready,
    onDidProjectsImport: imported.event,
    onDidClasspathUpdate: new vscode.EventEmitter().event,
    async getClasspaths(uri) {
      if (!isReady || !uri.startsWith(root.toString())) {
        throw new Error("Given URI does not belong to any Java project.");
      }
      return { projectRoot: root.toString(), classpaths: [`${root.fsPath}/bin`, process.env.MOCK_JAVA_JAR], modulepaths: [] };
    },
  };
};
