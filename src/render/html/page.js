// Draws the HTML report. Strings enter the page only as text nodes, never as markup.
"use strict";

const report = JSON.parse(document.getElementById("report").textContent);
// A problem is drawn when it is first opened, and this many start open.
const OPEN_PROBLEMS = 6;

const isFailure = (verdict) => !["AC", "RAN", "SKIP"].includes(verdict);
const wasRun = (item) => !["SKIP", "CE"].includes(item.verdict);
const isOk = (problem) => !problem.errors && problem.solutions.every((solution) => solution.ok);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const rounded = (number, places) => String(Number(number.toFixed(places)));
const time = (ms) => (ms < 1000 ? `${rounded(ms, ms < 10 ? 1 : 0)} ms` : `${rounded(ms / 1000, 2)} s`);
const memory = (kib) => (kib < 1024 ? `${kib} KiB` : `${rounded(kib / 1024, 1)} MiB`);
const most = (items, key) => items.reduce((best, item) => Math.max(best, item[key]), 0);

function fill(node, children) {
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  return fill(node, children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

const badge = (verdict, text = verdict) => el("span", `badge ${verdict}`, text);
const block = (title, text) => text && el("div", "", el("h3", "", title), el("pre", "", text));
const labelled = (label, text) => text && el("p", "", el("b", "", `${label}: `), text);

function excerpt(title, part) {
  return part && block(title, part.cut ? `${part.text}… (${part.bytes} bytes in all)` : part.text || "(empty)");
}

function diffTable(diff) {
  const side = (name, line) => [
    el("td", "number", line && String(line.number)),
    el("td", name, line ? [line.before, el("mark", "", line.marked), line.after] : el("span", "faint", "(no line)")),
  ];
  const gap = () => el("tr", "", el("td", "number", "⋮"));
  const rows = [];
  let next = 1;
  for (const row of diff.rows) {
    const { number } = row.found ?? row.expected;
    if (number > next) rows.push(gap());
    next = number + 1;
    rows.push(el("tr", row.differs ? "differs" : "", side("expected", row.expected), side("found", row.found)));
  }
  if (next <= Math.max(diff.answer_lines, diff.output_lines)) rows.push(gap());
  const differing = diff.differing_lines && `${diff.count_cut ? "at least " : ""}${count(diff.differing_lines, "differing line")}`;
  const titles = ["", `expected (${count(diff.answer_lines, "line")})`, "", `found (${count(diff.output_lines, "line")})`];
  const header = el("tr", "", titles.map((title) => el("th", "", title)));
  return el("div", "", el("h3", "", differing || "difference"), el("table", "diff", header, rows));
}

function caseView(solution, item) {
  const detail = item.detail ?? {};
  const facts = [`${time(item.cpu_ms)} CPU`, `${time(item.wall_ms)} wall`, memory(item.memory_kib)];
  if (item.cached) facts.push("cached");
  if (solution.ok && isFailure(item.verdict)) facts.push("as declared");
  return [
    el("div", "line", badge(item.verdict), el("b", "name", `${solution.path} on ${item.name}`),
      wasRun(item) && el("span", "faint", facts.join(", "))),
    item.message && el("p", "", item.message),
    el("div", "pair", excerpt("input", detail.input), detail.diff?.rows.length && diffTable(detail.diff)),
    el("div", "pair", excerpt("answer", detail.answer), excerpt("output", detail.output)),
    block("transcript (< judge, > solution)", detail.transcript),
    block("stderr", detail.stderr),
    [...(detail.diff?.hints ?? []), ...(detail.hints ?? [])].map((hint) => labelled("hint", hint)),
    labelled("rerun", detail.rerun && el("code", "", detail.rerun)),
  ];
}

// One cell a case. The arrow keys move along the row, and Enter goes to its next failure.
function grid(solution, choose) {
  const { cases } = solution;
  const node = el("div", cases.length > 400 ? "grid dense" : cases.length > 100 ? "grid" : "grid single", cases.map((item) => el("i", item.verdict)));
  const indexOf = (cell) => Array.prototype.indexOf.call(node.children, cell);
  const pick = (index) => cases[index] && choose(solution, cases[index], node.children[index]);
  node.tabIndex = 0;
  node.addEventListener("click", (event) => pick(indexOf(event.target)));
  node.addEventListener("mouseover", (event) => {
    const item = cases[indexOf(event.target)];
    if (item) event.target.title = `${item.name}: ${item.verdict}, ${time(item.cpu_ms)}, ${memory(item.memory_kib)}`;
  });
  node.addEventListener("keydown", (event) => {
    const at = indexOf(node.querySelector(".chosen"));
    const failureAfter = (start) => cases.findIndex((item, index) => index > start && isFailure(item.verdict));
    if (event.key === "ArrowRight") pick(at + 1);
    if (event.key === "ArrowLeft") pick(at - 1);
    if (event.key === "Enter") pick(failureAfter(failureAfter(at) < 0 ? -1 : at));
  });
  return node;
}

function solutionRow(solution, cells) {
  const passed = solution.cases.filter((item) => item.verdict === "AC").length;
  const isDeclared = solution.ok && isFailure(solution.verdict);
  const figures = [`${passed}/${solution.cases.length}`, time(most(solution.cases, "cpu_ms")), memory(most(solution.cases, "memory_kib"))];
  return el("tr", "",
    el("td", "name", solution.path),
    el("td", "", badge(solution.verdict), isDeclared && el("span", "faint", " declared")),
    figures.map((figure) => el("td", "figure", solution.cases.some(wasRun) ? figure : "-")),
    el("td", "", cells));
}

// A dot for each run on a logarithmic axis, a row for each solution.
function plot(title, solutions, key, limit, show, ticks) {
  const [left, width, step] = [150, 400, 16];
  const height = solutions.length * step + 4;
  const [low, high] = [ticks[0], Math.max(limit, ticks[1], ...solutions.map(({ cases }) => most(cases, key))) * 1.6];
  const x = (value) => Math.round(left + (width * Math.log(Math.max(value, low) / low)) / Math.log(high / low));
  const rule = (value, className, label) => [
    svg("line", { x1: x(value), x2: x(value), y1: 0, y2: height, class: className }),
    label && svg("text", { x: x(value), y: height + 12, "text-anchor": "middle" }, label),
  ];
  const rows = solutions.map((solution, row) => {
    const y = row * step + 10;
    const dots = new Map();
    for (const item of solution.cases.filter(wasRun)) {
      if (!dots.has(item.verdict)) dots.set(item.verdict, new Set());
      dots.get(item.verdict).add(`M${x(item[key])} ${y}h0`);
    }
    const name = solution.path.split("/").pop().slice(-24);
    return [
      svg("text", { x: left - 10, y: y + 4, "text-anchor": "end" }, name),
      [...dots].map(([verdict, places]) => svg("path", { class: verdict, d: [...places].join("") })),
    ];
  });
  const axis = ticks.filter((tick) => tick < high).map((tick) => rule(tick, "", Math.abs(x(tick) - x(limit)) > 60 && show(tick)));
  return el("div", "", el("h3", "", title),
    svg("svg", { viewBox: `0 0 ${left + width + 30} ${height + 16}`, role: "img", "aria-label": title },
      axis, limit > 0 && rule(limit, "limit", `limit ${show(limit)}`), rows));
}

function scores(solutions) {
  const groups = solutions.reduce((best, { groups = [] }) => (groups.length > best.length ? groups : best), []);
  if (!solutions.some((solution) => solution.score !== undefined)) return null;
  const titles = ["solution", ...groups.map((group) => `${group.name} (${rounded(group.max_score, 4)})`), "total"];
  const row = (solution) => el("tr", "",
    el("td", "name", solution.path),
    groups.map(({ name }) => {
      const group = solution.groups?.find((group) => group.name === name);
      return el("td", "", group ? [badge(group.verdict), ` ${rounded(group.score, 4)}`] : "-");
    }),
    el("td", "", el("b", "", solution.score === undefined ? "-" : rounded(solution.score, 4))));
  return [el("h3", "", "scores"), el("table", "scores", el("tr", "", titles.map((title) => el("th", "", title))), solutions.map(row))];
}

function problemBody(problem) {
  const { solutions } = problem;
  const pane = el("div", "case", el("span", "faint", "Click a case to see it. Arrow keys move along a row, and Enter finds its next failure."));
  let chosen;
  const choose = (solution, item, cell) => {
    chosen?.classList.remove("chosen");
    chosen = cell;
    cell.classList.add("chosen");
    pane.replaceChildren();
    fill(pane, caseView(solution, item));
  };
  const grids = solutions.map((solution) => grid(solution, choose));
  const failing = solutions.filter(({ cases }) => cases.some((item) => isFailure(item.verdict)));
  const first = failing.find((solution) => !solution.ok) ?? failing[0];
  if (first) {
    const index = first.cases.findIndex((item) => isFailure(item.verdict));
    choose(first, first.cases[index], grids[solutions.indexOf(first)].children[index]);
  }
  const titles = ["solution", "verdict", "passed", "max CPU", "max memory", "cases"];
  return [
    (problem.errors ?? []).map((error) => [labelled("error", error.message), block("detail", error.detail), labelled("help", error.help)]),
    (problem.warnings ?? []).map((warning) => labelled("warning", warning)),
    solutions.length && [
      el("table", "solutions", el("tr", "", titles.map((title) => el("th", "", title))),
        solutions.map((solution, index) => solutionRow(solution, grids[index]))),
      solutions.map((solution) => [
        labelled(solution.path, solution.expect.length && solution.unmet),
        block(`${solution.path} does not compile`, solution.compile_error),
      ]),
      scores(solutions),
      el("div", "pair",
        plot("CPU time", solutions, "cpu_ms", problem.time_limit_ms, time, [0.1, 1, 10, 100, 1e3, 1e4, 1e5]),
        plot("memory", solutions, "memory_kib", problem.memory_limit_kib, memory, [8, 10, 12, 14, 16, 18, 20, 22].map((bits) => 2 ** bits))),
      pane,
    ],
  ];
}

function problemView(problem, isOpen) {
  const cases = problem.solutions.reduce((best, solution) => Math.max(best, solution.cases.length), 0);
  const facts = [count(cases, "case"), time(problem.time_limit_ms), memory(problem.memory_limit_kib), problem.check];
  const node = el("details", "", el("summary", "",
    isOk(problem) ? badge("AC", "ok") : badge("WA", "FAILED"),
    el("b", "", problem.id),
    problem.title && el("span", "", problem.title),
    cases && el("span", "faint", facts.join(", "))));
  const draw = () => node.open && node.children.length === 1 && fill(node, problemBody(problem));
  node.addEventListener("toggle", draw);
  node.open = isOpen;
  draw();
  return node;
}

function main() {
  const problems = [...report.problems].sort((a, b) => isOk(a) - isOk(b));
  const views = problems.map((problem, index) => problemView(problem, index < OPEN_PROBLEMS && (report.ok || !isOk(problem))));
  const solutions = problems.flatMap((problem) => problem.solutions);
  const runs = solutions.flatMap((solution) => solution.cases).filter(wasRun);
  const totals = [count(problems.length, "problem"), count(solutions.length, "solution"), count(runs.length, "run")];
  const unchecked = runs.filter((item) => item.verdict === "RAN").length;
  if (unchecked) totals.push(`${unchecked} unchecked`);
  if (report.shard) totals.unshift(`shard ${report.shard.index}/${report.shard.count}`);
  const [verdict, outcome] = report.interrupted ? ["TLE", "interrupted"] : report.ok ? ["AC", "ok"] : ["WA", "FAILED"];
  const filter = Object.assign(el("input"), { type: "search", placeholder: "find a problem" });
  filter.addEventListener("input", () => problems.forEach((problem, index) => {
    views[index].hidden = !`${problem.id} ${problem.title ?? ""}`.toLowerCase().includes(filter.value.toLowerCase());
  }));
  document.title = `judge: ${outcome}`;
  const header = el("header", "", el("h1", "", "judge"), badge(verdict, outcome), el("span", "faint", totals.join(", ")), problems.length > 1 && filter);
  fill(document.body, [header, el("main", "", views)]);
}

main();
