package doctor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// A nameField is an input that may be autonamed, with all the evidence about it.
type nameField struct {
	resource *snapshot.Resource
	family   family
	field    catalog.Field

	input  property.Value
	output property.Value // the object's name, as it would go into the inputs
	name   string         // the text of output, or "" if it is encrypted

	catalogued bool // the catalog or the user's configuration lists the field
	sibling    bool // a healthy resource of the same type has it autonamed
	recorded   bool // outputs.__inputs has it
	annotated  bool // Kubernetes marks the name as generated
	defaulted  bool // its own __defaults lists it, with another generated name than the object has
	shaped     bool // the name has the generated shape
	previewed  bool // a preview is about to generate it anew
}

func (a *nameField) evidence() string {
	var used []string
	for _, kind := range []struct {
		present bool
		name    string
	}{
		{a.catalogued, "catalog"}, {a.recorded, "state (outputs.__inputs)"}, {a.annotated && !a.recorded, "state (the live annotation)"},
		{a.sibling, "state (healthy resources of this type)"}, {a.defaulted, "state (__defaults)"},
		{a.shaped, "shape"}, {a.previewed, "preview"},
	} {
		if kind.present {
			used = append(used, kind.name)
		}
	}
	return strings.Join(used, ", ")
}

// typeFacts is what is known about the autonamed fields of one type.
type typeFacts struct {
	known      bool // to the catalog, which then also says what is not autonamed
	catalogued []catalog.Field
	siblings   []string
}

func named(r *snapshot.Resource) bool { return r.IsManaged() && !r.Delete && r.Parts.Type != "" }

func (e *evidence) findAutonames() []*nameField {
	facts := map[string]*typeFacts{}
	for _, r := range e.Resources {
		if !named(r) {
			continue
		}
		if facts[r.Type] == nil {
			facts[r.Type] = e.lookUp(r.Type)
		}
		facts[r.Type].learnFrom(r)
	}
	var found []*nameField
	for _, r := range e.Resources {
		if named(r) {
			found = append(found, e.autonamesOf(r, facts[r.Type])...)
		}
	}
	return found
}

func (e *evidence) lookUp(typ string) *typeFacts {
	facts := &typeFacts{}
	facts.catalogued, facts.known = catalog.Lookup(typ)
	if typ == kube.HelmRelease {
		facts.catalogued, facts.known = []catalog.Field{{Input: "name"}}, true
	}
	for _, input := range e.options.Autonamed[typ] {
		facts.catalogued = append(slices.Clip(facts.catalogued), catalog.Field{Input: input})
	}
	return facts
}

func (facts *typeFacts) learnFrom(r *snapshot.Resource) {
	for _, listed := range r.Inputs.Get(snapshot.Defaults).Elements() {
		key := listed.Text()
		if slices.Contains(facts.siblings, key) {
			continue
		}
		if value := r.Inputs.Get(key); value.IsString() && value.Raw == r.Outputs.Get(key).Raw &&
			autoname.Generated(r.Parts.Name, value.Text(), catalog.Hex) {
			facts.siblings = append(facts.siblings, key)
		}
	}
}

func (e *evidence) autonamesOf(r *snapshot.Resource, facts *typeFacts) []*nameField {
	family, regenerated := familyOf(r), e.options.Regenerated[string(r.URN)]
	if family == kubernetes {
		return kubernetesAutoname(r, slices.Contains(regenerated, "metadata.name"))
	}
	var found []*nameField
	recorded := r.Outputs.Get(snapshot.InputsCopy).Reveal()
	var diverged []string
	if !facts.known {
		diverged = divergedDefaults(r)
	}
	consider := func(field catalog.Field, catalogued bool) {
		previewed := slices.Contains(regenerated, field.Input)
		known := slices.ContainsFunc(found, func(a *nameField) bool { return a.field.Input == field.Input })
		if known || intact(r, field.Input) || disabled(r, field) && !previewed {
			return
		}
		a := &nameField{
			resource: r, family: family, field: field, input: r.Inputs.Get(field.Input), catalogued: catalogued,
			sibling: slices.Contains(facts.siblings, field.Input), previewed: previewed,
			defaulted: !catalogued && slices.Contains(diverged, field.Input),
		}
		a.readName(recorded)
		found = append(found, a)
	}
	for _, field := range facts.catalogued {
		consider(field, true)
	}
	for _, input := range slices.Concat(facts.siblings, regenerated, diverged) {
		consider(catalog.Field{Input: input}, false)
	}
	shaped := func(key string, v property.Value) bool {
		return autoname.IsNameKey(key) && autoname.Generated(r.Parts.Name, v.Reveal().Text(), catalog.Hex)
	}
	for key, value := range recorded.Members() {
		if !r.Inputs.Get(key).IsSet() && shaped(key, value) {
			consider(catalog.Field{Input: key}, false)
		}
	}
	if !facts.known && family != azureNative && !slices.Contains(selfNaming, r.Package()) {
		for key, value := range r.Outputs.Members() {
			if shaped(key, value) {
				consider(catalog.Field{Input: key}, false)
			}
		}
	}
	return found
}

// divergedDefaults returns the inputs that the provider filled in with one generated name, where the output
// has another.
func divergedDefaults(r *snapshot.Resource) []string {
	var keys []string
	for _, listed := range r.Inputs.Get(snapshot.Defaults).Elements() {
		key := listed.Text()
		input, output := r.Inputs.Get(key), r.Outputs.Get(key)
		if input.Raw != output.Raw && autoname.Generated(r.Parts.Name, input.Text(), catalog.Hex) &&
			autoname.Generated(r.Parts.Name, output.Text(), catalog.Hex) {
			keys = append(keys, key)
		}
	}
	return keys
}

// selfNaming packages put names of their own making in outputs, and never read them back from inputs.
var selfNaming = []string{"pulumi", "pulumi-nodejs", "pulumi-python", "random", "command"}

// intact reports whether an input equals its output and needs no listing, which leaves nothing to look into.
func intact(r *snapshot.Resource, input string) bool {
	value, defaults := r.Inputs.Get(input), r.Inputs.Get(snapshot.Defaults)
	return value.IsSet() && value.Raw == r.Outputs.Get(input).Raw && (!defaults.Exists() || strings.Contains(defaults.Raw, `"`+input+`"`))
}

func disabled(r *snapshot.Resource, field catalog.Field) bool {
	set := func(input string) bool { return !r.Inputs.Get(input).IsEmpty() }
	return set(field.Input+"Prefix") || slices.ContainsFunc(field.DisabledBy, set)
}

func (a *nameField) generated(name string) bool {
	logical := a.resource.Parts.Name
	if a.family == kubernetes {
		return autoname.GeneratedByKubernetes(logical, name)
	}
	return autoname.Generated(logical, name, a.field.Shape) ||
		a.family == googleNative && autoname.Generated(logical, autoname.LastSegment(name), a.field.Shape)
}

// holdsGenerated reports whether the input is a name that the provider generated.
func (a *nameField) holdsGenerated() bool {
	if a.previewed || a.defaulted {
		return true
	}
	// Anyone can write a UUID or a short suffix, so those do not show who chose the name.
	stored := a.input.Reveal().Text()
	distinctive := a.field.Shape == catalog.Letters || a.family == kubernetes ||
		autoname.Generated(a.resource.Parts.Name, autoname.LastSegment(stored), catalog.Hex)
	return (a.catalogued || a.sibling || a.field.Input == "name") && a.field.Shape != catalog.Plain && distinctive && a.generated(stored)
}

// judge decides whether an absent input was lost, and whether the evidence for that is strong.
func (e *evidence) judge(a *nameField) (strong, lost bool) {
	r := a.resource
	logical := r.Parts.Name
	switch {
	case !a.output.Exists():
		return false, false
	case a.previewed, a.annotated:
		return true, true
	case strings.EqualFold(a.name, logical), a.field.Shape == catalog.Plain && (!a.shaped || a.family != azureNative):
		return false, false // the provider would make the same name again
	case e.namesAnother(a):
		return false, false
	case a.catalogued && a.shaped && e.autonamedInThisVersion(a):
		return true, true
	case a.repeatsAnotherField():
		return false, false
	case a.shaped && (a.recorded || a.sibling):
		return true, true
	case r.Outputs.Get(snapshot.InputsCopy).Reveal().IsObject() && !a.recorded && !a.catalogued:
		return false, false // it never was an input
	case a.catalogued || a.sibling:
		return false, a.shaped && a.field.Since+a.field.Until == 0 || e.autonamedInThisVersion(a)
	}
	return a.field.Input == "name" && autoname.Exact(logical, a.name) && !catalog.Covers(r.Package()), a.shaped
}

// autonamedInThisVersion covers the fields that only some major versions autoname.
func (e *evidence) autonamedInThisVersion(a *nameField) bool {
	if a.field.Since == 0 && a.field.Until == 0 {
		return true
	}
	text, _, _ := strings.Cut(e.providerVersion(a.resource), ".")
	major, err := strconv.Atoi(text)
	if err != nil {
		return a.shaped
	}
	return major >= a.field.Since && (a.field.Until == 0 || major <= a.field.Until)
}

// repeatsAnotherField reports whether the name is only a copy of an input, or of the output that is the real name.
func (a *nameField) repeatsAnotherField() bool {
	if a.name == "" {
		return false
	}
	for key, value := range a.resource.Inputs.Members() {
		if text := value.Text(); key != a.field.Input && text != "" && sameName(text, a.name) {
			return true
		}
	}
	return a.field.Input != "name" && !a.catalogued && !a.sibling && !a.recorded && a.resource.Outputs.Get("name").Text() == a.name
}

// namesAnother reports whether the name belongs to another resource. A catalogued field is only
// doubted for a resource that this one links to; any other is for any resource before it.
func (e *evidence) namesAnother(a *nameField) bool {
	if a.name == "" {
		return false
	}
	r := a.resource
	for i := range r.Links {
		if other := r.Links[i].Target; other != nil && other.URN != r.URN && !other.IsProvider() && slices.Contains(namesOf(other), a.name) {
			return true
		}
	}
	if a.catalogued || a.sibling {
		return false
	}
	owner := e.owners()[a.name]
	return owner != nil && owner.URN != r.URN
}

// namesOf returns the texts by which other resources may refer to r.
func namesOf(r *snapshot.Resource) []string {
	if !r.Custom {
		return nil
	}
	return []string{r.ID, r.Outputs.Get("name").Text(), r.Outputs.Get("bucket").Text(), r.Outputs.Get("metadata", "name").Text()}
}

// findOwners maps each name to the resource that generated it if the state says so, else to the first that has it.
func (e *evidence) findOwners() map[string]*snapshot.Resource {
	owners := map[string]*snapshot.Resource{}
	for _, r := range slices.Backward(e.Resources) {
		for _, name := range namesOf(r) {
			owners[name] = r
		}
	}
	for _, r := range e.Resources {
		for _, key := range r.Inputs.Get(snapshot.Defaults).Texts() {
			if autoname.IsNameKey(key) {
				owners[r.Inputs.Get(key).Text()] = r
			}
		}
	}
	return owners
}
