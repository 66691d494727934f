// Speaks the Debug Adapter Protocol on stdin and stdout. Its argument is the folder for the runs.
import { ProfilingSession } from './profiling-session';

const session = new ProfilingSession(process.argv[2] ?? process.cwd());
session.start(process.stdin, process.stdout);
