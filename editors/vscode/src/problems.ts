// Compile errors and warnings in the Problems view.

import { resolve } from "node:path";
import * as vscode from "vscode";
import type { Diagnostic, Event } from "./protocol";
import { about } from "./server";

export function locate(source: vscode.Uri, { file, line, column }: Diagnostic): vscode.Location {
  const position = new vscode.Position(Math.max(line - 1, 0), Math.max((column ?? 1) - 1, 0));
  return new vscode.Location(vscode.Uri.file(resolve(about(source).folder, file)), position);
}

export class Problems implements vscode.Disposable {
  /** One for each solution, since its errors may lie in a header that others share. */
  private readonly collections = new Map<string, vscode.DiagnosticCollection>();

  /** Forgets what was said of `source`, and returns what takes the events of its next build. */
  follow(source: vscode.Uri): (event: Event) => void {
    const collection = this.collections.get(source.fsPath) ?? vscode.languages.createDiagnosticCollection("judge");
    this.collections.set(source.fsPath, collection);
    collection.clear();
    return (event) => {
      if (event.event !== "compile_failed" && event.event !== "compile_warned") {
        return;
      }
      const severity = vscode.DiagnosticSeverity[event.event === "compile_failed" ? "Error" : "Warning"];
      collection.set(
        event.diagnostics.map((found) => {
          const { uri, range } = locate(source, found);
          return [uri, [Object.assign(new vscode.Diagnostic(range, found.message, severity), { source: "judge" })]];
        }),
      );
    };
  }

  dispose(): void {
    this.collections.forEach((collection) => collection.dispose());
  }
}
