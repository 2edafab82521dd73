// Package mask renders values from a state for people. Every value and ID in any output comes through it,
// so that no secret or credential is printed, even where the state holds it unencrypted.
//
// A value is first given a class (classify.go), and then rendered (render.go): as itself if it is plain, and
// otherwise as the stand-in for its class. Free text cannot be hidden whole, so finders return the spans of it
// that are secret, and only those are replaced (message.go). Both look below escapes and base64 (encodings.go).
package mask

import (
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Hidden stands for a value that is not marked secret but may well be one.
const Hidden = "[hidden]"

// width is about how much of a value is shown.
const width = 160

// A Masker knows the secrets of some states. It is safe for concurrent use.
type Masker struct {
	states []*snapshot.Snapshot

	// Each of these is worked out when it is first needed.
	plaintexts    func() *textSet // the secrets that the states show
	quotables     func() *textSet // what else to hide in a message
	secretsOf     func(*snapshot.Resource) pathSet
	labelledPaths func(*snapshot.Resource) pathSet
}

// New returns a masker for values from the given states. Nil states are passed over.
func New(states ...*snapshot.Snapshot) *Masker { return newMasker(nil, states) }

// With returns a masker for the same states and for entries of none, such as a preview's. m may be nil.
// A credential in the inputs of those entries counts as a secret, so that its copies are masked too.
func (m *Masker) With(others []*snapshot.Resource) *Masker {
	if m == nil {
		return newMasker(others, nil)
	}
	return newMasker(others, m.states)
}

func newMasker(others []*snapshot.Resource, states []*snapshot.Snapshot) *Masker {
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
	m := &Masker{states: states, secretsOf: remember(secretPaths), labelledPaths: remember(labelledPaths)}
	m.plaintexts = sync.OnceValue(func() *textSet {
		known := collectPlaintexts(entries)
		for _, r := range others {
			if r != nil {
				addCredentials(known, r.Inputs.Value)
			}
		}
		return known
	})
	m.quotables = sync.OnceValue(func() *textSet { return collectQuotables(entries, m.plaintexts()) })
	return m
}

// Value renders the value at a path in a resource as one short line. The holders are the entries that
// the path is in, such as the old and the new one: what is secret in any of them is masked.
func (m *Masker) Value(path property.Path, v property.Value, holders ...*snapshot.Resource) string {
	w := writer{classifier: classifier{Masker: m}}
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
	if found := m.classOfText(key); found != plain {
		return standIns[found]
	}
	return key
}

// ID returns a resource's ID, or a mask if that would give a secret away: an ID is often the name.
func (m *Masker) ID(r *snapshot.Resource) string {
	if r.ID == "" {
		return ""
	}
	if m.hasSecretID(r) || m.plaintexts().occursIn(r.ID) || HoldsCredential(r.ID) {
		return property.Masked
	}
	return r.ID
}

// QuotedID returns a resource's ID in quotes, or its mask.
func (m *Masker) QuotedID(r *snapshot.Resource) string {
	if id := m.ID(r); id != r.ID {
		return id
	}
	return strconv.Quote(r.ID)
}

// IsSecret reports whether the property at a path below inputs or outputs is secret anywhere in the resource.
func (m *Masker) IsSecret(r *snapshot.Resource, path property.Path) bool {
	return m.secretsOf(r).covers(propertyPath(path))
}
