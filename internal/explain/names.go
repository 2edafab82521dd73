package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

var objectName = property.Keys("metadata", "name")

// Regenerated returns, by URN, the inputs for which the preview makes up a new name because the state has lost
// the old one, or reuses a name that the object never had.
// It leaves out steps that were planned for another object than the one that s has now.
// Only paths are returned: no value of a preview ever enters a state.
func Regenerated(p *preview.Preview, s *snapshot.Snapshot) map[string][]string {
	regenerated := map[string][]string{}
	for _, step := range p.Steps {
		if step.Old == nil || step.New == nil {
			continue
		}
		if current := s.Live(step.Old.URN); current == nil || current.ID != step.Old.ID {
			continue
		}
		for _, path := range slices.Concat(step.Reasons, step.Diffs) {
			name, urn := nameKey(step.New, path), string(step.Old.URN)
			if (lostName(p, step, path) || staleName(p, step, path)) && !slices.Contains(regenerated[urn], name) {
				regenerated[urn] = append(regenerated[urn], name)
			}
		}
	}
	return regenerated
}

// nameKey spells the path of a name as doctor.Options does.
func nameKey(r *snapshot.Resource, path property.Path) string {
	if isObject(r) {
		return path.String()
	}
	return path[0].Key
}

func isObject(r *snapshot.Resource) bool {
	_, ok := kube.ParseType(r.Type)
	return ok
}

func annotated(inputs property.Map) bool {
	return inputs.Get("metadata", "annotations", autoname.Annotation).Text() == "true"
}

func listed(r *snapshot.Resource, key string) bool {
	return slices.Contains(r.Inputs.Get(snapshot.Defaults).Texts(), key)
}

// generates reports whether the provider, not the program, filled in the name at path of a planned state.
func generates(p *preview.Preview, r *snapshot.Resource, path property.Path) bool {
	if isObject(r) {
		return slices.Equal(path, objectName) && annotated(r.Inputs)
	}
	key, value := path[0].Key, r.Inputs.At(path)
	if len(path) > 1 || !value.IsString() && !value.IsSecret() || value.IsUnknown() {
		return false
	}
	fields, _ := catalog.Lookup(r.Type)
	shaped := autoname.Generated(r.URN.Name(), value.Text(), catalog.Hex)
	isName := shaped || key == "name" || slices.ContainsFunc(fields, func(f catalog.Field) bool { return f.Input == key }) ||
		autoname.IsNameKey(key) && strings.Contains(strings.ToLower(value.Text()), strings.ToLower(r.URN.Name()))
	switch {
	case r.Inputs.Get(snapshot.Defaults).IsArray():
		return isName && listed(r, key)
	case p.Events:
		return shaped
	}
	// The engine has an entry here for each input that the program sets, even one that depends on nothing.
	return isName && !r.Entry.Get("propertyDependencies", key).Exists()
}

// lostName reports whether a step generates a name at path because the old inputs no longer show the old one.
func lostName(p *preview.Preview, step *preview.Step, path property.Path) bool {
	if !generates(p, step.New, path) {
		return false
	}
	old, logical := step.Old.Inputs.At(path), step.Old.URN.Name()
	switch {
	case !old.IsSet():
		// An object that the cloud named from a prefix never had a generated name.
		return step.Old.Inputs.Get(path[0].Key+"Prefix").IsEmpty() && step.Old.Inputs.Get("metadata", "generateName").IsEmpty()
	case isObject(step.Old):
		kept := step.Old.Outputs.Get("metadata", "annotations", autoname.Annotation).Text() == "true"
		return !annotated(step.Old.Inputs) && (kept || autoname.GeneratedByKubernetes(logical, old.Text()))
	}
	// If the program used to set the name, dropping it is a real change.
	wasSet := step.Old.Entry.Get("propertyDependencies", path[0].Key).Exists()
	return step.Old.Inputs.Get(snapshot.Defaults).IsArray() && !listed(step.Old, path[0].Key) && !wasSet &&
		autoname.Generated(logical, old.Text(), catalog.Letters)
}

// staleName reports whether the old inputs hold another generated name at path than the object has.
func staleName(p *preview.Preview, step *preview.Step, path property.Path) bool {
	input, output, logical := step.Old.Inputs.At(path).Text(), step.Old.Outputs.At(path).Text(), step.Old.URN.Name()
	return generates(p, step.New, path) && !strings.EqualFold(input, output) &&
		autoname.Generated(logical, input, catalog.Letters) && autoname.Generated(logical, output, catalog.Letters)
}
