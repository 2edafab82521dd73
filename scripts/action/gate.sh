#!/usr/bin/env bash
# A step of action.yml: judges a preview, writes the job summary, and exits as `stack-doctor explain` does.
set -euo pipefail

arguments=(--format markdown)
read -r -d '' -a rules <<<"${GATE_FAIL_ON//,/ }" || true # which is what read says at the end of its input
for rule in "${rules[@]:-data}"; do
  arguments+=("--fail-on=$rule")
done
[ -z "$GATE_STACK" ] || arguments+=("--stack=$GATE_STACK")
[ -z "$GATE_CONFIG" ] || arguments+=("--config=$GATE_CONFIG")
case "$GATE_PREVIEW" in
  "") ;;
  -*) arguments+=("./$GATE_PREVIEW") ;;
  *) arguments+=("$GATE_PREVIEW") ;;
esac

report="$(mktemp -d "$RUNNER_TEMP/gate.XXXXXX")/report.md"
code=0
stack-doctor explain "${arguments[@]}" >"$report" </dev/null || code=$?
if [ ! -s "$report" ]; then
  printf '## stack-doctor: the gate could not run\n\nThe log of this step says why.\n' >"$report"
fi
tee -a "$GITHUB_STEP_SUMMARY" <"$report"
printf 'exit-code=%s\nreport=%s\n' "$code" "$report" >>"$GITHUB_OUTPUT"
exit "$code"
