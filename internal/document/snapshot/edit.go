package snapshot

import (
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

type editKind uint8

const (
	changeResource editKind = iota
	changeDeployment
	changeSection
	removeResource
	addResource
	addPending
	sortResources
	restateVersion
)

// An Edit is one change to a snapshot, as data. It holds for the snapshot that it was made from.
type Edit struct {
	kind     editKind
	resource *Resource
	change   property.Change
}

// Set puts raw JSON at a path in a resource, making the objects on the way.
func Set(r *Resource, path property.Path, raw string) Edit {
	return Edit{changeResource, r, property.Change{Op: property.Set, Path: path, Raw: raw}}
}

// SetText puts a string at a path in a resource.
func SetText(r *Resource, path property.Path, text string) Edit {
	return Set(r, path, jsonscan.Quote(text))
}

// Unset removes the member or element at a path in a resource.
func Unset(r *Resource, path property.Path) Edit {
	return Edit{changeResource, r, property.Change{Op: property.Delete, Path: path}}
}

// Insert adds raw JSON to an array in a resource, before the element at path.
func Insert(r *Resource, path property.Path, raw string) Edit {
	return Edit{changeResource, r, property.Change{Op: property.Insert, Path: path, Raw: raw}}
}

// Overwrite returns the edits that give a resource the fields of another entry.
func Overwrite(r *Resource, entry property.Value) []Edit {
	var edits []Edit
	for key, value := range entry.Members() {
		if !property.Equal(r.Entry.Get(key), value) {
			edits = append(edits, Set(r, property.Keys(key), value.Raw))
		}
	}
	for key := range r.Entry.Members() {
		if !entry.Get(key).Exists() {
			edits = append(edits, Unset(r, property.Keys(key)))
		}
	}
	return edits
}

// SetInDeployment puts raw JSON at a path below one of the deployment's sections, other than its resources.
func SetInDeployment(path property.Path, raw string) Edit {
	return Edit{changeDeployment, nil, property.Change{Op: property.Set, Path: path, Raw: raw}}
}

// SetSection puts raw JSON in place of a whole section of the deployment, which need not be there.
func SetSection(name, raw string) Edit {
	return Edit{changeSection, nil, property.Change{Op: property.Set, Path: property.Keys(name), Raw: raw}}
}

// UnsetSection removes a section of the deployment.
func UnsetSection(name string) Edit {
	return Edit{changeSection, nil, property.Change{Op: property.Delete, Path: property.Keys(name)}}
}

// Remove takes an entry out of the state. Other edits to it fall away.
func Remove(r *Resource) Edit { return Edit{kind: removeResource, resource: r} }

// Add puts a new entry before another, or last if that is nil. The same entry is only added once.
func Add(before *Resource, raw string) Edit {
	return Edit{addResource, before, property.Change{Raw: raw}}
}

// AddPending puts the record of another state's pending operation after those that there are.
func AddPending(op *Resource) Edit {
	return Edit{kind: addPending, change: property.Change{Raw: op.record()}}
}

func (r *Resource) record() string {
	return `{"resource":` + r.Entry.Raw + `,"type":` + jsonscan.Quote(r.Operation) + `}`
}

// Sort puts every entry after those it links to, once the other edits are made.
func Sort() Edit { return Edit{kind: sortResources} }

// RestateVersion corrects a version that is understated, and nothing else.
func RestateVersion() Edit { return Edit{kind: restateVersion} }

// Resource returns the entry that the edit changes or removes, or nil.
func (e Edit) Resource() *Resource {
	if e.kind == addResource {
		return nil
	}
	return e.resource
}

// DropRawStateDelta returns the edit that must go with any edit to r's outputs: the Terraform bridge
// keeps a delta against them, and panics if it no longer fits.
func DropRawStateDelta(r *Resource) []Edit {
	if !r.Outputs.Get(RawStateDelta).Exists() {
		return nil
	}
	return []Edit{Unset(r, property.Keys("outputs", RawStateDelta))}
}

// A Patch carries edits inside a type of the public API without exporting them.
type Patch struct{ list []Edit }

// NewPatch wraps edits.
func NewPatch(edits ...Edit) Patch { return Patch{edits} }

func (p Patch) edits() []Edit { return p.list }

// EditsOf returns the edits of a value that embeds a Patch.
func EditsOf(holder interface{ edits() []Edit }) []Edit { return holder.edits() }
