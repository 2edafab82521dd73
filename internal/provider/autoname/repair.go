package autoname

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// An Obstacle is why a Missing name cannot be restored.
type Obstacle uint8

// The obstacles.
const (
	NoObstacle Obstacle = iota
	MalformedInputs
	SecretAnnotations
	MalformedAnnotations
)

// Obstacle returns what stands in the way of Restore.
func (n *Name) Obstacle() Obstacle {
	r := n.Resource
	if !r.Inputs.Exists() && r.Entry.Get("inputs").IsSet() {
		return MalformedInputs
	}
	if !n.needsAnnotation() {
		return NoObstacle
	}
	annotations := r.Inputs.Get("metadata", "annotations")
	switch {
	case annotations.IsSecret():
		return SecretAnnotations
	case !isEditableObject(annotations):
		return MalformedAnnotations
	}
	return NoObstacle
}

// Restore returns the edits after which the provider reuses a Missing name, or nil if there is an Obstacle.
// mark is the Annotation or the input that they set beside the name, or "".
func (n *Name) Restore() (edits []snapshot.Edit, mark string) {
	if n.Obstacle() != NoObstacle {
		return nil, ""
	}
	edits = []snapshot.Edit{n.CopyOutput()}
	switch {
	case n.needsAnnotation():
		return append(edits, n.Mark()), Annotation
	case n.needsMarker():
		return append(edits, n.Mark()), markers[n.family]
	case n.needsListing():
		return append(edits, n.List()), ""
	}
	return edits, ""
}

// CopyOutput returns the edit that puts the object's name into the inputs.
func (n *Name) CopyOutput() snapshot.Edit { return snapshot.Set(n.Resource, n.Path(), n.Output.Raw) }

// MarkPath returns the place in the entry of the Annotation or the marker that goes with the name.
func (n *Name) MarkPath() property.Path {
	if n.family == kubernetes {
		return AnnotationPath
	}
	return property.Keys("inputs", markers[n.family])
}

// Mark returns the edit that repairs an Unmarked name.
func (n *Name) Mark() snapshot.Edit {
	if n.family == kubernetes {
		return snapshot.SetText(n.Resource, AnnotationPath, "true")
	}
	return snapshot.Set(n.Resource, n.MarkPath(), "true")
}

// List returns the edit that repairs an Unlisted name. It keeps __defaults sorted, as the bridge does.
func (n *Name) List() snapshot.Edit {
	before, _ := slices.BinarySearch(n.defaults, n.Key())
	path := property.Keys("inputs", snapshot.Defaults).Index(before)
	return snapshot.Insert(n.Resource, path, jsonscan.Quote(n.Key()))
}

func (n *Name) needsAnnotation() bool {
	wasGenerated := n.annotated || n.shaped || n.previewed
	return n.family == kubernetes && wasGenerated
}

func (n *Name) needsMarker() bool {
	r := n.Resource
	switch {
	case n.family != azureNative:
		return lacksGoogleMarker(r)
	case r.At(n.MarkPath()).IsTrue(), programSets(r, n.Key()):
		return false
	case n.marked, n.shaped:
		return true
	}
	// With a fixed name the marker does harm: a replacement would be created while the name is still taken.
	isFixed := n.recorded || strings.EqualFold(n.text, r.Parts.Name)
	return !isFixed
}

// needsListing is false where there is no __defaults. Making one would stop every other old default from being reused.
func (n *Name) needsListing() bool {
	return n.family == bridged && hasDefaults(n.Resource) && !n.listed
}

// isEditableObject reports whether a key can be set below v, which may be absent.
func isEditableObject(v property.Value) bool { return !v.IsSecret() && (!v.IsSet() || v.IsObject()) }
