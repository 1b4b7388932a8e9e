/** The rights that a token can have; each is `reply-policy:` and one of these. */
export const SCOPES = ["read", "validate", "preview", "write", "judge"] as const;

/** The rights that a token lacks. */
export function missingScopes({ scopes }: { scopes: string[] }): typeof SCOPES[number][] {
  return SCOPES.filter((scope) => !scopes.includes(`reply-policy:${scope}`));
}
