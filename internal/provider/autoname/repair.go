package autoname

import (
	"slices"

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
	r := n.Resource
	edits = []snapshot.Edit{n.CopyOutput()}
	switch {
	case n.needsAnnotation():
		return append(edits, n.Annotate()), Annotation
	case n.needsMarker():
		marker := markers[n.family]
		return append(edits, snapshot.Set(r, property.Keys("inputs", marker), "true")), marker
	case n.needsListing():
		return append(edits, n.List()), ""
	}
	return edits, ""
}

// CopyOutput returns the edit that puts the object's name into the inputs.
func (n *Name) CopyOutput() snapshot.Edit { return snapshot.Set(n.Resource, n.Path(), n.Output.Raw) }

// Annotate returns the edit that repairs an Unmarked name.
func (n *Name) Annotate() snapshot.Edit { return snapshot.SetText(n.Resource, AnnotationPath, "true") }

// List returns the edit that repairs an Unlisted name. It keeps __defaults sorted, as the bridge does.
func (n *Name) List() snapshot.Edit {
	keys := n.Resource.Inputs.Get(snapshot.Defaults).Texts()
	before := slices.IndexFunc(keys, func(key string) bool { return key > n.Key() })
	if before < 0 {
		before = len(keys)
	}
	path := property.Keys("inputs", snapshot.Defaults).Index(before)
	return snapshot.Insert(n.Resource, path, jsonscan.Quote(n.Key()))
}

func (n *Name) needsAnnotation() bool {
	wasGenerated := n.annotated || n.shaped || n.previewed
	return n.family == kubernetes && wasGenerated
}

func (n *Name) needsMarker() bool {
	marker, has := markers[n.family]
	if !has {
		return false
	}
	return n.shaped || n.previewed || n.Resource.Outputs.Get(snapshot.InputsCopy).Reveal().Get(marker).IsTrue()
}

// needsListing is false where there is no __defaults. Making one would stop every other old default from being reused.
func (n *Name) needsListing() bool {
	return n.family == bridged && hasDefaults(n.Resource) && !isListed(n.Resource, n.Key())
}

// isEditableObject reports whether a key can be set below v, which may be absent.
func isEditableObject(v property.Value) bool { return !v.IsSecret() && (!v.IsSet() || v.IsObject()) }
