package diff

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Stored compares two states by what an import would store of them. It is Meaning, less pending operations,
// fields that Pulumi does not know, and nulls, which older CLIs drop.
func Stored(before, after *snapshot.Snapshot) *Diff {
	d := Meaning(before, after)
	changes := d.Changes
	d.Changes = nil
	for _, change := range changes {
		change.Properties = slices.DeleteFunc(change.Properties, func(difference property.Difference) bool {
			unknown := len(difference.Path) > 0 && !snapshot.IsField(difference.Path[0].Key)
			return unknown || !difference.Old.IsSet() && !difference.New.IsSet()
		})
		differs := change.Kind() != "changed" || len(change.Properties) > 0
		if differs && change.Resource().Operation == "" {
			d.Changes = append(d.Changes, change)
		}
	}
	return d
}

// NewerSecrets returns the resources of current that hold a secret, and were updated later than in older.
// Ciphertexts cannot be compared, so the time is the only sign that such a secret has changed.
func NewerSecrets(current, older *snapshot.Snapshot) []*snapshot.Resource {
	var newer []*snapshot.Resource
	for _, r := range current.Resources {
		old := older.Live(r.URN)
		if r.Delete || old == nil || !r.Entry.HoldsSecret() {
			continue
		}
		if r.Modified().After(old.Modified()) {
			newer = append(newer, r)
		}
	}
	return newer
}
