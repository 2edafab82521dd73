package autoname

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// Hints are evidence that a state does not hold. The zero value is fine.
type Hints struct {
	Autonamed   map[string][]string // by type, the inputs that a provider outside the catalog autonames
	Regenerated map[string][]string // by URN, the inputs for which a preview generates a new name, as by Key
}

// Find returns the inputs of a state that may be generated names, each with its verdict, in the state's order.
// It leaves out most of those that are plainly intact.
//
// It first learns which inputs each type autonames, from the catalog, the hints and the type's healthy resources.
// Then it looks at those inputs in each resource. In a type that the catalog does not know, it also looks at any
// output that has the shape of a generated name.
func Find(s *snapshot.Snapshot, hints Hints) []*Name {
	f := &finder{Snapshot: s, hints: hints, uses: map[use]*typeFacts{}, kinds: map[kind]*typeFacts{}}
	facts := make([]*typeFacts, len(s.Resources))
	for i, r := range s.Resources {
		if hasLiveObject(r) {
			facts[i] = f.factsOf(r)
			facts[i].learnFrom(r)
		}
	}
	var names []*Name
	for i, r := range s.Resources {
		if facts[i] != nil {
			names = append(names, f.namesIn(r, facts[i])...)
		}
	}
	for _, name := range names {
		name.Verdict = judge(name)
	}
	return names
}

// A finder is the state that Find reads.
type finder struct {
	*snapshot.Snapshot
	hints  Hints
	kinds  map[kind]*typeFacts
	uses   map[use]*typeFacts            // the same facts, found without reading the provider's entry again
	owners map[string]*snapshot.Resource // nil until ownerOf needs it
}

// A kind is a type within a family. A wrapped provider and Pulumi's own can have the same token for a type.
type kind struct {
	typ    string
	family family
}

// A use is a type under one provider.
type use struct {
	typ      string
	provider *snapshot.Resource
}

// hasLiveObject reports whether a program can ask a provider to keep the entry's object.
func hasLiveObject(r *snapshot.Resource) bool {
	return r.IsManaged() && !r.Delete && r.Parts.Type != ""
}

// typeFacts is what is known about the autonamed inputs of one type.
type typeFacts struct {
	family     family
	known      bool // to the catalog, which then also says what is not autonamed
	catalogued []catalog.Field
	siblings   []string // the inputs that are autonamed in a healthy resource of the type
}

func (f *finder) factsOf(r *snapshot.Resource) *typeFacts {
	u := use{r.Type, providerOf(r)}
	if facts := f.uses[u]; facts != nil {
		return facts
	}
	k := kind{r.Type, familyOf(r)}
	if f.kinds[k] == nil {
		f.kinds[k] = f.lookUp(k)
	}
	f.uses[u] = f.kinds[k]
	return f.kinds[k]
}

func (f *finder) lookUp(k kind) *typeFacts {
	facts := &typeFacts{family: k.family}
	if k.family != wrapped {
		facts.catalogued, facts.known = catalog.Lookup(k.typ)
	}
	if k.family == helm {
		facts.catalogued, facts.known = []catalog.Field{{Input: "name"}}, true
	}
	for _, input := range f.hints.Autonamed[k.typ] {
		facts.catalogued = append(slices.Clip(facts.catalogued), catalog.Field{Input: input})
	}
	return facts
}

func (facts *typeFacts) learnFrom(r *snapshot.Resource) {
	if facts.family == wrapped {
		// Whoever chose this name, it shows that the type has the input.
		if r.Inputs.Get(wrappedName).Reveal().IsString() && facts.siblings == nil {
			facts.siblings = []string{wrappedName}
		}
		return
	}
	for _, listed := range r.Inputs.Get(snapshot.Defaults).Elements() {
		key := listed.Text()
		if slices.Contains(facts.siblings, key) {
			continue
		}
		value := r.Inputs.Get(key)
		if value.IsString() && value.Raw == r.Outputs.Get(key).Raw && hasHexSuffix(r, value) {
			facts.siblings = append(facts.siblings, key)
		}
	}
}

func hasHexSuffix(r *snapshot.Resource, value property.Value) bool {
	return Generated(r.Parts.Name, value.Text(), catalog.Hex)
}

// candidates collects the inputs of one resource that may be generated names.
type candidates struct {
	resource    *snapshot.Resource
	family      family
	inputsCopy  property.Value // outputs.__inputs, revealed
	siblings    []string
	regenerated []string
	diverged    []string
	found       []*Name
}

func (f *finder) namesIn(r *snapshot.Resource, facts *typeFacts) []*Name {
	family, regenerated := facts.family, f.hints.Regenerated[string(r.URN)]
	if family == kubernetes {
		return f.kubernetesName(r, slices.Contains(regenerated, "metadata.name"))
	}
	c := candidates{
		resource:    r,
		family:      family,
		inputsCopy:  r.Outputs.Get(snapshot.InputsCopy).Reveal(),
		siblings:    facts.siblings,
		regenerated: regenerated,
	}
	if !facts.known && family != wrapped {
		c.diverged = divergedDefaults(r)
	}
	for _, field := range facts.catalogued {
		f.consider(&c, field, true)
	}
	for _, input := range slices.Concat(c.siblings, c.regenerated, c.diverged) {
		f.consider(&c, catalog.Field{Input: input}, false)
	}
	for key, value := range c.inputsCopy.Members() {
		if !r.Inputs.Get(key).IsSet() && looksLikeName(r, key, value) {
			f.consider(&c, catalog.Field{Input: key}, false)
		}
	}
	for _, input := range namesByShape(r, facts) {
		f.consider(&c, catalog.Field{Input: input}, false)
	}
	return c.found
}

// namesByShape returns the keys of the outputs that look like generated names, where no catalog says which are.
func namesByShape(r *snapshot.Resource, facts *typeFacts) []string {
	switch {
	case facts.family == wrapped && r.Outputs.Get(wrappedName).IsSet():
		return []string{wrappedName}
	case facts.family == wrapped:
		return nil
	case facts.known, facts.family == azureNative, slices.Contains(selfNaming, r.Package()):
		return nil
	}
	var keys []string
	for key, value := range r.Outputs.Members() {
		if looksLikeName(r, key, value) {
			keys = append(keys, key)
		}
	}
	return keys
}

func looksLikeName(r *snapshot.Resource, key string, value property.Value) bool {
	return IsNameKey(key) && hasHexSuffix(r, value.Reveal())
}

// consider adds an input to the candidates, unless it is there already, is intact or is not autonamed here.
func (f *finder) consider(c *candidates, field catalog.Field, catalogued bool) {
	r, key := c.resource, field.Input
	if slices.ContainsFunc(c.found, func(n *Name) bool { return n.Key() == key }) || isIntact(r, key) {
		return
	}
	previewed := slices.Contains(c.regenerated, key)
	if isDisabled(r, field) && !previewed {
		return
	}
	name := &Name{
		Resource: r, Input: r.Inputs.Get(key), state: f, family: c.family, field: field,
		catalogued: catalogued,
		sibling:    slices.Contains(c.siblings, key),
		defaulted:  !catalogued && slices.Contains(c.diverged, key),
		previewed:  previewed,
	}
	name.readOutput(c.inputsCopy)
	c.found = append(c.found, name)
}

// divergedDefaults returns the inputs that the provider filled in with one generated name, where the output
// has another.
func divergedDefaults(r *snapshot.Resource) []string {
	var keys []string
	for _, listed := range r.Inputs.Get(snapshot.Defaults).Elements() {
		key := listed.Text()
		input, output := r.Inputs.Get(key), r.Outputs.Get(key)
		if input.Raw != output.Raw && hasHexSuffix(r, input) && hasHexSuffix(r, output) {
			keys = append(keys, key)
		}
	}
	return keys
}

// isIntact reports whether an input equals its output and needs no mark, which leaves nothing to judge.
// It runs for every resource, so it searches the text of __defaults and does not decode it.
func isIntact(r *snapshot.Resource, input string) bool {
	value := r.Inputs.Get(input)
	if !value.IsSet() || value.Raw != r.Outputs.Get(input).Raw || lacksGoogleMarker(r) {
		return false
	}
	defaults := r.Inputs.Get(snapshot.Defaults)
	return !defaults.Exists() || strings.Contains(defaults.Raw, `"`+input+`"`)
}

// isDisabled reports whether another input turns autonaming off.
func isDisabled(r *snapshot.Resource, field catalog.Field) bool {
	isSet := func(input string) bool { return !r.Inputs.Get(input).IsEmpty() }
	return hasPrefixInput(r, field.Input) || slices.ContainsFunc(field.DisabledBy, isSet)
}

// kubernetesName returns the one name of a Kubernetes object, or none if the provider cannot have generated it.
func (f *finder) kubernetesName(r *snapshot.Resource, previewed bool) []*Name {
	metadata, live := r.Inputs.Get("metadata"), r.Outputs.Get("metadata")
	copied := r.Outputs.Get(snapshot.InputsCopy).Reveal().Get("metadata")
	namedByServer := hasGenerateName(metadata) || hasGenerateName(copied) && !copied.Get("name").IsSet()
	if !isEditableObject(metadata) || namedByServer || strings.HasSuffix(r.Type, "Patch") {
		return nil
	}
	name := &Name{
		Resource: r, Input: metadata.Get("name"), state: f, family: kubernetes, field: catalog.Field{Input: "metadata"},
		catalogued: true,
		recorded:   IsAnnotated(copied),
		annotated:  IsAnnotated(copied) || IsAnnotated(live),
		previewed:  previewed,
	}
	if live.IsSecret() { // the ID is NAMESPACE/NAME, or NAME
		name.setOutput(textValue(r.ID[strings.IndexByte(r.ID, '/')+1:]))
	} else {
		name.setOutput(live.Get("name"))
	}
	return []*Name{name}
}

// NamesOf returns the texts by which other resources may refer to r. Some may be empty.
func NamesOf(r *snapshot.Resource) []string {
	if !r.Custom {
		return nil
	}
	return new(namesOf(r))[:]
}

func namesOf(r *snapshot.Resource) [4]string {
	return [...]string{
		r.ID, r.Outputs.Get("name").Text(), r.Outputs.Get("bucket").Text(), r.Outputs.Get("metadata", "name").Text(),
	}
}

// hasName reports whether NamesOf has the text, and allocates nothing.
func hasName(r *snapshot.Resource, text string) bool {
	names := namesOf(r)
	return r.Custom && slices.Contains(names[:], text)
}

// ownerOf returns the resource that generated a name if the state says so, else the first that has it, or nil.
func (f *finder) ownerOf(name string) *snapshot.Resource {
	if f.owners == nil {
		f.owners = findOwners(f.Resources)
	}
	return f.owners[name]
}

func findOwners(resources []*snapshot.Resource) map[string]*snapshot.Resource {
	owners := map[string]*snapshot.Resource{}
	for _, r := range slices.Backward(resources) {
		for _, name := range NamesOf(r) {
			owners[name] = r
		}
	}
	for _, r := range resources {
		for _, key := range r.Inputs.Get(snapshot.Defaults).Texts() {
			if IsNameKey(key) {
				owners[r.Inputs.Get(key).Text()] = r
			}
		}
	}
	return owners
}
