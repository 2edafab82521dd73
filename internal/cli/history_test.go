package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type historyStep struct {
	kind   string
	counts map[string]int
	state  *statetest.State
}

// walked returns, for each update after the first, what it does not account for and how many commands it has.
func walked(t *testing.T, steps ...historyStep) string {
	t.Helper()
	t.Chdir(t.TempDir())
	for i, step := range steps {
		write(t, historyFile(i, "checkpoint"), checkpointOf(step.state))
		write(t, historyFile(i, "history"), statetest.Encode(object{"kind": step.kind, "resourceChanges": step.counts}))
		write(t, ownFile, checkpointOf(step.state))
	}
	type drop struct {
		Kind      string
		Uncertain bool
	}
	report := decode[struct {
		Updates []struct {
			Unaccounted []drop
			Commands    []string
		}
		Orphans []drop
	}](run(t, "history", "b", "--stack", "dev", "--format", "json"))
	text := ""
	for _, u := range report.Updates[1:len(steps)] {
		text += fmt.Sprint(u.Unaccounted, len(u.Commands), " ")
	}
	return fmt.Sprint(text, len(report.Orphans), " orphans")
}

func TestWhatAnUpdateAccountsFor(t *testing.T) {
	type counts = map[string]int
	first := historyStep{"update", nil, stateAt(0, "a", "b")}
	changed := func(change func(*statetest.State, *statetest.Resource)) *statetest.State {
		s := stateAt(0, "a", "b")
		change(s, s.Resources[3])
		return s
	}
	renew := func(_ *statetest.State, b *statetest.Resource) {
		b.ID, b.Inputs["name"], b.Outputs = "b-7777777", "b-7777777", object{"name": "b-7777777"}
	}
	awaitingDelete := changed(func(s *statetest.State, b *statetest.Resource) {
		s.Copy(b).Delete = true
		renew(s, b)
	})
	deletedFirst := changed(func(_ *statetest.State, b *statetest.Resource) { b.PendingReplacement = true })
	killed := stateAt(0, "a")
	killed.Pending = append(killed.Pending, statetest.Operation("updating", killed.Resources[2]))
	withoutB, empty := stateAt(0, "a"), &statetest.State{}
	for name, c := range map[string]struct {
		then []historyStep
		want string
	}{
		"a delete":      {[]historyStep{{"update", counts{"delete": 1}, withoutB}}, "[] 0 0 orphans"},
		"a replacement": {[]historyStep{{"update", counts{"replace": 1}, changed(renew)}}, "[] 0 0 orphans"},
		"a drop":        {[]historyStep{{"update", counts{"same": 2}, withoutB}}, "[{vanished false}] 1 1 orphans"},
		"a refresh":     {[]historyStep{{"refresh", counts{"delete": 1}, withoutB}}, "[{not-found false}] 1 0 orphans"},
		"a killed one":  {[]historyStep{{"resource-import", nil, killed}}, "[{vanished true}] 0 1 orphans"},
		"a new object": {
			[]historyStep{{"update", counts{"create": 1}, changed(renew)}}, "[{id-changed false}] 0 1 orphans",
		},
		"a delete that comes later": {
			[]historyStep{{"update", nil, awaitingDelete}, {"update", nil, changed(renew)}}, "[] 0 [] 0 0 orphans",
		},
		"a create that comes later": {
			[]historyStep{{"update", nil, deletedFirst}, {"update", nil, changed(renew)}}, "[] 0 [] 0 0 orphans",
		},
		"a drop that is made anew": {
			[]historyStep{{"update", nil, withoutB}, {"update", nil, changed(renew)}},
			"[{vanished false}] 0 [] 0 1 orphans",
		},
		"a drop that is adopted and deleted": {
			[]historyStep{{"update", nil, withoutB}, first, {"update", counts{"delete": 1}, withoutB}},
			"[{vanished false}] 0 [] 0 [] 0 0 orphans",
		},
		"a drop before a destroy": {
			[]historyStep{{"update", nil, withoutB}, {"destroy", counts{"delete": 2}, empty}},
			"[{vanished false}] 0 [] 0 1 orphans",
		},
	} {
		t.Run(name, func(t *testing.T) {
			same(t, "the history", walked(t, append([]historyStep{first}, c.then...)...), c.want)
		})
	}
}

func TestAnInterruptedStateIsNotTheLastHealthyOne(t *testing.T) {
	t.Chdir(t.TempDir())
	s := stateAt(0, "a")
	write(t, historyFile(0, "checkpoint"), checkpointOf(s))
	s.Pending = append(s.Pending, statetest.Operation("updating", s.Resources[2]))
	write(t, ownFile, checkpointOf(s))
	report := decode[struct{ LastHealthy string }](run(t, "history", "b", "--stack", "dev", "--format", "json"))
	same(t, "the last healthy one", filepath.ToSlash(report.LastHealthy), historyFile(0, "checkpoint"))

	if err := os.Remove(ownFile); err != nil {
		t.Fatal(err)
	}
	run(t, "history", "b", "--stack", "dev").exits(2).says("it is missing", "stack-doctor recover")
}
