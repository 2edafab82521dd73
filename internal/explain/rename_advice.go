package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// An Edit is a command of `edit`, and a step of a migration.
type Edit struct {
	Verb string
	URNs []snapshot.URN
	// Options follow the URNs.
	Options []EditOption
}

// An EditOption is a flag of a command, and a key of a step. One without values is a switch.
type EditOption struct {
	Name   string
	Values []string
}

func (e Edit) command() suggest.Command {
	command := suggest.Doctor("edit", e.Verb)
	for _, urn := range e.URNs {
		command.Args = append(command.Args, "--urn", string(urn))
	}
	for _, option := range e.Options {
		if option.Values == nil {
			command.Args = append(command.Args, "--"+option.Name)
		}
		for _, value := range option.Values {
			command.Args = append(command.Args, "--"+option.Name, value)
		}
	}
	return command.With("--write")
}

// mostInCommand bounds the resources that one line names, so that it can still be pasted.
const mostInCommand = 8

func commandsOf(edits []Edit) []suggest.Command {
	var commands []suggest.Command
	for _, edit := range edits {
		for len(edit.URNs) > mostInCommand {
			commands = append(commands, Edit{edit.Verb, edit.URNs[:mostInCommand], edit.Options}.command())
			edit.URNs = edit.URNs[mostInCommand:]
		}
		commands = append(commands, edit.command())
	}
	return commands
}

// adviseRenames gives the renames their commands. Each finds its resource under the URN that those before leave it.
// It comes after all other advice, whose commands name the URNs that the state has now.
func (t *tracer) adviseRenames() {
	t.nameCandidates()
	renames := t.renamesInOrder()
	if renames == nil {
		return
	}
	plan := newEditPlan(t.pairing)
	for _, cause := range renames {
		r := cause.renaming
		if r.obstacle == "" {
			plan.add(r)
		}
		cause.Commands = commandsOf(r.edits)
		if r.old != t.pairing.root {
			cause.Advice += r.moreAdvice()
		}
	}
	// What an edit takes along has another URN afterwards, so the commands for that go first.
	first := slices.Index(t.causes, renames[0])
	putFirst(t.causes[first:], func(c *Cause) bool {
		return c.renaming == nil && c.Commands != nil && plan.hasMoved(c.URN)
	})
}

const oneStackOnly = " An alias that is a URN holds for this stack only."

// moreAdvice returns the sentences that follow the alias.
func (r *renaming) moreAdvice() string {
	advice := ""
	if r.hasURNAlias() {
		advice = oneStackOnly
	}
	switch {
	case r.old.doubt != "":
		return advice
	case r.obstacle != "":
		return advice + " An edit of the state cannot do this, because " + r.obstacle + "."
	case r.edits == nil:
		return advice + " If you edit the state instead, the resource moves with its parent."
	}
	advice += " Or give the resource its new URN in the state."
	if r.restsOnInputsAlone {
		advice += " Do neither if the new resource is meant to be another object: only their inputs are equal."
	}
	return advice
}

func (r *renaming) hasURNAlias() bool { return strings.HasPrefix(r.option, `aliases: ["`) }

// renamesInOrder returns the renames among the causes, after it has put them in an order that works: the project
// first, then one move after another, and in each the parents before their children.
func (t *tracer) renamesInOrder() []*Cause {
	var renames []*Cause
	var slots []int // where they are among the causes
	rank := map[*Cause]int{}
	firstOfMove := map[snapshot.URN]int{}
	for i, cause := range t.causes {
		if cause.renaming == nil {
			continue
		}
		renames, slots = append(renames, cause), append(slots, i)
		move := cmp.Or(cause.renaming.move, cause.URN)
		firstOfMove[move] = cmp.Or(firstOfMove[move], i+1)
		if cause.renaming.old != t.pairing.root {
			rank[cause] = firstOfMove[move]
		}
	}
	slices.SortStableFunc(renames, func(a, b *Cause) int {
		x, y := a.renaming.old.partner, b.renaming.old.partner
		return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(depthOf(x.URN), depthOf(y.URN)),
			cmp.Compare(x.parent, y.parent), compareByData(a, b), cmp.Compare(a.URN, b.URN))
	})
	for i, slot := range slots {
		t.causes[slot] = renames[i]
	}
	return renames
}

// compareByData puts a cause that reaches data before one that does not.
func compareByData(a, b *Cause) int {
	switch {
	case a.HoldsData == b.HoldsData:
		return 0
	case a.HoldsData:
		return -1
	}
	return 1
}

// depthOf returns how many ancestors a resource has below the root.
func depthOf(urn snapshot.URN) int {
	if ancestry := urn.Parts().Ancestry; ancestry != "" {
		return 1 + strings.Count(ancestry, "$")
	}
	return 0
}

// mergeEdits returns the edits of several renames, in their order. Resources without children that go under one parent
// do so in one edit, after their other edits: those touch nothing else, and no two of them pass through one URN.
func mergeEdits(renames []*Cause) []Edit {
	var edits []Edit
	var last *Edit // the reparent that is being put off
	flush := func() {
		if last != nil {
			edits, last = append(edits, *last), nil
		}
	}
	for _, cause := range renames {
		own := cause.renaming.edits
		if len(own) == 0 {
			continue
		}
		final := own[len(own)-1]
		canWait := cause.renaming.isLeaf && final.Verb == "reparent"
		if !canWait || last != nil && last.Options[0].Values[0] != final.Options[0].Values[0] {
			flush()
		}
		edits = append(edits, own[:len(own)-1]...)
		switch {
		case !canWait:
			edits = append(edits, final)
		case last == nil:
			last = &Edit{final.Verb, slices.Clone(final.URNs), final.Options}
		default:
			last.URNs = append(last.URNs, final.URNs...)
		}
	}
	flush()
	return edits
}
