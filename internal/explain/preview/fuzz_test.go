package preview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// FuzzParse holds whatever is read to the promises that the tracer relies on.
func FuzzParse(f *testing.F) {
	for _, text := range []string{diffText, progressText, tableText} {
		for _, disguise := range disguises() {
			f.Add(disguise(text))
		}
	}
	for _, shape := range shapes {
		f.Add(shape(3))
	}
	f.Add(digestText)
	f.Add(eventList)
	state := stateOf(f, "lab:index:Group::group", "aws:s3/bucket:Bucket::logs", "aws:iam/role:Role::old")
	f.Fuzz(func(t *testing.T, text string) {
		log, err := Parse([]byte(text))
		if err != nil {
			return
		}
		for _, state := range []*snapshot.Snapshot{nil, state} {
			if p, err := log.For(state); err == nil {
				checkPromises(t, p)
			}
		}
	})
}

func checkPromises(t *testing.T, p *Preview) {
	for _, step := range p.Steps {
		same(t, "the step of "+string(step.URN), p.Step(step.URN), step)
	}
	for _, step := range slices.Concat(p.Steps, p.Leftovers) {
		if (step.Old == nil) != (step.Action == Create) || (step.New == nil) != (step.Action == Delete) {
			t.Fatalf("the entries do not fit the action: %+v", step)
		}
		if p.Form.IsText() {
			checkValues(t, step)
		}
	}
}

func checkValues(t *testing.T, step *Step) {
	var values []string
	for _, r := range []*snapshot.Resource{step.Old, step.New} {
		if r != nil {
			values = append(values, r.Entry.Raw)
		}
	}
	for _, change := range step.Changes {
		values = append(values, change.Old.Raw, change.New.Raw)
	}
	for _, raw := range values {
		if err := jsonscan.Check(raw); raw != "" && err != nil {
			t.Fatalf("%v in %s", err, raw)
		}
	}
	for _, path := range step.Diffs {
		if len(path) == 0 || path[0].IsIndex {
			t.Fatalf("the path %v does not start with a key", path)
		}
	}
}

func numbered(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

const oneBlock = "+-a:b:C: (replace)\n[id=1]\n[urn=" + inDev + "a:b:C::x]\n"

// shapes are inputs whose size grows with n: the usual ones, and those that could take more than linear time.
var shapes = map[string]func(n int) string{
	"diff": func(n int) string {
		return numbered(n,
			"+-a:b:C: (replace)\n  [id=%[1]d]\n  [urn="+inDev+"a:b:C::r%[1]d]\n  ~ name: \"a\" => \"b\"\n")
	},
	"progress in a log": func(n int) string {
		return numbered(n, "2026-03-01T10:00:00.1234567Z  \x1b[35m+-\x1b[0m a:b:C r%d replace [diff: ~name]\r\n")
	},
	"table":     func(n int) string { return numbered(n, " -   ├─ a:b:C  r%07d  delete\n") },
	"events":    func(n int) string { return strings.Repeat(replaceEvent+"\n", n) },
	"prose":     func(n int) string { return numbered(n, "nothing here is from Pulumi, line %d\n") },
	"many runs": func(n int) string { return numbered(n, "Updating (dev):\n -  a:b:C r%d deleted\n") },
	"one resource": func(n int) string {
		return numbered(n, "--a:b:C: (delete-replaced)\n[id=%d]\n[urn="+inDev+"a:b:C::x]\n")
	},
	"many keys":     func(n int) string { return oneBlock + numbered(n, "~ k%d: 1 => 2\n") },
	"deep values":   func(n int) string { return oneBlock + strings.Repeat("~ a: {\n+ b: 1\n", n) },
	"deep arrows":   func(n int) string { return oneBlock + strings.Repeat("~ a: (json) {\n}\n => (json) {\n", n) },
	"far indexes":   func(n int) string { return oneBlock + "~ a: [\n" + numbered(n, "+ [%d00]: 1\n") },
	"a long string": func(n int) string { return oneBlock + "~ a:\n" + numbered(n, "    - line %d\n") },
	"a long error": func(n int) string {
		return "Updating (dev):\nerror: a\n" + numbered(n, "resource \"urn:pulumi:%d\n")
	},
	"many refusals": func(n int) string {
		return numbered(n, "error: resource \""+inDev+"a:b:C::r%d\" cannot be deleted\n")
	},
	"one long row":      func(n int) string { return " -  a:b:C " + strings.Repeat("delete: (a) [<&", n) },
	"one long property": func(n int) string { return oneBlock + "~ " + strings.Repeat(`a: "b\": `, n) },
	"redrawing":         func(n int) string { return strings.Repeat("a\nb\n\x1b[1A\x1b]", n) },
	"many jobs":         func(n int) string { return numbered(n, "job-%d | text\n") },
	"many prefixes":     func(n int) string { return numbered(n, "job-%x: Resources:\n") },
	"broken JSON": func(n int) string {
		return strings.Repeat("{\"a\":[\n", n) + strings.Repeat("{\"a\" 1}\n", n)
	},
	"JSON on one line": func(n int) string { return strings.Repeat(`{"a":[{"b":1}]}`, n) + "x" },
}

// BenchmarkParse shows linear time as a speed that stays the same at each size.
func BenchmarkParse(b *testing.B) {
	state := stateOf(b, "a:b:C::x")
	for name, shape := range shapes {
		for _, n := range []int{1_000, 10_000, 100_000} {
			text := shape(n)
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					_, _ = tryRead(text, state)
				}
			})
		}
	}
}
