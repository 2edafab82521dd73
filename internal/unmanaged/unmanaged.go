// Package unmanaged tells which Kubernetes objects a stack manages. Its answer is used to delete the others,
// so an object is only called unmanaged when nothing suggests an owner.
//
// It takes an inventory of the state, and looks each object up in that. One that is not there is searched for
// the marks of other owners, and for reasons not to delete it.
package unmanaged

import (
	"cmp"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// A Status says who owns an object.
type Status string

// The statuses.
const (
	Managed   Status = "managed"   // a resource of this stack
	InRelease Status = "release"   // part of one of its Helm releases
	Foreign   Status = "other"     // marked by another Pulumi stack or Helm release
	InDoubt   Status = "doubt"     // not known to be unmanaged
	Unmanaged Status = "unmanaged" // nothing suggests an owner
)

// A Verdict is the answer for one object.
type Verdict struct {
	Object Object
	Status Status
	Reason string
	URN    snapshot.URN // of the resource or release, if there is one
}

// Classify answers for each object. fieldsShown vouches that kubectl ran with --show-managed-fields:
// an object without content has no managed fields even then.
func Classify(s *snapshot.Snapshot, objects []Object, fieldsShown bool) []Verdict {
	inv := takeInventory(s)
	verdicts := make([]Verdict, len(objects))
	for i, object := range objects {
		verdicts[i] = inv.classify(object, fieldsShown)
		verdicts[i].Object = object
	}
	return verdicts
}

func (inv *inventory) classify(o Object, fieldsShown bool) Verdict {
	r := inv.objects.find(nameKey{keyOf(o.kind()), o.Metadata.Name}, o.Metadata.Namespace)
	releaseNamespace, release := o.helmRelease()
	if release != "" && (r == nil || r.Type == kube.HelmRelease) {
		r = inv.releases.find(release, releaseNamespace)
		if r == nil {
			reason := "it belongs to the Helm release " + releaseNamespace + "/" + release
			return Verdict{Status: Foreign, Reason: reason + ", which is not in this state"}
		}
	}
	switch {
	case r == nil:
		return inv.classifyUnclaimed(o, fieldsShown)
	case r.External:
		return Verdict{Status: InDoubt, Reason: "the state reads it as an external resource", URN: r.URN}
	case r.Operation != "":
		return Verdict{Status: InDoubt, Reason: "the state has a pending operation on it", URN: r.URN}
	case r.Type == kube.HelmRelease:
		return Verdict{Status: InRelease, Reason: "it belongs to the Helm release " + r.Parts.Name, URN: r.URN}
	}
	return Verdict{Status: Managed, Reason: "it is the resource " + r.Parts.Name, URN: r.URN}
}

// classifyUnclaimed answers for an object that no entry of the state names.
func (inv *inventory) classifyUnclaimed(o Object, fieldsShown bool) Verdict {
	inDoubt := func(reason string) Verdict { return Verdict{Status: InDoubt, Reason: reason} }
	isOurs := func(manager string) bool { return manager != "" && inv.managers[manager] }
	if slices.ContainsFunc(o.managers(), isOurs) {
		return inDoubt("its managedFields show that this stack wrote to it, but it is not in the state")
	}
	if inv.hasHiddenName[keyOf(o.kind())] {
		return inDoubt("it may be a resource of this kind in the state, whose name is secret or not yet known")
	}
	for _, tool := range tools {
		if o.hasMarksOf(tool) {
			reason := "its labels, annotations or managedFields point to " + tool.name
			return Verdict{Status: tool.status, Reason: reason}
		}
	}
	if reason := cmp.Or(o.doubt(fieldsShown), inv.doubt); reason != "" {
		return inDoubt(reason)
	}
	return Verdict{Status: Unmanaged, Reason: "nothing suggests an owner"}
}
