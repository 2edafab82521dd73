package oracle

import (
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

func chosenRun(data []byte, state *snapshot.Snapshot) (*preview.Preview, error) {
	log, err := preview.Parse(data)
	if err != nil {
		return nil, err
	}
	return log.For(state)
}

func wholeURN(urn snapshot.URN) string { return string(urn) }

// typeAndName is what progress lines show of a URN.
func typeAndName(urn snapshot.URN) string {
	return tokens.Type(urn.Parts().Type).DisplayName() + " " + urn.Name()
}

// destroyedBy lists the resources of which a run replaces or deletes an object.
func destroyedBy(run *preview.Preview, name func(snapshot.URN) string) []string {
	var all []string
	for _, step := range slices.Concat(run.Steps, run.Leftovers) {
		if step.Destructive() {
			all = append(all, string(step.Action)+" "+name(step.URN))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func TestTextHasTheReplacementsAndDeletionsOfTheEvents(t *testing.T) {
	tally := map[string]int{}
	for _, run := range recordedRuns(t) {
		events, err := chosenRun(run.events, nil)
		if err != nil {
			t.Fatalf("%s: %v", run.name, err)
		}
		checkAgainstSummary(t, run, events)
		for _, form := range []struct {
			title string
			text  []byte
			name  func(snapshot.URN) string
		}{
			{"diff", run.diff, wholeURN}, {"diff with URNs", run.urnDiff, wholeURN},
			{"progress", run.progress, typeAndName}, {"progress with URNs", run.urnProgress, wholeURN},
		} {
			text, err := chosenRun(form.text, nil)
			want := destroyedBy(events, form.name)
			switch {
			case err != nil && len(events.Steps) == 0: // the recordings lack the heading, so nothing is left to go by
				tally[form.title+": no step, and refused"]++
			case err != nil:
				t.Errorf("%s, %s: %v", run.name, form.title, err)
			case !slices.Equal(destroyedBy(text, form.name), want):
				t.Errorf("%s, %s: read %q, want %q", run.name, form.title, destroyedBy(text, form.name), want)
			default:
				tally[form.title+": the same"]++
				checkDetails(t, run.name+", "+form.title, text, events)
			}
		}
		if destroyedBy(events, wholeURN) != nil {
			tally["runs that replace or delete"]++
		}
	}
	t.Log(tally)
	if tally["runs that replace or delete"] < 200 {
		t.Errorf("too few runs have anything to compare: %v", tally)
	}
}

// checkAgainstSummary holds the steps that were read from events to the engine's own count of replacements.
func checkAgainstSummary(t *testing.T, run recordedRun, events *preview.Preview) {
	replaced := 0
	for _, step := range events.Steps {
		if step.Action == preview.Replace {
			replaced++
		}
	}
	for _, event := range run.decoded(t) {
		if summary := event.SummaryEvent; summary != nil && events.Failure == nil && !events.Blocked &&
			summary.ResourceChanges["replace"] != replaced {
			t.Errorf("%s: read %d replacements, and the summary has %v", run.name, replaced, summary.ResourceChanges)
		}
	}
}

// checkDetails lets text know less than the events do, but nothing else.
func checkDetails(t *testing.T, title string, text, events *preview.Preview) {
	if text.Blocked != events.Blocked || (text.Failure == nil) != (events.Failure == nil) {
		t.Errorf("%s: read blocked %v and the failure %v, want %v and %v",
			title, text.Blocked, text.Failure, events.Blocked, events.Failure)
	}
	if text.Summary != nil && !harness.CountAlike(text.Summary, events.Summary) {
		t.Errorf("%s: read the summary %v, want %v", title, text.Summary, events.Summary)
	}
	for _, got := range text.Steps {
		want := events.Step(got.URN)
		if want == nil || !want.Destructive() {
			continue
		}
		if got.Order != preview.UnknownOrder && got.Order != want.Order || got.Refreshed && !want.Refreshed {
			t.Errorf("%s: read the step %+v, want %+v", title, got, want)
		}
	}
}

func TestAStateGivesProgressLinesTheRightURNs(t *testing.T) {
	tally := map[string]int{}
	for _, run := range recordedRuns(t) {
		events, _ := chosenRun(run.events, nil)
		if run.state == nil || destroyedBy(events, wholeURN) == nil {
			continue
		}
		text, err := chosenRun(run.progress, run.state)
		if err != nil {
			t.Fatalf("%s: %v", run.name, err)
		}
		right := map[snapshot.URN]bool{}
		for _, step := range slices.Concat(events.Steps, events.Leftovers) {
			if step.Destructive() { // under an alias, the state has the old URN
				right[step.URN], right[step.Old.URN] = true, true
			}
		}
		for _, step := range slices.Concat(text.Steps, text.Leftovers) {
			switch fitting := countFitting(run.state, step.URN); {
			case !step.Destructive():
			case right[step.URN]:
				tally["found"]++
			case preview.IsStandIn(step.URN) && fitting == 0:
				tally["renamed by an alias"]++
			case preview.IsStandIn(step.URN) && fitting > 1:
				tally["several fit"]++
			default:
				t.Errorf("%s: %s is not one of %v", run.name, step.URN, right)
			}
		}
	}
	t.Log(tally)
}

// countFitting counts the URNs of a state that progress lines show as they do urn.
func countFitting(state *snapshot.Snapshot, urn snapshot.URN) int {
	fitting := map[snapshot.URN]bool{}
	for _, r := range state.Resources {
		if typeAndName(r.URN) == typeAndName(urn) {
			fitting[r.URN] = true
		}
	}
	return len(fitting)
}
