-- Runs the recipe that docs/editors.md prints, with `judge` on the PATH: nvim --clean -l editors/neovim/check.lua
local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(load(assert(manual:match("```lua\n(.-)```"))))()

local folder = vim.fn.tempname() .. "/my contest"
vim.fn.mkdir(folder, "p")
vim.fn.chdir(folder)
vim.env.JUDGE_CACHE_DIR, vim.env.JUDGE_CONFIG_DIR = vim.fn.tempname(), vim.fn.tempname()
vim.fn.writefile({ "3" }, "1.in")
vim.fn.writefile({ "3" }, "1.ans")

--- Judges `code` from an unsaved buffer. Returns the places in the quickfix list, and its whole text.
local function judge(name, code, flags)
  vim.cmd.edit(vim.fn.fnameescape(name))
  vim.api.nvim_buf_set_lines(0, 0, -1, true, code)
  vim.fn.setqflist({}, "r")
  vim.cmd("Judge " .. (flags or ""))
  assert(vim.wait(180000, function() return #vim.fn.getqflist() > 0 end), "the quickfix list stayed empty")
  local places, text = {}, {}
  for _, entry in ipairs(vim.fn.getqflist()) do
    table.insert(text, entry.text)
    if entry.valid == 1 then
      table.insert(places, ("%s:%d:%s"):format(vim.fn.bufname(entry.bufnr), entry.lnum, entry.type))
    end
  end
  return table.concat(places, " "), table.concat(text, "\n")
end

local function expect(wanted, places, text)
  assert(places == wanted, ("expected %q, found %q in:\n%s"):format(wanted, places, text))
  return text
end

expect("a b.cpp:2:e", judge("a b.cpp", { "int main() {", "  return x;", "}" }))
vim.cmd.cc()
assert(vim.fn.line(".") == 2, ":cc does not reach the error")
local shifts = { "#include <vector>", "long long f() { return 1 << 40; }", "int main() {", "  return std::vector<int>(1)[1];", "}" }
expect("a b.cpp:2:w a b.cpp:4:e", judge("a b.cpp", shifts, "--debug"))
expect("b.py:2:e", judge("b.py", { "n = int(input())", "print(n // 0)" }))
assert(expect("", judge("b.py", { "print(4)" })):find("expected 3, found 4"))
assert(expect("", judge("b.py", { "print(input())" })):find("ok: 1 solution"))
print("the Neovim recipe works\n")
