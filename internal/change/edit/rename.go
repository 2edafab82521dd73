package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var renameVerb = Verb{
	Name:      "rename",
	Summary:   "give a resource another logical name",
	Help:      moveHelp,
	Example:   "--name logs --to audit-logs",
	newAction: func() action { return &rename{} },
}

type rename struct {
	to single
}

func (a *rename) options() []Option {
	return []Option{required(a.to.option("to", "the new `NAME`"))}
}

func (a *rename) apply(x *run) error {
	from, to, err := a.plan(x)
	if err != nil {
		return err
	}
	return x.move(moves{from: to})
}

// plan returns the URN of the selection, and the parts of its new one.
func (a *rename) plan(x *run) (from snapshot.URN, to snapshot.URNParts, err error) {
	if err := x.checkMovable(); err != nil {
		return from, to, err
	}
	from, name := x.selected[0].URN, a.to.text()
	if slices.ContainsFunc(x.selected, func(r *snapshot.Resource) bool { return r.URN != from }) {
		return from, to, fmt.Errorf(
			"select one resource with --urn, as rename takes only one.\nThe selection has several:%s",
			urnLines(x.selected))
	}
	if name == "" || snapshot.URN(name).Valid() {
		return from, to, errors.New("--to takes the new logical name; it cannot be empty or a URN")
	}
	to = from.Parts()
	to.Name = name
	return from, to, nil
}
