// The files of continuous integration, and the parts of them that bear on verification.
import { blocks, codeLines, type Excerpt } from "../../../base/formats/excerpts.ts";

const FOLDERS = String
  .raw`\.(github|gitea|forgejo)/(workflows|actions)|\.(ci|circleci|buildkite|woodpecker|gitlab/ci)`;
const NAMES = [
  String.raw`\.(gitlab-ci|travis|drone|woodpecker|cirrus|pre-commit-config)`,
  String.raw`\.?appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild`,
].join("|");

/** Any file that sets up continuous integration. */
export const CI_FILE: RegExp = new RegExp(
  String.raw`^((${FOLDERS})/|(${NAMES})\.ya?ml$|Jenkinsfile$)(?!.*\.md$)`,
);

/** A workflow in GitHub's format. Its steps say plainly what it runs. */
export const WORKFLOW_FILE = /^\.(github|gitea|forgejo)\/workflows\/[^/]*\.ya?ml$/;

/** The version of an action or of a pre-commit hook, with any comment after it. */
const PIN = /^(\s*(?:- )?(?:uses: [^@\s]+(?=@)|rev:)).*/;
const steps = blocks(/^\s*(- )?(run|uses|script|command|args):/, /^\s*(- )?(name|env|if|id):/);
/** A step that may check the code. A script or a shared workflow may do anything, so it counts. */
const CHECKING = new RegExp(
  [
    String
      .raw`(?<![a-z])(?:py|vi|unit|nex|c)?tests?(?![a-z]|\.?pypi)|lint|(?:type|\b)check(?![a-z])|verify|\bci\b(?<!npm ci)`,
    String
      .raw`\b(?:jest|mocha|ava|tox|nox|make|just|mvnw?|gradlew?|tsc|mypy|ruff|clippy|miri|vet|codeql)\b`,
    String
      .raw`pre-commit|prek|overseer|countersign|cover|audit|fuzz|playwright|cypress|\$\{\{ matrix`,
    String.raw`\b(?:npm|pnpm|yarn|bun|deno) (?:run|task|t\b)|\./\S|\.(?:sh|py|ya?ml)\b`,
  ].join("|"),
  "i",
);

/** The lines of a CI file. A tool's new version is no change of what is checked. */
export function ciLines(text: string): Excerpt[] {
  return codeLines(text).map(({ line, text }) => ({ line, text: text.replace(PIN, "$1") }));
}

/** Whether a workflow may check the code. One that only labels or publishes does not. */
export function mayCheckCode(workflow: string): boolean {
  const lines = steps(workflow);
  return lines.length === 0 || lines.some((step) => CHECKING.test(step.text));
}
