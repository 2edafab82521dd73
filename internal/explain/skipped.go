package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// MaySkipDeletes reports whether a preview may lack deletes. When Pulumi refuses to delete a protected resource, it
// also leaves out the deletes of that one's parents and of all that it depends on, without a word.
func MaySkipDeletes(p *preview.Preview) bool {
	deletes, mayHaveLinks := 0, false
	for _, step := range p.Steps {
		if step.Action != preview.Delete || isHidden(step) {
			continue
		}
		deletes++
		leadsOutOfSight := func(link snapshot.Link) bool {
			isOfEngine := link.URN.IsRoot() || link.Kind == snapshot.ProviderLink && isDefaultProvider(link.URN)
			return link.Kind.Verified() && !isOfEngine && p.Step(link.URN) == nil
		}
		if step.Protected && (p.Form != preview.Digest || slices.ContainsFunc(step.Old.Links, leadsOutOfSight)) {
			mayHaveLinks = true
		}
	}
	// A preview that looked past the protection counts every delete.
	return p.Blocked && mayHaveLinks && (p.Summary == nil || p.Summary.Deleted < deletes)
}

const noteOnSkippedDeletes = " Pulumi also leaves out the deletes of what a protected resource depends on, so there " +
	"may be more. To see them, add --ignore-protect to the preview, and never to an update."
