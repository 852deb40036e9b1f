#!/bin/sh
# Hooks and MCP entries run burr through this file, so that theirs need name no path. `burr update` rewrites it.
try() {
    python=$1 witness=$2
    shift 2
    if [ -x "$python" ] && [ -e "$witness" ]; then exec "$python" -P -m burr_md "$@"; fi
}
cd -P .
$INSTALLS
PATH="$PATH:"
PATH=${PATH##*/.state/bin:}
PATH=${PATH##*/.state/.git/bin:}
PATH=${PATH%:} exec burr-md "$@"
