package credential

import (
	"slices"
	"strings"
)

// These are compared with folded names.
var (
	// phraseWords name the credentials that may hold spaces, mostly because people choose them.
	phraseWords = []string{"password", "passwd", "passphrase", "authorization", "connectionstring"}
	// valueWords say that a value is a credential, if its name ends in one.
	valueWords = slices.Concat(certainWords, []string{
		"passwd", "authorization", "connectionstring", "accountkey", "clientkeydata", "sharedkey",
	})
	// hintWords say that a property may hold a credential, wherever in its name they are.
	hintWords = slices.Concat(valueWords, []string{
		"clientkey", "primarykey", "secondarykey", "credential", "kubeconfig", "userdata",
	})
	// referringEndings are those of names such as secretId, which refer to a credential and do not hold it.
	referringEndings = []string{"id", "name", "arn", "ref", "creationtoken"}
	// describingEndings are those of variables such as PASSWORD_FILE or TOKEN_TTL.
	describingEndings = []string{
		"file", "path", "dir", "ttl", "seconds", "minutes", "days", "timeout", "expiry", "length", "type", "region",
		"endpoint", "enabled", "version", "maxtokens",
	}
)

// harmlessKeys are the endings of environment variables that end in _KEY and are no credential.
var harmlessKeys = []string{
	"PUBLIC_KEY", "PARTITION_KEY", "SORT_KEY", "PRIMARY_KEY", "ROUTING_KEY", "CACHE_KEY", "S3_KEY",
}

// MayBeInProperty reports whether a property with this name may hold a credential, at any depth.
func MayBeInProperty(name string) bool {
	if isAbbreviated(name) {
		return true
	}
	folded := Fold(name)
	hasHint := slices.ContainsFunc(hintWords, func(word string) bool { return strings.Contains(folded, word) })
	return hasHint && !endsInAny(folded, referringEndings...)
}

// MayBeInVariable is MayBeInProperty for the name in a pair such as {name: DB_PASSWORD, value: ...}.
// It leaves out the variables that only describe a credential.
func MayBeInVariable(name string) bool {
	return MayBeInProperty(name) && !endsInAny(Fold(name), describingEndings...)
}

// IsAssignedTo reports whether what a text assigns to this name, as in "token=...", is a credential.
func IsAssignedTo(name string) bool {
	folded := Fold(name)
	if folded == "sig" || isAbbreviated(name) { // sig is the signature in an Azure URL
		return true
	}
	return endsInAny(folded, valueWords...) && !endsInAny(folded, referringEndings...)
}

// MayHoldSpaces reports whether the credential with this name can be several words.
func MayHoldSpaces(name string) bool { return endsInAny(Fold(name), phraseWords...) }

// isAbbreviated recognises the short names of environment variables and connection strings, such as DB_PASS.
func isAbbreviated(name string) bool {
	if strings.HasSuffix(name, "_KEY") {
		return !endsInAny(name, harmlessKeys...)
	}
	return endsInAny(name, "Pwd", "Psk", "_PASS", "_PWD", "_PW", "_PSK") || name == "psk" || name == "pwd"
}
