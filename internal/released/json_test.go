package released

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// documents are commands that between them print every field of each format, the optional ones too.
var documents = map[string][]string{
	"scan":      {"scan faults.json --format json", "scan mixed --format json"},
	"sarif":     {"scan faults.json --format sarif", "scan mixed --format sarif"},
	"explain":   {"explain causes.preview.json --state causes.state.json --format json"},
	"list":      {"list flags.json --format json"},
	"diff":      {"diff healthy.json changed.json --format json"},
	"unmanaged": {"unmanaged --objects objects.json cluster.json --format json"},
	"history":   {"history backend --stack dev --format json", "history torn --stack dev --format json"},
}

// enumerations are the fields whose values programs compare: among them the checks' IDs and the kinds of causes.
var enumerations = []string{
	".schemaVersion", ".version", ".kind", ".verdict", ".severity", ".safety", ".status", ".flags[]", ".level",
	".rules[].id",
}

func TestJSONFieldsCheckIDsAndCauseKindsAreKept(t *testing.T) {
	enterCopy(t)
	var facts []string
	for format, commands := range documents {
		for _, command := range commands {
			facts = append(facts, jsonFacts(format+" ", document(t, command))...)
		}
	}
	wantKept(t, "json.facts", facts)
}

func document(t *testing.T, command string) property.Value {
	t.Helper()
	got := run(t, strings.Fields(command)...)
	parsed := property.Parse(got.stdout)
	if !parsed.Exists() {
		t.Fatalf("%s prints no JSON:\n%s%s", command, got.stdout, got.stderr)
	}
	return parsed
}

func jsonFacts(path string, v property.Value) []string {
	facts := []string{path + " is " + v.Kind()}
	endsIn := func(field string) bool { return strings.HasSuffix(path, field) }
	if slices.ContainsFunc(enumerations, endsIn) && v.Raw != `""` && !endsIn(".driver.version") {
		facts = append(facts, path+" can be "+v.Raw)
	}
	for key, member := range v.Members() {
		facts = append(facts, jsonFacts(path+"."+key, member)...)
	}
	for _, element := range v.Elements() {
		facts = append(facts, jsonFacts(path+"[]", element)...)
	}
	return facts
}

// Code scanning would close every alert and open it anew if its fingerprint changed.
func TestFingerprintsAreKept(t *testing.T) {
	enterCopy(t)
	var facts []string
	for _, scan := range document(t, "scan faults.json --format sarif").Get("runs").Elements() {
		for _, finding := range scan.Get("results").Elements() {
			check := finding.Get("ruleId").Text()
			for key, fingerprint := range finding.Get("partialFingerprints").Members() {
				facts = append(facts, fmt.Sprintf("%s has %s %s", check, key, fingerprint.Text()))
			}
		}
	}
	wantKept(t, "fingerprints.facts", facts)
}
