package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// An aliasKey is what stays the same when an alias gives a resource another URN: its name, and its ID or its kind.
type aliasKey struct{ name, id, kind string }

func aliasKeys(name, typ, id string) []aliasKey {
	var keys []aliasKey
	if id != "" {
		keys = append(keys, aliasKey{name: name, id: id})
	}
	if kind, ok := kube.ParseType(typ); ok {
		keys = append(keys, aliasKey{name: name, kind: kind.Kind})
	}
	return keys
}

// findEntries returns the state's entry for each step of a text that has one. Text shows only a resource's new URN.
func findEntries(p *preview.Preview, state *snapshot.Snapshot) map[*preview.Step]*snapshot.Resource {
	if state == nil || !p.Form.IsText() {
		return nil
	}
	byAlias := map[aliasKey][]*snapshot.Resource{}
	for _, r := range state.Resources {
		if !r.Delete && p.Step(r.URN) == nil {
			for _, key := range aliasKeys(r.Parts.Name, r.Type, r.ID) {
				byAlias[key] = append(byAlias[key], r)
			}
		}
	}
	entries := map[*preview.Step]*snapshot.Resource{}
	for _, step := range p.Steps {
		if step.Old == nil {
			continue
		}
		r := state.Live(step.URN)
		if keys := aliasKeys(step.URN.Name(), step.Old.Type, step.Old.ID); r == nil && keys != nil {
			if candidates := byAlias[keys[0]]; len(candidates) == 1 {
				r = candidates[0]
			}
		}
		// With another ID, the state is from before or after the preview.
		if r != nil && (step.Old.ID == "" || step.Old.ID == r.ID) {
			entries[step] = r
		}
	}
	return entries
}

// dropStandIns takes out of a cause what would only work with a URN that the text does not show.
func (c *Cause) dropStandIns() {
	holdsStandIn := func(command suggest.Command) bool { return slices.ContainsFunc(command.Args, preview.IsStandIn) }
	if slices.ContainsFunc(c.Commands, holdsStandIn) {
		c.Commands = nil
	}
	if preview.IsStandIn(c.Alias) {
		c.Alias = ""
	}
}
