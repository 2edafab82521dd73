package credential

import (
	"slices"
	"strings"
)

// These are compared with the end of a provider's setting, in small letters.
var (
	settingEndings  = slices.Concat(certainWords, []string{"clientkey"})
	possibleEndings = []string{"key", "token", "secret", "password", "credentials"}
	addressEndings  = []string{
		"kubeconfig", "connectionstring", "dsn", "url", "uri", "endpoint", "host", "address", "server",
	}
	companionsByEnding = map[string][]string{
		"password":            {"username", "user", "userName"},
		"certificatepassword": {"clientId", "clientCertificate", "clientCertificatePath"},
		"clientsecret":        {"clientId"},
		"clientkey":           {"clientCert", "clientCertificate"},
		"secretkey":           {"accessKeyId", "secretId"},
		"secretaccesskey":     {"accessKeyId"},
		"apikey":              {"email", "appKey"},
		"privatekey":          {"publicKey"},
		"oidcrequesttoken":    {"oidcRequestUrl"},
	}
)

var (
	oidcTokens          = []string{"oidcToken", "oidcRequestToken"}
	shortLivedByPackage = map[string][]string{
		"aws":           {"token"},
		"aws-native":    {"token"},
		"gcp":           {"accessToken"},
		"google-native": {"accessToken"},
		"azure":         oidcTokens,
		"azure-native":  oidcTokens,
		"azuread":       oidcTokens,
	}
)

// IsSetting reports whether a provider's setting is surely a credential, as secretKey is.
func IsSetting(key string) bool { return endsInAny(strings.ToLower(key), settingEndings...) }

// MayBeSetting reports whether a provider's setting looks like a credential, as any that ends in "key" does.
func MayBeSetting(key string) bool { return endsInAny(strings.ToLower(key), possibleEndings...) }

// IsAddress reports whether a provider's setting says where the objects are. It may have a credential inside.
func IsAddress(key string) bool { return endsInAny(strings.ToLower(key), addressEndings...) }

// IsShortLived reports whether a setting of the package's provider is a token that expires within hours.
func IsShortLived(pkg, key string) bool { return slices.Contains(shortLivedByPackage[pkg], key) }

// Companions returns the settings that are no secret but are only of use with this credential, such as username
// for password. They are sorted.
func Companions(key string) []string {
	key = strings.ToLower(key)
	var companions []string
	for ending, others := range companionsByEnding {
		if strings.HasSuffix(key, ending) {
			companions = append(companions, others...)
		}
	}
	slices.Sort(companions)
	return companions
}
