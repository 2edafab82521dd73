package doctor

import (
	"slices"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/credential"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

const (
	credentialsAdvice = "Give the provider its credentials through the environment, " +
		"and rotate any that were readable. "
	environmentAdvice = "If the stored credentials have expired, unset them all together. " +
		"The provider then uses those of the environment. " +
		"First check that both belong to the same account: in a different account, " +
		"a refresh finds none of the objects and drops them from the state."
	locatingAdvice = "Never remove this setting, because it also says where the objects are. " +
		"Without it, a refresh would look elsewhere and drop them from the state. " +
		"If its credential has expired or was readable, make a new one for the same cluster, server or project. " +
		"Save the whole setting in a file, and set it from that file. Give the program the new value too, as a secret."
)

var providerCredentials = Check{
	ID: checkid.ProviderCredentials, Severity: Warning,
	Summary: "a provider's settings hold credentials",
	Meaning: "Credentials that a program passes to a provider are saved in the state, " +
		"and change only with an update. This is a warning if they are not marked secret or are short-lived, " +
		"and otherwise a note. In an export made with `--show-secrets`, even a secret is readable.",
	Effect: "Refresh and destroy keep using the stored credentials, and fail when those expire.",
	Advice: credentialsAdvice + environmentAdvice + " Never unset a kubeconfig, a key file, a URL or a connection " +
		"string, as they also say where the objects are. Set a fresh value with `stack-doctor edit set --value-file`.",
	run: reportCredentials,
}

// A settingKind says what may be done with a provider's setting once its credential has expired.
type settingKind uint8

const (
	noCredential       settingKind = iota
	bareCredential                 // says only who is asking, so it can be unset
	locatingCredential             // also says where the objects are, so it can only be replaced
)

func classifySetting(key string, value property.Value) settingKind {
	text := strings.TrimSpace(value.Text())
	switch {
	case credential.IsAddress(key):
		// An encrypted one may well have no credential, or just name a command that fetches a token.
		if value.IsObject() && !value.IsSecret() {
			text = value.Raw
		}
		if mask.HoldsCredential(text) {
			return locatingCredential
		}
	case key == "credentials": // Google's is a key that names its project, or the path of one
		if value.IsSecret() || strings.HasPrefix(text, "{") {
			return locatingCredential
		}
	case !value.IsSecret() && isEmptyOrBoolean(text):
		return noCredential
	case credential.IsSetting(key):
		if isDocumentOrURL(value.Reveal()) {
			return locatingCredential
		}
		return bareCredential
	}
	return noCredential
}

func isEmptyOrBoolean(text string) bool { return text == "" || text == "true" || text == "false" }

func isDocumentOrURL(value property.Value) bool {
	return value.IsObject() || property.Parse(value.Text()).IsObject() || strings.Contains(value.Text(), "://")
}

// settingKinds remembers the kinds by key and value. The providers of one cluster all repeat its long kubeconfig.
type settingKinds map[[2]string]settingKind

func (known settingKinds) of(key string, value property.Value) settingKind {
	kind, isKnown := known[[2]string{key, value.Raw}]
	if !isKnown {
		kind = classifySetting(key, value)
		known[[2]string{key, value.Raw}] = kind
	}
	return kind
}

func reportCredentials(p *pass) {
	kinds := settingKinds{}
	for _, r := range p.Resources {
		if r.IsProvider() && !r.Delete {
			p.reportCredentialsOf(r, kinds)
		}
	}
}

func (p *pass) reportCredentialsOf(provider *snapshot.Resource, kinds settingKinds) {
	// The command names every bare credential, so only the first few findings repeat it.
	const mostRepeats = 20
	unset, repeats := sync.OnceValue(func() Choice { return unsetCredentials(provider) }), 0
	for key, value := range provider.Inputs.Members() {
		var f Finding
		switch kinds.of(key, value) {
		case noCredential:
			continue
		case bareCredential:
			f.Advice = credentialsAdvice + environmentAdvice
			if repeats++; repeats <= mostRepeats {
				f.Choices = []Choice{unset()}
			}
		case locatingCredential:
			f.Advice, f.Choices = locatingAdvice, []Choice{renewSetting(provider, key)}
		}
		where := at(provider, "inputs", key)
		switch {
		case !value.IsSecret():
			f.Message = where.path.String() + " holds a credential, and is not encrypted"
		case credential.IsShortLived(provider.Package(), key):
			f.Message = where.path.String() + " holds a short-lived token"
		case isPlaintext(value):
			f.Message = where.path.String() + " holds a credential that is marked secret, but is readable in this file"
			f.Severity = Note
		default:
			f.Message, f.Severity = where.path.String()+" holds an encrypted credential", Note
		}
		p.report(where, f)
	}
}

// unsetCredentials removes all of a provider's bare credentials at once.
// A part that stayed would still be used, or be mixed with those of the environment.
func unsetCredentials(provider *snapshot.Resource) Choice {
	inSet := map[string]bool{}
	for key, value := range provider.Inputs.Members() {
		if classifySetting(key, value) != bareCredential {
			continue
		}
		inSet[key] = true
		for _, companion := range credential.Companions(key) {
			inSet[companion] = true
		}
	}
	args := []string{"edit", "unset", "--urn", string(provider.URN)}
	for key := range provider.Inputs.Members() {
		if inSet[key] {
			args = append(args, settingPaths(provider, key)...)
		}
	}
	return Choice{"use credentials from the environment, for the same account", args}
}

// renewSetting takes the value from a file, which keeps it out of the shell's history.
func renewSetting(provider *snapshot.Resource, key string) Choice {
	file := "FRESH-VALUE-FILE"
	if key == "kubeconfig" {
		file = "KUBECONFIG-FILE"
	}
	args := slices.Concat([]string{"edit", "set", "--urn", string(provider.URN)}, settingPaths(provider, key))
	return Choice{"set a fresh " + key + " that reaches the same objects", append(args, "--value-file", file)}
}

// settingPaths returns the flags that name a setting in the inputs, and in the outputs if they repeat it.
func settingPaths(provider *snapshot.Resource, key string) []string {
	args := []string{"--path", property.Keys("inputs", key).String()}
	if provider.Outputs.Get(key).Exists() {
		args = append(args, "--path", property.Keys("outputs", key).String())
	}
	return args
}
