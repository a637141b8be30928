// A new case is typed in an untitled editor, since an input box takes only one line.

import * as vscode from "vscode";
import { about, type Server } from "./server";

export class Drafts implements vscode.CodeLensProvider {
  /** The solution that each is for. */
  private readonly sources = new WeakMap<vscode.TextDocument, vscode.Uri>();

  constructor(private readonly server: Server) {}

  sourceOf(document: vscode.TextDocument): vscode.Uri | undefined {
    return this.sources.get(document);
  }

  async open(source: vscode.Uri): Promise<void> {
    const document = await vscode.workspace.openTextDocument({ language: "plaintext", content: "\n---\n" });
    this.sources.set(document, source);
    await vscode.window.showTextDocument(document, {
      viewColumn: vscode.ViewColumn.Beside,
      selection: new vscode.Range(0, 0, 0, 0),
    });
  }

  /** Adds the case. If that fails, the draft stays open. */
  async finish(document: vscode.TextDocument, source: vscode.Uri): Promise<void> {
    // With nothing below the line, the case has no answer.
    const text = document.getText().replace(/^---\s*$(?![^])/m, "");
    await this.server.call("add", { ...about(source), text });
    await vscode.window.showTextDocument(
      document,
      vscode.window.visibleTextEditors.find((it) => it.document === document)?.viewColumn,
    );
    // The command would discard the changes of whichever editor is active.
    if (vscode.window.activeTextEditor?.document === document) {
      await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    }
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const title = "Input above, answer below. Add it (Ctrl+Alt+A)";
    const lens = new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: "judge.add" });
    return this.sources.has(document) ? [lens] : [];
  }
}
