/** A shell reports the end by a signal as this plus the signal's number. */
export const SIGNAL_BASE = 128;
