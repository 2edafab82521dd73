package oracle

import (
	"maps"
	"slices"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// causesOfEvents explains the events of a recorded run. state may be nil.
func causesOfEvents(t *testing.T, run recordedRun, state *snapshot.Snapshot) []*explain.Cause {
	t.Helper()
	log, err := preview.Parse(run.events)
	if err != nil {
		t.Fatalf("%s: %v", run.name, err)
	}
	p, err := log.For(state)
	if err != nil {
		t.Fatalf("%s: %v", run.name, err)
	}
	traced, err := explain.Explain(p, state, explain.Options{})
	causes := traced.Causes
	if err != nil {
		t.Fatalf("%s: %v", run.name, err)
	}
	return causes
}

// With -v, this lists the causes that are left.
func TestFewCausesOfTheRecordedRunsAreUnexplained(t *testing.T) {
	runs, total := 0, 0
	kinds := map[string]int{}
	for _, run := range recordedRuns(t) {
		if run.state == nil {
			continue
		}
		runs++
		for _, cause := range causesOfEvents(t, run, run.state) {
			total++
			kinds[cause.Kind]++
			if cause.Kind == "unexplained" {
				t.Logf("%s: %s: %s", run.name, cause.URN.Name(), cause.Message)
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		t.Logf("%4d %s", kinds[kind], kind)
	}
	t.Logf("%d of %d causes in %d runs are unexplained", kinds["unexplained"], total, runs)
	if total < 300 || 100*kinds["unexplained"] >= 3*total {
		t.Errorf("%d of %d causes are unexplained, want under 3%%", kinds["unexplained"], total)
	}
}
