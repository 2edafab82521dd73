package mask

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// plainSettings are the provider settings that are safe to show.
var plainSettings = map[string]bool{
	"version": true, "region": true, "zone": true, "location": true, "project": true, "profile": true,
	"subscriptionId": true, "tenantId": true, "environment": true, "allowedAccountIds": true,
	"context": true, "cluster": true, "clusterIdentifier": true, "namespace": true,
}

// These are compared with folded names.
var (
	// A credential that people choose may hold spaces.
	phraseWords = []string{"password", "passwd", "passphrase", "authorization", "connectionstring"}
	// credentialWords say that a setting is a credential, if its name ends in one.
	credentialWords = slices.Concat(phraseWords, []string{
		"secret", "token", "privatekey", "apikey", "accesskey", "secretkey", "accountkey", "clientkeydata",
	})
	// sensitiveWords say that a property may hold a credential, wherever in its name they are.
	sensitiveWords = slices.Concat(credentialWords, []string{
		"clientkey", "primarykey", "secondarykey", "credential", "kubeconfig", "userdata",
	})
	// A key such as secretId or creationToken names a thing; it is not the thing.
	namingEndings = []string{"id", "name", "arn", "ref", "creationtoken"}
	// A variable such as PASSWORD_FILE or TOKEN_TTL says something about a credential.
	describingEndings = []string{
		"file", "path", "dir", "ttl", "seconds", "minutes", "days", "timeout", "expiry", "length", "type", "region",
		"endpoint", "enabled", "version", "maxtokens",
	}
)

// copyingKeys hold copies of other values, or text that a provider may have built from them.
var copyingKeys = []string{
	snapshot.RawStateDelta, "__provider", "initErrors", "kubectl.kubernetes.io/last-applied-configuration",
}

var nameSeparators = strings.NewReplacer("_", "", "-", "")

// fold makes the spellings of a name equal: apiKey, API_KEY and api-key.
func fold(name string) string { return strings.ToLower(nameSeparators.Replace(name)) }

func endsInAny(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

func sensitivePath(path property.Path) bool {
	return slices.ContainsFunc(path, func(step property.Step) bool {
		if step.Key == "additionalSecretOutputs" || step.IsIndex {
			return false
		}
		return slices.Contains(copyingKeys, step.Key) || isSensitiveName(step.Key)
	})
}

func isSensitiveName(name string) bool {
	folded := fold(name)
	mentions := slices.ContainsFunc(sensitiveWords, func(word string) bool { return strings.Contains(folded, word) })
	return mentions && !endsInAny(folded, namingEndings...) || isShortForCredential(name)
}

// isShortForCredential recognises the short names that environment variables have.
func isShortForCredential(name string) bool {
	isKey := strings.HasSuffix(name, "_KEY") &&
		!endsInAny(name, "PUBLIC_KEY", "PARTITION_KEY", "SORT_KEY", "PRIMARY_KEY", "ROUTING_KEY", "CACHE_KEY", "S3_KEY")
	return isKey || name == "Pwd" || endsInAny(name, "_PASS", "_PWD", "_PW")
}

// isCredentialSetting reports whether what a text assigns to this name is a credential.
func isCredentialSetting(name string) bool {
	folded := fold(name)
	return endsInAny(folded, credentialWords...) && !endsInAny(folded, namingEndings...) ||
		folded == "sig" || isShortForCredential(name)
}

// isLabelKey and isValueKey recognise the two halves of a pair such as {name: ..., value: ...}.
func isLabelKey(key string) bool { return endsInAny(fold(key), "name", "key") }
func isValueKey(key string) bool { return endsInAny(fold(key), "value", "values") }

// longestLabel is the length beyond which a text is not taken for a name.
const longestLabel = 256

// isSensitiveLabel reports whether the value that is paired with this name may be a credential.
func isSensitiveLabel(label string) bool {
	return len(label) <= longestLabel && isSensitiveName(label) && !endsInAny(fold(label), describingEndings...)
}

// isCredentialFlag reports whether the argument after this one on a command line is a credential.
func isCredentialFlag(argument string) bool {
	return strings.HasPrefix(argument, "--") && !strings.HasPrefix(argument, "--no-") &&
		consistsOf(argument, isNamePart) && isCredentialSetting(argument)
}

// isSecretData reports whether a key is one under which a Kubernetes Secret keeps its content.
func isSecretData(key string) bool { return key == "data" || key == "stringData" }

func isKeyword(word string) bool { return word == "true" || word == "false" || word == "null" }
