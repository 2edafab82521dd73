package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// traceRename explains the delete of a renamed resource. parent is the step that deletes its parent, or nil.
func (t *tracer) traceRename(step, parent *preview.Step) {
	successor := t.renames[step]
	keepsParent := parent != nil && t.renames[parent] != nil && t.renames[parent].URN == successor.New.Parent
	if keepsParent {
		t.follow(step, parent)
	}
	// Children inherit their parent's alias, so they only need their own for a new name or type.
	was, is := step.URN.Parts(), successor.URN.Parts()
	if !keepsParent || was.Name != is.Name || was.Type != is.Type {
		t.addRenamedCause(step, successor, keepsParent)
	}
}

// addRenamedCause leaves the commands to adviseRenames, as they depend on the order of the causes.
// keepsParent says that the resource stays under a parent that is renamed too.
func (t *tracer) addRenamedCause(step, successor *preview.Step, keepsParent bool) {
	was, is := step.URN.Parts(), successor.URN.Parts()
	cause := Cause{
		Kind:    "renamed",
		Verdict: Real,
		Message: "the resource has a new URN, so Pulumi deletes it and creates " + string(successor.URN),
		Alias:   step.URN,
	}
	if was.Name != is.Name {
		cause.Properties = append(cause.Properties, PropertyChange{"name", was.Name, is.Name})
	}
	if was.Type != is.Type {
		cause.Properties = append(cause.Properties, PropertyChange{"type", was.Type, is.Type})
	}
	sameParent := keepsParent || was.Ancestry == is.Ancestry
	if !sameParent {
		cause.Properties = append(cause.Properties,
			PropertyChange{"parent", string(step.Old.Parent), string(successor.New.Parent)})
	}
	alias := fmt.Sprintf("%q", step.URN)
	if was.Type == is.Type && sameParent {
		alias = fmt.Sprintf("{ name: %q }", was.Name)
	}
	cause.Advice = "To keep the object, give the new resource the option aliases: [" + alias + "]."
	t.addCause(step, cause)
}

// adviseRenames gives the renames their commands. Each finds its resource under the URN that those before leave it.
func (t *tracer) adviseRenames() {
	r := renamer{tracer: t, edited: map[*preview.Step]bool{}}
	for _, cause := range t.renamesInOrder() {
		cause.Commands = r.commands(cause.origin)
		if cause.Commands != nil {
			cause.Advice += " Or give the resource its new URN in the state."
			r.edited[cause.origin] = true
		}
	}
}

// renamesInOrder returns the renames among the causes. If one goes under another, it first puts them in the order
// of the program, in which each parent has its new URN before a child needs it.
func (t *tracer) renamesInOrder() []*Cause {
	var renames []*Cause
	var slots []int // where they are among the causes
	nested := false
	for i, cause := range t.causes {
		if cause.Alias != "" {
			renames = append(renames, cause)
			slots = append(slots, i)
			newParent := t.Step(t.renames[cause.origin].New.Parent)
			nested = nested || t.renames[newParent] != nil
		}
	}
	if !nested {
		return renames
	}
	position := make(map[*preview.Step]int, len(t.Steps))
	for i, step := range t.Steps {
		position[t.renames[step]] = i
	}
	slices.SortFunc(renames, func(a, b *Cause) int { return cmp.Compare(position[a.origin], position[b.origin]) })
	for i, slot := range slots {
		t.causes[slot] = renames[i]
	}
	return renames
}

// A renamer follows the state through the commands that have been advised so far.
type renamer struct {
	*tracer
	edited map[*preview.Step]bool // by the step that would have deleted the resource
}

// current returns the URN that the resource of a step has by now.
func (r renamer) current(step *preview.Step) snapshot.URNParts {
	if r.edited[step] {
		return r.renames[step].URN.Parts()
	}
	parts := step.URN.Parts()
	parent := r.Step(step.Old.Parent)
	// A parent's ancestry is the shorter one, so the recursion ends even on a cycle of parents.
	below := parent != nil && parts.Ancestry != "" && parts.Ancestry == parent.URN.ChildAncestry()
	if below && parent.Action == preview.Delete {
		parts.Ancestry = r.current(parent).URN().ChildAncestry()
	}
	return parts
}

// exists reports whether the state has, by now, a URN of the program.
func (r renamer) exists(urn snapshot.URN) bool {
	step := r.Step(urn)
	if step == nil || step.Action != preview.Create {
		return true
	}
	return r.renames[step] != nil && r.current(r.renames[step]).URN() == urn
}

// commands returns the edits that give a resource its successor's URN, or nil if that takes a parent that is new.
func (r renamer) commands(step *preview.Step) (commands []suggest.Command) {
	successor := r.renames[step]
	now, is := r.current(step), successor.URN.Parts()
	edit := func(verb, to string) {
		commands = append(commands, suggest.Doctor("edit", verb, "--urn", string(now.URN()), "--to", to, "--write"))
	}
	if now.Name != is.Name {
		edit("rename", is.Name)
		now.Name = is.Name
	}
	if now.Type != is.Type {
		edit("retype", is.Type)
		now.Type = is.Type
	}
	if now.Ancestry != is.Ancestry {
		if !r.exists(successor.New.Parent) {
			return nil
		}
		edit("reparent", string(successor.New.Parent))
	}
	return commands
}
