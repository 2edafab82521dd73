package identity

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// arnOf returns the ARN in the entry's outputs, and the output's name. It may be that of another object.
func arnOf(r *snapshot.Resource) (arn, key string) {
	key = "arn"
	if name := typeName(r.Type); r.Package() == "aws-native" && name != "" && !r.Outputs.Get(key).Exists() {
		key = strings.ToLower(name[:1]) + name[1:] + "Arn"
	}
	// The ARN of a log group comes with and without this ending.
	return strings.TrimSuffix(output(r, key), ":*"), key
}

// ownARN returns the ARN of the entry's own object, or "". A policy or a version often has its parent's.
func ownARN(r *snapshot.Resource) string {
	arn, key := arnOf(r)
	if !strings.HasPrefix(arn, "arn:") || r.Inputs.Get(key).IsSet() {
		return ""
	}
	if ending := partEnding(r.Type); ending != "" && !strings.Contains(arnType(arn), strings.ToLower(ending)) {
		return ""
	}
	return arn
}

// arnType returns the type of object that an ARN names, such as "policy", or "" if it has only a name.
func arnType(arn string) string {
	parts := strings.SplitN(arn, ":", 6)
	resource := parts[len(parts)-1]
	return strings.ToLower(resource[:max(strings.IndexAny(resource, "/:"), 0)])
}

// isUniqueARN reports whether no other account can have an object with this ARN.
func isUniqueARN(arn string) bool {
	_, account := splitARN(arn)
	return account != "" || strings.Contains(arn, ":s3:::")
}

// splitARN returns the region and the account in an ARN. Each is "" if it has none.
func splitARN(arn string) (region, account string) {
	parts := strings.SplitN(arn, ":", 6)
	if len(parts) < 6 || parts[0] != "arn" {
		return "", ""
	}
	if len(parts[4]) == len("123456789012") { // not "aws", as on a managed policy
		account = parts[4]
	}
	return parts[3], account
}
