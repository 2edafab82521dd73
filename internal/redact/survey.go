package redact

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/credential"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// A survey is what must be known of all documents before the first stand-in, so that a text has the same one
// wherever it is.
type survey struct {
	names []string // the logical names that a user chose
	// hidden are the secrets and credentials, of which not even the length may show.
	hidden set
	// addresses are the hidden texts that say where something is and have a credential inside.
	addresses   set
	customTypes set
	providers   set // their packages
	times       set

	urns  set
	hints map[string]keyHint
	// Long texts come several times, as inputs and as outputs.
	unquoted        map[string]string
	holdsCredential map[string]bool
}

// A keyHint is what a key says of the texts below it.
type keyHint struct{ isCredential, isAddress bool }

func newSurvey() *survey {
	return &survey{
		hidden: set{}, addresses: set{}, customTypes: set{}, providers: set{}, times: set{},
		urns: set{}, hints: map[string]keyHint{}, unquoted: map[string]string{}, holdsCredential: set{},
	}
}

// A surveyor reads one document into a survey.
type surveyor struct {
	*survey
	*jsonscan.Scanner
	text       string
	signatures signatures
}

// read surveys valid JSON, and finds its special values on the way.
// If it is a secret's plaintext and is one text, that is hidden.
func (s *survey) read(document string, isPlaintext bool) signatures {
	v := &surveyor{s, jsonscan.NewScanner(document, 0), document, signatures{}}
	v.value("", s.hint(""), isPlaintext && v.Peek() == '"')
	return v.signatures
}

// value reads the value under a key, and returns a string's text or a literal.
func (v *surveyor) value(key string, hint keyHint, hide bool) string {
	switch v.Peek() {
	case '{':
		v.object(hide)
	case '[':
		v.Array(func(int) { v.value(key, hint, hide) })
	default:
		start, end := v.Value()
		v.TakeMarks()
		if v.text[start] != '"' {
			return v.text[start:end]
		}
		text := v.unquote(v.text[start:end])
		v.note(key, hint, text, hide)
		return text
	}
	return ""
}

func (s *survey) unquote(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	return memoised(s.unquoted, raw, jsonscan.Unquote)
}

func (v *surveyor) object(hide bool) {
	var name, value, typ, custom string
	start, isSpecial := v.Offset(), false
	v.Object(func(key string) {
		hint := v.hint(key)
		text := v.value(key, hint, key != snapshot.Defaults && (hide || hint.isCredential))
		switch key {
		case "name":
			name = text
		case "value":
			value = text
		case "type":
			typ = text
		case "custom":
			custom = text
		case signatureKey:
			isSpecial = true
		}
	})
	if isSpecial {
		v.signatures[start] = property.Span(v.text, start, v.Offset()).Signature()
	}
	if value != "" && name != "" && credential.MayBeInVariable(name) {
		v.hidden[value] = true
	}
	if custom == "true" {
		v.customTypes[typ] = true
	}
}

func (s *survey) hint(key string) keyHint {
	hint, known := s.hints[key]
	if !known {
		isPulumis := key == snapshot.KeySection || key == "additionalSecretOutputs"
		isCredential := credential.MayBeInProperty(key) || credential.IsSetting(key) || secretKeys[key]
		hint = keyHint{isCredential && !isPulumis, credential.IsAddress(key)}
		s.hints[key] = hint
	}
	return hint
}

func (s *survey) note(key string, hint keyHint, text string, hide bool) {
	switch {
	case strings.HasPrefix(text, urnPrefix):
		if key == "urn" {
			s.noteURN(snapshot.URN(text))
		}
	case key == "plaintext" && jsonscan.Check(text) == nil:
		s.hidden[text] = true
		s.read(text, true)
	case hint.isAddress && memoised(s.holdsCredential, text, mask.HoldsCredential):
		s.hidden[text], s.addresses[text] = true, true
	case hide && (key == "" || !isFullPath(text)): // under a key such as "secret", a path only refers to one
		s.hidden[text] = true
	case looksLikeTime(text):
		s.times[text] = true
	}
}

func (s *survey) noteURN(urn snapshot.URN) {
	if s.urns[string(urn)] {
		return
	}
	s.urns[string(urn)] = true
	parts := urn.Parts()
	isProvider := snapshot.IsProviderType(parts.Type)
	if isProvider {
		s.providers[snapshot.PackageOf(parts.Type)] = true
	}
	// Pulumi makes these names: the root's from the project and the stack, and a default provider's from its URL.
	if parts.Type != snapshot.RootType && (!isProvider || !strings.HasPrefix(parts.Name, defaultWord)) {
		s.names = append(s.names, parts.Name)
	}
}

// locatingSettings are those of a provider whose words the checks compare with those of ARNs and IDs.
var locatingSettings = setOf(
	"assumeRole assumeRoles allowedAccountIds region project subscriptionId", snapshot.PluginSettings)

// readPlaces hides what is secret for the resource that it is in, whatever its key and its text.
func (s *survey) readPlaces(state *snapshot.Snapshot) {
	masker := mask.New(state)
	for _, r := range state.All {
		isSecretStore := r.Package() == "random" || r.Package() == "kubernetes" && strings.Contains(r.Type, ":Secret")
		if !isSecretStore && !r.IsProvider() && r.SecretOutputs.IsEmpty() {
			continue
		}
		for _, side := range []string{"inputs", "outputs"} {
			for key := range r.At(property.Keys(side)).Members() {
				if key != snapshot.Defaults && (!r.IsProvider() || !locatingSettings[key]) {
					s.hide(masker.HiddenTexts(r, property.Keys(side, key)))
				}
			}
		}
	}
}

func (s *survey) hide(texts []string) {
	for _, text := range texts {
		s.hidden[text] = s.hidden[text] || !isFullPath(text) && !strings.HasPrefix(text, urnPrefix)
	}
}
