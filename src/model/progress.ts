/** How long work reports on itself and learns that it is no longer wanted. */
export interface Progress {
  /** `fraction` runs from 0 to 1 where the size of the work is known. */
  onProgress?: (message: string, fraction?: number) => void;
  signal?: AbortSignal;
}
