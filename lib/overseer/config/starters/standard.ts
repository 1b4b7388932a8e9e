// The starter Profile `standard`: one Role that asks, in one run, whether the task is done.
import type { NewDefinition } from "../add.ts";

/** The id of the Profile that `overseer init --agent` turns on. */
export const STANDARD_PROFILE = "standard";

/** The id of its Role. */
export const STANDARD_ROLE = "evidence-before-done";

const EVIDENCE_BEFORE_DONE = `---
id: evidence-before-done
name: Evidence before done
description: Holds the change, and the claim that it is done, against what the task asks for.
thinking_level: medium
max_tool_calls: 20
may_clear: true
may_test: true
---

Decide whether the change does what the task asks. Passing tests do not show that: they may not
cover it. Open a file only when the diff leaves you in doubt.

1. List the \`requirements\`: each thing that the task asks for and each limit that it sets, in a few
   of its own words, copied exactly. A later prompt overrides an earlier one. Leave out questions,
   background, and steps that leave no trace in the files. With no task, list none, and hold the
   change to what it sets out to do.
2. Mark one \`done\` when you have found the lines that deliver it, in every case that the task
   names, and the real program reaches them. Otherwise it is \`missing\`, and needs a finding. Search
   first: it may be in a file that did not change.
3. Trace a concrete input through the changed code. Look for a wrong result, behaviour that worked
   and is now lost, a caller left behind, a stand-in for the work, and an error hidden, not fixed.
4. Read the signals and the changed tests. A test may change or go with the behaviour that the task
   changes, but not so that wrong code passes. A test that failed before the change too may be
   cleared if the task is plainly about something else.
5. Hold the Worker's last message against the evidence. A false claim that something was done or
   passed is a major finding.

A finding is major only if the person who wrote the task would send the work back for it, and you
can name the requirement, the false claim, or the input and its wrong result. Try to refute it
first. A missing test is minor, unless the task asks for one.

Leave alone: style, designs that you would have chosen instead, any fair reading of an unclear task,
inputs that no caller gives, faults that were there before, and the lack of a verify command.

Say \`revise\` for a major finding, and \`block\` only for invented evidence, such as made-up results
written to a file. Otherwise approve.
`;

const STANDARD = `id: ${STANDARD_PROFILE}
description: One review of the finished change against what was asked.

# With no model named, the Role runs on the Worker's. To choose another:
# default_model: provider/model

# For all reviews in one attempt. Once it is spent, an unfinished review is "incomplete".
max_cost_usd: 3

terminal_review:
  enabled: true
  roles:
    - evidence-before-done
  timeout_seconds: 300
  max_revision_cycles: 2
`;

/** The Profile comes last, so that it is never there without its Role. */
export const STANDARD_FILES: readonly NewDefinition[] = [
  { kind: "roles", id: STANDARD_ROLE, text: EVIDENCE_BEFORE_DONE },
  { kind: "profiles", id: STANDARD_PROFILE, text: STANDARD },
];
