// Drives the packaged extension in real VS Code: code-server on loopback, in headless Chromium.
// It needs code-server, chromium, g++, gdb 16 or later and a python3 with debugpy on the PATH, and JUDGE set to the
// program. If SCREENSHOTS names a folder, pictures of the main steps go there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import { chromium, type Locator, type Page } from "playwright-core";

/** Only a failing test waits this long. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);
const SOLUTION = `#include <algorithm>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long best = 0, here = 0;
    while (n--) {
        long long x;
        std::cin >> x;
        here = std::max(here + x, x);
        best = std::max(best, here);
    }
    std::cout << best << "\\n";
}
`;
const PROBLEM = {
  name: "A. Maximum Subarray",
  url: "https://codeforces.com/contest/9999/problem/A",
  tests: [
    { input: "4\n2 -1 3 -5\n", output: "4\n" },
    { input: "3\n-7 -2 -4\n", output: "-2\n" },
  ],
};

const top = mkdtempSync(join(tmpdir(), "judge-"));
const folder = join(top, "contest");

function write(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

function useJudgeAt(path: string): void {
  write(join(top, "data/Machine/settings.json"), JSON.stringify({ "judge.path": path, "judge.port": 0 }));
}

async function startWorkbench(t: TestContext): Promise<Page> {
  const settings = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "files.autoSave": "off",
    "remote.autoForwardPorts": false,
    "security.workspace.trust.startupPrompt": "always",
    "terminal.integrated.gpuAcceleration": "off",
  };
  write(join(top, "data/User/settings.json"), JSON.stringify(settings));
  // An empty gallery keeps it from asking a marketplace for anything.
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: "{}",
    JUDGE_CACHE_DIR: join(top, "cache"),
    JUDGE_CONFIG_DIR: join(top, "config"),
    JUDGE_TEST_PATH: process.env.PATH,
    XDG_CONFIG_HOME: top,
    XDG_DATA_HOME: top,
  };
  const own = ["--user-data-dir", join(top, "data"), "--extensions-dir", join(top, "extensions")];
  execFileSync("code-server", [...own, "--install-extension", "judge.vsix"], { env });
  const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
  const server = spawn("code-server", [...own, ...flags, folder], { env, detached: true });
  t.after(async () => {
    process.kill(-Number(server.pid));
    await once(server, "exit");
    rmSync(top, { recursive: true, force: true, maxRetries: 10 });
  });
  let address: string | undefined;
  for await (const line of createInterface(server.stdout)) {
    if ((address = /HTTP server listening on (\S+)/.exec(line)?.[1])) {
      break;
    }
  }
  assert(address, "code-server ended before it listened");
  server.stdout.resume();
  server.stderr.resume();

  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 720 }, locale: "en-US" });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.route(
    ({ hostname }) => hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(address);
  return page;
}

class Workbench {
  constructor(readonly page: Page) {}

  find(selector: string, text: string | RegExp): Locator {
    return this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
  }

  async shows(selector: string, text: string | RegExp): Promise<void> {
    await this.find(selector, text).waitFor();
  }

  /** Types into the quick pick, and waits for the entry. */
  async search(typed: string, entry: string): Promise<Locator> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.shows(".quick-input-list .monaco-list-row", entry);
    return this.find(".quick-input-list .monaco-list-row", entry);
  }

  async command(title: string): Promise<void> {
    await (await this.search(`>${title}`, title)).click();
  }

  async open(name: string): Promise<void> {
    await (await this.search(name, name)).click();
    await this.shows(".tab.active", name);
  }

  async goToLine(line: number): Promise<void> {
    await this.search(`:${line}`, `line ${line}`);
    await this.page.keyboard.press("Enter");
  }

  /** The file stays unsaved. */
  async replaceLine(line: number, text: string): Promise<void> {
    await this.goToLine(line);
    await this.page.keyboard.press("Home");
    await this.page.keyboard.press("Shift+End");
    await this.page.keyboard.insertText(text);
  }

  /** A case's row in the Testing view. */
  row(name: string, verdict = ""): Locator {
    return this.find(".test-explorer .monaco-list-row", new RegExp(`${name}\\s*${verdict}`));
  }

  async choose(name: string, entry: string): Promise<void> {
    await this.row(name).click({ button: "right" });
    await this.find(".monaco-menu .action-item", entry).hover();
    await this.page.keyboard.press("Enter");
  }

  async picture(name: string): Promise<void> {
    if (process.env.SCREENSHOTS) {
      await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    }
  }
}

void test("a contest in VS Code", async (t) => {
  assert(process.env.JUDGE, "set JUDGE to the judge program");
  const [wrapper, calls] = [join(top, "judge"), join(top, "calls")];
  // VS Code takes its PATH from a login shell, which knows nothing of this one's.
  write(wrapper, `#!/bin/sh\necho "$1" >> '${calls}'\nPATH=$JUDGE_TEST_PATH exec "$JUDGE" "$@"\n`, 0o755);
  write(join(top, "config/main.cpp"), SOLUTION);
  write(join(top, "config/judge.toml"), "language = 'cpp'\n[templates]\ncpp = 'main.cpp'\n");
  write(join(folder, "judge.toml"), "layout = 'flat'\n");
  write(join(folder, "b.py"), "class Solution:\n    def twice(self, n: int) -> int:\n        return n + n\n");
  write(join(folder, "b1.in"), "21\n");
  useJudgeAt(wrapper);
  const page = await startWorkbench(t);
  const code = new Workbench(page);
  // Each step starts where the last one ended.
  const step = async (name: string, work: () => Promise<void>): Promise<void> => {
    try {
      await work();
      t.diagnostic(name);
    } catch (cause) {
      await code.picture("failure");
      throw new Error(`at the step "${name}": ${String(cause)}`, { cause });
    }
  };

  await step("in an untrusted folder it runs nothing", async () => {
    await code.find(".monaco-button", "No, I don't trust").click();
    await code.open("b.py");
    await code.command("Extensions: Show Installed Extensions");
    await code.shows(".extensions-viewlet .monaco-list-row.disabled", "judge");
    assert(!existsSync(calls));
  });

  await step("with judge missing it says how to install it", async () => {
    useJudgeAt(join(top, "nowhere"));
    await code.command("Workspaces: Manage Workspace Trust");
    await code.find(".workspace-trust-editor .monaco-button", /^Trust/).click();
    await code.shows(".notification-toast", "cargo install");
    await code.command("Notifications: Clear All Notifications");
    await code.command("View: Close All Editors");
    useJudgeAt(wrapper);
  });

  await step("a problem from the browser opens at once", async () => {
    const port = /\d+/.exec(await code.find(".statusbar-item", /judge: \d+/).innerText())?.[0];
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(PROBLEM) };
    assert((await fetch(`http://127.0.0.1:${String(port)}/`, request)).ok);
    await code.shows(".tab.active", "a.cpp");
    await code.command("Testing: Focus on Test Explorer View");
    await code.row("a.cpp").locator(".monaco-tl-twistie").click();
    await code.row("sample/2").waitFor();
  });

  await step("a wrong answer is shown in the diff", async () => {
    await code.open("a.cpp");
    await page.keyboard.press("Control+Alt+b");
    await code.row("sample/1", "AC").waitFor();
    await code.row("sample/2", "WA").waitFor();
    await code.shows(".test-output-peek-tree", "sample/2");
    await code.command("Test: Peek Output");
    await code.shows(".monaco-diff-editor .editor.original .view-line", "-2");
    await code.shows(".monaco-diff-editor .editor.modified .view-line", "0");
    await code.picture("wrong-answer");
    await page.keyboard.press("Escape");
  });

  await step("the case is debugged, up to a breakpoint in the user's file", async () => {
    await code.open("a.cpp");
    await code.goToLine(11);
    await page.keyboard.press("F9");
    await code.choose("sample/2", "Debug Test");
    await code.shows(".debug-variables .monaco-list-row", /x\s*=\s*-7/);
    await code.picture("debugging");
    await code.command("Debug: Stop");
    await code.command("Testing: Focus on Test Explorer View");
  });

  await step("a compile error is in Problems", async () => {
    await code.open("a.cpp");
    await code.replaceLine(7, "long long best = least, here = 0;");
    await page.keyboard.press("Control+Alt+b");
    await code.shows(".markers-panel .monaco-list-row", /least.*not declared.*Ln 7, Col 22/);
    await code.picture("compile-error");
  });

  await step("the fix is accepted", async () => {
    await code.open("a.cpp");
    await code.replaceLine(7, "long long best = -1e18, here = 0;");
    await page.keyboard.press("Control+Alt+b");
    await code.row("sample/2", "AC").waitFor();
    await code.find(".markers-panel .monaco-list-row", "least").waitFor({ state: "hidden" });
  });

  await step("a case is added, given an answer and removed", async () => {
    await code.open("a.cpp");
    await page.keyboard.press("Control+Alt+a");
    await code.shows(".codelens-decoration", "Input above");
    await page.keyboard.insertText("2\n5 6");
    await code.picture("adding");
    await page.keyboard.press("Control+Alt+a");
    await code.row("regression/1", "RAN").waitFor();
    await code.choose("regression/1", "Accept Output as the Answer");
    await code.row("regression/1", "AC").waitFor();
    assert.equal(readFileSync(join(folder, ".judge/testdata/a/regression/1.ans"), "utf8"), "11\n");
    await code.choose("regression/1", "Remove Case");
    await code.row("regression/1").waitFor({ state: "hidden" });
  });

  await step("submitting stops at its question, and a stress test's finding becomes a case", async () => {
    await code.open("a.cpp");
    await page.keyboard.press("Control+Alt+s");
    await code.shows(".xterm-rows", "[y/N]");
    await page.keyboard.press("Enter");
    await code.shows(".xterm-rows", "you did not confirm it");
    write(join(folder, "zero.py"), "print(0)\n");
    await code.open("a.cpp");
    await page.keyboard.press("Control+Alt+x");
    await code.shows(".quick-input-message", "Arguments for judge stress");
    await page.keyboard.insertText("--against zero.py --input 'n: 1..3; array(n, 1..9)'");
    await page.keyboard.press("Enter");
    await code.row("regression/stress-").waitFor();
  });

  await step("a Python function is debugged too", async () => {
    await code.open("b.py");
    await code.goToLine(3);
    await page.keyboard.press("F9");
    await code.choose("b.py", "Debug Test");
    await code.shows(".debug-call-stack", "twice");
    await code.shows(".debug-variables .monaco-list-row", /n\s*=\s*21/);
    await code.command("Debug: Stop");
  });
});
