package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
)

// Regenerated returns, by URN, the inputs for which the preview generates a new name because the state has lost
// the old one, or reuses a name that the object never had.
// It leaves out steps that were planned for a different object than the one that s has now.
// Only paths are returned: no value of a preview ever enters a state.
func Regenerated(log preview.Log, s *snapshot.Snapshot) map[string][]string {
	p, err := log.For(s)
	if err != nil || p.Failure != nil { // the log has no usable run of this stack
		return nil
	}
	// This feeds a scan, so it cannot ask one.
	t := newTracer(p, s, func() []doctor.Finding { return nil })
	regenerated := map[string][]string{}
	for _, step := range p.Steps {
		if step.Old == nil || step.New == nil || t.stored(step) == step.Old {
			continue
		}
		urn := string(t.stored(step).URN)
		for _, path := range t.regeneratedNames(step) {
			if key := autoname.Key(step.New, path); !slices.Contains(regenerated[urn], key) {
				regenerated[urn] = append(regenerated[urn], key)
			}
		}
	}
	return regenerated
}

func (t *tracer) regeneratedNames(step *preview.Step) []property.Path {
	if t.Form.IsText() {
		return t.regeneratedInText(step)
	}
	isSound := func(path property.Path) bool { return !t.judgeName(step, path).IsFaulty() }
	return slices.DeleteFunc(slices.Concat(step.Reasons, step.Diffs), isSound)
}

// judgeName gives the verdict on the input at path, in a step that has an old and a new state.
// Text does not show who chose a name, so there the verdict is the state's, and none without a state.
func (t *tracer) judgeName(step *preview.Step, path property.Path) autoname.Verdict {
	if !t.Form.IsText() {
		return autoname.Step{Old: step.Old, New: step.New, FromEvents: t.Form != preview.Digest}.Judge(path)
	}
	if entry := t.entries[step]; entry != nil && autoname.CanGenerate(entry, path) {
		return autoname.JudgeStored(entry, path)
	}
	return autoname.Verdict{}
}
