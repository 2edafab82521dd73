#!/usr/bin/env bash
# A step of action.yml: builds the version that the workflow names, with the runner's Go.
set -euo pipefail

if ! command -v go >/dev/null; then
  echo "stack-doctor is built with Go, which this runner lacks. Add actions/setup-go before this step." >&2
  exit 2
fi
bin="$RUNNER_TEMP/stack-doctor"
cd "$GITHUB_ACTION_PATH"
# An older Go fetches the toolchain that go.mod asks for.
GOBIN="$bin" GOTOOLCHAIN=auto GOWORK=off go install -buildvcs=false .
echo "$bin" >>"$GITHUB_PATH"
