package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// RenameBy returns the renaming that a table describes.
func RenameBy(table map[URN]URN) func(URN) URN {
	return func(urn URN) URN { return cmp.Or(table[urn], urn) }
}

// Restacking returns the renaming that moves the state to another stack or project. Only the stacks that its entries
// belong to are renamed: a reference into some other stack stays as it is.
func (s *Snapshot) Restacking(project, stack string) func(URN) URN {
	type stackName struct{ stack, project string }
	own := map[stackName]bool{}
	for _, r := range s.All {
		own[stackName{r.Parts.Stack, r.Parts.Project}] = r.URN.Valid()
	}
	return func(urn URN) URN {
		parts := urn.Parts()
		if !own[stackName{parts.Stack, parts.Project}] {
			return urn
		}
		parts.Stack, parts.Project = stack, project
		if urn.IsRoot() {
			parts.Name = project + "-" + stack
		}
		return parts.URN()
	}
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

// Mentions returns the URNs in the entry that Renamed would ask about.
func (r *Resource) Mentions() map[URN]bool {
	urns := map[URN]bool{}
	_, _ = r.rename(func(urn URN) URN { // with no change, nothing can fail
		urns[urn] = true
		return urn
	})
	return urns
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

// renameReferences returns the changes to the resource references at the places, also inside plaintext secrets.
func renameReferences(places []Place, rename func(URN) URN) ([]property.Change, error) {
	var changes []property.Change
	for _, place := range places {
		if place.Value.Signature() == sig.ResourceReference {
			from := URN(place.Value.Get("urn").Text())
			if to := rename(from); to != from {
				changes = append(changes, property.Change{Path: place.Path.Key("urn"), Raw: jsonscan.Quote(string(to))})
			}
			continue
		}
		inner := place.Value.Plaintext()
		if !inner.Exists() {
			continue
		}
		renamed, err := renameInPlaintext(inner, rename)
		if err != nil {
			return nil, err
		}
		if renamed != inner.Raw {
			changes = append(changes, property.Change{Path: place.Path, Raw: property.PlaintextSecret(renamed)})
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
	text, err = editor.Result()
	if err != nil {
		return "", err
	}
	return text[1 : len(text)-1], nil
}
