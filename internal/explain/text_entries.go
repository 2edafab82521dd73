package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// An aliasKey is what stays the same when an alias gives a resource another URN: its name, and one more thing.
type aliasKey struct{ name, id, kind, pkg string }

// aliasKeys returns the keys of an entry, the strictest first.
func aliasKeys(name string, r *snapshot.Resource) []aliasKey {
	var keys []aliasKey
	if r.ID != "" {
		keys = append(keys, aliasKey{name: name, id: r.ID})
	}
	if kind, ok := kube.ParseType(r.Type); ok {
		keys = append(keys, aliasKey{name: name, kind: kind.Kind})
	}
	return append(keys, aliasKey{name: name, pkg: r.Package()})
}

// findEntries returns the state's entry for each step of a text that has one. Text shows only a resource's new URN.
func findEntries(p *preview.Preview, state *snapshot.Snapshot) map[*preview.Step]*snapshot.Resource {
	if state == nil || !p.Form.IsText() {
		return nil
	}
	byAlias := indexAliases(p, state)
	entries := map[*preview.Step]*snapshot.Resource{}
	for _, step := range p.Steps {
		if step.Old == nil {
			continue
		}
		r := state.Live(step.URN)
		if r == nil && step.Action != preview.Delete {
			if candidates := byAlias[aliasKeys(step.URN.Name(), step.Old)[0]]; len(candidates) == 1 {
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

// indexAliases returns the entries that have no step under their own URN, by each of their keys.
func indexAliases(p *preview.Preview, state *snapshot.Snapshot) map[aliasKey][]*snapshot.Resource {
	index := map[aliasKey][]*snapshot.Resource{}
	for _, r := range state.Resources {
		if !r.Delete && p.Step(r.URN) == nil {
			for _, key := range aliasKeys(r.Parts.Name, r) {
				index[key] = append(index[key], r)
			}
		}
	}
	return index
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
