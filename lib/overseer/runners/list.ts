// Every runner. `overseer init` takes the first that suggests a command, so the order matters.
import { bun } from "./bun/mod.ts";
import { cargo } from "./cargo/mod.ts";
import { ctest } from "./ctest/mod.ts";
import { deno } from "./deno/mod.ts";
import { django } from "./django/mod.ts";
import { go } from "./go/mod.ts";
import { gradle } from "./gradle/mod.ts";
import { jest } from "./jest/mod.ts";
import { make } from "./make/mod.ts";
import { maven } from "./maven/mod.ts";
import { minitest } from "./minitest/mod.ts";
import { mocha } from "./mocha/mod.ts";
import { nextest } from "./nextest/mod.ts";
import { nodeTest } from "./node_test/mod.ts";
import { npm } from "./npm/mod.ts";
import { nx } from "./nx/mod.ts";
import { phpunit } from "./phpunit/mod.ts";
import { pytest } from "./pytest/mod.ts";
import { rspec } from "./rspec/mod.ts";
import type { Runner } from "./runner.ts";
import { tox } from "./tox/mod.ts";
import { turbo } from "./turbo/mod.ts";
import { unittest } from "./unittest/mod.ts";
import { vitest } from "./vitest/mod.ts";

/** The runners, and the tools that start them. */
export const RUNNERS: Runner[] = [
  npm,
  turbo,
  nx,
  deno,
  vitest,
  mocha,
  nodeTest,
  jest,
  bun,
  nextest,
  cargo,
  go,
  pytest,
  django,
  tox,
  maven,
  gradle,
  rspec,
  minitest,
  phpunit,
  ctest,
  make,
  unittest,
];
