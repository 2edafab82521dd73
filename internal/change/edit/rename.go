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
	if err := x.checkMovable(); err != nil {
		return err
	}
	from, name := x.selected[0].URN, a.to.text()
	if slices.ContainsFunc(x.selected, func(r *snapshot.Resource) bool { return r.URN != from }) {
		return fmt.Errorf("select one resource with --urn, as rename takes only one.\nThe selection has several:%s",
			urnLines(x.selected))
	}
	if name == "" || snapshot.URN(name).Valid() {
		return errors.New("--to takes the new logical name; it cannot be empty or a URN")
	}
	parts := from.Parts()
	parts.Name = name
	return x.move(moves{from: parts})
}
