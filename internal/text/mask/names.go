package mask

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/credential"
)

// plainSettings are the provider settings that are safe to show.
var plainSettings = map[string]bool{
	"version": true, "region": true, "zone": true, "location": true, "project": true, "profile": true,
	"subscriptionId": true, "tenantId": true, "environment": true, "allowedAccountIds": true,
	"context": true, "cluster": true, "clusterIdentifier": true, "namespace": true,
}

// copyingKeys hold copies of other values, or text that a provider may have built from them.
var copyingKeys = []string{
	snapshot.RawStateDelta, "__provider", "initErrors", "kubectl.kubernetes.io/last-applied-configuration",
}

func endsInAny(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

func sensitivePath(path property.Path) bool {
	return slices.ContainsFunc(path, func(step property.Step) bool {
		if step.Key == "additionalSecretOutputs" || step.IsIndex {
			return false
		}
		return slices.Contains(copyingKeys, step.Key) || credential.MayBeInProperty(step.Key)
	})
}

// isLabelKey and isValueKey recognise the two halves of a pair such as {name: ..., value: ...}.
func isLabelKey(key string) bool { return endsInAny(credential.Fold(key), "name", "key") }
func isValueKey(key string) bool { return endsInAny(credential.Fold(key), "value", "values") }

// longestLabel is the length beyond which a text is not taken for a name.
const longestLabel = 256

// isSensitiveLabel reports whether the value that is paired with this name may be a credential.
func isSensitiveLabel(label string) bool {
	return len(label) <= longestLabel && credential.MayBeInVariable(label)
}

// isCredentialFlag reports whether the argument after this one on a command line is a credential.
func isCredentialFlag(argument string) bool {
	return strings.HasPrefix(argument, "--") && !strings.HasPrefix(argument, "--no-") &&
		consistsOf(argument, isNamePart) && credential.IsAssignedTo(argument)
}

// isSecretData reports whether a key is one under which a Kubernetes Secret keeps its content.
func isSecretData(key string) bool { return key == "data" || key == "stringData" }

func isKeyword(word string) bool { return word == "true" || word == "false" || word == "null" }
