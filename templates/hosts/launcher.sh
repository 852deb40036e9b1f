#!/bin/sh
# Hooks and MCP entries run burr through this file, so that theirs need name no path. `burr update` rewrites it.
try() { if [ -x "$python" ]; then exec "$python" -P -m burr_md "$@"; fi; }
cd -P . && here="$PWD/"
$INSTALLS
PATH="$PATH:"
PATH=${PATH##*/.state/bin:}
PATH=${PATH%:} exec burr-md "$@"
