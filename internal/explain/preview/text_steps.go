package preview

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

func (s *sighting) isRoot() bool { return s.typ == snapshot.RootType }

// actions are the ops that text may show as the only sign of an action.
var actions = map[string]Action{
	"create": Create, "update": Update, "delete": Delete, "replace": Replace, "create-replacement": Replace,
}

// A history is the sightings of one resource, in order.
type history struct {
	urn       snapshot.URN
	sightings []*sighting
}

// A stepMaker makes the steps of a text.
type stepMaker struct {
	*textRun
	*locator
	tree    diffTree
	summary *Summary
}

// preview joins what the run shows of each resource. state may be nil.
func (r *textRun) preview(state *snapshot.Snapshot) *Preview {
	p := newPreview(r.form())
	p.text, p.roots, p.Command, p.Stack, p.Summary = r, r.roots, r.command, r.stackName(), r.finalSummary()
	p.registeredNothing = r.summary.total <= 1
	diagnostics, failed := r.diagnostics()
	m := &stepMaker{textRun: r, locator: locate(r, diagnostics, state), tree: newDiffTree(r), summary: p.Summary}
	for _, h := range m.histories() {
		step := m.step(h)
		if step != nil {
			p.add(step)
		}
		p.Leftovers = append(p.Leftovers, m.leftovers(h, step)...)
	}
	p.Leftovers = m.withoutAliasedHalves(p)
	p.judge(diagnostics, failed)
	return p
}

func (r *textRun) form() Form {
	switch {
	case slices.ContainsFunc(r.sightings, func(s *sighting) bool { return s.block != nil }):
		return Diff
	case r.rows.isTable:
		return Table
	}
	return Progress
}

func (r *textRun) stackName() string {
	for _, s := range r.sightings {
		if r.stack == "" && s.urn != "" {
			return s.urn.Parts().Stack
		}
	}
	return r.stack
}

// histories are in the order in which the run first shows each resource change.
func (m *stepMaker) histories() []*history {
	byURN := map[snapshot.URN]*history{}
	listed := map[*history]bool{}
	var all []*history
	for _, s := range m.sightings {
		urn := m.urns[s]
		h := byURN[urn]
		if h == nil {
			h = &history{urn: urn}
			byURN[urn] = h
		}
		h.sightings = append(h.sightings, s)
		if !listed[h] && (actions[s.op] != "" || s.op == "delete-replaced") {
			all, listed[h] = append(all, h), true
		}
	}
	return all
}

func (h *history) first(op string) int {
	return slices.IndexFunc(h.sightings, func(s *sighting) bool { return s.op == op })
}

// decisive returns the index of the sighting that gives a resource its action, or -1: the first that is destructive,
// or else the last.
func (h *history) decisive() int {
	found := -1
	for i, s := range h.sightings {
		switch action := actions[s.op]; {
		case action.Destructive():
			return i
		case action != "" && (found < 0 || action != actions[h.sightings[found].op]):
			found = i
		}
	}
	return found
}

// step returns nil for a resource that has only leftovers.
func (m *stepMaker) step(h *history) *Step {
	at := h.decisive()
	if at < 0 {
		return nil
	}
	step := &Step{Action: actions[h.sightings[at].op], URN: h.urn, Refreshed: m.isRefreshed(h, at)}
	if step.Action == Replace {
		step.Order, step.Imported = h.order(), h.first("import-replacement") >= 0
	}
	m.fill(step, h.clearest(at))
	return step
}

// clearest returns the sighting that shows most of the action at an index. With --refresh an update can be shown twice,
// and the later one is the program's.
func (h *history) clearest(at int) *sighting {
	rank := func(s *sighting) int {
		switch {
		case s.block != nil && s.op != "create-replacement":
			return 3
		case s.block != nil:
			return 2
		case s.row.keys != nil:
			return 1
		}
		return 0
	}
	best := h.sightings[at]
	action := actions[best.op]
	for _, s := range h.sightings[at+1:] {
		if actions[s.op] == action && (rank(s) > rank(best) || rank(s) == rank(best) && action == Update) {
			best = s
		}
	}
	return best
}

// order tells the order of a replacement from where its creation stands. Pulumi shows it before the step "replace" if
// it comes first, and otherwise after that step and the deletion.
func (h *history) order() Order {
	creation, replacement, deletion := h.first("create-replacement"), h.first("replace"), h.first("delete-replaced")
	switch {
	case creation < 0:
		return UnknownOrder
	case replacement > creation, replacement < 0 && deletion > creation:
		return CreatesFirst
	case deletion >= 0 && deletion < creation:
		return DeletesFirst
	}
	return UnknownOrder
}

// isRefreshed reports whether the sighting at an index is what a refresh has found. Within an update that is the row
// after the refresh's own, if no row can be missing; or a deletion after which the resource is created again.
func (m *stepMaker) isRefreshed(h *history, at int) bool {
	action := actions[h.sightings[at].op]
	if action != Update && action != Delete {
		return false
	}
	later := history{sightings: h.sightings[at+1:]}
	followsRefresh := at > 0 && h.sightings[at-1].op == "refresh" && m.summary != nil
	return m.command == RefreshCommand || action == Delete && later.first("create") >= 0 ||
		followsRefresh && (action == Delete || later.first("update") < 0)
}

// leftovers returns the deletions of a resource's old objects, other than the one that its step replaces.
func (m *stepMaker) leftovers(h *history, step *Step) []*Step {
	seen := map[string]bool{}
	if step != nil && step.Action == Replace {
		seen[step.Old.ID], seen[""] = true, true
	}
	var found []*Step
	for _, s := range h.sightings {
		id := ""
		if s.block != nil {
			id = s.block.id
		}
		if s.op == "delete-replaced" && !seen[id] {
			seen[id] = true
			leftover := &Step{Action: Delete, URN: h.urn}
			m.fill(leftover, s)
			found = append(found, leftover)
		}
	}
	return found
}

// withoutAliasedHalves returns the leftovers, less the objects that this same run replaces. A replacement that deletes
// first does so under the old URN, if an alias gives the resource a new one. A diff has the ID to tell that by; in rows
// the replacement then shows no deletion of its own.
func (m *stepMaker) withoutAliasedHalves(p *Preview) []*Step {
	replacedIDs := map[string]bool{}
	for _, step := range p.Steps {
		if step.Action == Replace {
			replacedIDs[step.Old.ID] = true
		}
	}
	halves := map[snapshot.URN]bool{}
	for i, s := range m.sightings {
		if s.op != "delete-replaced" {
			continue
		}
		if s.block != nil {
			halves[m.urns[s]] = s.block.id != "" && replacedIDs[s.block.id] && p.Step(m.urns[s]) == nil
		} else if next := i + 1; next < len(m.sightings) && m.sightings[next].op == "replace" {
			halves[m.urns[s]] = p.Step(m.urns[s]) == nil
		}
	}
	return slices.DeleteFunc(p.Leftovers, func(step *Step) bool { return halves[step.URN] })
}
