export { parse as parseToml } from "npm:smol-toml@^1.4.2";
