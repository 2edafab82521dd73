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
	tree diffTree
}

// preview joins what the run shows of each resource.
func (r *textRun) preview(index *stateIndex) *Preview {
	p := newPreview(r.form())
	p.text, p.roots, p.Command, p.Stack, p.Summary = r, r.roots, r.command, r.stackName(), r.finalSummary()
	p.registeredNothing = r.summary.hasCounts && r.summary.Total <= 1
	p.isReal = r.isReal || r.messages.endsRealRun
	messages, loose := r.sortMessages()
	m := &stepMaker{textRun: r, locator: locate(r, messages, index), tree: newDiffTree(r)}
	m.attribute(messages, r.sightings)
	histories := m.histories()
	for _, h := range histories {
		if step := m.step(h); step != nil {
			p.add(step)
		}
	}
	p.Leftovers = m.leftovers(p, histories)
	p.Loose = loose
	p.judge(messages, r.saysItFailed())
	return p
}

// form is Diff for a text that has rows too, if its blocks add something to them.
func (r *textRun) form() Form {
	var blockDestroys, rowDestroys bool
	for _, s := range r.sightings {
		if actions[s.op].Destructive() {
			blockDestroys, rowDestroys = blockDestroys || s.block != nil, rowDestroys || s.row != nil
		}
	}
	switch {
	case blockDestroys, r.hasBlocks && !rowDestroys:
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

// decisive returns the index of the sighting that gives a resource its action, or -1: the first of the gravest action.
// So a deletion beside a replacement is of another object.
func (m *stepMaker) decisive(h *history) int {
	found, gravity := -1, -1
	for i, s := range h.sightings {
		own := slices.Index([]Action{Update, Create, Delete, Replace}, actions[s.op])
		if own > gravity && !m.deletesCopy(s) {
			found, gravity = i, own
		}
	}
	return found
}

// deletesCopy reports whether a sighting is the deletion of an object that has been replaced, now or earlier.
func (m *stepMaker) deletesCopy(s *sighting) bool {
	return s.op == "delete-replaced" || s.op == "delete" && s.id() != "" && m.copies[object{m.urns[s], s.id()}]
}

func (s *sighting) id() string {
	if s.block == nil {
		return ""
	}
	return s.block.id
}

// step returns nil for a resource that has only leftovers.
func (m *stepMaker) step(h *history) *Step {
	at := m.decisive(h)
	if at < 0 {
		return nil
	}
	step := &Step{Action: actions[h.sightings[at].op], URN: h.urn, Refreshed: m.command == RefreshCommand}
	if step.Action == Replace {
		step.Order, step.Imported = h.order(), h.first("import-replacement") >= 0
	}
	m.fill(step, m.clearest(h, at))
	return step
}

// clearest returns the sighting that shows most of the action at an index. With --refresh an update can be shown twice,
// and the later one is the program's.
func (m *stepMaker) clearest(h *history, at int) *sighting {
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
		isClearer := rank(s) > rank(best) || rank(s) == rank(best) && action == Update
		if actions[s.op] == action && isClearer && !m.deletesCopy(s) {
			best = s
		}
	}
	return best
}

// order tells the order of a replacement from where its creation stands. Pulumi shows it before the step "replace" if
// it comes first, and otherwise after that step and the deletion.
func (h *history) order() Order {
	creation := max(h.first("create-replacement"), h.first("read-replacement"), h.first("import-replacement"))
	replacement, deletion := h.first("replace"), h.first("delete-replaced")
	switch {
	case creation < 0:
		return UnknownOrder
	case replacement > creation, replacement < 0 && deletion > creation:
		return CreatesFirst
	case replacement >= 0, deletion >= 0:
		return DeletesFirst
	}
	return UnknownOrder
}

// leftovers returns the deletions of old objects, other than those of the run's own steps.
//
// Under an alias, the object that a step replaces is deleted by its old URN. A diff has the ID to tell that by.
// Rows have only a replacement that lacks its deletion, and a deletion that lacks its replacement.
func (m *stepMaker) leftovers(p *Preview, histories []*history) []*Step {
	replacedIDs, halves := map[string]bool{}, 0
	for _, h := range histories {
		if step := p.Step(h.urn); step != nil && step.Action == Replace {
			replacedIDs[step.Old.ID] = true
			if h.first("create-replacement") >= 0 && h.first("delete-replaced") < 0 {
				halves++
			}
		}
	}
	var sure, doubtful []*Step
	for _, h := range histories {
		step := p.Step(h.urn)
		for _, leftover := range m.otherDeletions(h, step) {
			switch id := leftover.Old.ID; {
			case step != nil, id != "" && !replacedIDs[id], m.copies[object{h.urn, id}]:
				sure = append(sure, leftover)
			case id == "":
				doubtful = append(doubtful, leftover)
			}
		}
	}
	if len(doubtful) <= halves {
		return sure
	}
	return append(sure, doubtful...)
}

// otherDeletions returns the deletions in a history that are not a part of its step, which may be nil.
func (m *stepMaker) otherDeletions(h *history, step *Step) []*Step {
	type deletion struct{ op, id string }
	seen := map[deletion]bool{}
	var own deletion
	if step != nil && step.Destructive() {
		own = deletion{map[Action]string{Replace: "delete-replaced", Delete: "delete"}[step.Action], step.Old.ID}
	}
	var found []*Step
	for _, s := range h.sightings {
		key := deletion{s.op, s.id()}
		isOwn := key.op == own.op && (key.id == own.id || key.id == "" || own.id == "")
		if (s.op == "delete" || s.op == "delete-replaced") && !isOwn && !seen[key] {
			seen[key] = true
			leftover := &Step{Action: Delete, URN: h.urn, Refreshed: m.command == RefreshCommand}
			m.fill(leftover, s)
			found = append(found, leftover)
		}
	}
	return found
}
