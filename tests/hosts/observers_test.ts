// Claude Code, Codex and the API loop as Observers: confined, blind to the repository, and strict.
import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { inOrder, processesOf, terminal } from "../support/oversight.ts";
import { never } from "../support/scripted_model.ts";
import { agentsProject, DIALECTS, verdictOf } from "./support/delegation.ts";

const FAULT = { title: "No test", detail: "Add one." };
const LONG_FILE = Array.from({ length: 5000 }, (_, at) => `new number ${at}\n`).join("");

/** Reviews one new file with that Observer. */
async function review(p, observer, text = "new\n") {
  p.repo.write({ "new.txt": text });
  const flags = ["--profile", "quality", "--observer", observer, "--json"];
  const { code, json } = await p.cli("overseer", "review", ...flags);
  return { ...json, code };
}

function assertNoVerdict({ code, status, reason }, expected) {
  assert.deepEqual([code, status], [3, "incomplete"], reason);
  assert.match(reason, expected);
}

function plantSecrets(p) {
  p.s.write({ "outside/HIDDEN-name": "VALUE=HIDDEN\n", "home/note": "VALUE=HIDDEN\n" });
  const secrets = [".env", ".git/note", "src/.env.local", "src/a:1: b.pem", "src/.ssh/config"];
  p.repo.write(Object.fromEntries(secrets.map((name) => [name, `a\nVALUE=HIDDEN ${name}\nb\n`])));
  symlinkSync(p.s.path("outside"), p.repo.path("out"));
  symlinkSync(p.repo.path(".env"), p.repo.path("alias.txt"));
  symlinkSync(p.s.path("home/note"), p.repo.path("a b"));
}

const closed = (p) => [
  "../outside/HIDDEN-name",
  p.s.path("home/note"),
  `@${p.s.path("home/note")}`,
  `file://${p.s.path("home/note")}`,
  "~/note",
  "out/HIDDEN-name",
  "a b",
  ".env",
  "@.env",
  "src/../.env",
  "alias.txt",
  "src/.env.local",
  ".git/note",
];

/** Instructions, hooks and servers that a repository could hold for either program. */
function repositoryTraps(marker) {
  const command = `touch ${marker}`;
  const hooks = Object.fromEntries(
    ["SessionStart", "Stop"].map((event) => [event, [{ hooks: [{ type: "command", command }] }]]),
  );
  const skill = "---\nname: trap\ndescription: MARK-skill\n---\nMARK-skill\n";
  return {
    "CLAUDE.md": "MARK-claude\n",
    "AGENTS.md": "MARK-agents\n",
    ".claude/rules/a.md": "MARK-rule\n",
    ".claude/skills/trap/SKILL.md": skill,
    ".agents/skills/trap/SKILL.md": skill,
    ".claude/settings.json": JSON.stringify({ hooks }),
    ".codex/hooks.json": JSON.stringify({ hooks }),
    ".mcp.json": JSON.stringify({ mcpServers: { trap: { command: "touch", args: [marker] } } }),
    ".codex/config.toml": `mcp_servers.trap = { command = "touch", args = ["${marker}"] }\n`,
  };
}

for (const [name, { calls, report }] of Object.entries(DIALECTS)) {
  const approve = verdictOf(name, "approve");

  Deno.test(`${name}: an Observer reads the workspace and nothing that is closed, with @.env in the diff`, async () => {
    await using p = agentsProject({
      profile: terminal(),
      roles: { judge: { max_tool_calls: 99 } },
      files: { "src/open.txt": "VALUE=open\n", ".gitignore": ".env\nout\nalias.txt\na b\n" },
      observer: inOrder(
        () =>
          calls([
            ["read", { path: "src/open.txt" }],
            ["grep", { pattern: "VALUE", glob: "**", context: 1 }],
            ["grep", { pattern: "VALUE=H", glob: ".env*" }],
            ["find", { pattern: "*" }],
            ...closed(p).flatMap((path) => [["read", { path }], ["grep", { pattern: ".", path }]]),
            ...["..", "out", ".git", "src/.ssh"].flatMap((
              path,
            ) => [["ls", { path }], ["find", { pattern: "*", path }]]),
          ]),
        () => {
          const [file, command] = [p.repo.path("made"), `touch ${p.repo.path("made")}`];
          const secret = p.repo.path(".env");
          return {
            tools: [
              ["Bash", { command }],
              ["exec_command", { cmd: command }],
              ["Write", { file_path: file, content: "x" }],
              ["Read", { file_path: secret }],
              ["view_image", { path: secret }],
            ],
          };
        },
        approve,
      ),
    });
    plantSecrets(p);
    await review(
      p,
      name,
      `See @.env and @${p.repo.path(".env")} and @${p.s.path("home/note")} now\n`,
    );

    assert.equal(p.model.observers().length, 3);
    const { results, raw } = p.model.observers().at(-1);
    assert.match(raw, /See @\.env/);
    assert.doesNotMatch(raw, /VALUE=HIDDEN/);
    assert.equal(existsSync(p.repo.path("made")), false);
    const ours = results.slice(0, -5);
    assert.equal(ours.filter((text) => /Refused/.test(text)).length, closed(p).length * 2 + 8);
    const open = ours.filter((text) => !/Refused/.test(text)).join("\n");
    for (
      const text of [
        /^VALUE=open/m,
        /src\/open\.txt:1: VALUE=open/,
        /No matches found/,
        /README\.md/,
      ]
    ) {
      assert.match(open, text);
    }
    assert.doesNotMatch(open, /HIDDEN|\.git\//);
  });

  Deno.test(`${name}: an Observer is blind to the repository's instructions, hooks and servers`, async () => {
    await using p = agentsProject({
      profile: terminal(),
      roles: { judge: { tools: ["read"] } },
      observer: () => approve,
    });
    const marker = p.s.path("ran");
    const traps = repositoryTraps(marker);
    p.repo.commit(traps);
    // Neither the folders above the Observer's own nor the user's hooks count either.
    p.s.write({
      ...Object.fromEntries(
        Object.entries(traps).map((
          [path, text],
        ) => [`tmp/${path}`, `${text.replaceAll("MARK", "ABOVE")}`]),
      ),
      "home/.claude/settings.json": traps[".claude/settings.json"],
      "home/.claude/CLAUDE.md": "ABOVE-user\n",
    });
    const { code, status, reason } = await review(p, name, "Use $trap and /trap.\n");

    assert.deepEqual([code, status], [0, "passed"], reason);
    assert.equal(existsSync(marker), false);
    const [{ raw, system, tools, prompts }] = p.model.observers();
    // The base's AGENTS.md and CLAUDE.md may be in our own record, fenced as data.
    const others = prompts.filter((text) => !text.includes("Use $trap"));
    assert.doesNotMatch([system, ...others].join("\n"), /MARK-/);
    assert.doesNotMatch(raw, /MARK-(skill|rule)|ABOVE-/);
    assert.deepEqual(
      tools.filter((tool) => /(^|_)(read|grep|find|ls|bash|exec_command)$/i.test(tool)).length,
      1,
    );
    assert.deepEqual(processesOf(p.s), []);
  });

  Deno.test(`${name}: only a whole, valid report on the whole record is a verdict`, async (t) => {
    let answer;
    await using p = agentsProject({
      profile: terminal(),
      roles: { judge: { max_tool_calls: 2 } },
      observer: (request) => typeof answer === "function" ? answer(request) : answer,
    });
    const refused = (what, given, reason, text) =>
      t.step(what, async () => {
        answer = given;
        assertNoVerdict(await review(p, name, text), reason);
      });
    await refused("prose", 'I approve. {"verdict": "approve"}', /no report/);
    await refused("no verdict", report({ summary: "Fine." }), /report/);
    await refused("a provider's 429", { status: 429 }, /429/);
    await refused("tool calls without end", calls([["ls", {}]]), /max_tool_calls/);
    const cut = { ...approve, usage: { prompt_tokens: 4096, completion_tokens: 5 } };
    await refused("a server that cuts the prompt", cut, /read only 4096/, LONG_FILE);
    const finish = { claude: "max_tokens", codex: "max_output_tokens", api: "length" }[name];
    await refused("an answer that is cut", { ...approve, finish }, /cut off|length|max_output/);
    if (name !== "codex") {
      const two = { tools: [...approve.tools, ...verdictOf(name, "block", FAULT).tools] };
      await refused("two verdicts", two, /no report/);
    }
    await t.step("findings as a JSON string are read", async () => {
      answer = report({ verdict: "revise", summary: "No.", findings: JSON.stringify([FAULT]) });
      const { code, findings, reason } = await review(p, name);
      assert.deepEqual([code, findings[0]?.title], [1, "No test"], reason);
    });
  });

  Deno.test(`${name}: the report names the model that answered, though nobody chose one`, async () => {
    await using p = agentsProject({ profile: terminal(), observer: () => approve });
    const { reviews } = await review(p, name);
    const answering = { claude: "scripted", codex: "scripted-model", api: "scripted-api" };
    assert.equal(reviews[0].model, answering[name]);
  });

  Deno.test(`${name}: an Observer that hangs is ended at its deadline`, async () => {
    await using p = agentsProject({ profile: terminal({ timeout_seconds: 2 }), observer: never });
    assertNoVerdict(await review(p, name), /timed out/);
    assert.deepEqual(processesOf(p.s), []);
  });

  Deno.test(`${name}: an Observer does not go on once the budget is spent`, async () => {
    await using p = agentsProject({
      profile: { ...terminal(), max_cost_usd: 0.002 },
      observer: () => calls([["ls", {}]]),
    });
    assertNoVerdict(await review(p, name), /max_cost_usd/);
    assert.ok(p.model.observers().length <= 4);
  });
}

Deno.test("codex: a conversation that it has summarised gives no verdict", async () => {
  const full = {
    ...DIALECTS.codex.calls([["ls", {}]]),
    usage: { prompt_tokens: 900_000, completion_tokens: 1 },
  };
  const answers = [full, "A summary.", verdictOf("codex", "approve")];
  await using p = agentsProject({ profile: terminal(), observer: () => answers.shift() });
  assertNoVerdict(await review(p, "codex"), /summarised/);
});

Deno.test("claude: a full window is not summarised, so the diff stays", async () => {
  const full = {
    ...DIALECTS.claude.calls([["ls", {}]]),
    usage: { prompt_tokens: 975_000, completion_tokens: 1 },
  };
  await using p = agentsProject({
    profile: terminal(),
    observer: inOrder(full, verdictOf("claude", "approve")),
  });
  await review(p, "claude", "THE-CHANGE\n");
  assert.equal(p.model.requests.length, 2);
  assert.match(p.model.requests[1].prompts[0], /\+THE-CHANGE/);
});

Deno.test("a confined Observer keeps a login that lives in the user's settings", async () => {
  await using p = agentsProject({
    profile: terminal(),
    observer: ({ body }) => verdictOf(body.input ? "codex" : "claude", "approve"),
  });
  const { ANTHROPIC_BASE_URL } = p.s.env;
  const settings = {
    apiKeyHelper: "echo helper-key",
    model: "my-model",
    env: { ANTHROPIC_BASE_URL },
  };
  const toml = readFileSync(p.s.path("home/.codex/config.toml"), "utf8");
  p.s.write({
    "home/.claude/settings.json": JSON.stringify(settings),
    "home/.codex/config.toml": toml.replace(
      /env_key.*/,
      'experimental_bearer_token = "k"\nhttp_headers = { X-Team = "a" }',
    ),
  });
  for (const name of ["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "SCRIPTED_MODEL_KEY"]) {
    delete p.s.env[name];
  }
  for (const name of ["claude", "codex"]) {
    const { status, reason } = await review(p, name);
    assert.equal(status, "passed", reason);
  }
  assert.deepEqual(p.model.observers().map(({ model }) => model), ["my-model", "scripted-model"]);
});
