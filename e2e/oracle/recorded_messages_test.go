package oracle

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/explain/diagnose"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// isHealthy reports whether a run has no error, breaks no policy, and has neither of the two warnings that are known.
func (r recordedRun) isHealthy(t *testing.T) bool {
	return !slices.ContainsFunc(r.decoded(t), func(event apitype.EngineEvent) bool {
		if event.PolicyEvent != nil {
			return event.PolicyEvent.EnforcementLevel == "mandatory"
		}
		d := event.DiagnosticEvent
		return d != nil && (d.Severity == "error" || strings.Contains(d.Message, "interrupted while") ||
			strings.Contains(d.Message, "previously-imported"))
	})
}

// kindsOfMessages returns the kinds that explain finds in one form of a run, and whether it recognises anything.
func kindsOfMessages(t *testing.T, run recordedRun, output []byte) (kinds []string, isRecognised bool) {
	log, err := preview.ParseWithMessages(output)
	if err != nil {
		return nil, false // an empty text
	}
	p, err := log.For(nil)
	if err != nil {
		t.Fatalf("%s: %v", run.name, err)
	}
	result, err := diagnose.Run(p, diagnose.Evidence{})
	if err != nil {
		t.Fatalf("%s: %v", run.name, err)
	}
	for _, cause := range result.Causes {
		kinds = append(kinds, cause.Kind)
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds))), result.IsRecognised
}

// With -v, this lists what is found in the other runs.
func TestNoMessageIsRecognisedInAHealthyRecordedRun(t *testing.T) {
	healthy, found := 0, map[string]int{}
	for _, run := range recordedRuns(t) {
		isHealthy := run.isHealthy(t)
		if isHealthy {
			healthy++
		}
		fromEvents, _ := kindsOfMessages(t, run, run.events)
		for _, kind := range fromEvents {
			found[kind]++
			t.Logf("%s: %s", run.name, kind)
		}
		for _, output := range [][]byte{run.events, run.diff, run.progress, run.urnDiff, run.urnProgress} {
			kinds, isRecognised := kindsOfMessages(t, run, output)
			if isHealthy && isRecognised || !slices.Equal(kinds, fromEvents) {
				t.Errorf("%s: found %q, and %q in its events, in\n%s", run.name, kinds, fromEvents, output)
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(found)) {
		t.Logf("%4d %s", found[kind], kind)
	}
	t.Logf("%d runs are healthy", healthy)
	if healthy < 1000 || len(found) == 0 {
		t.Errorf("%d runs are healthy, and the others have %d kinds", healthy, len(found))
	}
}
