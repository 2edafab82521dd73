package oracle

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// causesIn returns the causes of a run in one form. A text in which nothing is recognised has none.
func causesIn(t *testing.T, name string, form []byte, state *snapshot.Snapshot) []*explain.Cause {
	log, err := preview.Parse(form)
	if err != nil {
		return nil
	}
	run, err := log.For(state)
	if err != nil {
		t.Errorf("%s: %v", name, err)
	}
	traced, err := explain.Explain(run, state, explain.Options{})
	causes := traced.Causes
	if err != nil {
		t.Errorf("%s: %v", name, err)
	}
	return causes
}

func isSure(c *explain.Cause) bool { return c.Verdict == explain.Real || c.Verdict == explain.Damage }

// contradicts reports whether the events give a resource's step a sure cause, and not the one that text is sure of.
// Text may have no URN for the resource, so names are compared.
func contradicts(ofText *explain.Cause, ofEvents []*explain.Cause) bool {
	name := ofText.URN.Name()
	isAffected := func(a explain.Affected) bool { return a.URN.Name() == name }
	hasOther := false
	for _, c := range ofEvents {
		if c.URN.Name() != name && !slices.ContainsFunc(c.Affected, isAffected) {
			continue
		}
		if c.Kind == ofText.Kind {
			return false
		}
		hasOther = hasOther || isSure(c)
	}
	return isSure(ofText) && hasOther
}

func TestNoCauseFromTextContradictsTheEvents(t *testing.T) {
	t.Parallel()
	all, sure := 0, 0
	for _, run := range recordedRuns(t) {
		for _, state := range slices.Compact([]*snapshot.Snapshot{nil, run.state}) {
			ofEvents := causesIn(t, run.name, run.events, state)
			fromDiff, fromProgress := causesIn(t, run.name, run.diff, state), causesIn(t, run.name, run.progress, state)
			for _, cause := range slices.Concat(fromDiff, fromProgress) {
				all++
				if isSure(cause) {
					sure++
				}
				if contradicts(cause, ofEvents) {
					t.Errorf("%s, with a state: %t: %s is not among %s",
						run.name, state != nil, inWords(cause), inWords(ofEvents...))
				}
			}
		}
	}
	t.Logf("text gives %d causes, and is sure of %d", all, sure)
	if sure < 500 {
		t.Errorf("only %d causes could be compared", sure)
	}
}

func inWords(causes ...*explain.Cause) (texts []string) {
	for _, c := range causes {
		texts = append(texts, fmt.Sprintf("%s %s (%d affected)", c.Kind, c.URN.Name(), len(c.Affected)))
	}
	return texts
}
