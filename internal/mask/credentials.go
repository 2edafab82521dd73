package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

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

var credentialPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`PRIVATE KEY-----|://[^/\s:@]*:[^/\s@]+@|` +
		`(?i:(^|[\s"'{,;&?_-])(password|token|secret|client-key-data|private_key|accountkey|sig)\\?["']?\s*(=|:\s|:\s*\\?["'])\s*[^\s])`)
})

// looksLikeCredential recognises private keys, URLs with a password, and settings such as "token: ...".
func looksLikeCredential(text string) bool {
	// Names and IDs have none of these, and the pattern is slow.
	return strings.ContainsAny(text, " =@\"'\n\t") && credentialPattern().MatchString(text)
}
