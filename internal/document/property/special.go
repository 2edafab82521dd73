package property

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// floatSignature marks NaN and the infinities. Pulumi keeps this constant out of its SDK.
const floatSignature = "8ad145fe-0d11-4827-bfd7-1abcbf086f5c"

// Masked is what a preview has in place of a secret, and what reports show for one.
const Masked = "[secret]"

// Signature returns which kind of special value v is, or "" for an ordinary one.
func (v Value) Signature() string {
	// A search is much quicker than a parse, and most objects are ordinary. The key could be written with escapes.
	if !v.IsObject() || !v.isOutlined() && !strings.Contains(v.Raw, sig.Key) && !strings.Contains(v.Raw, `\u00`) {
		return ""
	}
	return v.Get(sig.Key).Text()
}

// IsSecret reports whether v is a secret's envelope.
func (v Value) IsSecret() bool { return v.Signature() == sig.Secret }

// HoldsSecret reports whether a secret is at v or anywhere below it.
func (v Value) HoldsSecret() bool {
	if v.isOutlined() {
		return v.outline.holdsSecret
	}
	return strings.Contains(v.Raw, sig.Secret)
}

// IsUnknown reports whether v stands for a value that is not known yet.
func (v Value) IsUnknown() bool { return v.Raw == `"`+sig.UnknownStringValue+`"` }

// HoldsUnknown reports whether an unknown is at v or anywhere below it.
func (v Value) HoldsUnknown() bool { return strings.Contains(v.Raw, `"`+sig.UnknownStringValue+`"`) }

// Plaintext returns what a secret exported with --show-secrets holds. It is absent for any other value.
// Its offsets are within the plaintext, not the document.
func (v Value) Plaintext() Value {
	if !v.IsSecret() {
		return Value{}
	}
	return Parse(v.Get("plaintext").Text())
}

// Reveal returns a secret's plaintext, absent if it is encrypted, and any other value as it is.
func (v Value) Reveal() Value {
	if v.IsSecret() {
		return v.Plaintext()
	}
	return v
}

// PlaintextSecret returns the envelope of a secret that holds raw. Import encrypts it.
func PlaintextSecret(raw string) string {
	return `{"` + sig.Key + `":"` + sig.Secret + `","plaintext":` + jsonscan.Quote(raw) + `}`
}

// UnknownSignature is the fault of a special value that only a newer Pulumi could know.
const UnknownSignature = "has a signature that Pulumi does not know"

// SpecialFault says why Pulumi cannot load the special value v, or returns "". It quotes nothing from v.
func (v Value) SpecialFault() string {
	switch v.Signature() {
	case sig.Secret:
		return v.secretFault()
	case sig.AssetSig:
		return v.stringsFault("an asset", "hash", "text", "path", "uri")
	case sig.ArchiveSig:
		return v.archiveFault()
	case sig.ResourceReference:
		return v.referenceFault()
	case sig.ByteString:
		value := v.Get("value")
		if _, err := base64.StdEncoding.DecodeString(value.Text()); err != nil || !value.IsString() {
			return "is a byte string whose value is not base64"
		}
	case floatSignature:
		if _, err := strconv.ParseUint(v.Get("value").Text(), 16, 64); err != nil {
			return "is a special number whose value is not 16 hex digits"
		}
	default:
		return UnknownSignature
	}
	return ""
}

func (v Value) secretFault() string {
	ciphertext, plaintext := v.Get("ciphertext"), v.Get("plaintext")
	if ciphertext.IsString() == plaintext.IsString() || ciphertext.Raw == `""` || plaintext.Raw == `""` {
		return "is a secret without exactly one of ciphertext and plaintext"
	}
	if ciphertext.IsString() {
		return ""
	}
	text := plaintext.Text()
	marks, err := jsonscan.Marks(text)
	if err != nil {
		return "is a secret whose plaintext is not JSON text"
	}
	for _, mark := range marks {
		marked := Span(text, int(mark.Start), int(mark.End))
		isMalformed := mark.Kind == jsonscan.Special && marked.SpecialFault() != ""
		if isMalformed || mark.Kind == jsonscan.HugeNumber {
			return "is a secret whose plaintext holds a malformed value"
		}
	}
	return ""
}

func (v Value) archiveFault() string {
	if fault := v.stringsFault("an archive", "hash"); fault != "" {
		return fault
	}
	for _, source := range []string{"path", "uri"} {
		// Pulumi takes the first source that is set and reads no further.
		if fault := v.stringsFault("an archive", source); fault != "" || v.Get(source).Text() != "" {
			return fault
		}
	}
	assets := v.Get("assets")
	if assets.Exists() && !assets.IsObject() {
		return "is an archive whose assets are not an object"
	}
	for _, member := range assets.Members() {
		if kind := member.Signature(); kind != sig.AssetSig && kind != sig.ArchiveSig {
			return "is an archive with a member that is neither an asset nor an archive"
		}
	}
	return ""
}

func (v Value) referenceFault() string {
	if !v.Get("urn").IsString() {
		return "is a resource reference without a urn"
	}
	if id := v.Get("id"); id.IsObject() {
		// Old CLIs wrapped the ID as {"V": ...}.
		if inner := id.Get("V"); !inner.IsSet() || inner.IsString() || inner.IsObject() {
			return v.stringsFault("a resource reference", "packageVersion")
		}
	}
	return v.stringsFault("a resource reference", "id", "packageVersion")
}

func (v Value) stringsFault(what string, keys ...string) string {
	for _, key := range keys {
		if member := v.Get(key); member.Exists() && !member.IsString() {
			return "is " + what + " whose " + key + " is not a string"
		}
	}
	return ""
}
