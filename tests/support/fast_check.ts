export * as default from "npm:fast-check@5.0.1";
