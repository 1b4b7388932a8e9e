import { xmlKeys } from "../../../base/formats/excerpts.ts";
import type { RunnerReport } from "../results.ts";
import type { EndedRun, Runner, RunPlace, Setup } from "../runner.ts";
import { suggest } from "../common/detect.ts";
import { buildReport, classesOf, mayBuild } from "../common/jvm.ts";
import { collectJunit } from "../common/report_files.ts";
import { named } from "../common/settings.ts";

/** The classes that Failsafe runs, and Surefire does not. */
const INTEGRATION_TEST = /^IT[A-Z]|IT(Case)?$/;
const SIGNS = {
  notCompiled: /^\[ERROR\] (COMPILATION ERROR|Failed to execute goal .*Compilation failure)/,
  crashed: /^\[ERROR\] .*The forked VM terminated without/,
};

const mayRun = (run: RunPlace) => mayBuild(run, /\bmvn[wd]?\b/, ["pom.xml"]);

/** The star takes in nested classes. */
function patternOf(classes: string[]): string {
  return classes.map((name) => `${name}*`).join(",") || "NoTestIsSelected";
}

function prepare(run: RunPlace): Setup {
  if (!mayRun(run)) return {};
  const reports = ["*/surefire-reports/TEST-*.xml", "*/failsafe-reports/TEST-*.xml"];
  if (!run.selection) return { reports };
  const classes = classesOf(run.selection);
  const properties = [
    `test=${patternOf(classes.filter((name) => !INTEGRATION_TEST.test(name)))}`,
    `it.test=${patternOf(classes.filter((name) => INTEGRATION_TEST.test(name)))}`,
    "failIfNoTests=false",
    "surefire.failIfNoSpecifiedTests=false",
    "failsafe.failIfNoSpecifiedTests=false",
    "it.failIfNoSpecifiedTests=false",
    ...run.isConfined ? ["maven.test.failure.ignore=true"] : [],
    "jacoco.haltOnFailure=false",
  ];
  // The wrapper script reads this variable too.
  return { reports, options: { MAVEN_OPTS: properties.map((each) => `-D${each}`).join(" ") } };
}

async function collect(run: EndedRun): Promise<RunnerReport[]> {
  if (!mayRun(run)) return [];
  const report = buildReport("maven", await collectJunit("maven", run), run.lines(), SIGNS);
  return report.tests.length > 0 || !report.finished || run.selection ? [report] : [];
}

/** All of the plugins that check the code, but for versions. */
const CHECKING_PLUGINS =
  /\.plugin\[[\w-]{0,80}(surefire|failsafe|checkstyle|spotbugs|pmd|jacoco)(?![^=]*\.version=)/;

/** Maven, with Surefire and Failsafe. It selects whole classes. */
export const maven: Runner = {
  name: "maven",
  testSources: "*.java",
  usedByName: /\.java$/,
  programs: ["mvn", "mvnw"],
  settings: [
    named(String.raw`\.mvn/(maven|jvm)\.config`),
    named("pom\\.xml", xmlKeys(CHECKING_PLUGINS)),
    named("pom\\.xml", xmlKeys(/\.(skip(Tests|ITs)|maven\.test\.[\w.]{1,40}|testFailureIgnore)=/)),
  ],
  detect: (project) =>
    suggest(project, ["pom.xml"], project.has("mvnw") ? "./mvnw test" : "mvn test"),
  prepare,
  collect,
};
