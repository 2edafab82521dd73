package redact

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

const (
	marker       = "zqxmarker"
	numberMarker = "918273645"
)

var token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(\s*:)?|-?\d[\d.eE+-]*`)

func wantNoMarker(t *testing.T, what string, out []byte) {
	t.Helper()
	for _, planted := range []string{marker, numberMarker} {
		if at := bytes.Index(bytes.ToLower(out), []byte(planted)); at >= 0 {
			t.Fatalf("%s leaks: %s", what, out[max(at-80, 0):min(at+40, len(out))])
		}
	}
}

// plant puts a marker into the tokens that pick chooses, at the start, at the end or after each separator.
func plant(document string, how int, pick func(i int, isKey bool) bool) string {
	i := 0
	return token.ReplaceAllStringFunc(document, func(raw string) string {
		i++
		end := strings.LastIndexByte(raw, '"')
		if !pick(i, strings.HasSuffix(raw, ":")) {
			return raw
		}
		if end < 0 {
			return raw + []string{"." + numberMarker, ".0" + numberMarker, "e" + numberMarker}[how]
		}
		text := jsonscan.Unquote(raw[:end+1])
		inside := strings.NewReplacer(
			"::", "::"+marker+"-", "/", "/"+marker+"/", "_", "_"+marker+"_", ".", "."+marker+".")
		return jsonscan.Quote([]string{marker + text, text + "-" + marker, inside.Replace(text)}[how]) + raw[end+1:]
	})
}

// The walk is tested below the loader, which would refuse most of these documents.
func TestNoMarkerInAnyTextOrKeyIsCopied(t *testing.T) {
	picks := []func(int, bool) bool{
		func(int, bool) bool { return true },
		func(_ int, isKey bool) bool { return !isKey },
		func(i int, _ bool) bool { return i%7 == 0 },
		func(i int, _ bool) bool { return i%7 == 3 },
	}
	empty := must(snapshot.Parse(statetest.New("dev").Export()))
	for at, paths := range map[role][]string{envelope: glob("fixtures/*/state.json"), run: glob(previews...)} {
		for _, path := range paths {
			for _, document := range findDocuments(string(must(os.ReadFile(path)))) {
				for i := range 3 * len(picks) {
					planted := plant(document, i%3, picks[i/3])
					if jsonscan.Check(planted) != nil { // a fraction got a second one
						continue
					}
					r := newRedactor(empty, Options{Preview: &Preview{documents: []string{planted}}})
					clear(r.customTypes) // a plugin vouches for these; see TestOnlyPublicTypesAreKept
					wantNoMarker(t, path, r.rewrite(planted, place{role: at}))
				}
			}
		}
	}
}

func TestNoMarkerInAnyFieldIsCopied(t *testing.T) {
	fill := strings.NewReplacer("MARK", marker, "NUMBER", numberMarker)
	export := []byte(fill.Replace(string(must(os.ReadFile("testdata/marked.state.txt")))))
	for _, name := range []string{"testdata/marked.digest.txt", "testdata/marked.events.txt"} {
		p := must(ParsePreview([]byte(fill.Replace(string(must(os.ReadFile(name)))))))
		c, _ := copyOf(export, Options{Preview: p})
		wantNoMarker(t, "the state", c.State)
		wantNoMarker(t, name, c.Preview)
	}
}

func TestOnlyPublicTypesAreKept(t *testing.T) {
	for _, c := range []struct {
		typ          string
		custom, kept bool
	}{
		{"aws:s3/bucket:Bucket", true, true},
		{"cloudflare:index/zone:Zone", true, true},
		{"kubernetes:apps/v1:Deployment", true, true},
		{"awsx:ec2:Vpc", false, true},
		{"aws:billing:Ledger", false, false},
		{"awsx:ec2:Ledger", false, false},
		{"azure-native:storage/Ledger:StorageAccount", false, false},
		{"kubernetes:ledger.example.com/v1:Ledger", true, false},
		{"pulumi-nodejs:dynamic/ledger:Ledger", true, false},
		{"ledger:index:Ledger", true, false},
	} {
		s := statetest.New("dev")
		s.Add(s.Root(), c.typ, "web").Custom = c.custom
		copied, _ := copyOf(s.Export(), Options{})
		text := string(copied.State)
		if strings.Contains(text, c.typ) != c.kept || strings.Contains(strings.ToLower(text), "ledger") {
			t.Errorf("%s:\n%s", c.typ, text)
		}
	}
}

func TestListedNamesAreKeptOnlyAsPropertyNames(t *testing.T) {
	s := statetest.New("dev")
	s.Custom(statetest.Role, "database", "database", object{
		"description": "database", "tags": object{"database": "database"}, "data": object{"x": object{"database": 1}},
	}, nil).IgnoreChanges = []string{"tags.database"}
	s.Root().Outputs = object{"database": "x"}
	c, _ := copyOf(s.Export(), Options{})
	if text := string(c.State); strings.Contains(text, "database") || !strings.Contains(text, `"description"`) {
		t.Error(text)
	}
}

func TestTheShapeOfASecretDoesNotShow(t *testing.T) {
	s := statetest.New("dev")
	s.Custom(statetest.Role, "web", "web", object{
		"secret": statetest.Plaintext("Ab-1"), "description": "Ab-1", "password": "Cd-2", "path": "Cd-2",
		"env":  []object{{"name": "DB_PASSWORD", "value": "Ef-3"}},
		"body": "two words", "source": "pg://me:Gh-4@db", "key": strings.Repeat("x", 65), "comment": "x Ab-1 y",
		"count": statetest.Plaintext(7), "enabled": statetest.Plaintext(true), "size": statetest.Plaintext("true"),
	}, nil)
	c, redacted := copyOf(s.Export(), Options{Map: true})
	inputs := redacted.Resources[len(redacted.Resources)-1].Inputs
	opaque := regexp.MustCompile(`^"redacted-[0-9a-f]{20}"$`)
	for _, key := range []string{"secret", "description", "password", "path", "body", "source", "key", "size"} {
		if got := inputs.Get(key).Reveal().Raw; !opaque.MatchString(got) {
			t.Errorf("%s is %s", key, got)
		}
	}
	if inputs.Get("secret").Reveal().Raw != inputs.Get("description").Raw {
		t.Error("a secret and its readable copy differ")
	}
	if !strings.Contains(inputs.Get("env").Raw, "redacted-") || len(inputs.Get("count").Reveal().Raw) == 1 ||
		inputs.Get("enabled").Reveal().IsTrue() {
		t.Error(inputs.Raw)
	}
	if regexp.MustCompile(`Ab-1|Cd-2|Ef-3|Gh-4`).Match(c.Map) || !bytes.Contains(c.Map, []byte(`"two words"`)) {
		t.Errorf("the map is %s", c.Map)
	}
}
