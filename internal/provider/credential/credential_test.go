package credential

import (
	"slices"
	"strings"
	"testing"
)

func TestEachQuestionOfAName(t *testing.T) {
	questions := []struct {
		name string
		ask  func(string) bool
	}{
		{"setting", IsSetting}, {"maybe", MayBeSetting}, {"address", IsAddress}, {"property", MayBeInProperty},
		{"variable", MayBeInVariable}, {"assigned", IsAssignedTo}, {"spaces", MayHoldSpaces},
	}
	for name, want := range map[string]string{
		"password":         "setting maybe property variable assigned spaces",
		"passphrase":       "setting property variable assigned spaces",
		"secretKey":        "setting maybe property variable assigned",
		"clientKey":        "setting maybe property variable",
		"api-key":          "maybe property variable assigned",
		"credentials":      "maybe property variable",
		"publicKey":        "maybe",
		"STRIPE_KEY":       "maybe property variable assigned",
		"PARTITION_KEY":    "maybe",
		"DB_PASS":          "property variable assigned",
		"PASSWORD_FILE":    "property",
		"connectionString": "address property variable assigned spaces",
		"kubeconfig":       "address property variable",
		"baseUrl":          "address",
		"sig":              "assigned",
		"secretId":         "",
		"region":           "",
	} {
		var yes []string
		for _, question := range questions {
			if question.ask(name) {
				yes = append(yes, question.name)
			}
		}
		if got := strings.Join(yes, " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestOutputHidesWhatAScanReports(t *testing.T) {
	for _, name := range settingEndings {
		if !MayBeInProperty(name) {
			t.Errorf("%s would be shown", name)
		}
	}
}

func TestCompanionsOfEveryEndingThatMatches(t *testing.T) {
	want := []string{"clientCertificate", "clientCertificatePath", "clientId", "user", "userName", "username"}
	if got := Companions("clientCertificatePassword"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestShortLivedDependsOnThePackage(t *testing.T) {
	if !IsShortLived("aws", "token") || IsShortLived("github", "token") {
		t.Error("only the token of AWS is a session's")
	}
}
