package explain

import (
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// masker knows the secrets of the state, which may be nil, and those of a preview that was run with --show-secrets.
func masker(p *preview.Preview, state *snapshot.Snapshot) *mask.Masker {
	var entries []*snapshot.Resource
	for _, step := range p.Steps {
		entries = append(entries, step.Old, step.New)
	}
	return mask.NewWith(entries, state)
}
