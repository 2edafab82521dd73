package edit

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var reparentVerb = Verb{
	Name:    "reparent",
	Summary: "move resources, with their descendants, under another parent",
	Help: moveHelp + " The parent must be in the state. For a component that is new in the program, " +
		"give its whole URN and add --create-parent.",
	Example:   "--type 'aws:s3/*' --to storage",
	newAction: func() action { return &reparent{} },
}

type reparent struct {
	to           single
	createParent bool
	ancestors    []string
}

func (a *reparent) options() []Option {
	return []Option{
		required(a.to.option("to", "the new `PARENT`: its URN or name")),
		{Name: "create-parent", Usage: "add the parent as a component, if the state lacks it", Flag: &a.createParent},
		{
			Name: "ancestor", Texts: &a.ancestors,
			Usage: "with --create-parent: the `URN` of a resource above the parent, which is also added if need be",
		},
	}
}

func (a *reparent) validate() error {
	if !a.createParent {
		if a.ancestors != nil {
			return errors.New("--ancestor only goes with --create-parent")
		}
		return nil
	}
	for _, text := range slices.Concat([]string(a.to), a.ancestors) {
		if !snapshot.URN(text).Valid() {
			return fmt.Errorf("--create-parent needs whole URNs in --to and --ancestor, and %q is not one", text)
		}
	}
	return nil
}

func (a *reparent) apply(x *run) error {
	if err := x.checkMovable(); err != nil {
		return err
	}
	parent, err := a.findParent(x)
	if err != nil {
		return err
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

// findParent returns the entry of the new parent, which it first adds if it may.
func (a *reparent) findParent(x *run) (*snapshot.Resource, error) {
	urn := snapshot.URN(a.to.text())
	if a.createParent {
		if err := x.addComponent(urn, a.ancestors); err != nil {
			return nil, fmt.Errorf("--create-parent: %w", err)
		}
	}
	parent, err := resolveTarget(x.State, a.to.text(), nil)
	switch {
	case err == nil:
		return parent, nil
	case urn.Valid() && x.State.First(urn) == nil:
		return nil, fmt.Errorf("--to: %w\nIf that is a component which is new in the program, add --create-parent", err)
	}
	return nil, fmt.Errorf("--to: %w", err)
}
