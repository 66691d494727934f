// What Heatline writes into a pprof file and looks for in one, beyond the schema.

export const SAMPLES_TYPE = 'samples';
/** V8 samples by the clock, whether or not the thread is running. */
export const TIME_TYPE = 'wall';
export const THREAD_LABEL = 'thread';
export const PROCESS_LABEL = 'process';
export const PID_LABEL = 'pid';
/** The prefix of a pprof comment that names a metric with samples of its own. */
export const SEPARATE_SAMPLES_COMMENT = 'sampled separately: ';
export const NANOSECONDS_PER_MS = 1e6;
