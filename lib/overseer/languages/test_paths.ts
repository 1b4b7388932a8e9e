// The one rule for whether a path belongs to the tests.
import { languageOf } from "./list.ts";
import { either } from "./source/patterns.ts";

const TEST_FOLDER = either([
  /(^|\/)(tests?|specs?|e2e|cypress|\w+[-_.]tests|__(tests?|mocks|fixtures|snapshots)__)\//,
  /(^|\/)test[-_]?(utils?|helpers?|support|fixtures?|data)\//,
  // Deeper down, a folder of such a name is as often a part of the product.
  /^(testing|fixtures|snapshots)\//,
], "i");

/** Tests in languages that have no grammar here, and the data of tests. */
const OTHER_TEST_NAME = either([
  /[_-](tests?|spec)\.(exs|c|cc|cpp|dart|lua|sh)$/,
  /(^|\/)(tests?\.sh|test[-_][^/]*\.(c|cc|cpp|lua|sh))$/,
  /[a-z\d](Tests?|Spec|IT)\.(kt|scala|cs|swift|groovy)$/,
  /\.(snap|snapshot|ambr|golden|bats|feature|t)$/,
], "");

/** Whether the path is that of a test, or of a helper, fixture or snapshot of tests. */
export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || (languageOf(path)?.testPaths ?? OTHER_TEST_NAME).test(path);
}
