package oracle

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// causesIn returns the causes of a run in one form, or false if that form cannot be read.
func causesIn(form []byte, state *snapshot.Snapshot) ([]*explain.Cause, bool) {
	log, err := preview.Parse(form)
	if err != nil {
		return nil, false
	}
	run, err := log.For(state)
	if err != nil {
		return nil, false
	}
	causes, err := explain.Explain(run, state, doctor.Options{})
	return causes, err == nil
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
			ofEvents, _ := causesIn(run.events, state)
			for form, text := range map[string][]byte{"diff": run.diff, "progress": run.progress} {
				ofText, _ := causesIn(text, state)
				for _, cause := range ofText {
					all++
					if isSure(cause) {
						sure++
					}
					if contradicts(cause, ofEvents) {
						t.Errorf("%s, %s, with a state: %t: %s is not among %s",
							run.name, form, state != nil, inWords(cause), inWords(ofEvents...))
					}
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
