package edit

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var retain = Verb{
	Name:    "retain",
	Summary: "set retainOnDelete, so that removing a resource from the program leaves its object",
	Help:    "Only a retainOnDelete that is already in the state counts, which otherwise takes a deployment of its own.",
	Example: "--type 'kubernetes:helm.sh/v3:Release' --name cert-manager",
	options: offOption,
	apply: func(x *run) error {
		return x.setFlag("retainOnDelete", func(r *snapshot.Resource) bool { return r.RetainOnDelete })
	},
}

var protect = Verb{
	Name:    "protect",
	Summary: "set protect, so that Pulumi refuses to delete a resource",
	Example: "--type 'aws:rds/*'",
	options: offOption,
	apply: func(x *run) error {
		return x.setFlag("protect", func(r *snapshot.Resource) bool { return r.Protect })
	},
}

func offOption(op *Operation) []Option {
	return []Option{{Name: "off", Usage: "clear the flag instead", Flag: &op.off}}
}

func (x *run) setFlag(field string, isSet func(*snapshot.Resource) bool) error {
	if x.State.Version < snapshot.FieldSince(field) {
		return fmt.Errorf("format %d has no %s; import the state and export it again with a current CLI", x.State.Version, field)
	}
	var edits []snapshot.Edit
	for _, r := range x.selected {
		switch {
		case x.off && isSet(r):
			edits = append(edits, snapshot.Unset(r, property.Keys(field)))
		case !x.off && !isSet(r):
			edits = append(edits, snapshot.Set(r, property.Keys(field), "true"))
		}
	}
	if x.off {
		x.notef("A `pulumi up` of a program that has the option %s sets it again.", field)
	} else {
		x.notef("A `pulumi up` of a program that has these resources without the option %s clears it again.", field)
	}
	return x.edit(edits...)
}
