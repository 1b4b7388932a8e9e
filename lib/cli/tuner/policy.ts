import { suggest } from "../../base/user_files/problems.ts";
import { isNameOf } from "../../tuner/change/file/policy_keys.ts";
import type { PolicySection } from "../../tuner/ras/inputs.ts";
import type { Catalogue } from "../../tuner/locales/catalogue.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import {
  policyBlocks,
  SECTIONS,
  warningBlocks,
  wholePolicyBlocks,
} from "../../tuner/policy/policy_text.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { show, showJson } from "../host.ts";
import { contextFor, policyOf, TENANT_OPTIONS, tenantFor } from "./options.ts";

function sectionNamed(name: string, text: Catalogue): PolicySection {
  const section = SECTIONS.find((each) => isNameOf(name, each, "settings"));
  if (section) return section;
  const fix = suggest(name, SECTIONS.map((each) => text.settings[each]), text.terminal.files);
  throw usageError(commandWords(text).usage.noSection(name, fix));
}

export const policy = command({
  args: ["[PART]"],
  about: "Every label that is shown can be used as a key in a file for tune.",
  options: { ...TENANT_OPTIONS, ...JSON_OPTION },
  example: "countersign policy --local",
  async run(flags, [name], host) {
    const context = contextFor(flags, host);
    const { text } = context;
    const section = name === undefined ? undefined : sectionNamed(name, text);
    const tenantId = await tenantFor(context, flags);
    const output = await policyOf(context, tenantId);
    if (flags.json) {
      const shown = section ? { [section]: output.policy[section] ?? null } : output.policy;
      showJson(host, { ...output, policy: shown });
      return EXIT.done;
    }
    const settings = section
      ? policyBlocks(output.policy, text, section)
      : wholePolicyBlocks(output.policy, text);
    const title = { text: text.aside(text.headings.policy, tenantId) };
    show(host, [title, ...settings, ...warningBlocks(output.warnings, text)]);
    return EXIT.done;
  },
});
