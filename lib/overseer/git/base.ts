/** Where a change starts. */
export interface Base {
  /** The commit that was checked out, or compared with. Null in a repository with none. */
  commit: string | null;
  /** The files as they were, uncommitted ones included. */
  tree: string;
}
