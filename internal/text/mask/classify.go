package mask

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// A class says whether a value may be shown, and if not, why.
type class uint8

const (
	plain class = iota // it is shown, and its children are classified in turn

	// These have nothing that could be shown.
	absent
	unknown
	asset
	archive

	// These are known to be secret.
	markedSecret  // it is a secret's envelope, or a preview's stand-in for one
	secretByPlace // its place is secret: in another copy, in a Kubernetes Secret, or as the ID of a secret name
	quotesSecret  // it holds the plaintext of a secret from elsewhere

	// These are not marked secret, but may well be.
	unknownSpecial  // it has a signature that is not known to be harmless
	providerSetting // a provider's credentials go by any name
	labelled        // a sibling names it, as in {name: DB_PASSWORD, value: ...}
	holdsCredential // its text looks like a credential, or has one in it
	sensitiveName   // a key on its path suggests a credential
)

// A classifier classifies the values of one property, given the entries that hold it.
type classifier struct {
	*Masker
	holders []*snapshot.Resource
}

// classify returns the class of the value at a path. isLabelled is set if labelledChildren returns it.
func (c classifier) classify(path property.Path, v property.Value, isLabelled bool) class {
	found := classOfForm(v)
	if found == plain && !isLink(path, v) {
		found = c.classOfContent(path, v)
	}
	if found == plain && isLabelled && !isFlag(v) {
		return labelled
	}
	return found
}

// classOfForm recognises the values that Pulumi itself sets apart.
func classOfForm(v property.Value) class {
	switch {
	case !v.Exists():
		return absent
	case v.IsUnknown():
		return unknown
	case v.Text() == property.Masked:
		return markedSecret
	}
	switch v.Signature() {
	case sig.Secret:
		return markedSecret
	case sig.AssetSig:
		return asset
	case sig.ArchiveSig:
		return archive
	case sig.ResourceReference:
		return plain
	}
	if v.Get(sig.Key).Exists() {
		return unknownSpecial
	}
	return plain
}

// classOfContent judges an ordinary value: by its place in each holder, then by its text, then by its name.
func (c classifier) classOfContent(path property.Path, v property.Value) class {
	for _, r := range c.holders {
		if found := c.classOfPlace(r, path, v); found != plain {
			return found
		}
	}
	text := v.Text()
	if v.IsNumber() && len(v.Raw) >= shortestPart {
		text = v.Raw
	}
	if found := c.classOfText(text); found != plain {
		return found
	}
	if sensitivePath(path) && !isFlag(v) {
		return sensitiveName
	}
	return plain
}

// classOfText judges a text by itself, wherever it is.
func (m *Masker) classOfText(text string) class {
	switch {
	case m.plaintexts().occursIn(text):
		return quotesSecret
	case len(decoding(findCredentials)(text)) > 0:
		return holdsCredential
	}
	return plain
}

// classOfPlace judges a value by where it is in one entry.
func (m *Masker) classOfPlace(r *snapshot.Resource, path property.Path, v property.Value) class {
	switch {
	case len(path) == 0:
		return plain
	case m.isDerivedFromSecret(r, path):
		return secretByPlace
	case !isProperty(path) || len(path) == 1:
		return plain
	}
	inProperties := propertyPath(path)
	switch {
	case m.IsSecret(r, path), isInKubernetesSecret(r, inProperties):
		return secretByPlace
	case isFlag(v):
		return plain
	case r.IsProvider() && !plainSettings[inProperties[0].Key]:
		return providerSetting
	case inProperties[0].Key == snapshot.Defaults: // the names of inputs, which every repair of a name shows
		return plain
	case slices.ContainsFunc(inProperties, mayBeLabelled) && m.labelledPaths(r).covers(inProperties):
		return labelled
	}
	return plain
}

// isDerivedFromSecret reports whether a path leads to a value that repeats a secret without being marked as one.
func (m *Masker) isDerivedFromSecret(r *snapshot.Resource, path property.Path) bool {
	if path[0].Key == "replacementTrigger" && r.Trigger.HoldsSecret() {
		return true
	}
	switch path[len(path)-1].Key {
	case "id", "arn", "selfLink":
		return m.hasSecretID(r)
	case "importID", "importId", "result", "bcryptHash", "base64", "hex":
		return isGeneratedSecret(r) || !isProperty(path) && m.hasSecretID(r)
	}
	return false
}

// hasSecretID reports whether a resource's ID is a secret, or may be made from one.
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
	hasSecretName := secret["id"] || secret["name"] || secret["result"]
	hasSecretMetadata := secret["metadata.name"] || secret["metadata"] && r.Package() == "kubernetes"
	return hasSecretName || hasSecretMetadata
}

// isLink reports whether a value is a URN or a type in one of the entry's own fields.
func isLink(path property.Path, v property.Value) bool {
	if len(path) == 0 {
		return false
	}
	if path[0].Key == "urn" || path[0].Key == "type" {
		return true
	}
	return !isProperty(path) && strings.HasPrefix(v.Text(), "urn:pulumi:")
}

func isProperty(path property.Path) bool { return path[0].Key == "inputs" || path[0].Key == "outputs" }

// isFlag reports whether a value is empty or only says yes or no, and so is no credential under any name.
func isFlag(v property.Value) bool { return v.IsEmpty() || v.IsTrue() || isBooleanText(v.Text()) }

func isBooleanText(text string) bool { return text == "true" || text == "false" }

// isInKubernetesSecret reports whether a path leads into the content of a Secret, a SecretPatch or a SecretList.
func isInKubernetesSecret(r *snapshot.Resource, path property.Path) bool {
	if len(path) > 2 && path[0].Key == "items" {
		path = path[2:]
	}
	return strings.HasPrefix(r.Type, "kubernetes:core/v1:Secret") && isSecretData(path[0].Key)
}
