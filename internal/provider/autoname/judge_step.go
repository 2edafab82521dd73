package autoname

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// A Step is what a preview plans for one resource.
type Step struct {
	Old, New *snapshot.Resource
	// FromEvents is set if the preview is a stream of events, which does not show what inputs the program sets.
	FromEvents bool
}

// Judge gives the verdict on the input at path. A loss is always Certain, as the provider has acted on it.
func (s Step) Judge(path property.Path) Verdict {
	if !s.generatesName(path) {
		return notLost(NotGenerated)
	}
	return judge(plannedName{s.Old, path})
}

// Key spells the path of a name within the inputs of r as Hints.Regenerated does.
func Key(r *snapshot.Resource, path property.Path) string {
	if IsKubernetesObject(r) {
		return path.String()
	}
	return path[0].Key
}

// IsKubernetesObject reports whether r keeps its name in metadata.name. A Helm release does not.
func IsKubernetesObject(r *snapshot.Resource) bool {
	_, ok := kube.ParseType(r.Type)
	return ok
}

var objectName = property.Keys("metadata", "name")

// generatesName reports whether the provider, not the program, filled in a name at path of the new inputs.
func (s Step) generatesName(path property.Path) bool {
	r := s.New
	if IsKubernetesObject(r) {
		return slices.Equal(path, objectName) && IsAnnotated(r.Inputs.Get("metadata"))
	}
	key, value := path[0].Key, r.Inputs.At(path)
	if len(path) > 1 || !mayBeKnownText(value) || key != wrappedName && isWrapped(r) {
		return false
	}
	shaped := Generated(r.URN.Name(), value.Text(), catalog.Hex)
	isName := shaped || holdsName(r, key, value.Text())
	switch {
	case r.Inputs.Get(googleMarker).IsTrue():
		return isName && !programSets(r, key)
	case hasDefaults(r):
		return isName && isListed(r, key)
	case s.FromEvents:
		return shaped
	}
	return isName && !programSets(r, key)
}

func mayBeKnownText(v property.Value) bool { return v.IsSecret() || v.IsString() && !v.IsUnknown() }

// holdsName reports whether an input is a name, whatever its shape.
func holdsName(r *snapshot.Resource, key, text string) bool {
	fields, _ := catalog.Lookup(r.Type)
	if key == "name" || slices.ContainsFunc(fields, func(f catalog.Field) bool { return f.Input == key }) {
		return true
	}
	return IsNameKey(key) && strings.Contains(strings.ToLower(text), strings.ToLower(r.URN.Name()))
}

// programSets relies on the engine, which records each input that the program sets, even with no dependencies.
func programSets(r *snapshot.Resource, input string) bool {
	return r.Entry.Get("propertyDependencies", input).Exists()
}

// A plannedName is an input for which a preview shows a generated name. What remains to judge is the old entry.
type plannedName struct {
	old  *snapshot.Resource
	path property.Path // within the inputs
}

func (n plannedName) input() property.Value      { return n.old.Inputs.At(n.path) }
func (n plannedName) isInInputs() bool           { return n.input().IsSet() }
func (n plannedName) isOfKubernetesObject() bool { return IsKubernetesObject(n.old) }
func (n plannedName) lacksGoogleMarker() bool    { return lacksGoogleMarker(n.old) }

// looksGenerated accepts a suffix of letters as well as one of hex digits, since the input is known to be autonamed.
func (n plannedName) looksGenerated(text string) bool {
	return Generated(n.old.URN.Name(), text, catalog.Letters)
}

func (n plannedName) judgeMissing() Verdict {
	if hasPrefixInput(n.old, n.path[0].Key) || hasGenerateName(n.old.Inputs.Get("metadata")) {
		return notLost(FromPrefix)
	}
	return lost(Missing, Certain, Previewed)
}

func (n plannedName) judgeAnnotation() Verdict {
	switch {
	case IsAnnotated(n.old.Inputs.Get("metadata")):
		return notLost(Intact)
	case IsAnnotated(n.old.Outputs.Get("metadata")), GeneratedByKubernetes(n.old.URN.Name(), n.input().Text()):
		return lost(Unmarked, Certain, Previewed)
	}
	return notLost(NotGenerated)
}

func (n plannedName) judgeMarker() Verdict {
	switch {
	case programSets(n.old, n.path[0].Key): // the program no longer sets it, which is a real change
		return notLost(SetByProgram)
	case !n.looksGenerated(LastSegment(n.input().Text())):
		return notLost(NotGenerated)
	}
	return lost(Unmarked, Certain, Previewed)
}

func (n plannedName) judgeListing() Verdict {
	key := n.path[0].Key
	switch {
	case !hasDefaults(n.old), isListed(n.old, key), isWrapped(n.old):
		return notLost(Intact)
	case programSets(n.old, key): // the program no longer sets it, which is a real change
		return notLost(SetByProgram)
	case !n.looksGenerated(n.input().Text()):
		return notLost(NotGenerated)
	}
	return lost(Unlisted, Certain, Previewed)
}

func (n plannedName) isStale() bool {
	input, output := n.input().Text(), n.old.Outputs.At(n.path).Text()
	return !strings.EqualFold(input, output) && n.looksGenerated(input) && n.looksGenerated(output)
}

// IsMadeUp reports whether the provider, not the program, chose the name that an entry's inputs have at path.
func IsMadeUp(r *snapshot.Resource, path property.Path) bool {
	name := r.Inputs.At(path).Text()
	switch {
	case IsKubernetesObject(r):
		return IsAnnotated(r.Inputs.Get("metadata"))
	case isListed(r, path[0].Key):
		return true
	}
	return !programSets(r, path[0].Key) && Generated(r.URN.Name(), name, catalog.Hex)
}
