package explain

import (
	"slices"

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
	regenerated := map[string][]string{}
	for _, step := range p.Steps {
		if step.Old == nil || step.New == nil {
			continue
		}
		if current := s.Live(step.Old.URN); current == nil || current.ID != step.Old.ID {
			continue
		}
		for _, path := range slices.Concat(step.Reasons, step.Diffs) {
			key, urn := autoname.Key(step.New, path), string(step.Old.URN)
			if judgeName(p, step, path).IsFaulty() && !slices.Contains(regenerated[urn], key) {
				regenerated[urn] = append(regenerated[urn], key)
			}
		}
	}
	return regenerated
}

// judgeName gives the verdict on the input at path, in a step that has an old and a new state.
func judgeName(p *preview.Preview, step *preview.Step, path property.Path) autoname.Verdict {
	return autoname.Step{Old: step.Old, New: step.New, FromEvents: p.Form != preview.Digest}.Judge(path)
}
