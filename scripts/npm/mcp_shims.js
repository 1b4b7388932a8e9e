// Takes the place of the MCP SDK's runtime shims in the bundles. The SDK's own load Ajv, which
// costs a tenth of each start and only checks a client's answers to a server's questions.
export { default as process } from "node:process";

export class DefaultJsonSchemaValidator {
  getValidator() {
    throw new Error("this build has no JSON Schema validator: the tuner asks a client nothing");
  }
}
