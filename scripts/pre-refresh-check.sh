#!/bin/sh
# Exits 0 only if a stack's state is healthy: 1 if it has errors, 2 if the export or the scan cannot run.
#
# usage: pre-refresh-check.sh [STACK]      (default: the selected stack)
set -u

if [ "$#" -gt 1 ] || { [ "$#" -eq 1 ] && [ -z "$1" ]; }; then
    echo "usage: $0 [STACK]" >&2
    exit 2
fi

# The state stays in a variable, off the disk. A plain pipe would hide a failed export.
if ! state=$(pulumi stack export --non-interactive ${1+--stack "$1"}); then
    echo "$0: the export failed, so the stack's health is unknown" >&2
    exit 2
fi

printf '%s\n' "$state" | stack-doctor scan -
status=$?
[ "$status" -le 1 ] || exit 2
exit "$status"
