/** An open file. */
export interface OpenFile {
  size(): Promise<number>;
  readAt(position: number, length: number): Promise<Uint8Array>;
  /** One system call, so that racing appends do not mix. Returns how many bytes were written. */
  write(bytes: Uint8Array): Promise<number>;
  sync(): Promise<void>;
  close(): Promise<void> | void;
}

/** The file operations that a file Store needs from a runtime. Errors carry a `code`. */
export interface FileSystem {
  /** `append` creates a missing file, with mode 0600. */
  open(path: string, mode: "read" | "append"): Promise<OpenFile>;
  readText(path: string): Promise<string>;
  /** One folder, with mode 0700. Its parent must be there. */
  makeFolder(path: string): Promise<unknown>;
  names(folder: string): Promise<string[]>;
  rename(from: string, to: string): Promise<void>;
  remove(path: string): Promise<void>;
}
