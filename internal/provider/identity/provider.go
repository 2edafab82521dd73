package identity

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/credential"
)

// Settings compares those of providers, and reads each provider only once. The zero value is ready.
type Settings struct{ digests map[*snapshot.Resource]string }

// Of returns a text that is equal for two providers whose settings are the same but for their version.
func (s *Settings) Of(provider *snapshot.Resource) string {
	if s.digests == nil {
		s.digests = map[*snapshot.Resource]string{}
	}
	if s.digests[provider] == "" {
		settings := []string{provider.Type, provider.Plugin().Name}
		for key, value := range provider.Inputs.Members() {
			if !isPluginSetting(key) {
				settings = append(settings, key+"="+value.Canonical())
			}
		}
		s.digests[provider] = digest(strings.Join(settings, "\x00"))
	}
	return s.digests[provider]
}

// Equal reports whether two providers have the same settings but for their version.
func (s *Settings) Equal(a, b *snapshot.Resource) bool { return s.Of(a) == s.Of(b) }

func isPluginSetting(key string) bool {
	return key == "version" || key == "pluginDownloadURL" || strings.HasPrefix(key, "__")
}

// A target is what a provider's settings say of the account or cluster that it works on.
type target struct {
	reference string
	// provider is nil if the state has lost it. Then only the reference is known.
	provider *snapshot.Resource
	// facts are by the keys of placeKeys.
	facts map[string]string
	// settings is a digest of all that may choose the account or cluster, other than the region and the credentials.
	settings string
	// credentials is a digest of those, and of the settings that are encrypted.
	credentials string
	isPinned    bool
}

func targetOf(reference string, provider *snapshot.Resource) *target {
	t := &target{reference: reference, provider: provider}
	if provider == nil {
		t.settings = reference
		return t
	}
	t.facts, t.isPinned = providerFacts(provider), isPinned(provider)
	var settings, credentials strings.Builder
	for key, value := range provider.Inputs.Members() {
		plain := value.Reveal()
		switch {
		case value.IsSecret() && !plain.Exists():
			credentials.WriteString(key + "=" + value.Canonical() + "\x00")
		case isUnset(plain), isPluginSetting(key), tunesBehaviour(key): // these choose no account or cluster
		case t.isReadAsFact(key):
		case credential.MayBeSetting(key):
			credentials.WriteString(key + "=" + plain.Canonical() + "\x00")
		default:
			settings.WriteString(key + "=" + plain.Canonical() + "\x00")
		}
	}
	t.settings = digest(settings.String() + t.facts["accountId"] + "\x00" + t.facts["apiServer"])
	t.credentials = digest(credentials.String())
	return t
}

// digest stands for a text that each of a provider's resources is filed and compared by. A kubeconfig can make that
// text very long. It keeps "" as it is.
func digest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return string(sum[:])
}

// isReadAsFact reports whether a setting says no more of the account or cluster than the facts do.
func (t *target) isReadAsFact(key string) bool {
	switch key {
	case "region":
		return t.facts["region"] != ""
	case "assumeRole", "assumeRoles", "allowedAccountIds", "profile", "accessKey", "secretKey", "token":
		return t.facts["accountId"] != ""
	case "kubeconfig", "context", "cluster":
		return t.facts["apiServer"] != ""
	}
	return false
}

// isUpgradeOf reports whether both are default providers of different versions. Those are made from one
// configuration, so credentials that differ were only renewed or encrypted again.
func (t *target) isUpgradeOf(other *target) bool {
	return t.isDefault() && other.isDefault() && t.provider.URN != other.provider.URN
}

func (t *target) isDefault() bool { return t.provider != nil && t.provider.IsDefaultProvider() }

// providerFacts returns what a provider's settings say of each key in placeKeys.
func providerFacts(provider *snapshot.Resource) map[string]string {
	text := func(key string) string {
		if value := provider.Inputs.Get(key).Reveal(); !value.IsUnknown() {
			return value.Text()
		}
		return ""
	}
	facts := map[string]string{
		"project": text("project"), "accountId": text("accountId"),
		"subscriptionId": strings.ToLower(text("subscriptionId")), "tenantId": strings.ToLower(text("tenantId")),
		"organization": strings.ToLower(cmp.Or(text("organization"), text("owner"))),
	}
	switch provider.Package() {
	case "gcp", "google-native": // their region is only a default for the resources that have one
	case "kubernetes":
		facts["clusterIdentifier"] = text("clusterIdentifier")
		facts["apiServer"] = apiServer(text("kubeconfig"), text("context"), text("cluster"))
		if facts["apiServer"] == "" {
			facts["kubeContext"] = text("context")
		}
	default:
		facts["region"] = strings.ToLower(text("region"))
	}
	if allowed := accounts(provider); len(allowed) == 1 {
		facts["accountId"] = allowed[0]
	}
	return facts
}

// isUnset reports whether a setting has a value that SDKs write when the user gave none.
func isUnset(value property.Value) bool {
	return value.IsEmpty() || slices.Contains([]string{`"false"`, `"[]"`, `"{}"`}, value.Raw)
}

// tunesBehaviour reports whether a setting says how a provider works, and not on what.
func tunesBehaviour(key string) bool {
	prefixes := []string{"skip", "suppress", "enable", "disable", "max", "min", "retr", "defaultTags", "defaultLabels"}
	keys := []string{
		"ignoreTags", "features", "rps", "deleteUnreachable", "helmReleaseSettings", "kubeClientSettings",
		"addPulumiAttributionLabel", "userProjectOverride", "requestTimeout", "batching", "autoNaming",
	}
	return slices.Contains(keys, key) ||
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// isPinned reports whether a provider's settings name its account or cluster. Otherwise that comes from
// the environment, which differs between stacks and is not in the state.
func isPinned(provider *snapshot.Resource) bool {
	has := func(key string) bool { return provider.Inputs.Get(key).Text() != "" }
	switch provider.Package() {
	case "kubernetes":
		kubeconfig := provider.Inputs.Get("kubeconfig")
		return has("clusterIdentifier") || kubeconfig.IsString() && strings.Contains(kubeconfig.Raw, "server")
	case "aws", "aws-native":
		return has("region") && len(accounts(provider)) == 1
	}
	return has("project") || has("subscriptionId")
}
