package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// This file finds the plans that replace nothing only because a provider keeps Pulumi from seeing further.

// noteOnUnknownPlace names the providers that are updated while the preview does not know where they will work.
// Unlike the one for Kubernetes, a bridged provider plans no replacement then, and the real update makes one.
func noteOnUnknownPlace(p *preview.Preview) string {
	var unknown []string
	for _, step := range p.Steps {
		if step.Action != preview.Update || !step.New.IsProvider() {
			continue
		}
		for _, key := range placeSettings {
			if step.New.Inputs.Get(key).IsUnknown() {
				unknown = append(unknown, "the "+key+" of the provider "+step.URN.Name())
			}
		}
	}
	if unknown == nil {
		return ""
	}
	return "The preview does not know " + words.Some(unknown, 3) + ". If that value changes, the real update " +
		"replaces all resources of the provider, although the preview shows no such step. Find out in the program " +
		"what the value will be, before you run the update."
}

// noteOnReplacedProvider points to the scan where an update has replaced a provider, and not its resources.
func noteOnReplacedProvider(state *snapshot.Snapshot) string {
	isStillUsed := func(r *snapshot.Resource) bool {
		provider := state.Provider(r.Provider)
		return !r.Delete && provider != nil && provider.Delete
	}
	if state == nil || !slices.ContainsFunc(state.Resources, isStillUsed) {
		return ""
	}
	return "An earlier update replaced a provider, but not its resources. No preview shows what follows from that. " +
		"Run `stack-doctor scan` before the next update."
}
