package mask

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type object = statetest.Map

func parse(t *testing.T, s *statetest.State) *snapshot.Snapshot {
	t.Helper()
	parsed, err := snapshot.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// knowing returns a masker for a state that was exported with these secrets.
func knowing[T any](t *testing.T, secrets ...T) *Masker {
	t.Helper()
	s := statetest.New("dev")
	s.Root().Outputs = object{}
	for i, secret := range secrets {
		s.Root().Outputs[strconv.Itoa(i)] = statetest.Plaintext(secret)
	}
	return New(parse(t, s))
}

func showText(m *Masker, text string) string {
	return m.Value(property.Keys("inputs", "note"), property.Value{Raw: jsonscan.Quote(text)})
}

func inside(quoted string) string { return quoted[1 : len(quoted)-1] }

var encodings = map[string]func(string) string{
	"as it is": func(text string) string { return text },
	"JSON":     func(text string) string { return inside(jsonscan.Quote(text)) },
	"JSON for HTML": func(text string) string {
		quoted, _ := json.Marshal(text)
		return inside(string(quoted))
	},
	"Go in ASCII": func(text string) string { return inside(strconv.QuoteToASCII(text)) },
	"HTML":        html.EscapeString,
	"query":       url.QueryEscape,
	"path":        url.PathEscape,
	"base64":      func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
	"base64 of more": func(text string) string {
		return base64.RawURLEncoding.EncodeToString([]byte("user:" + text + "\n"))
	},
}

func TestAKnownSecretIsFoundUnderAnyTwoEncodings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("abcXYZ019 !@#$%&*()-_=+[]{}<>:?/\"'\\\né")
	secrets := []string{`p@ss"w\rd<&> +/%41`, "line one\nline two\n"}
	for range 30 {
		secret := "s"
		for range 10 + random.IntN(10) {
			secret += string(alphabet[random.IntN(len(alphabet))])
		}
		secrets = append(secrets, secret+"t")
	}
	for _, secret := range secrets {
		m := knowing(t, secret)
		for first, inner := range encodings {
			for second, outer := range encodings {
				text := "before: " + outer(inner(secret)) + " (after)"
				key := m.PropertyPath(property.Keys("tags", text))
				if value := showText(m, text); value != property.Masked || key != `tags["[secret]"]` {
					t.Fatalf("%q as %s, then %s: the value is %s, and the key %s", secret, first, second, value, key)
				}
				if got := m.Text(text); !strings.HasPrefix(got, "before: "+Hidden) || !strings.HasSuffix(got, ")") {
					t.Fatalf("%q as %s, then %s: the message is %q", secret, first, second, got)
				}
			}
		}
	}
}

func TestKnownSecrets(t *testing.T) {
	m := knowing[any](t, "p/n", "smile😀please", "padded-value\n", "ZGVjb2RlZC1mb3Jt", 90210555, 5432, "password")
	for text, isHidden := range map[string]bool{
		"p/n": true, "p%2Fn": true, "cC9u": true, `x smile\ud83d\ude00please`: true, "a padded-value.": true,
		"the decoded-form": true, "pin 90210555": true, "eHNtaWxl8J+Y\ngHBsZWFzZQ==": true,
		"top/north": false, "smile": false, "5432": false, "100% + more": false, `\u12`: false, `\`: false,
	} {
		if got := showText(m, text); (got == property.Masked) != isHidden {
			t.Errorf("%q is shown as %s", text, got)
		}
	}
	value := property.Parse(`{"padded-value": 1, "pin": 90210555, "port": 5432}`)
	const want = `{"[secret]": 1, "pin": [secret], "port": 5432}`
	if got := m.Value(property.Keys("inputs", "users"), value); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for path, want := range map[string]string{
		"inputs.password":                      "inputs.password",
		`outputs["padded-value"][0].team`:      `outputs["[secret]"][0].team`,
		`inputs.hosts["https://u:x@example"]`:  `inputs.hosts["[hidden]"]`,
		`inputs.tags["kubernetes.io/cluster"]`: `inputs.tags["kubernetes.io/cluster"]`,
	} {
		if got := m.Path(mustPath(t, path)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func mustPath(t *testing.T, text string) property.Path {
	t.Helper()
	path, err := property.ParsePath(text)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// In these tables HIDE must never be shown, and SHOW must.
func TestValuesThatTheirPlaceShowsToBeSecret(t *testing.T) {
	const pod, secretList = "kubernetes:core/v1:Pod", "kubernetes:core/v1:SecretList"
	pair := func(name, value string) string { return fmt.Sprintf(`{"env":[{"name":%q,"value":%q}]}`, name, value) }
	for _, c := range []struct{ typ, inputs, path string }{
		{pod, pair("DB_PASSWORD", "HIDE"), "env[0].value"},
		{pod, pair("db.apiKey", "HIDE"), "env[0].value"},
		{pod, pair("DB_PASS", "HIDE"), "env[0].value"},
		{pod, pair("STRIPE_KEY", "HIDE"), "env[0].value"},
		{pod, pair("LOG_LEVEL", "SHOW"), "env[0].value"},
		{pod, pair("PASSWORD_FILE", "SHOW"), "env[0].value"},
		{pod, pair("SECRET_NAME", "SHOW"), "env[0].value"},
		{pod, pair("TOKEN_TTL", "SHOW"), "env[0].value"},
		{pod, pair("PUBLIC_KEY", "SHOW"), "env[0].value"},
		{pod, `{"env":[{"name":"TOKEN","value":"HIDE"},{"name":"MODE","value":"SHOW"}]}`, "env[1].value"},
		{pod, `{"env":[{"name":"TOKEN","valueFrom":{"fieldRef":"SHOW"}}]}`, "env[0].valueFrom"},
		{pod, `{"a":[{"ParameterValue":"HIDE","ParameterKey":"MasterPassword"}]}`, "a[0].ParameterValue"},
		{pod, `{"a":[{"key":"secret","values":["HIDE"]}]}`, "a[0].values[0]"},
		{pod, `{"args":["--password","HIDE"]}`, "args[1]"},
		{pod, `{"args":["--password","HIDE","--token-file","SHOW"]}`, "args[3]"},
		{"aws:ssm/parameter:Parameter", `{"name":"/db/password","value":"HIDE"}`, "value"},
		{secretList, `{"items":[{"data":{"pin":"HIDE"}}]}`, "items[0].data.pin"},
		{secretList, `{"items":[{"stringData":{"pin":"HIDE"},"type":"SHOW"}]}`, "items[0].type"},
		{"kubernetes:helm.sh/v3:Release", `{"a":[{"data":{"pin":"HIDE"},"kind":"Secret"}]}`, "a[0].data.pin"},
		{"kubernetes:core/v1:ConfigMapList", `{"items":[{"kind":"ConfigMap","data":{"a":"SHOW"}}]}`, "items[0].data.a"},
	} {
		r := snapshot.ParseResource(fmt.Sprintf(`{"type":%q,"inputs":%s,"outputs":%[2]s}`, c.typ, c.inputs))
		for _, side := range []string{"inputs.", "outputs."} {
			path := mustPath(t, side+c.path)
			for end := 1; end <= len(path); end++ {
				got := New().Value(path[:end], r.At(path[:end]), r)
				mustShow := strings.Contains(r.At(path).Raw, "SHOW")
				if strings.Contains(got, "HIDE") || mustShow && !strings.Contains(got, "SHOW") {
					t.Errorf("%s of %s is shown as %s", path[:end], c.inputs, got)
				}
			}
		}
	}
}

func TestAnImportedRandomSecretIsHiddenWhereverItRecurs(t *testing.T) {
	s := statetest.New("dev")
	sealed := object{"result": statetest.Ciphertext("x"), "length": 12}
	s.Custom("random:index/randomPassword:RandomPassword", "pw", "none", nil, sealed).ImportID = "imported-value"
	s.Custom("random:index/password:Password", "pin", "1234", nil, nil).ImportID = "1234"
	s.Custom(statetest.Bucket, "logs", "logs", nil, nil).ImportID = "logs"
	state := parse(t, s)
	m, path := New(state), property.Keys("importID")
	want := map[string]string{"pw": "none [secret]", "pin": "[secret] [secret]", "logs": `logs "logs"`}
	for _, r := range state.Resources {
		if got := m.ID(r) + " " + m.Value(path, r.At(path), r); r.IsManaged() && got != want[r.Parts.Name] {
			t.Errorf("the ID and importID of %s are shown as %s", r.Parts.Name, got)
		}
	}
	if got := showText(m, "db/imported-value"); got != property.Masked {
		t.Errorf("a copy is shown as %s", got)
	}
}

func TestCredentialsInText(t *testing.T) {
	for text, want := range map[string]string{
		`dial postgres://app:HIDE@db:5432/x: refused`:         `dial postgres://app:[hidden]@db:5432/x: refused`,
		`dial mysql://app:HI/D@E@db failed`:                   `dial mysql://app:[hidden]@db failed`,
		`host=db password=HIDE ME dbname=shop`:                `host=db password=[hidden] dbname=shop`,
		`server=db;pwd=HIDE`:                                  `server=db;pwd=[hidden]`,
		`Server=db;Pwd=HIDE`:                                  `Server=db;Pwd=[hidden]`,
		`GET https://x.example/?sig=HIDE gave 403`:            `GET https://x.example/?sig=[hidden] gave 403`,
		`bad body {"password":"HI\"DE","user":"app"}`:         `bad body {"password":"[hidden]","user":"app"}`,
		`body "{\"apiKey\": \"HI DE\", \"n\": 1}" is refused`: `body "{\"apiKey\": \"[hidden]\", \"n\": 1}" is refused`,
		`cut short: {"secret": "HIDE ME`:                      `cut short: {"secret": "[hidden]`,
		`inputs map[password:HIDE user:app]`:                  `inputs map[password:[hidden]`,
		`running "tool --token HIDE --debug": exit 1`:         `running "tool --token [hidden] --debug": exit 1`,
		`CREATE ROLE app PASSWORD 'HI DE': denied`:            `CREATE ROLE app PASSWORD '[hidden]': denied`,
		`Authorization: Custom HIDE`:                          `Authorization: [hidden]`,
		`sent Bearer aB3dE5gH7jK9mN1p to it`:                  `sent [hidden] to it`,
		`used pul-` + strings.Repeat("0a", 20) + ` today`:     `used [hidden] today`,
		`next=%2F%3Ftoken%3DHIDE failed`:                      `next=%2F%3Ftoken%3D[hidden] failed`,
		`sent cGFzc3dvcmQ6IEhJREU= to it`:                     `sent [hidden]= to it`,
		"password: |\n  HIDE\n":                               "password: [hidden]",
		"kind: Secret\ndata:\n  pin: HIDE\n":                  "kind: Secret\ndata:[hidden]",

		`[{"name":"PASSWORD","value":"HIDE"},{"value":"x"}]`: `[{"name":"PASSWORD","value":"[hidden]"},{"value":"x"}]`,
		`{"value":"HI}DE","a":{},"name":"TOKEN"}`:            `{"value":"[hidden]","a":{},"name":"TOKEN"}`,
		`{"a":"{\"name\":\"TOKEN\",\"value\":\"HIDE\"}"}`:    `{"a":"{\"name\":\"TOKEN\",\"value\":\"[hidden]\"}"}`,
		`{name: DB_PASSWORD, value: HIDE}`:                   `{name: DB_PASSWORD, value: [hidden]`,
		"- name: TOKEN\n  value: HIDE\n- value: x":           "- name: TOKEN\n  value: [hidden]\n- value: x",

		"key -----BEGIN EC PRIVATE KEY-----\nHIDE\n-----END EC PRIVATE KEY----- is bad": "key [hidden] is bad",
		"key -----BEGIN PRIVATE KEY-----\nHIDE":                                         "key [hidden]",
	} {
		if got := New().Text(text); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
		if got := showText(New(), text); got != Hidden {
			t.Errorf("the value %q is shown as %s", text, got)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"error: getting secrets manager: passphrase must be set with PULUMI_CONFIG_PASSPHRASE",
		"error: [409] Conflict: Another update is currently in progress.",
		`secret "db-login" not found`,
		"kubernetes:core/v1:Secret (login): [urn=urn:pulumi:dev::shop::kubernetes:core/v1:Secret::login]",
		"no access to arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-AbC123",
		"GET https://registry.example:8443/v2/app@sha256:" + strings.Repeat("0f", 32) + " failed",
		"git@example.com:team/app.git and ssh://git@example.com/app",
		"at /home/ci/projects/ShopInfrastructure/node_modules/pulumi/runtime/resource.js:12",
		"ShopStackApplicationLoadBalancerSecurityGroup1A2B3C4D is in use",
		"Basic authentication failed for pul-assets-production-bucket",
		`{"token": null, "password": "", "automountServiceAccountToken": false, "secretName": "db"}`,
		`[{"name":"DB_PASSWORD","valueFrom":"arn"},{"name":"MODE","value":"fast"}]`,
		`[{"value":"fast","name":"MODE"},{"name":"TOKEN_TTL","value":"60"}]`,
		"- name: TOKEN\n  valueFrom: x\n- name: MODE\n  value: fast",
		"password: [secret]", "PWD=/srv --password-stdin app", "Diagnostics", "Previewing", "",
	} {
		if got := New().Text(text); got != text {
			t.Errorf("%q becomes %q", text, got)
		}
		if got := showText(New(), text); got != strconv.Quote(text) {
			t.Errorf("the value %q is shown as %s", text, got)
		}
	}
}

func TestAMessageLosesOnlyItsSecretsEvenLineByLine(t *testing.T) {
	s := statetest.New("dev")
	s.Root().Outputs = object{
		"a": statetest.Plaintext("first half\nsecond half"), "b": statetest.Plaintext("4711"),
		"c": statetest.Plaintext("overlap-one"), "d": statetest.Plaintext("one-more"), "e": statetest.Plaintext("true"),
	}
	s.Provider("db", "db", object{"adminPassword": "never-marked", "host": "db.example"})
	m := New(parse(t, s))
	for line, want := range map[string]string{
		"error: cannot parse first half":           "error: cannot parse [hidden]",
		"second half: too long":                    "[hidden]: too long",
		`the pin "4711" of 47110 is true`:          `the pin "[hidden]" of 47110 is true`,
		"got overlap-one-more, twice overlap-one!": "got [hidden], twice [hidden]!",
		"db.example refused never-marked":          "db.example refused [hidden]",

		"key q8Zr3LmT0vXa7KpW2nYc5HdJ9sBf4GuE1oRi6Nw is wrong":                 "key [hidden] is wrong",
		"    b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtz": "[hidden]",
		"AAECAw==": "[hidden]",
	} {
		if got := m.Text(line); got != want {
			t.Errorf("%q\n got %q\nwant %q", line, got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add(`{"name":"TOKEN","value":"a\"b"} password=x://u:p@h %41 \ud83d &amp; --token`)
	f.Add("-----END PRIVATE KEY-----\n- value: |\nkind: Secret\ndata:")
	f.Fuzz(func(t *testing.T, text string) {
		const secret = "Zq9-known-Zq9"
		if got := knowing(t, secret).Text(text + " " + secret + text); strings.Contains(got, secret) {
			t.Errorf("got %q", got)
		}
	})
}
