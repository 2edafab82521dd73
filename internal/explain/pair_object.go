package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// This file finds the deletes and creates that are one object in the cloud, as the new resource has the old one's name.

// scopeKeys are inputs that say within what a name is unique, beside those of identity.IsPlaceKey.
var scopeKeys = []string{
	"metadata.namespace", "vpcId", "resourceGroupName", "zoneName", "type", "role", "user", "group",
}

// objectName returns the input that names a candidate's object, or the zero input if its value is not shown.
func (c *candidate) objectName() input {
	if c.nameInput == nil {
		c.nameInput = new(c.findObjectName())
	}
	return *c.nameInput
}

func (c *candidate) findObjectName() input {
	var found input
	if c.isComponent || c.entry.IsProvider() || c.entry.External {
		return found
	}
	for _, in := range inputsOf(c.shown) {
		isShown := in.value.Text() != "" && !in.value.IsUnknown() && !isMasked(in.value)
		isBetter := found.key == "" || found.key == "name"
		if isShown && isBetter && c.isNamedBy(in) {
			found = in
		}
	}
	return found
}

// isNamedBy reports whether an input is the object's own name. For a type that the catalog lacks, a key such as
// queueName is one if it begins like the type.
func (c *candidate) isNamedBy(in input) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(in.key, "Name"), "Identifier")
	repeatsType := stem != in.key && stem != "" && strings.HasSuffix(c.kind, ":"+strings.ToLower(stem))
	return repeatsType || autoname.IsOwnName(c.shown, in.path)
}

// scopeOf returns the keys of the inputs that say where an object is: within which parent, zone or namespace.
// An ID that is made of several inputs shows which they are.
func (c *candidate) scopeOf(name input) []string {
	rest := strings.Replace(c.entry.ID, name.value.Text(), "", 1)
	var keys []string
	for _, in := range c.inputs {
		isListed := identity.IsPlaceKey(in.key) || slices.Contains(scopeKeys, in.key)
		if in.key != name.key && (isListed || holdsAsWord(rest, in.value.Text())) {
			keys = append(keys, in.key)
		}
	}
	return keys
}

// holdsAsWord reports whether a text has a part that has letters or digits, with none directly around it.
func holdsAsWord(text, part string) bool {
	words := func(text string) string {
		isPunctuation := func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), isPunctuation), " ") + " "
	}
	return len(part) <= len(text) && strings.TrimSpace(words(part)) != "" && strings.Contains(words(text), words(part))
}

// pairFixedNames pairs resources that have one name in one place, whatever their other inputs.
func (p *pairing) pairFixedNames() {
	var named []*candidate
	names, scopes := map[*candidate]input{}, map[string]map[string]bool{}
	for _, c := range p.singles() {
		name := c.objectName()
		if name.key == "" || !p.Form.HasValues() {
			continue
		}
		named, names[c] = append(named, c), name
		if scopes[c.kind] == nil {
			scopes[c.kind] = map[string]bool{}
		}
		for _, key := range c.scopeOf(name) {
			scopes[c.kind][key] = true
		}
	}
	address := func(c *candidate) string {
		parts := []string{c.kind, p.providerToken(c), names[c].value.Text()}
		for _, in := range c.inputs {
			if scopes[c.kind][in.key] {
				parts = append(parts, in.key, in.text)
			}
		}
		return strings.Join(parts, "\x00")
	}
	for _, group := range groupBy(named, address) {
		if old, next, ok := asPair(group); ok {
			p.link(old, next)
		}
	}
}

// sharedObject reports whether the create of a pair is for the very object that its delete removes.
// It returns the input that names the object, if one does.
func (p *pairing) sharedObject(old *candidate) (name input, isShared bool) {
	next := old.partner
	if old.isComponent || !identity.Owns(old.entry) || !p.Form.HasValues() || !p.haveOneProvider(old, next) {
		return input{}, false
	}
	stays := func(key string) bool { return old.input(key).text == next.input(key).text }
	changes := func(key string) bool { return !stays(key) }
	if name = old.objectName(); name.key != "" {
		isKept := property.Equal(name.value, next.objectName().value)
		scope := slices.Concat(old.scopeOf(name), next.scopeOf(name))
		return name, isKept && old.isKnownBy(name.value.Text()) && !slices.ContainsFunc(scope, changes)
	}
	// A policy has the ID of the bucket that it is for, and an attachment is no more than its two ends.
	isPartOfAnother := slices.ContainsFunc(old.inputs, func(in input) bool {
		return in.value.Text() == old.entry.ID && stays(in.key)
	})
	isKept := isPartOfAnother && !slices.ContainsFunc(old.scopeOf(input{}), changes)
	return input{}, isKept || identity.SameRelation(old.entry, next.entry)
}

// isKnownBy reports whether a name identifies an object. Some clouds let any number of objects have one name.
func (c *candidate) isKnownBy(name string) bool {
	return holdsAsWord(c.entry.ID, name) || holdsAsWord(c.entry.Outputs.Get("arn").Text(), name)
}

// haveOneProvider reports whether two candidates are in one account and region, as far as the preview shows.
// A provider that keeps its URN only gets a new ID when it is replaced.
func (p *pairing) haveOneProvider(old, next *candidate) bool {
	was, oldID, _ := snapshot.SplitReference(old.shown.Provider)
	is, newID, _ := snapshot.SplitReference(next.shown.Provider)
	if was == is {
		return oldID == newID
	}
	return p.providerToken(old) == p.providerToken(next) || p.haveEqualSettings(old, next)
}
