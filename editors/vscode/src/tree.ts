// The Testing view's tree: the solutions that have been opened, each with its cases.

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Case } from "./protocol";
import { about, type Server } from "./server";

export interface CaseOf extends Case {
  source: vscode.Uri;
}

export class Tree {
  private readonly cases = new WeakMap<vscode.TestItem, CaseOf>();

  constructor(
    readonly controller: vscode.TestController,
    private readonly server: Server,
  ) {}

  caseOf(item: vscode.TestItem): CaseOf | undefined {
    return this.cases.get(item);
  }

  /** Reads the cases of `source` again. It has no item while it has no cases. */
  async refresh(source: vscode.Uri): Promise<vscode.TestItem | undefined> {
    const listed = existsSync(source.fsPath) ? await this.server.call("cases", about(source)) : undefined;
    if (!listed?.cases.length) {
      this.controller.items.delete(source.fsPath);
      return undefined;
    }
    const label = vscode.workspace.asRelativePath(source);
    const item =
      this.controller.items.get(source.fsPath) ?? this.controller.createTestItem(source.fsPath, label, source);
    this.controller.items.add(item);
    item.description = listed.title ?? undefined;
    item.children.replace(
      listed.cases.map((found, index) => {
        const id = `case:${found.name}`;
        const child =
          item.children.get(id) ?? this.controller.createTestItem(id, found.name, vscode.Uri.file(found.input));
        child.sortText = String(index).padStart(8, "0");
        this.cases.set(child, { ...found, source });
        return child;
      }),
    );
    return item;
  }

  /** A solution whose cases cannot be read keeps its item, and running it tells why. */
  async refreshAll(): Promise<void> {
    await Promise.allSettled([...this.controller.items].map(([path]) => this.refresh(vscode.Uri.file(path))));
  }
}
