package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// This file reads the inputs by which candidates are compared.

// An input is one that the program chose: not a default, and not a generated name.
type input struct {
	path  property.Path // a key, or a key of a Kubernetes object's metadata
	key   string        // the path as text
	value property.Value
	text  string // the same for equal values
	// named are the other candidates whose generated names the value holds.
	named []*candidate
	// sources are the resources that the value is computed from, where the preview or the state says so.
	sources []snapshot.URN
}

// isOpen reports whether the preview does not know all of a new value. A reference to a new resource has no ID yet.
func (in input) isOpen() bool {
	return in.value.HoldsUnknown() || strings.Contains(in.value.Raw, sig.ResourceReference)
}

func (p *pairing) namesOn(c *candidate) nameIndex {
	if c.isNew() {
		return p.newNames
	}
	return p.oldNames
}

// readInputs fills in the inputs and the generated names of each candidate.
func (p *pairing) readInputs() {
	p.oldNames, p.newNames = newNameIndex(), newNameIndex()
	if !p.Form.HasValues() {
		return
	}
	// A name belongs to the first resource that has it, in the order of the program. Deletes come in the reverse order.
	for _, c := range p.candidates {
		if c.isNew() {
			p.readInputsOf(c)
		}
	}
	for _, c := range slices.Backward(p.candidates) {
		if !c.isNew() {
			p.readInputsOf(c)
		}
	}
	for _, c := range p.candidates {
		for i, in := range c.inputs {
			for m := range p.namesOn(c).mentions(in.text) {
				if m.owner != c {
					c.inputs[i].named = append(c.inputs[i].named, m.owner)
				}
			}
		}
	}
}

func (p *pairing) readInputsOf(c *candidate) {
	p.namesOn(c).add(string(c.URN), c)
	defaults := c.shown.Inputs.Get(snapshot.Defaults).Texts()
	sources := map[string][]snapshot.URN{}
	for _, link := range c.entry.Links {
		if link.Kind == snapshot.PropertyLink {
			sources[link.Key] = append(sources[link.Key], link.URN)
		}
	}
	for _, in := range inputsOf(c.shown) {
		isDefault := slices.Contains(defaults, in.key)
		if c.hasGeneratedName(in, isDefault) && p.namesOn(c).add(in.value.Text(), c) {
			c.generated = append(c.generated, in.value.Text())
			continue
		}
		// A text does not say which inputs are defaults, so there they count on both sides.
		if !isDefault || p.Form.IsText() {
			in.text, in.sources = comparableText(in.value), sources[in.path[0].Key]
			c.inputs = append(c.inputs, in)
		}
	}
}

// inputsOf returns the inputs of an entry in the order of their keys, with only their paths and values.
func inputsOf(r *snapshot.Resource) []input {
	var inputs []input
	add := func(value property.Value, keys ...string) {
		if value.IsSet() {
			inputs = append(inputs, input{path: property.Keys(keys...), key: strings.Join(keys, "."), value: value})
		}
	}
	for key, value := range r.Inputs.Members() {
		switch {
		case isInternal(key):
		case key == "metadata" && value.IsObject() && !value.IsSecret():
			for name, part := range value.Members() {
				add(part, key, name)
			}
		default:
			add(value, key)
		}
	}
	slices.SortFunc(inputs, func(a, b input) int { return cmp.Compare(a.key, b.key) })
	return inputs
}

// comparableText takes secrets that cannot be read as equal.
func comparableText(v property.Value) string {
	if isMasked(v) && !v.Plaintext().Exists() {
		return property.Masked
	}
	return v.Canonical()
}

// hasGeneratedName reports whether an input is the resource's own name, and the provider made it up.
func (c *candidate) hasGeneratedName(in input, isDefault bool) bool {
	name := in.value.Text()
	if in.key == "metadata.name" {
		return autoname.IsAnnotated(c.shown.Inputs.Get("metadata"))
	}
	if name == "" || in.value.IsUnknown() || isMasked(in.value) {
		return false
	}
	isOwn := autoname.IsOwnName(c.shown, in.path)
	switch {
	case !autoname.CanGenerate(c.shown, in.path) && (!isDefault || !autoname.IsNameKey(in.key)):
		return false
	case isDefault && isOwn:
		return true
	case c.entry.Entry.Get("propertyDependencies", in.key).Exists(): // the program sets it
		return false
	}
	// After an earlier rename, the old name is made from a logical name that is long gone.
	wasGenerated := isOwn && !c.isNew() && autoname.Stem(name) != ""
	return wasGenerated || c.hasGeneratedShape(in.key, name)
}

func (c *candidate) hasGeneratedShape(key, name string) bool {
	fields, _ := catalog.Lookup(c.shown.Type)
	fits := func(f catalog.Field) bool { return f.Input == key && autoname.Generated(c.URN.Name(), name, f.Shape) }
	return autoname.Generated(c.URN.Name(), name, catalog.Hex) || slices.ContainsFunc(fields, fits)
}

// input returns the input with a key, or the zero input.
func (c *candidate) input(key string) input {
	byKey := func(in input, key string) int { return cmp.Compare(in.key, key) }
	at, found := slices.BinarySearchFunc(c.inputs, key, byKey)
	if !found {
		return input{}
	}
	return c.inputs[at]
}

// withTokens returns a text of a candidate's inputs with a token in the place of each generated name.
func (p *pairing) withTokens(c *candidate, text string) string {
	return p.namesOn(c).replace(text, func(owner *candidate) string {
		if owner == c {
			return "\x00self\x00"
		}
		return "\x00" + p.token(owner.URN) + "\x00"
	})
}

// isEqual reports whether an input has the same value on both sides, but for the generated names of resources that
// are paired, and for the parts that the preview does not know.
func (p *pairing) isEqual(old, next *candidate, key string) bool {
	was, is := old.input(key), next.input(key)
	if was.text == is.text {
		return true
	}
	return !slices.ContainsFunc(property.Compare(nil, was.value, is.value), func(d property.Difference) bool {
		isMissingID := is.isOpen() && len(d.Path) > 0 && d.Path[len(d.Path)-1].Key == "id" && d.New.IsEmpty()
		if d.Old.Exists() && (d.New.IsUnknown() || isMissingID) {
			return false
		}
		return p.withTokens(old, comparableText(d.Old)) != p.withTokens(next, comparableText(d.New))
	})
}

// changedInputs returns the paths of the inputs that the program gives other values under the new URN.
func (p *pairing) changedInputs(old, next *candidate) []property.Path {
	var paths []property.Path
	for _, in := range old.inputs {
		if !p.isEqual(old, next, in.key) {
			paths = append(paths, in.path)
		}
	}
	for _, in := range next.inputs {
		if old.input(in.key).key == "" {
			paths = append(paths, in.path)
		}
	}
	return paths
}

// providerToken returns a text that is equal for two resources whose providers stand for each other.
func (p *pairing) providerToken(c *candidate) string { return p.token(p.providerOf(c)) }

// providerOf returns the URN of a candidate's provider, or "" if that does not tell it from others.
func (p *pairing) providerOf(c *candidate) snapshot.URN {
	urn, _, _ := snapshot.SplitReference(c.shown.Provider)
	if c.isComponent || !p.Form.HasValues() || urn == "" || isDefaultProvider(urn) {
		return ""
	}
	return urn
}

// showsSources reports whether the preview says, of both sides, where inputs come from.
func (p *pairing) showsSources() bool { return p.Form == preview.Digest }
