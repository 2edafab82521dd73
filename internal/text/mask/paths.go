package mask

import (
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A pathSet holds paths of properties, which are the same for the inputs and the outputs.
type pathSet map[string]bool

// covers reports whether a path is in the set, or lies below one that is.
func (s pathSet) covers(path property.Path) bool {
	if len(s) == 0 {
		return false
	}
	for prefix := range path.Prefixes() {
		if s[prefix] {
			return true
		}
	}
	return false
}

// remember returns a function that finds each resource's paths only once.
func remember(find func(*snapshot.Resource) pathSet) func(*snapshot.Resource) pathSet {
	var mu sync.Mutex
	known := map[*snapshot.Resource]pathSet{}
	return func(r *snapshot.Resource) pathSet {
		mu.Lock()
		defer mu.Unlock()
		paths, found := known[r]
		if !found {
			paths = find(r)
			known[r] = paths
		}
		return paths
	}
}

// propertyCopies returns the inputs, the outputs, and the copy of the inputs that some providers keep.
func propertyCopies(r *snapshot.Resource) []property.Value {
	return []property.Value{r.Inputs.Value, r.Outputs.Value, r.Outputs.Get(snapshot.InputsCopy).Reveal()}
}

// propertyPath drops what only says which copy of a property a path leads to.
func propertyPath(path property.Path) property.Path {
	if len(path) > 2 && path[1].Key == snapshot.InputsCopy {
		return path[2:]
	}
	return path[1:]
}

// secretPaths returns the properties that are secret in any copy.
func secretPaths(r *snapshot.Resource) pathSet {
	if len(r.Marks) == 0 && !r.Previewed && r.SecretOutputs.IsEmpty() {
		return nil
	}
	paths := pathSet{}
	var collect func(property.Path, property.Value)
	collect = func(path property.Path, v property.Value) {
		if v.IsSecret() || v.Text() == property.Masked {
			paths[path.String()] = true
			return
		}
		for step, child := range v.Children() {
			if child.HoldsSecret() || strings.Contains(child.Raw, `"`+property.Masked+`"`) {
				collect(path.Join(property.Path{step}), child)
			}
		}
	}
	for _, properties := range propertyCopies(r) {
		collect(nil, properties)
	}
	for _, name := range r.SecretOutputs.Texts() {
		paths[property.Keys(name).String()] = true
	}
	return paths
}
