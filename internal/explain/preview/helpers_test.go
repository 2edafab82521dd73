package preview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

const (
	inDev   = "urn:pulumi:dev::shop::"
	rootURN = inDev + "pulumi:pulumi:Stack::shop-dev"
)

// The same plan in each form of text.
const (
	diffText = `Previewing update (acme/dev):
  pulumi:pulumi:Stack: (same)
    [urn=urn:pulumi:dev::shop::pulumi:pulumi:Stack::shop-dev]
    +-kubernetes:helm.sh/v3:Release: (replace)
        [id=web/web-1a2b]
        [urn=urn:pulumi:dev::shop::lab:index:Group$kubernetes:helm.sh/v3:Release::web]
      ~ name  : "web-1a2b" => output<string>
      ~ values: {
          + replicas: 2
        }
    ~ aws:s3/bucket:Bucket: (update)
        [id=logs-1]
        [urn=urn:pulumi:dev::shop::aws:s3/bucket:Bucket::logs]
      - note: "a"
    - aws:iam/role:Role: (delete)
        [id=old-1]
        [urn=urn:pulumi:dev::shop::aws:iam/role:Role::old]
        name: "old-1"
Resources:
    ~ 1 to update
    - 1 to delete
    +-1 to replace
    3 changes. 2 unchanged
`
	progressText = `Previewing update (acme/dev):

@ previewing update....
    pulumi:pulumi:Stack shop-dev running
 ++ kubernetes:helm.sh/v3:Release web create replacement [diff: ~name,values]
 +- kubernetes:helm.sh/v3:Release web replace [diff: ~name,values]
 ~  aws:s3:Bucket logs update [diff: -note]
 -- kubernetes:helm.sh/v3:Release web delete original [diff: ~name,values]
 -  aws:iam:Role old delete
    pulumi:pulumi:Stack shop-dev
` + summaryText
	tableText = `Previewing update (acme/dev)

     Type                                 Name      Plan        Info
     pulumi:pulumi:Stack                  shop-dev
     ├─ lab:index:Group                   group
 +-  │  └─ kubernetes:helm.sh/v3:Release  web       replace     [diff: ~name,values]
 ~   ├─ aws:s3:Bucket                     logs      update      [diff: -note]
 -   └─ aws:iam:Role                      old       delete

` + summaryText
	summaryText = "Resources:\n    ~ 1 to update\n    - 1 to delete\n    +-1 to replace\n    3 changes. 2 unchanged\n"
)

// stateOf returns a state of the stack dev with a root and the given "TYPES::NAME". The package lab has components.
func stateOf(t testing.TB, resources ...string) *snapshot.Snapshot {
	t.Helper()
	entries := []string{`{"urn":"` + rootURN + `","type":"pulumi:pulumi:Stack"}`}
	for _, resource := range resources {
		urn := snapshot.URN(inDev + resource)
		typ := urn.Parts().Type
		entries = append(entries,
			fmt.Sprintf(`{"urn":%q,"type":%q,"custom":%v}`, urn, typ, !strings.HasPrefix(typ, "lab:")))
	}
	state,
		err := snapshot.Parse([]byte(`{"version":3,"deployment":{"resources":[` + strings.Join(entries, ",") + "]}}"))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func tryRead(text string, state *snapshot.Snapshot) (*Preview, error) {
	log, err := Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return log.For(state)
}

func read(t testing.TB, text string, state *snapshot.Snapshot) *Preview {
	t.Helper()
	p, err := tryRead(text, state)
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	return p
}

// outline puts a run in a line: its steps, with "?" before a stand-in, and then what holds for the whole.
func outline(p *Preview) string {
	short := strings.NewReplacer(inDev, "", standInPrefix, "?")
	var parts []string
	for _, step := range p.Steps {
		parts = append(parts, string(step.Action)+" "+short.Replace(string(step.URN)))
	}
	for _, step := range p.Leftovers {
		parts = append(parts, "leftover "+short.Replace(string(step.URN)))
	}
	for _, flag := range []struct {
		name  string
		isSet bool
	}{{"blocked", p.Blocked}, {"failed", p.Failure != nil}, {"no summary", p.Summary == nil}} {
		if flag.isSet {
			parts = append(parts, flag.name)
		}
	}
	return strings.Join(parts, "; ")
}

// changesOf lists a step's changes as "path: old > new".
func changesOf(step *Step) string {
	var lines []string
	for _, c := range step.Changes {
		lines = append(lines,
			strings.ReplaceAll(fmt.Sprintf("%s: %s > %s", c.Path, c.Old.Raw, c.New.Raw), unknown, "?"))
	}
	return strings.Join(lines, "; ")
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// eachLine returns text with each line changed.
func eachLine(text string, change func(line string) string) string {
	lines := slices.Collect(strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n"))
	for i := range lines {
		lines[i] = change(lines[i])
	}
	return strings.Join(lines, "\n") + "\n"
}

func prefixed(prefix, text string) string {
	return eachLine(text, func(line string) string { return prefix + line })
}

// counts returns what a summary says is replaced and deleted.
func counts(p *Preview) string {
	if p.Summary == nil {
		return "<nil>"
	}
	return fmt.Sprintf("&{%d %d}", p.Summary.Replaced, p.Summary.Deleted)
}
