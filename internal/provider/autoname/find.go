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
	f := &finder{
		Snapshot: s, hints: hints, uses: map[use]*typeFacts{}, kinds: map[kind]*typeFacts{},
		names: map[*snapshot.Resource][]string{}, versions: map[*snapshot.Resource]string{},
	}
	facts := make([]*typeFacts, len(s.Resources))
	for i, r := range s.Resources {
		if hasLiveObject(r) {
			facts[i] = f.factsOf(r)
			facts[i].learnFrom(r)
		}
	}
	var names []*Name
	for i, r := range s.Resources {
		if facts[i] == nil {
			continue
		}
		f.current = entry{Resource: r, state: f}
		for _, name := range f.namesIn(r, facts[i]) {
			name.Verdict = judge(name)
			names = append(names, name)
		}
	}
	return names
}

// A finder is the state that Find reads.
type finder struct {
	*snapshot.Snapshot
	hints    Hints
	kinds    map[kind]*typeFacts
	uses     map[use]*typeFacts            // the same facts, found without reading the provider's entry again
	owners   map[string]*snapshot.Resource // nil until ownerOf needs it
	names    map[*snapshot.Resource][]string
	versions map[*snapshot.Resource]string
	// current is the resource whose names are being found and judged. It is of no use once Find has returned.
	current entry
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

// mostSiblings bounds the inputs that are learnt for a type, as each is looked for in all its resources.
// No known type autonames more than a few.
const mostSiblings = 32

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
		if len(facts.siblings) == mostSiblings || slices.Contains(facts.siblings, key) {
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
	inputsCopy  property.Map // outputs.__inputs, revealed
	mayDiverge  bool         // no catalog says which of its defaults are names
	siblings    []string
	regenerated []string
	defaults    []string // the keys in __defaults, once there is a candidate
	found       []*Name
	isFound     map[string]bool // by key, once there are several
}

func (f *finder) namesIn(r *snapshot.Resource, facts *typeFacts) []*Name {
	family, regenerated := facts.family, f.hints.Regenerated[string(r.URN)]
	if family == kubernetes {
		return f.kubernetesName(r, slices.Contains(regenerated, "metadata.name"))
	}
	c := candidates{
		resource:    r,
		family:      family,
		inputsCopy:  property.MapOf(r.Outputs.Get(snapshot.InputsCopy).Reveal()),
		siblings:    facts.siblings,
		regenerated: regenerated,
	}
	c.mayDiverge = !facts.known && family != wrapped
	for _, field := range facts.catalogued {
		f.consider(&c, field, true)
	}
	for _, input := range slices.Concat(c.siblings, c.regenerated, c.divergedDefaults()) {
		f.consider(&c, catalog.Field{Input: input}, false)
	}
	for key, value := range c.inputsCopy.Value.Members() {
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
	if c.has(key) || f.current.isIntact(key) {
		return
	}
	previewed := slices.Contains(c.regenerated, key)
	if isDisabled(r, field) && !previewed {
		return
	}
	if c.found == nil {
		c.defaults = r.Inputs.Get(snapshot.Defaults).Texts()
	}
	name := &Name{
		defaults: c.defaults, listed: f.current.lists(key),
		Resource: r, Input: r.Inputs.Get(key), state: f, family: c.family, field: field,
		catalogued: catalogued,
		sibling:    slices.Contains(c.siblings, key),
		defaulted:  !catalogued && c.mayDiverge && diverges(r, key) && f.current.lists(key),
		previewed:  previewed,
	}
	name.readOutput(c.inputsCopy)
	c.found = append(c.found, name)
}

func (c *candidates) has(key string) bool {
	if len(c.found) == 0 {
		return false
	}
	if c.isFound == nil {
		c.isFound = map[string]bool{}
	}
	for _, name := range c.found[len(c.isFound):] {
		c.isFound[name.Key()] = true
	}
	return c.isFound[key]
}

// divergedDefaults returns the inputs that the provider filled in, and that diverge.
func (c *candidates) divergedDefaults() []string {
	if !c.mayDiverge {
		return nil
	}
	keys := c.resource.Inputs.Get(snapshot.Defaults).Texts()
	return slices.DeleteFunc(keys, func(key string) bool { return !diverges(c.resource, key) })
}

// diverges reports whether an input has one generated name, and the output another.
func diverges(r *snapshot.Resource, key string) bool {
	input, output := r.Inputs.Get(key), r.Outputs.Get(key)
	return input.Raw != output.Raw && hasHexSuffix(r, input) && hasHexSuffix(r, output)
}

// isIntact reports whether an input equals its output and needs no mark, which leaves nothing to judge.
func (e *entry) isIntact(input string) bool {
	value := e.Inputs.Get(input)
	if !value.IsSet() || value.Raw != e.Outputs.Get(input).Raw || lacksGoogleMarker(e.Resource) {
		return false
	}
	return !e.Inputs.Get(snapshot.Defaults).Exists() || e.lists(input)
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
	return []string{
		r.ID, r.Outputs.Get("name").Text(), r.Outputs.Get("bucket").Text(), r.Outputs.Get("metadata", "name").Text(),
	}
}

// namesOf is NamesOf for an entry that many may link to.
func (f *finder) namesOf(r *snapshot.Resource) []string {
	names, isKnown := f.names[r]
	if !isKnown {
		names = NamesOf(r)
		f.names[r] = names
	}
	return names
}

// versionOf returns the version of a provider, which may be nil.
func (f *finder) versionOf(provider *snapshot.Resource) string {
	version, isKnown := f.versions[provider]
	if !isKnown && provider != nil {
		version = provider.ProviderVersion()
		f.versions[provider] = version
	}
	return version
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
