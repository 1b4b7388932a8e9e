const NAMES = [
  String.raw`\.env[^/]*`,
  String
    .raw`[^/]*\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfvars|tfstate(\.backup)?)`,
  String.raw`id_(rsa|dsa|ecdsa|ed25519)[^/.]*`,
  String.raw`[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|dev\.vars)`,
  String.raw`\.?(credentials|secrets?)\.(json|ya?ml|toml)`,
  String.raw`(service[-_]account|client_secret)[^/]*\.json`,
  String.raw`\.docker/config\.json|\.kube/config|\.pi/agent/auth\.json`,
].join("|");

/**
 * The rule of {@link isSecretPath} as data, for code in another process:
 * `new RegExp(source, flags)`, tested on a path written with `/`.
 */
export const SECRET_PATH: { readonly source: string; readonly flags: string } = {
  source: String.raw`(^|/)((${NAMES})$|\.(env|envs|ssh|aws|gnupg)(/|$))`,
  flags: "i",
};

const PATTERN = new RegExp(SECRET_PATH.source, SECRET_PATH.flags);

/** Whether a file's name says that it holds secrets, so that no model may see its contents. */
export function isSecretPath(path: string): boolean {
  return PATTERN.test(path.replaceAll("\\", "/"));
}
