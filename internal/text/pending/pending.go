// Package pending says what each operation of an interrupted update may have done, and how to adopt what it made.
package pending

import (
	"slices"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// An Operation is one pending operation.
type Operation struct {
	Entry   *snapshot.Resource
	Message string
	// Import adopts the object of a create, if one can.
	Import *suggest.Command
	// LikelyID is the one in Import, or "" if the user has to find that.
	LikelyID string
}

// IsCreate reports whether the operation may have made an object.
func (op Operation) IsCreate() bool { return isCreate(op.Entry) }

// IsRead reports whether the operation is one that changes nothing.
func (op Operation) IsRead() bool { return isRead(op.Entry) }

func isRead(op *snapshot.Resource) bool { return op.Operation == "reading" }

func isCreate(op *snapshot.Resource) bool { return op.Operation == "creating" }

// Interrupts reports whether a state has a pending operation that may have changed an object.
func Interrupts(s *snapshot.Snapshot) bool {
	return slices.ContainsFunc(s.Pending, func(op *snapshot.Resource) bool { return !isRead(op) })
}

type describer struct {
	*snapshot.Snapshot
	mask              *mask.Masker
	typesWithOtherIDs func() map[string]bool
	// imported holds the URNs that have an import so far.
	imported map[snapshot.URN]bool
}

// Describe says, in order, what some records of pending operations mean for a state.
func Describe(s *snapshot.Snapshot, records []*snapshot.Resource, masker *mask.Masker) []Operation {
	d := &describer{Snapshot: s, mask: masker, imported: map[snapshot.URN]bool{}}
	d.typesWithOtherIDs = sync.OnceValue(d.findTypesWithOtherIDs)
	operations := make([]Operation, len(records))
	for i, entry := range records {
		op := Operation{Entry: entry, Message: "an operation of the type " + entry.Operation + " is pending"}
		switch {
		case op.IsCreate():
			var canImport bool
			if op.Message, canImport = d.describeCreate(entry); canImport {
				op.LikelyID = d.likelyImportID(entry)
				op.Import = new(suggest.Adopt(entry, op.LikelyID))
			}
		case !op.IsRead() && entry.ID != "":
			op.Message += ", on " + masker.QuotedID(entry)
		}
		operations[i] = op
	}
	return operations
}

func (d *describer) describeCreate(op *snapshot.Resource) (message string, canImport bool) {
	if !op.IsManaged() {
		return "a create is pending, but this resource has no object in the cloud, so there is nothing to import", false
	}
	message = "a create is pending; the state does not show what the object would be named"
	name := likelyNamePath(op)
	if name != nil {
		message = "a create is pending; if it finished, the object is probably named " +
			d.mask.Value(name, op.At(name), op)
	}
	const deleteIt = "check that it holds nothing that you need, and delete it in the cloud"
	switch entry := d.Live(op.URN); {
	case entry != nil && entry.PendingReplacement:
		return message + ". It cannot be imported, because the deleted object's entry has the same URN. " +
			"If it exists, " + deleteIt + "; the next update creates it again", false
	case entry != nil && (hasNameOf(entry, op) || AdoptedAs(d.Snapshot, op) != nil):
		return message + ", and the state has this object already, so there is nothing to import", false
	case entry != nil:
		return message + ". It cannot be imported, because the entry of " + d.mask.QuotedID(entry) +
			" has the same URN. Keep " + d.mask.QuotedID(entry) + ". If the new object exists too, " + deleteIt, false
	case d.imported[op.URN]:
		return message + ". Another pending create has the same URN, and only one of them can be imported. " +
			"If both objects exist, the other is imported. For this one, " + deleteIt, false
	}
	d.imported[op.URN] = true
	if op.Inputs.HoldsSecret() {
		message += ". It has secret inputs, and an import may store them in plain text"
	}
	return message, true
}

// hasNameOf reports whether an entry's object has the name that a create was to give.
func hasNameOf(entry, op *snapshot.Resource) bool {
	path := likelyNamePath(op)
	return path != nil && op.At(path).Text() != "" && slices.Contains(autoname.NamesOf(entry), op.At(path).Text())
}

// AdoptedAs returns the entry of s under which the object of a pending create has been imported, or nil.
// The entry of an object that the create was to replace has the same URN too, and may have the same fixed name.
func AdoptedAs(s *snapshot.Snapshot, op *snapshot.Resource) *snapshot.Resource {
	entry := s.Live(op.URN)
	if !isCreate(op) || entry == nil || !entry.IsManaged() || entry.PendingReplacement {
		return nil
	}
	// An update records where in the program each resource is, unless its SDK is old. An import has no program.
	if entry.Entry.Get("sourcePosition").Exists() {
		return nil
	}
	isImported := op.Entry.Get("sourcePosition").Exists()
	if name := likelyNamePath(op); name != nil && !op.At(name).IsSecret() {
		isImported = hasNameOf(entry, op) && (isImported || autoname.IsMadeUp(op, name[1:]))
	}
	if !isImported {
		return nil
	}
	return entry
}
