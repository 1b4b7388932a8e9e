// The project of `projects.ts`, for the runners that need a toolchain of their own.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installedOnce, installedProgram } from "../support/runners_install.ts";
import { ROOT } from "../support/scratch.ts";

/** `write` gives a test file from its name and its tests, each `[name, call, value, isSkipped]`. */
function sample({ code, write, pathOf, crash, nameIn = (_, name) => name, ...rest }) {
  const other = [["other", "double(1)", 2], ["crashes", crash, 1], ["later", "double(1)", 2, true]];
  return {
    testFile: pathOf("Lib"),
    otherFile: pathOf("Other"),
    other: write("Other", other),
    write,
    project: ({ isFixed, tests }) => ({
      ...code(isFixed ? 1 : 0),
      [pathOf("Lib")]: write("Lib", tests),
    }),
    nameOf: (name) => nameIn("Lib", name),
    otherNameOf: (name) => nameIn("Other", name),
    ...rest,
  };
}

const each = (tests, format) => tests.map((test) => format(...test)).join("");
const onPath = (name) => ({ PATH: `${installedProgram(name)}:${Deno.env.get("PATH")}` });

/** Short runs are quicker with no optimising compiler. */
const QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
const JAVA = {
  code: (added) => ({
    "src/main/java/shop/Lib.java": "package shop;\n\nclass Lib {\n" +
      `  static int half(int n) { return (n + ${added}) / 2; }\n` +
      "  static int twice(int n) { return n * 2; }\n}\n",
  }),
  pathOf: (name) => `src/test/java/shop/${name}Test.java`,
  crash: "half(1 / Lib.half(0))",
  write: (group, tests) =>
    `package shop;\n\nimport org.junit.*;\n\npublic class ${group}Test {\n` +
    each(tests, (name, call, value, isSkipped) =>
      `${isSkipped ? "  @Ignore\n" : ""}  @Test\n  public void ${name}() {\n` +
      `    Assert.assertEquals(${value}, Lib.${call.replace("double", "twice")});\n  }\n`) +
    "}\n",
};

const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const POM = `<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>lib</artifactId><version>1</version>
<properties><maven.compiler.release>11</maven.compiler.release></properties>
<dependencies><dependency>
<groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope>
</dependency></dependencies>
<build><plugins>
${plugin("resources", "3.3.1")}${plugin("compiler", "3.13.0")}${plugin("surefire", "3.5.2")}
</plugins></build></project>\n`;

/** A local repository with all that the project needs, so that Maven can run offline. */
function mavenRepository() {
  const folder = installedOnce("maven-surefire-3.5.2", "ready", (cwd) => {
    const test = { [JAVA.pathOf("Lib")]: JAVA.write("Lib", [["a", "half(2)", 1]]) };
    for (const [path, text] of Object.entries({ "pom.xml": POM, ...JAVA.code(0), ...test })) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    execFileSync("mvn", ["-q", "-B", `-Dmaven.repo.local=${cwd}/repository`, "test"], { cwd });
    writeFileSync(join(cwd, "ready"), "");
  });
  return join(folder, "repository");
}

const rubyCode = (added) => ({
  "lib/lib.rb": `module Lib\n  def self.half(n)\n    (n + ${added}) / 2\n  end\n\n` +
    "  def self.double(n)\n    n * 2\n  end\nend\n",
});

const CTEST_NAMES = { lib: ["doubles", "rounds_up"], other: ["other", "crashes", "later"] };

export const MORE_PROJECTS = {
  maven: sample({
    ...JAVA,
    verify: "mvn -B -o test",
    files: { "pom.xml": POM, ".gitignore": "target\n" },
    env: () => ({ MAVEN_OPTS: `${QUICK_JVM} -Dmaven.repo.local=${mavenRepository()}` }),
  }),
  gradle: sample({
    ...JAVA,
    verify: "sh gradlew --offline --no-daemon test",
    files: {
      // Like the real wrapper, it does not start Gradle through the PATH.
      gradlew: 'exec "$GRADLE" "$@"\n',
      "settings.gradle": "",
      "build.gradle": "plugins { id 'java' }\ndependencies {\n" +
        "  testImplementation files(['junit4', 'hamcrest'].collect { \"/usr/share/java/${it}.jar\" })\n}\n",
      "gradle.properties": `org.gradle.jvmargs=${QUICK_JVM}\n`,
      ".gitignore": "build\n.gradle\n",
    },
    env: () => ({
      GRADLE: join(installedProgram("gradle"), "gradle"),
      GRADLE_OPTS: QUICK_JVM,
      GRADLE_USER_HOME: join(ROOT, ".tools/gradle-home"),
    }),
  }),
  rspec: sample({
    verify: "rspec",
    files: { ".rspec": "--require lib\n" },
    code: rubyCode,
    pathOf: (name) => `spec/${name.toLowerCase()}_spec.rb`,
    crash: "half(nil)",
    nameIn: (group, name) => `${group} > ${name}`,
    write: (group, tests) =>
      `RSpec.describe "${group}" do\n` +
      each(tests, (name, call, value, isSkipped) =>
        `  ${
          isSkipped ? "xit" : "it"
        } "${name}" do\n    expect(Lib.${call}).to eq(${value})\n  end\n`) +
      "end\n",
  }),
  minitest: sample({
    verify: "rake test",
    files: {
      Rakefile:
        'require "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "test/*_test.rb" }\n',
    },
    code: rubyCode,
    pathOf: (name) => `test/${name.toLowerCase()}_test.rb`,
    crash: "half(nil)",
    nameIn: (group, name) => `${group}Test > test_${name}`,
    write: (group, tests) =>
      `require "minitest/autorun"\nrequire "lib"\n\nclass ${group}Test < Minitest::Test\n` +
      each(
        tests,
        (name, call, value, isSkipped) =>
          `  def test_${name}\n${
            isSkipped ? "    skip\n" : ""
          }    assert_equal ${value}, Lib.${call}\n  end\n`,
      ) +
      "end\n",
  }),
  phpunit: sample({
    verify: "phpunit",
    files: {
      "phpunit.xml": '<phpunit bootstrap="src/Lib.php" cacheResult="false"><testsuites>' +
        '<testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>\n',
    },
    code: (added) => ({
      "src/Lib.php": "<?php\nclass Lib {\n" +
        `  static function half(int $n) { return intdiv($n + ${added}, 2); }\n` +
        "  static function double(int $n) { return $n * 2; }\n}\n",
    }),
    pathOf: (name) => `tests/${name}Test.php`,
    crash: "half([])",
    nameIn: (group, name) => `${group}Test > test_${name}`,
    write: (group, tests) =>
      `<?php\nclass ${group}Test extends PHPUnit\\Framework\\TestCase {\n` +
      each(tests, (name, call, value, isSkipped) =>
        `  public function test_${name}() {\n${
          isSkipped ? "    $this->markTestSkipped();\n" : ""
        }` +
        `    $this->assertSame(${value}, Lib::${call});\n  }\n`) +
      "}\n",
  }),
  bun: sample({
    verify: "bun run test",
    files: { "package.json": '{ "scripts": { "test": "bun test test" } }\n' },
    env: () => onPath("bun"),
    code: (added) => ({
      "lib.js":
        `export const half = (n) => (n + ${added}) >> 1;\nexport const double = (n) => n * 2;\n`,
    }),
    pathOf: (name) => `test/${name.toLowerCase()}.test.js`,
    crash: "null.x",
    write: (_, tests) =>
      'import { expect, it } from "bun:test";\nimport { double, half } from "../lib.js";\n' +
      each(
        tests,
        (name, call, value, isSkipped) =>
          `it${
            isSkipped ? ".skip" : ""
          }("${name}", () => {\n  expect(${call}).toBe(${value});\n});\n`,
      ),
  }),
  ctest: sample({
    verify: "cmake -B build && cmake --build build && ctest --test-dir build",
    files: {
      ".gitignore": "build\n",
      "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(lib C)\nenable_testing()\n" +
        Object.entries(CTEST_NAMES).map(([file, names]) =>
          `add_executable(${file}_test tests/${file}_test.c lib.c)\n` +
          names.map((name) => `add_test(NAME ${name} COMMAND ${file}_test ${name})\n`).join("")
        ).join("") +
        `set_tests_properties(${Object.values(CTEST_NAMES).flat().join(" ")} ` +
        "PROPERTIES SKIP_RETURN_CODE 77)\n",
    },
    code: (added) => ({
      "lib.c":
        `int half(int n) { return (n + ${added}) / 2; }\nint twice(int n) { return n * 2; }\n`,
    }),
    pathOf: (name) => `tests/${name.toLowerCase()}_test.c`,
    crash: "half(0)",
    write: (_, tests) =>
      "#include <stdio.h>\n#include <string.h>\nint half(int), twice(int);\n" +
      'int expect(int got, int wanted) { printf("got %d", got); return got != wanted; }\n' +
      "int main(int count, char **words) {\n" +
      each(tests, (name, call, value, isSkipped) =>
        `  if (!strcmp(words[1], "${name}")) return ` +
        `${isSkipped ? 77 : `expect(${call.replace("double", "twice")}, ${value})`};\n`) +
      "}\n",
    // It has only exit codes, and the build fails before it starts.
    otherOutcomes: [["crashes", "failed"], ["later", "skipped"], ["other", "passed"]],
    loadsNoFiles: true,
  }),
  nextest: sample({
    verify: "cargo nextest run --offline",
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      ".gitignore": "target\nCargo.lock\n",
    },
    env: () => onPath("cargo-nextest"),
    code: (added) => ({
      "src/lib.rs": `pub fn half(n: i32) -> i32 {\n    (n + ${added}) / 2\n}\n\n` +
        "pub fn double(n: i32) -> i32 {\n    n * 2\n}\n",
    }),
    pathOf: (name) => `tests/${name.toLowerCase()}_test.rs`,
    crash: "half(None::<i32>.unwrap())",
    write: (_, tests) =>
      "use shop::*;\n" +
      each(tests, (name, call, value, isSkipped) =>
        `\n#[test]\n${
          isSkipped ? "#[ignore]\n" : ""
        }fn ${name}() {\n    assert_eq!(${call}, ${value});\n}\n`),
    otherOutcomes: [["crashes", "errored"], ["other", "passed"]],
  }),
  django: sample({
    verify: "/usr/bin/python3 manage.py test",
    files: {
      "manage.py":
        "import os, sys\nfrom django.core.management import execute_from_command_line\n" +
        'os.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nexecute_from_command_line(sys.argv)\n',
      "settings.py": 'SECRET_KEY = "x"\nINSTALLED_APPS = ["shop"]\n' +
        'DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}\n',
      "shop/__init__.py": "",
    },
    code: (added) => ({
      "shop/lib.py":
        `def half(n):\n    return (n + ${added}) // 2\n\n\ndef double(n):\n    return n * 2\n`,
    }),
    pathOf: (name) => `shop/test_${name.toLowerCase()}.py`,
    crash: "half(None)",
    nameIn: (group, name) => `${group} > test_${name}`,
    write: (group, tests) =>
      "import unittest\nfrom django.test import TestCase\nfrom shop.lib import double, half\n\n\n" +
      `class ${group}(TestCase):` +
      each(
        tests,
        (name, call, value, isSkipped) =>
          `\n${isSkipped ? '    @unittest.skip("")\n' : ""}    def test_${name}(self):\n` +
          `        self.assertEqual(${call}, ${value})\n`,
      ),
  }),
};
