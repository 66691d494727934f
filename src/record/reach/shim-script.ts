/** The shim's text. Its variables have a prefix, since any other name may be the program's. */
import { FLAGS_WITH_VALUE } from '../command/node-arguments';
import { ENV_FILE_FLAGS, LIMITING_LINE, PERMISSION_FLAGS } from '../command/permission-flags';
import { PRELOAD_ENTRY } from './node-options';
import { NoteKind, notesFile } from './notes';
import {
  flagsToReadPreloads,
  PRELOAD_FLAG,
  REACH_VARIABLE,
  type ReachSettings,
} from './reach-settings';
import { quoteForShell as quote } from './shell-commands';
import { flagsAgainstLog, mayBeWrapper, type TargetNode } from './target-node';

/** Takes out the NODE_OPTIONS that Heatline created, or adds to the one that the user did. */
const SET_NODE_OPTIONS = `
case \${NODE_OPTIONS-${quote(PRELOAD_ENTRY)}} in
  ${quote(PRELOAD_ENTRY)}) unset NODE_OPTIONS ;;
  *) NODE_OPTIONS=${quote(`${PRELOAD_ENTRY} `)}$NODE_OPTIONS ;;
esac`;

/** Does what `parseNodeArguments` and `hasLimitedPermissions` do. */
const readFlags = ({ log }: ReachSettings): string => `
heatline_limited= heatline_unlogged= heatline_script=node
heatline_read_flags() {
  while [ $# -gt 0 ]; do
    heatline_flag=\${1%%=*} heatline_value=\${1#*=}
    case $1 in
      ${FLAGS_WITH_VALUE.join('|')}) [ $# -gt 1 ] && shift; heatline_value=$1 ;;
      --) heatline_script=\${2-node}; return ;;
      -?*) ;;
      *) heatline_script=$1; return ;;
    esac
    case $heatline_flag in
      ${PERMISSION_FLAGS.join('|')}) heatline_limited=1 ;;
      ${flagsAgainstLog(log).join('|')}) heatline_unlogged=1 ;;
      ${ENV_FILE_FLAGS.join('|')})
        [ -z "\${NODE_OPTIONS+set}" ] && [ -f "$heatline_value" ] &&
          grep -Eq ${quote(LIMITING_LINE)} "$heatline_value" 2>/dev/null && heatline_limited=1 ;;
    esac
    shift
  done
}
heatline_read_flags "$@"
case " $NODE_OPTIONS " in
  ${PERMISSION_FLAGS.map((flag) => `*' ${flag} '*`).join('|')}) heatline_limited=1 ;;
esac`;

/** A wrapper may look for `node` on the PATH, and must not come back here. */
const LEAVE_PATH = `
case $PATH in
  *"\${0%/*}:"*) PATH=\${PATH%%"\${0%/*}:"*}\${PATH#*"\${0%/*}:"} ;;
esac`;

/** `node` was looked up from the folder `cwd`. */
export function shimScript(node: TargetNode, cwd: string, settings: ReachSettings): string {
  const note = `printf '%s\\n' "${NoteKind.LimitedPermissions} \${heatline_script##*/}"`;
  return `#!/bin/sh
${SET_NODE_OPTIONS}
${readFlags(settings)}
${mayBeWrapper(node) ? LEAVE_PATH + checkWrapper(node, cwd) : ''}
if [ "$heatline_limited" ]; then
  set -- ${words(flagsToReadPreloads(settings))} "$@"
  ${note} 2>/dev/null >>${quote(notesFile(settings.folder))}
fi
set -- ${quote(PRELOAD_FLAG)} "$@"
[ "$heatline_unlogged" ] || set -- ${words(node.logFlags)} "$@"
export ${REACH_VARIABLE}=${quote(JSON.stringify(settings))}
exec ${quote(node.path)} "$@"
`;
}

/** In another folder a version manager may pick another Node, which one wrong flag would end. */
function checkWrapper({ path, execPath, logFlags }: TargetNode, cwd: string): string {
  if (logFlags.length === 0) {
    return '';
  }
  const ask = `NODE_OPTIONS= NODE_V8_COVERAGE= ${quote(path)} -p process.execPath`;
  return `
[ . -ef ${quote(cwd)} ] || [ "$(${ask} </dev/null 2>/dev/null)" = ${quote(execPath)} ] ||
  heatline_unlogged=1`;
}

function words(list: string[]): string {
  return list.map(quote).join(' ');
}
