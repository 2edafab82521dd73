package edit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var reparentVerb = Verb{
	Name:      "reparent",
	Summary:   "move resources, with their descendants, under another parent",
	Help:      moveHelp,
	Example:   "--type 'aws:s3/*' --to storage",
	newAction: func() action { return &reparent{} },
}

type reparent struct {
	to single
}

func (a *reparent) options() []Option {
	return []Option{required(a.to.option("to", "the new `PARENT`: its URN or name"))}
}

func (a *reparent) apply(x *run) error {
	if err := x.checkMovable(); err != nil {
		return err
	}
	parent, err := resolveTarget(x.State, a.to.text(), nil)
	if err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	moved := moves{}
	for _, r := range x.selected {
		parts := r.Parts
		parts.Ancestry = parent.URN.ChildAncestry()
		moved[r.URN] = parts
	}
	below := descendants(x.State, slices.Collect(maps.Keys(moved)))
	if moved.has(parent.URN) || below[parent] {
		return fmt.Errorf("%s is in or below the selection, so it cannot become the parent", parent.URN)
	}
	var edits []snapshot.Edit
	for _, r := range x.State.All {
		if moved.has(r.URN) && r.Parent != parent.URN {
			edits = append(edits, snapshot.SetText(r, property.Keys("parent"), string(parent.URN)), snapshot.Sort())
		}
	}
	if err := x.edit(edits...); err != nil {
		return err
	}
	return x.move(moved)
}
