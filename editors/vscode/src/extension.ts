// Wires VS Code's commands and views to `judge serve`, which makes every decision.

import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import * as vscode from "vscode";
import { Drafts } from "./draft";
import { Listener } from "./listener";
import { Problems } from "./problems";
import { adapters, Runner, saveAll } from "./runner";
import { about, explain, NotInstalled, Server, showError } from "./server";
import { runInTerminal, splitWords, TASK_SOURCE } from "./terminal";
import { Tree, type CaseOf } from "./tree";

/** Other folders do not listen unasked, since the browser sends each problem to every listener. */
function isJudgeFolder(): boolean {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return folder !== undefined && ["judge.toml", ".judge/problems"].some((name) => existsSync(join(folder, name)));
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("judge");
  const controller = vscode.tests.createTestController("judge", "judge");
  const [server, problems] = [new Server(log), new Problems()];
  const [tree, drafts] = [new Tree(controller, server), new Drafts(server)];
  const runner = new Runner(server, tree, problems);
  const listener = new Listener(server, (source) => tree.refresh(source));
  let lastSource: vscode.Uri | undefined;

  /** The solution in the active editor, or else the last one, as when a case is being edited. */
  async function currentSource(): Promise<vscode.Uri | undefined> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    if (uri?.scheme === "file") {
      const { extensions } = await server.call("about", { folder: about(uri).folder });
      if (extensions.includes(extname(uri.fsPath).slice(1))) {
        lastSource = uri;
      }
    }
    return lastSource;
  }

  async function requireSource(): Promise<vscode.Uri> {
    const source = await currentSource();
    if (!source) {
      throw new Error("Open a solution first.");
    }
    await saveAll();
    return source;
  }

  async function runCases(source: vscode.Uri): Promise<void> {
    const item = await tree.refresh(source);
    if (!item) {
      throw new Error(`${vscode.workspace.asRelativePath(source)} has no cases. Add one with Ctrl+Alt+A.`);
    }
    await runner.run(new vscode.TestRunRequest([item], undefined, usualProfile, false, false), false);
  }

  async function addCase(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const source = document && drafts.sourceOf(document);
    if (!source) {
      return drafts.open(await requireSource());
    }
    await drafts.finish(document, source);
    await runCases(source);
  }

  async function stress(): Promise<void> {
    const source = await requireSource();
    const key = `stress:${source.fsPath}`;
    const prompt = "Arguments for judge stress, if any, such as --against brute.py --gen gen.py";
    const line = await vscode.window.showInputBox({ prompt, value: context.workspaceState.get(key, "") });
    if (line !== undefined) {
      await context.workspaceState.update(key, line);
      await runInTerminal("stress", source, splitWords(line));
    }
  }

  async function editCase({ input, answer }: CaseOf): Promise<void> {
    for (const path of answer ? [input, answer] : [input]) {
      await vscode.window.showTextDocument(vscode.Uri.file(path), { viewColumn: vscode.ViewColumn.Beside });
    }
  }

  async function acceptOutput({ source, name }: CaseOf): Promise<void> {
    await saveAll();
    await server.call("accept", { ...about(source), case: name });
    await runCases(source);
  }

  async function removeCase({ source, name }: CaseOf): Promise<void> {
    await server.call("remove", { ...about(source), case: name });
    await tree.refresh(source);
  }

  // That judge is missing is said once. Of other errors, only those that `matter` get a message.
  let hasToldOfInstall = false;
  function inBackground(work: Promise<unknown>, matter = false): void {
    work.catch((error: unknown) => {
      log.appendLine(explain(error));
      if (error instanceof NotInstalled ? !hasToldOfInstall : matter) {
        hasToldOfInstall ||= error instanceof NotInstalled;
        void showError(error);
      }
    });
  }
  const showCurrent = (): void => inBackground(currentSource().then((source) => source && tree.refresh(source)));
  const shown = (work: Promise<unknown>): Promise<void> =>
    work.then(
      () => undefined,
      (error: unknown) => void showError(error),
    );
  const command = (name: string, work: () => Promise<unknown>): vscode.Disposable =>
    vscode.commands.registerCommand(`judge.${name}`, () => shown(work()));
  const caseCommand = (name: string, work: (found: CaseOf) => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(`judge.${name}`, (item: vscode.TestItem) => {
      const found = tree.caseOf(item);
      return found && shown(work(found));
    });

  const { Run, Debug } = vscode.TestRunProfileKind;
  const usualProfile = controller.createRunProfile("Run", Run, (request) => shown(runner.run(request, false)), true);
  controller.createRunProfile("Run with sanitizers", Run, (request) => shown(runner.run(request, true)));
  controller.createRunProfile("Debug", Debug, (request, cancel) => shown(runner.debug(request, cancel)), true);
  controller.refreshHandler = () => shown(tree.refreshAll());
  context.subscriptions.push(
    log,
    controller,
    problems,
    listener,
    server,
    command("run", async () => runCases(await requireSource())),
    command("add", addCase),
    command("stress", stress),
    command("submit", async () => runInTerminal("submit", await requireSource(), [])),
    command("listen", () => listener.toggle()),
    caseCommand("editCase", editCase),
    caseCommand("acceptOutput", acceptOutput),
    caseCommand("removeCase", removeCase),
    vscode.debug.registerDebugAdapterDescriptorFactory("judge", adapters),
    vscode.languages.registerCodeLensProvider({ scheme: "untitled" }, drafts),
    vscode.window.onDidChangeActiveTextEditor(showCurrent),
    // A stress test or a submission may have saved a case.
    vscode.tasks.onDidEndTask(({ execution }) => {
      if (execution.task.source === TASK_SOURCE) {
        inBackground(tree.refreshAll());
      }
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("judge.path")) {
        listener.stop();
        server.dispose();
        begin();
      }
    }),
  );

  function begin(): void {
    showCurrent();
    if (isJudgeFolder()) {
      inBackground(listener.start(), true);
    }
  }
  begin();
}
