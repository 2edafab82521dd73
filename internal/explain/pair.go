package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// renameKeys give what stays of a URN when a resource gets another parent, another name, or another type.
var renameKeys = []func(snapshot.URNParts) string{
	func(u snapshot.URNParts) string { return u.Type + "\x00" + u.Name },
	func(u snapshot.URNParts) string { return u.Type },
	func(u snapshot.URNParts) string { return snapshot.PackageOf(u.Type) + "\x00" + u.Name },
}

// pairRenames matches deletes with creates that are the same resource. It maps each of a pair to the other.
//
// For each of renameKeys in turn, it groups the steps that are still single by that key and by their inputs.
// Only a group of one delete and one create is a pair: in a larger one, any match would be a guess.
func pairRenames(p *preview.Preview) map[*preview.Step]*preview.Step {
	pairs := map[*preview.Step]*preview.Step{}
	candidates := renameCandidates(p)
	inputs := map[*preview.Step]string{}
	for _, step := range candidates {
		inputs[step] = programInputs(step.Resource())
	}
	for _, keyOf := range renameKeys {
		groups := map[string][]*preview.Step{}
		for _, step := range candidates {
			if pairs[step] == nil {
				key := keyOf(step.URN.Parts()) + "\x00" + inputs[step]
				groups[key] = append(groups[key], step)
			}
		}
		for _, group := range groups {
			if len(group) == 2 && canBeOneResource(group[0], group[1], inputs[group[0]] != "") {
				pairs[group[0]], pairs[group[1]] = group[1], group[0]
			}
		}
	}
	return pairs
}

// renameCandidates returns the deletes and creates, if there are some of both.
func renameCandidates(p *preview.Preview) []*preview.Step {
	var candidates []*preview.Step
	for _, step := range p.Steps {
		if (step.Action == preview.Delete || step.Action == preview.Create) && !isHidden(step) {
			candidates = append(candidates, step)
		}
	}
	if !anyHas(candidates, preview.Delete) || !anyHas(candidates, preview.Create) {
		return nil
	}
	return candidates
}

// canBeOneResource judges two steps with equal inputs. Having no inputs proves little, so then the types must agree.
func canBeOneResource(a, b *preview.Step, haveInputs bool) bool {
	if a.Action == b.Action || a.Resource().Custom != b.Resource().Custom {
		return false
	}
	return haveInputs || similarTypes(a.Resource().Type, b.Resource().Type)
}

// similarTypes reports whether two types look like versions of one, as Bucket and BucketV2 do.
func similarTypes(a, b string) bool {
	a, b = autoname.LastSegment(a), autoname.LastSegment(b)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// programInputs returns a text for the inputs that the program chose, which leaves out generated names.
func programInputs(r *snapshot.Resource) string {
	var out strings.Builder
	defaults := r.Inputs.Get(snapshot.Defaults).Texts()
	for key, value := range r.Inputs.Members() {
		switch {
		case isInternal(key) || slices.Contains(defaults, key) || looksGenerated(r, key, value):
		case key == "metadata" && autoname.IsAnnotated(value):
			for name, part := range value.Members() {
				if name != "name" {
					out.WriteString("metadata." + name + "=" + part.Canonical() + "\x00")
				}
			}
		default:
			out.WriteString(key + "=" + value.Canonical() + "\x00")
		}
	}
	return out.String()
}

// looksGenerated reports whether an input has the form of a generated name, and the program does not set it.
func looksGenerated(r *snapshot.Resource, key string, value property.Value) bool {
	return autoname.IsNameKey(key) &&
		autoname.Generated(r.URN.Name(), value.Text(), catalog.Hex) &&
		!r.Entry.Get("propertyDependencies", key).Exists()
}
