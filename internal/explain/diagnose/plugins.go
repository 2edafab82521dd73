package diagnose

import (
	"cmp"
	"strings"

	"github.com/blang/semver"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The errors of a provider whose plugin Pulumi cannot start.

var pluginMissing = &Error{
	Kind:  "plugin-missing",
	Title: "A provider's plugin cannot be found",
	Samples: []string{
		"no resource plugin 'pulumi-resource-aws' found in the workspace at version v6.1.0",
		"Could not automatically download and install resource plugin 'pulumi-resource-aws' at version v6.1.0",
	},
	Meaning: "Pulumi can neither find nor download a provider's plugin",
	Cure: "If the network or a rate limit is at fault, try again, or install that version by hand. " +
		"Otherwise the version was withdrawn, has no build for this machine, or comes from a URL that is not known. " +
		"A refresh or a delete starts the provider that the state names, even if the program has moved on, " +
		"so the state has to change too. Choose a version close to the old one, and give the program the same.",
	NotRun:  "the second message, and a download from a new URL. No test downloads a plugin.",
	verdict: explain.Uncertain,
	words: wording{own: anyOf(`Could not automatically download and install(?: resource plugin|$)`,
		`no resource plugin .*found`)},
	tailor: tailorPluginMissing,
}

var missingPlugin = pattern.MustCompile(`resource plugin '(?:pulumi-resource-)?([\w-]+?)(?:-v(\d[\w.+-]*))?'` +
	`(?: found in the workspace)?(?: ?at version v?(\d[\w.+-]*\w))?`)

func tailorPluginMissing(m *match) bool {
	found := missingPlugin.FindStringSubmatch(m.text)
	if found == nil {
		m.offerOtherPlugin(nil)
		return true
	}
	name, version := found[1], cmp.Or(found[2], found[3])
	plugin := strings.TrimSpace(name + " " + version)
	m.cause.Message = "Pulumi can neither find nor download the plugin " + plugin
	users := m.byPlugin()[[2]string{name, version}]
	switch {
	case m.State == nil:
		m.offerOtherPlugin(nil)
	case len(users) == 0:
		m.cause.Verdict = explain.Real
		m.cause.Message += ". No provider in the state has that version, so it is the program that asks for it"
		m.cause.Advice = "No change to the state helps. Install that version by hand, or give the program another."
	default:
		m.cause.Verdict = explain.Damage
		m.cause.Message += ", which this provider in the state asks for"
		forEach(m, plugin, users, m.offerOtherPlugin)
	}
	return true
}

var quotedProvider = pattern.MustCompile(`plugin for \S+ provider '(urn:pulumi:[^']+)'`)

// offerOtherPlugin offers the edits of a provider whose plugin is missing. provider is nil if it is not known.
func (m *match) offerOtherPlugin(provider *snapshot.Resource) {
	urn, version := anyProvider, anyVersion
	switch {
	case provider != nil:
		m.setURN(provider.URN)
		urn, version = string(provider.URN), m.successorVersion(provider.URN)
	case m.knowsURN() && snapshot.IsProviderType(m.resourceType()):
		urn = m.urnArgument()
	case m.find(quotedProvider) != "":
		urn = m.find(quotedProvider)
		m.setURN(snapshot.URN(urn))
	}
	setting := func(key, value string) suggest.Command {
		path := property.Keys("inputs", snapshot.PluginSettings, key).String()
		return suggest.Doctor("edit", "set", "--urn", urn, "--path", path, "--value", value)
	}
	useVersion := suggest.Doctor("edit", "provider-version", "--urn", urn, "--to", version)
	if provider != nil && provider.Plugin().Parameterized { // that edit is of the package that the plugin serves
		useVersion = setting("version", anyVersion)
	}
	m.offer("use another version of the plugin", useVersion)
	m.offer("download it from another URL", setting("pluginDownloadURL", anyURL))
	if provider != nil && len(m.State.Dependents(provider)) == 0 {
		m.offer("remove the provider, which no resource uses", suggest.Forget(m.State, provider, false))
	}
}

// successorVersion returns a newer version of a provider's package if the run or the state shows one, and otherwise
// the placeholder.
func (m *match) successorVersion(urn snapshot.URN) string {
	newest, isShown := m.newestVersions()[urn.Parts().Type]
	own := strings.ReplaceAll(strings.TrimPrefix(urn.Name(), "default_"), "_", ".")
	if m.State != nil && m.State.First(urn) != nil {
		own = m.State.First(urn).ProviderVersion()
	}
	if version, err := semver.ParseTolerant(own); !isShown || err == nil && version.GTE(newest) {
		return anyVersion
	}
	return newest.String()
}

var providerUnregistered = &Error{
	Kind:  "provider-unregistered",
	Title: "A targeted update leaves a resource without its provider",
	Samples: []string{"provider " + sampleProvider + " for resource " + sampleBucket +
		" has not been registered yet, this is due to a change of providers mixed with --target"},
	Meaning: "the program now uses another version of the provider, and --target leaves this resource on the old one",
	Cure: "Run `pulumi up` once without --target, which moves every resource to the new version. " +
		"If you cannot update them all now, change the version in the state to the program's.",
	verdict: explain.Real,
	words:   wording{own: anyOf(`has not been registered yet`)},
	tailor:  tailorUnregistered,
}

var unregistered = pattern.MustCompile(
	`provider (urn:pulumi:.+?) for resource (urn:pulumi:.+?) has not been registered`)

func tailorUnregistered(m *match) bool {
	urn, version := anyProvider, anyVersion
	found := unregistered.FindStringSubmatch(m.text)
	if found == nil && m.message.MayBeForeign {
		return false
	}
	if found != nil {
		m.setURN(snapshot.URN(found[2]))
		provider, _, _ := snapshot.SplitReference(found[1])
		if !strings.HasPrefix(provider.Name(), "default") {
			m.cause.Verdict = explain.Uncertain
			m.cause.Message = "the program has replaced or dropped the provider " + provider.Name() +
				", and --target leaves this resource on the old one"
			m.cause.Advice = "Scan the state before anything else. If the provider was replaced and its resources " +
				"were not, later previews show no change, and the scan says what to do. " +
				"Otherwise update without --target, or put the provider back in the program."
			m.prescribe(suggest.Doctor("scan"))
			return true
		}
		urn, version = string(provider), m.successorVersion(provider)
	}
	m.offer("change the version in the state",
		suggest.Doctor("edit", "provider-version", "--urn", urn, "--to", version))
	return true
}
