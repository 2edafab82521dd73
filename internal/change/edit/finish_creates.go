package edit

import (
	"cmp"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/pending"
)

var finishCreatesVerb = Verb{
	Name:    "finish-creates",
	Summary: "give what `pulumi import` has adopted the inputs of its pending create",
	Help: "An import records a generated name as if the program had chosen it, and the next update may then replace " +
		"the object. The record of the interrupted create has the inputs that the update would have stored. " +
		"`stack-doctor recover` prints the steps around this one.",
	Example:    "--from interrupted.json",
	WholeState: true,
	newAction:  func() action { return &finishCreates{} },
}

type finishCreates struct{ from donor }

func (a *finishCreates) options() []Option {
	return []Option{a.from.option("take the pending creates from the state in `FILE`, and not from this one")}
}

func (a *finishCreates) apply(x *run) error {
	records := cmp.Or(a.from.state, x.State)
	sameKey := haveSameKey(records, x.State)
	var edits []snapshot.Edit
	var skipped []*snapshot.Resource
	finished := map[*snapshot.Resource]bool{}
	for _, op := range records.Pending {
		entry := pending.AdoptedAs(x.State, op)
		switch {
		case entry == nil || finished[entry] || !op.Inputs.Exists():
		case !sameKey && holdsCiphertext([]*snapshot.Resource{op}):
			skipped = append(skipped, entry)
		case !property.Equal(entry.Inputs.Value, op.Inputs.Value):
			finished[entry] = true
			edits = append(edits, snapshot.Set(entry, property.Keys("inputs"), op.Inputs.Raw))
		}
	}
	if skipped != nil {
		x.notef("These keep their inputs, as their records are encrypted under another key: %s", someURNs(skipped))
	}
	x.Donor = a.from.state
	return x.edit(edits...)
}
