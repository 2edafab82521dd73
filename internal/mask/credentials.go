package mask

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/property"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

// plainSettings are the provider settings that are safe to show.
var plainSettings = map[string]bool{
	"version": true, "region": true, "zone": true, "location": true, "project": true, "profile": true,
	"subscriptionId": true, "tenantId": true, "environment": true, "allowedAccountIds": true,
	"context": true, "cluster": true, "clusterIdentifier": true, "namespace": true,
}

var (
	sensitiveWords = []string{
		"password", "passwd", "passphrase", "secret", "token", "privatekey", "apikey", "accesskey", "clientkey",
		"primarykey", "secondarykey", "credential", "kubeconfig", "connectionstring", "authorization", "userdata",
	}
	// A key such as secretId or creationToken names a thing; it is not the thing.
	namingEndings = []string{"id", "name", "arn", "ref", "creationtoken"}
	// These hold copies of other values, or text that a provider may have built from them.
	copyingKeys = []string{
		snapshot.RawStateDelta, "__provider", "initErrors", "kubectl.kubernetes.io/last-applied-configuration",
	}
	keySeparators = strings.NewReplacer("_", "", "-", "")
)

func sensitivePath(path property.Path) bool {
	return slices.ContainsFunc(path, func(step property.Step) bool {
		if step.Key == "additionalSecretOutputs" || step.IsIndex {
			return false
		}
		key := strings.ToLower(keySeparators.Replace(step.Key))
		return slices.Contains(copyingKeys, step.Key) ||
			slices.ContainsFunc(sensitiveWords, func(word string) bool { return strings.Contains(key, word) }) &&
				!slices.ContainsFunc(namingEndings, func(ending string) bool { return strings.HasSuffix(key, ending) })
	})
}

// credentialSettings are keys that hold a credential inside a kubeconfig, key file, connection string or URL.
var credentialSettings = []string{"password", "token", "secret", "client-key-data", "private_key", "accountkey", "sig"}

// HoldsCredential recognises private keys, URLs with a password, and settings such as "token: ..." in a text.
func HoldsCredential(text string) bool {
	if !strings.ContainsAny(text, " =@\"'\n\t") { // a name or an ID
		return false
	}
	if strings.Contains(text, "PRIVATE KEY-----") {
		return true
	}
	for at := strings.IndexAny(text, ":="); at >= 0; at = strings.IndexAny(text, ":=") {
		key, separator, rest := strings.TrimRight(text[:at], `\"' `), text[at], text[at+1:]
		text = rest
		if authority, isURL := strings.CutPrefix(rest, "//"); isURL {
			authority, _, _ = strings.Cut(authority, "/")
			if user, _, found := strings.Cut(authority, "@"); found && strings.Contains(user, ":") && !strings.ContainsAny(user, " \n") {
				return true
			}
		}
		value := strings.TrimLeft(rest, `\"' `)
		// Without a space or a quote after it, a colon is part of an ARN or the like.
		assigns := (separator == '=' || len(value) < len(rest)) && value != "" && !strings.ContainsAny(value[:1], "\r\n,}")
		if assigns && slices.ContainsFunc(credentialSettings, func(setting string) bool {
			return len(key) >= len(setting) && strings.EqualFold(key[len(key)-len(setting):], setting)
		}) {
			return true
		}
	}
	return false
}
