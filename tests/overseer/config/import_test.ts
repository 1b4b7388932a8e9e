import assert from "node:assert/strict";
import { convertReviewer } from "../../../lib/overseer/config/import.ts";
import { parseRole } from "../../../lib/overseer/config/schema.ts";
import fc from "../../support/fast_check.ts";

const BODY = "Check the migration.\n\n---\n\nid: not a key";
const ALL = ["read", "grep", "find", "ls"];

function imported(keys, path = "reviewer.md") {
  const { id, text, dropped } = convertReviewer(`---\n${keys}\n---\n\n${BODY}\n`, path);
  const role = parseRole(text, `${id}.md`);
  assert.equal(role.instructions, BODY);
  return { ...role, dropped };
}

Deno.test("a Claude Code agent keeps its reading tools and loses the rest, by name", () => {
  const { id, tools, run_with_model, dropped } = imported(
    "name: sql-checker\ntools: Read, Write, Bash(git diff:*, git log:*), Glob, mcp__db__read\n" +
      "model: opus\ncolor: blue\nhooks:\n  Stop: [{command: ./notify}]",
  );
  assert.deepEqual([id, tools, run_with_model], ["sql-checker", ["read", "find"], null]);
  assert.deepEqual(dropped, {
    tools: ["Write", "Bash(git diff:*, git log:*)", "mcp__db__read"],
    models: ["opus"],
    keys: ["color", "hooks"],
  });
});

Deno.test("a Copilot agent gets an id from its name or its file, and its tools' equivalents", () => {
  const { id, name, tools, dropped } = imported(
    "name: Schéma Reviewer\ntools: ['read/readFile', 'search/textSearch', 'edit', 'github/search']\n" +
      "model: ['GPT-5 (copilot)', 'Claude Sonnet 4.5']\nhandoffs: [{label: Mend, agent: agent}]",
  );
  assert.deepEqual([id, name, tools], ["schema-reviewer", "Schéma Reviewer", ["read", "grep"]]);
  assert.deepEqual(dropped, {
    tools: ["edit", "github/search"],
    models: ["GPT-5 (copilot)", "Claude Sonnet 4.5"],
    keys: ["handoffs"],
  });
  assert.equal(imported("tools: [codebase]", "DB Review.chatmode.md").id, "db-review");
  assert.equal(imported("name: SQL 审查员", "migrations.agent.md").id, "migrations");
  const bare = convertReviewer("Prefer small changes.\n", "review.instructions.md");
  assert.equal(parseRole(bare.text, "x.md").id, "review");
});

Deno.test("a Pi agent keeps its model and its thinking level", () => {
  const pick = (role) => [role.run_with_model, role.thinking_level, role.dropped.keys];
  assert.deepEqual(pick(imported("model: acme/big\nthinking: High")), ["acme/big", "high", []]);
  assert.deepEqual(pick(imported("model: acme/big:low")), ["acme/big", "low", []]);
  assert.deepEqual(pick(imported("model: a/b:8b\nthinking: lots")), ["a/b:8b", null, ["thinking"]]);
});

Deno.test("a Role never gets a tool that the reviewer did not have", () => {
  const cases = [
    ["name: a", ALL],
    ['tools: ["*"]', ALL],
    ["tools: []", []],
    ["tools: Bash", []],
    ["Tools: Read Grep", ["read", "grep"]],
    ["tools: {read: true, grep: false}", ["read"]],
    ["disallowedTools: Grep, Write", ["read", "find", "ls"]],
  ];
  for (const [keys, tools] of cases) assert.deepEqual(imported(keys).tools, tools, keys);
});

Deno.test("a description that is not valid YAML is read as its author meant it", () => {
  const cases = [
    ["Use for SQL. Triggers on: 'index', 'join'", "Use for SQL. Triggers on: 'index', 'join'"],
    ['Use for SQL. Examples:\\n\\n<example>\\nuser: "hi"\\n</example>', "Use for SQL."],
    ['Use for SQL.\n\n<example>\nuser: "hi"\nuser: "again"\n</example>', "Use for SQL."],
    ["|\n  Use for\n  SQL.\n  ---\n  <example>x</example>", "Use for SQL. ---"],
    ['"SQL" reviews: all kinds', '"SQL" reviews: all kinds'],
  ];
  for (const [typed, meant] of cases) {
    const { description, tools } = imported(`name: a\ndescription: ${typed}\ntools: Read`);
    assert.deepEqual([description, tools], [meant, ["read"]]);
  }
});

Deno.test("a reviewer whose tools, id or instructions cannot be told is refused", () => {
  const refuses = (work, message) => assert.throws(work, { code: "invalid_file", message });
  refuses(() => imported("description: a: b\ntools: Read\ntools: Grep"), /:4: "tools" is given/);
  refuses(() => imported("just words"), /lines of the form "key: value"/);
  refuses(() => imported("name: 审查", "审查.md"), /rename the file/);
  refuses(() => convertReviewer("---\nname: a\n---\n", "a.md"), /no instructions/);
  refuses(() => convertReviewer("---\nname: a\nDuty.", "a.md"), /not closed/);
  refuses(() => convertReviewer("# A\n---\ntools: Read\n---\nDuty.", "a.md"), /must begin with/);
  refuses(() => convertReviewer("{}", "settings.json"), /must begin with front matter/);
});

Deno.test("no name or description can add a key to the Role or leave its folder", () => {
  const piece = fc.constantFrom("\n", "---", "../", "tools: [ls]", " #", ": ", '"', "a", "é", "\\");
  const text = fc.array(piece).map((pieces) => JSON.stringify(pieces.join("")));
  const property = fc.property(text, text, (name, description) => {
    const role = imported(`name: ${name}\ndescription: ${description}\ntools: Read`);
    assert.match(role.id, /^[a-z0-9_-]+$/);
    assert.deepEqual(role.tools, ["read"]);
  });
  fc.assert(property, { seed: 1 });
});
