package snapshot

import (
	"iter"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// Secrets yields the envelope of each secret in the state, with the entry that holds it.
func (s *Snapshot) Secrets() iter.Seq2[*Resource, property.Value] {
	return func(yield func(*Resource, property.Value) bool) {
		for _, r := range s.All {
			for _, mark := range r.Marks {
				value := r.Marked(mark)
				if mark.Kind == jsonscan.Special && value.IsSecret() && !yield(r, value) {
					return
				}
			}
		}
	}
}

// AllSecretsNull reports whether the state has secrets and each is null, as in an export with a wrong passphrase.
// Ask it of the input of an edit too: one new secret hides the fault in the result.
func (s *Snapshot) AllSecretsNull() bool {
	found := false
	for _, secret := range s.Secrets() {
		if strings.TrimSpace(secret.Get("plaintext").Text()) != "null" {
			return false
		}
		found = true
	}
	return found
}

// A CloudKey is the stack in Pulumi Cloud whose key encrypts a state's secrets.
type CloudKey struct{ Organization, Project, Stack string }

func (k CloudKey) String() string { return k.Organization + "/" + k.Project + "/" + k.Stack }

// NamesStackOf reports whether the project and the stack are those of a state's URNs.
func (k CloudKey) NamesStackOf(s *Snapshot) bool {
	return !NamesDiffer(k.Project, s.Project) && !NamesDiffer(k.Stack, s.Stack)
}

// CloudKey returns false unless the state has a secret that only Pulumi Cloud can decrypt.
func (s *Snapshot) CloudKey() (CloudKey, bool) {
	section := s.Section(KeySection)
	if section.Get("type").Text() != "service" {
		return CloudKey{}, false
	}
	name := func(key string) string { return section.Get("state", key).Text() }
	for _, secret := range s.Secrets() {
		if secret.Get("ciphertext").Exists() {
			return CloudKey{name("owner"), name("project"), name("stack")}, true
		}
	}
	return CloudKey{}, false
}
