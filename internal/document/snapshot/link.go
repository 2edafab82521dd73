package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A LinkKind is the field of a resource that holds another's URN.
type LinkKind uint8

// The kinds of link. Those before ViewLink must name an earlier entry.
const (
	noLink LinkKind = iota
	ParentLink
	ProviderLink
	DependencyLink
	PropertyLink
	DeletedWithLink
	ReplaceWithLink
	ViewLink
	AliasLink
)

// Verified reports whether Pulumi refuses a state in which such a link does not name an earlier entry.
func (k LinkKind) Verified() bool { return k < ViewLink }

// Droppable reports whether a verified link can go without changing what its resource is.
func (k LinkKind) Droppable() bool { return k.Verified() && k != ParentLink && k != ProviderLink }

func (k LinkKind) field() field {
	return fields[slices.IndexFunc(fields, func(f field) bool { return f.link == k })]
}

// A Link is one URN in a resource's own fields. Checks, sorting and renaming all work from this one list.
type Link struct {
	URN URN
	// Target is the first entry that the link names, or nil. A provider must match in its ID too.
	Target   *Resource
	Key      string // the input, for a PropertyLink
	Position int32  // in its list
	Offset   int32
	Kind     LinkKind
}

// Path returns where the link is in its resource.
func (l *Link) Path() property.Path {
	f := l.Kind.field()
	switch f.shape {
	case textListMapShape:
		return property.Keys(f.name, l.Key).Index(int(l.Position))
	case textListShape:
		return property.Keys(f.name).Index(int(l.Position))
	default:
		return property.Keys(f.name)
	}
}

// Binds reports whether the link's target must exist and come before r.
func (r *Resource) Binds(link *Link) bool {
	return link.Kind.Verified() && (link.Kind != ProviderLink || !r.PendingReplacement)
}

// RenameBy returns the renaming that a table describes.
func RenameBy(table map[URN]URN) func(URN) URN {
	return func(urn URN) URN { return cmp.Or(table[urn], urn) }
}

// Renamed returns the state with rename applied to every place that holds a URN.
// Ordinary strings are only text, and ciphertexts are out of reach.
func (s *Snapshot) Renamed(rename func(URN) URN) (*Snapshot, error) {
	var edits []Edit
	for _, r := range s.All {
		changes, err := r.rename(rename)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			edits = append(edits, Set(r, change.Path, change.Raw))
		}
	}
	for i, snippet := range s.Section("snippets").Elements() {
		for name, target := range snippet.Get("references").Members() {
			if to := rename(URN(target.Text())); to != URN(target.Text()) {
				path := property.Keys("snippets").Index(i).Key("references").Key(name)
				edits = append(edits, SetInDeployment(path, jsonscan.Quote(string(to))))
			}
		}
	}
	return s.Apply(edits)
}

// rename returns the changes that apply rename to every place in the entry that holds a URN.
func (r *Resource) rename(rename func(URN) URN) ([]property.Change, error) {
	var changes []property.Change
	if to := rename(r.URN); to != r.URN {
		changes = append(changes, property.Change{Path: property.Keys("urn"), Raw: jsonscan.Quote(string(to))})
	}
	for i := range r.Links {
		link := &r.Links[i]
		to := string(rename(link.URN))
		if to == string(link.URN) {
			continue
		}
		if link.Kind == ProviderLink {
			to += r.Provider[len(link.URN):]
		}
		changes = append(changes, property.Change{Path: link.Path(), Raw: jsonscan.Quote(to)})
	}
	references, err := renameReferences(r.Find(jsonscan.Special, holdsReference), rename)
	return append(changes, references...), err
}

func holdsReference(special property.Value) bool {
	return strings.Contains(special.Raw, sig.ResourceReference)
}

func renameReferences(places []Place, rename func(URN) URN) ([]property.Change, error) {
	var changes []property.Change
	for _, place := range places {
		if from := URN(place.Value.Get("urn").Text()); place.Value.Signature() == sig.ResourceReference && rename(from) != from {
			changes = append(changes, property.Change{Path: place.Path.Key("urn"), Raw: jsonscan.Quote(string(rename(from)))})
		} else if inner := place.Value.Plaintext(); inner.Exists() {
			renamed, err := renameInPlaintext(inner, rename)
			if err != nil {
				return nil, err
			}
			if renamed != inner.Raw {
				changes = append(changes, property.Change{Path: place.Path, Raw: property.PlaintextSecret(renamed)})
			}
		}
	}
	return changes, nil
}

func renameInPlaintext(plaintext property.Value, rename func(URN) URN) (string, error) {
	// The array gives a reference or secret at the top a place to be edited in.
	text := "[" + plaintext.Raw + "]"
	marks, err := jsonscan.Marks(text)
	if err != nil {
		return "", err
	}
	holder := Resource{Entry: property.Value{Raw: text}, Marks: marks}
	changes, err := renameReferences(holder.Find(jsonscan.Special, holdsReference), rename)
	if err != nil || changes == nil {
		return plaintext.Raw, err
	}
	for i := range changes { // inside a plaintext, Pulumi does escape HTML characters
		var escaped bytes.Buffer
		json.HTMLEscape(&escaped, []byte(changes[i].Raw))
		changes[i].Raw = escaped.String()
	}
	editor := property.Editor{Text: text}
	if err := editor.Edit(holder.Entry, changes, strings.Compare); err != nil {
		return "", err
	}
	if text, err = editor.Result(); err != nil {
		return "", err
	}
	return text[1 : len(text)-1], nil
}
