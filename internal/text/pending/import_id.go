package pending

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// likelyNamePath returns the path of the input that probably holds the object's name, or nil.
func likelyNamePath(r *snapshot.Resource) property.Path {
	var paths []property.Path
	fields, _ := catalog.Lookup(r.Type)
	for _, field := range fields {
		paths = append(paths, property.Keys("inputs", field.Input))
	}
	paths = append(paths,
		property.Keys("inputs", "name"), property.Keys("inputs", "metadata", "name"), property.Keys("inputs", "bucket"))
	for _, path := range paths {
		if name := r.At(path); name.Text() != "" && !name.IsUnknown() || name.IsSecret() {
			return path
		}
	}
	for key, value := range r.Inputs.Members() {
		if path := property.Keys("inputs", key); autoname.Generated(r.URN.Name(), value.Text(), catalog.Hex) {
			return path
		}
	}
	return nil
}

// pathIDs are the packages whose IDs are never just a name.
var pathIDs = []string{"azure", "azure-native", "azuread"}

// likelyImportID returns the ID that an entry's inputs suggest, or "" if they suggest none that may be shown.
func (d *describer) likelyImportID(r *snapshot.Resource) string {
	path := likelyNamePath(r)
	if path == nil || slices.Contains(pathIDs, r.Package()) || d.typesWithOtherIDs()[r.Type] {
		return ""
	}
	id := d.printableText(r, path)
	namespace := path[:len(path)-1].Join(property.Keys("namespace"))
	if id != "" && r.Package() == "kubernetes" && r.At(namespace).IsSet() {
		if d.printableText(r, namespace) == "" {
			return ""
		}
		id = d.printableText(r, namespace) + "/" + id
	}
	return id
}

// printableText returns the text at a path if it is known and is no secret.
func (d *describer) printableText(r *snapshot.Resource, path property.Path) string {
	value := r.At(path)
	if value.IsUnknown() || d.mask.IsSecret(r, path) || d.mask.Text(value.Text()) != value.Text() {
		return ""
	}
	return value.Text()
}

// findTypesWithOtherIDs returns the types that have a resource whose ID is not its name.
// Kubernetes has a rule of its own, and Google's providers import by a name as well as by a path.
func (d *describer) findTypesWithOtherIDs() map[string]bool {
	types := map[string]bool{}
	for _, r := range d.Resources {
		importsByName := r.Package() == "kubernetes" || r.Package() == "gcp"
		if !r.IsManaged() || r.ID == "" || importsByName {
			continue
		}
		path := likelyNamePath(r)
		if path != nil && r.At(path).IsString() && !strings.EqualFold(r.At(path).Text(), r.ID) {
			types[r.Type] = true
		}
	}
	return types
}
