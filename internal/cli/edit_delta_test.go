package cli

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestNoEditMakesADeltaMisfitInSilence(t *testing.T) {
	const delta = "outputs.__pulumi_raw_state_delta"
	s := statetest.New("dev")
	outputs := s.Role(s.Root(), "r").Outputs
	outputs["tags"] = object{"team": "shop"}
	outputs["__pulumi_raw_state_delta"] = object{"obj": object{"ps": object{"tags": object{"map": object{}}}}}
	export := s.Export()
	for edit, misfits := range map[string]bool{
		"set --path outputs.tags --value text":                   false,
		"set --path outputs.rule.port --json 80":                 false,
		"unset --path outputs.tags":                              false,
		"unset --path " + delta:                                  false,
		"unset --path " + delta + ".obj.ps.tags":                 true,
		"set --path " + delta + `.obj.ps.name --json {"arr":{}}`: true,
	} {
		result := pipe(t, export, strings.Fields("edit "+edit+" --name r -o -")...).exits(0)
		same(t, edit+": a finding", len(findings(t, []byte(result.stdout))) > 0, misfits)
		same(t, edit+": a warning", strings.Contains(result.stderr, "The provider will fail on"), misfits)
	}
}
