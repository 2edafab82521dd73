// Package fate says what becomes of each secret once it has been taken out of a state.
package fate

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/credential"
	"github.com/stack-doctor/stack-doctor/internal/provider/rawstate"
)

// A Fate is how a secret gets a value again. Reports compare and print these texts.
type Fate string

// The fates.
const (
	Supplied  Fate = "program"     // the next update records what the program gives
	Refreshed Fate = "refresh"     // the provider reads it from the object
	Generated Fate = "regenerated" // nothing has it, so its resource is replaced
	Asked     Fate = "user"        // only a person can give it
)

// A Secret is an encrypted value in a state.
type Secret struct {
	Resource *snapshot.Resource
	Path     property.Path
	Value    property.Value
	Fate     Fate
}

// IsBookkeeping reports whether the secret is in a provider's private record, and only repeats another.
func (s Secret) IsBookkeeping() bool { return s.Path.HasPrefix(rawstate.Path) }

// Of returns the encrypted secrets of an entry, in the order of its text.
func Of(r *snapshot.Resource) []Secret {
	var secrets []Secret
	for _, place := range r.Find(jsonscan.Special, isEncrypted) {
		secrets = append(secrets, Secret{r, place.Path, place.Value, fateAt(r, place.Path)})
	}
	return secrets
}

// OfAll returns the encrypted secrets of some entries.
func OfAll(entries []*snapshot.Resource) []Secret {
	var secrets []Secret
	for _, r := range entries {
		secrets = append(secrets, Of(r)...)
	}
	return secrets
}

func isEncrypted(v property.Value) bool { return v.IsSecret() && v.Get("ciphertext").Exists() }

func fateAt(r *snapshot.Resource, path property.Path) Fate {
	if len(path) < 2 {
		return Supplied
	}
	key := path[1].Key
	switch {
	case r.IsProvider() && credential.IsAddress(key):
		return Asked
	case !r.IsManaged(), path[0].Key != "outputs", r.Inputs.Get(key).Exists(), key == snapshot.InputsCopy:
		return Supplied
	case path.HasPrefix(rawstate.Path):
		return Supplied
	case slices.Contains(scriptedPackages, r.Package()):
		return Asked
	case slices.Contains(generatingPackages, r.Package()), isShownOnce(r.Type, key):
		return Generated
	}
	return Refreshed
}

var (
	// generatingPackages have no object to read: what they have made is in the state alone.
	generatingPackages = []string{"random", "tls", "pulumi"}
	// scriptedPackages run the user's own code. There is no telling what that does to replace a resource.
	scriptedPackages = []string{"command", "pulumi-nodejs", "pulumi-python"}
	// credentialTypes are the endings of the types of credentials that a cloud shows only when it makes them.
	credentialTypes = []string{
		"AccessKey", "UserLoginProfile", "ServiceSpecificCredential", "KeyPair", "HmacKey",
		"serviceaccount/key:Key", "serviceAccount/key:Key", "Password", "Token",
	}
)

// isShownOnce reports whether an output is a credential that a cloud has made, and does not show again.
func isShownOnce(typ, key string) bool {
	endsType := func(ending string) bool { return strings.HasSuffix(typ, ending) }
	return slices.ContainsFunc(credentialTypes, endsType) && (key == "value" || credential.MayBeInProperty(key))
}

// MayBeRead reports whether a refresh may bring the secret back, also where the program supplies it.
func (s Secret) MayBeRead() bool {
	r := s.Resource
	hasObject := r.IsManaged() && !slices.Contains(slices.Concat(generatingPackages, scriptedPackages), r.Package())
	return hasObject && !r.Delete && r.Operation == "" && s.Fate != Generated && s.Path[0].Key == "outputs"
}
