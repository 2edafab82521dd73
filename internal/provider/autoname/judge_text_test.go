package autoname

import (
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

func TestJudgeRenewal(t *testing.T) {
	const bucket = "aws:s3/bucket:Bucket"
	for _, c := range []struct {
		name, typ, path, was, is string
		want                     Confidence
	}{
		{"a new suffix", role, "name", "web-1a2b3c4", "web-5e6f7a8", Certain},
		{"in the catalog's field", bucket, "bucket", "web-1a2b3c4", "web-5e6f7a8", Certain},
		{"in no catalog", thing, "thingName", "web-1a2b3c4", "web-5e6f7a8", Certain},
		{"of an object", service, "metadata.name", realName, newName, Certain},
		{"after an ID with a namespace", service, "metadata.name", "default/" + realName, newName, Certain},
		{"two numbers", role, "name", "web-2025010", "web-2026030", Doubtful},
		{"from a pattern", role, "name", "acme-web-x7k2p", "acme-web-m3q9z", Doubtful},

		{"the same name", role, "name", "web-1a2b3c4", "web-1a2b3c4", 0},
		{"a name that someone chose", role, "name", "web-1a2b3c4", "web-production", 0},
		{"a chosen name that becomes generated", role, "name", "web-production", "web-1a2b3c4", 0},
		{"a version", role, "name", "web-v1", "web-v2", 0},
		{"a date", role, "name", "web-2025-01-02", "web-2026-03-04", 0},
		{"two words", role, "name", "web-blue", "web-gray", 0},
		{"another resource's name", role, "name", "api-1a2b3c4", "api-5e6f7a8", 0},
		{"an input that is not autonamed", role, "description", "web-1a2b3c4", "web-5e6f7a8", 0},
		{"a namespace", service, "metadata.namespace", realName, newName, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, r := stateOf(t, c.typ, nil, nil)
			path, err := property.ParsePath(c.path)
			if got := JudgeRenewal(r, path, c.was, c.is); got != c.want || err != nil {
				t.Errorf("got %d and %v, want %d", got, err, c.want)
			}
		})
	}
}

func TestStem(t *testing.T) {
	for name, want := range map[string]string{
		"web-1a2b3c4": "web", "my-web_1a2b3c4": "my-web", realName: "web", "web-production": "", "-1a2b3c4": "", "": "",
	} {
		if got := Stem(name); got != want {
			t.Errorf("Stem(%q) = %q, want %q", name, got, want)
		}
	}
}
