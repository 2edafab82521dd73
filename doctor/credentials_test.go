package doctor_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestCredentialOptions(t *testing.T) {
	hidden := statetest.Ciphertext("x")
	both := func(keys ...string) (flags string) {
		for _, key := range keys {
			flags += " --path inputs." + key + " --path outputs." + key
		}
		return flags
	}
	renew := func(key string) string { return "set" + both(key) + " --value-file FRESH-VALUE-FILE" }
	for _, c := range []struct {
		pkg      string
		settings object
		want     string
	}{
		{"aws", object{"region": "eu-west-1", "accessKey": hidden, "secretKey": hidden, "token": hidden},
			"unset" + both("accessKey", "secretKey", "token")},
		{"postgresql", object{"host": "db", "username": "app", "password": "p"},
			"unset" + both("password", "username")},
		{"azure", object{"subscriptionId": "s", "clientId": "c", "clientSecret": hidden},
			"unset" + both("clientId", "clientSecret")},
		{"kubernetes", object{"kubeconfig": "users:\n- user:\n    token: abc\n"},
			"set" + both("kubeconfig") + " --value-file KUBECONFIG-FILE"},
		{"gcp", object{"credentials": hidden}, renew("credentials")},
		{"gcp", object{"credentials": `{"project_id": "a"}`, "accessToken": hidden},
			"unset" + both("accessToken") + "; " + renew("credentials")},
		{"elastic", object{"url": "https://app:p@search.example.com"}, renew("url")},
		{"mssql", object{"connectionString": "Server=db;Password=p"}, renew("connectionString")},
		{"acme", object{"secret": statetest.Plaintext("amqp://app:p@queue")}, renew("secret")},
		{"acme", object{"privateKey": `{"project": "a", "key": "k"}`}, renew("privateKey")},
		{"acme", object{"endpoint": "https://example.com", "host": hidden, "username": "app"}, ""},
	} {
		s := statetest.New("dev")
		provider := s.Provider(c.pkg, "p", c.settings)
		var options []string
		for _, f := range findingsOf(t, s, "provider-credentials") {
			if !strings.Contains(f.Advice, "from the state") {
				t.Errorf("%s: the advice does not say what a refresh may do: %s", c.pkg, f.Advice)
			}
			for _, choice := range f.Choices {
				command := strings.Join(choice.Args[1:], " ")
				options = append(options, strings.Replace(command, " --urn "+string(provider.URN), "", 1))
			}
		}
		if got := strings.Join(slices.Compact(options), "; "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.pkg, got, c.want)
		}
	}
}
