// Package mask renders values from a state for people. Every value and ID in any output comes through it,
// so that no secret or credential is printed, even where the state holds it unencrypted.
package mask

import (
	"cmp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// Hidden stands for a value that is not marked secret but may well be one.
const Hidden = "[hidden]"

// width is about how much of a value is shown.
const width = 160

// A Masker knows the secrets of some states. It is safe for concurrent use.
type Masker struct {
	plaintexts, quotables    func() *textSet
	secretsOf, labelledPaths func(*snapshot.Resource) pathSet
}

// New returns a masker for values from the given states. Nil states are passed over.
func New(states ...*snapshot.Snapshot) *Masker { return NewWith(nil, states...) }

// NewWith is New for values that may also come from entries of no state, such as a preview's.
func NewWith(others []*snapshot.Resource, states ...*snapshot.Snapshot) *Masker {
	lists := [][]*snapshot.Resource{others}
	for _, s := range states {
		if s != nil {
			lists = append(lists, s.All)
		}
	}
	entries := func(yield func(*snapshot.Resource) bool) {
		for _, list := range lists {
			for _, r := range list {
				if r != nil && !yield(r) {
					return
				}
			}
		}
	}
	m := &Masker{secretsOf: remember(secretPaths), labelledPaths: remember(labelledPaths)}
	m.plaintexts = sync.OnceValue(func() *textSet { return collectPlaintexts(entries) })
	m.quotables = sync.OnceValue(func() *textSet { return collectQuotables(entries, m.plaintexts()) })
	return m
}

// Value renders the value at a path in a resource as one short line. The holders are the entries that
// the path is in, such as the old and the new one: what is secret in any of them is masked.
func (m *Masker) Value(path property.Path, v property.Value, holders ...*snapshot.Resource) string {
	w := writer{Masker: m}
	for _, r := range holders {
		if r != nil {
			w.holders = append(w.holders, r)
		}
	}
	w.write(path, v, false)
	text := w.out.String()
	if len(text) <= width {
		return text
	}
	end := width
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}

// Path renders a path in a resource, such as inputs.tags.team. A map's key can be a secret too.
func (m *Masker) Path(path property.Path) string {
	if len(path) == 0 {
		return ""
	}
	return path[:1].Join(m.maskKeys(path[1:])).String()
}

// PropertyPath is Path for one that starts below inputs or outputs, such as tags.team.
func (m *Masker) PropertyPath(path property.Path) string { return m.maskKeys(path).String() }

func (m *Masker) maskKeys(path property.Path) property.Path {
	masked := slices.Clone(path)
	for i, step := range path {
		if !step.IsIndex {
			masked[i].Key = m.key(step.Key, i == 0)
		}
	}
	return masked
}

// key returns an object's key or its mask. The name of a property comes from a schema: to mask "password" because
// that is also someone's password would give it away.
func (m *Masker) key(key string, isProperty bool) string {
	if isProperty && consistsOf(key, isLetter) {
		return key
	}
	return cmp.Or(m.standInForText(key), key)
}

// standInForText returns the mask for a text that holds a known secret or a credential, and otherwise "".
func (m *Masker) standInForText(text string) string {
	switch {
	case m.plaintexts().occursIn(text):
		return property.Masked
	case len(decoding(findCredentials)(text)) > 0:
		return Hidden
	}
	return ""
}

// ID returns a resource's ID, or a mask if that would give a secret away: an ID is often the name.
func (m *Masker) ID(r *snapshot.Resource) string {
	if r.ID != "" && (m.hasSecretID(r) || m.plaintexts().occursIn(r.ID) || HoldsCredential(r.ID)) {
		return property.Masked
	}
	return r.ID
}

// IsSecret reports whether the property at a path below inputs or outputs is secret anywhere in the resource.
func (m *Masker) IsSecret(r *snapshot.Resource, path property.Path) bool {
	return m.secretsOf(r).covers(propertyPath(path))
}

func (m *Masker) hasSecretID(r *snapshot.Resource) bool {
	if isGeneratedSecret(r) {
		return r.ID != "none" // which the provider gives them all, unless an import left the value there
	}
	secret := m.secretsOf(r)
	if len(secret) == 0 {
		return false
	}
	fields, _ := catalog.Lookup(r.Type)
	for _, field := range fields {
		if secret[field.Input] {
			return true
		}
	}
	hasSecretMetadata := secret["metadata.name"] || secret["metadata"] && r.Package() == "kubernetes"
	return secret["id"] || secret["name"] || secret["result"] || hasSecretMetadata
}
