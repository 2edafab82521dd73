package edit

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var retainVerb = Verb{
	Name:    "retain",
	Summary: "set retainOnDelete, so that Pulumi never deletes the cloud object",
	Help: "Pulumi keeps the object of a removed resource only if retainOnDelete is already in the state. " +
		"Setting it in the program takes a deployment of its own; this does not.",
	Example: "--type 'kubernetes:helm.sh/v3:Release' --name cert-manager",
	newAction: func() action {
		return &safeguard{field: "retainOnDelete", isSet: func(r *snapshot.Resource) bool { return r.RetainOnDelete }}
	},
}

var protectVerb = Verb{
	Name:    "protect",
	Summary: "set protect, so that Pulumi refuses to delete a resource",
	Example: "--type 'aws:rds/*'",
	newAction: func() action {
		return &safeguard{field: "protect", isSet: func(r *snapshot.Resource) bool { return r.Protect }}
	},
}

// A safeguard sets or clears a field that keeps an object from deletion.
type safeguard struct {
	field string
	isSet func(*snapshot.Resource) bool

	off bool
}

func (a *safeguard) options() []Option {
	return []Option{{Name: "off", Usage: "clear the flag instead", Flag: &a.off}}
}

func (a *safeguard) apply(x *run) error {
	if x.State.Version < snapshot.FieldSince(a.field) {
		return fmt.Errorf("this state has format %d, which has no %s; "+
			"import the state and export it again with a current CLI",
			x.State.Version, a.field)
	}
	var edits []snapshot.Edit
	for _, r := range x.selected {
		switch {
		case a.off && a.isSet(r):
			edits = append(edits, snapshot.Unset(r, property.Keys(a.field)))
		case !a.off && !a.isSet(r):
			edits = append(edits, snapshot.Set(r, property.Keys(a.field), "true"))
		}
	}
	if a.off {
		x.caveatf("Remove the option %s from the program too, or the next `pulumi up` sets it again.", a.field)
	} else {
		x.caveatf("If the resources stay in the program, give them the option %s there too, "+
			"or the next `pulumi up` clears it again.", a.field)
	}
	return x.edit(edits...)
}
