package explain

import (
	"cmp"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// addRenameHazards marks the renames whose create and delete are for one object in the cloud.
// A resource that only follows its parent has its hazard in the parent's cause.
func (t *tracer) addRenameHazards() {
	p := t.pairing
	causeOf := map[*candidate]*Cause{}
	for _, cause := range t.causes {
		if cause.renaming != nil {
			causeOf[cause.renaming.old] = cause
		}
	}
	for _, old := range p.pairs {
		name, isShared := p.sharedObject(old)
		if !isShared {
			continue
		}
		owner := old
		for owner != nil && causeOf[owner] == nil {
			owner = p.parentOf(owner)
		}
		if cause := causeOf[cmp.Or(owner, p.root)]; cause != nil {
			cause.Hazards = append(cause.Hazards, t.sameObjectOfRename(old, name))
		}
	}
}

func (t *tracer) sameObjectOfRename(old *candidate, name input) Hazard {
	message := "Under its new URN, this resource is for the same object. "
	if name.key != "" {
		path := property.Keys("inputs").Join(name.path)
		message = fmt.Sprintf("Under its new URN, this resource keeps the name %s. ",
			t.mask.Value(path, name.value, old.shown, old.entry, old.partner.shown))
	}
	message += "Pulumi creates the new resource first. That fails because the object exists, or takes it over."
	if !old.entry.RetainOnDelete {
		message += " Then Pulumi deletes the old resource, and with it that very object."
	}
	return Hazard{
		Kind: SameObject, URN: old.URN, Message: message,
		Advice: "Give the resource its new URN in the state, or give the new resource an alias of the old URN, " +
			"as the cause \"renamed\" shows. " +
			"The option deleteBeforeReplace does not help, because this is not a replacement.",
	}
}
