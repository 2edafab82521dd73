package cli

import (
	"strings"
	"testing"
)

// aliases returns a flow list of an anchored value and n-1 aliases to it.
func aliases(anchor, value string, n int) string {
	return "[&" + anchor + " " + value + strings.Repeat(", *"+anchor, n-1) + "]"
}

func TestAliasesWorkUpToALimit(t *testing.T) {
	t.Chdir(t.TempDir())
	s := cluster()
	s.Pending = nil
	write(t, "state.json", s.Export())
	for _, c := range []struct {
		command string
		file    func(n int) string
	}{
		{"migrate in.yaml", func(n int) string {
			step := "{protect: {name: web}, require: " + aliases("p", "{name: web}", n) + "}"
			return "version: 1\nsteps: " + aliases("s", step, n)
		}},
		{"scan --fail-on never --config in.yaml", func(n int) string {
			ignore := "{check: shared-id, reason: " + strings.Repeat("x", 500*n) + "}"
			return "version: 1\nignore: " + aliases("i", ignore, n)
		}},
		{"unmanaged --objects in.yaml", func(n int) string {
			one := "{<<: {apiVersion: v1, kind: Pod}, metadata: {name: a}}"
			return "kind: List\nitems: " + aliases("l", "{kind: List, items: "+aliases("o", one, n)+"}", n)
		}},
	} {
		args := append(strings.Fields(c.command), "state.json")
		write(t, "in.yaml", c.file(20))
		run(t, args...).exits(0)
		write(t, "in.yaml", c.file(400))
		run(t, args...).refuses("in.yaml: line 2", "aliases stand for more than the limit")
	}
}

func TestJSONObjectsMayShareALine(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "state.json", cluster().Export())
	objects := strings.Repeat(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}} `, 3)
	listed := pipe(t, []byte(objects), "unmanaged", "--objects", "-", "--format", "json")
	same(t, "objects", len(decode[struct{ Objects []struct{} }](listed).Objects), 3)
}
