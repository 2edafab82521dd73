package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// withLostNames returns a stack's export in which some of three roles have lost their names.
func withLostNames(stack string, lost ...string) []byte {
	s := statetest.New(stack)
	for _, name := range []string{"a", "b", "c"} {
		if role := s.Role(s.Root(), name); slices.Contains(lost, name) {
			statetest.LoseName(role)
		}
	}
	return s.Export()
}

func TestABaseline(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "all/prod.json", withLostNames("prod", "b", "a"))
	write(t, "all/dev.json", withLostNames("dev"))
	run(t, "scan", "all", "--write-baseline", "known.json").exits(0)
	file := string(read(t, "known.json"))
	if strings.Contains(file, "1a2b3c4") || strings.Index(file, "::a") > strings.Index(file, "::b") {
		t.Errorf("the baseline has a value, or is not sorted:\n%s", file)
	}
	scan := func(flags ...string) result {
		return run(t, append([]string{"scan", "all", "--baseline", "known.json"}, flags...)...)
	}
	scan("--verbose").exits(0).says("In the baseline: error autoname-missing in shop/prod")
	one := run(t, "scan", "all/prod.json", "--baseline", "known.json").exits(0)
	if strings.Contains(one.stdout, "healthy") {
		t.Errorf("known errors are called healthy: %s", one)
	}
	write(t, "known.json", "\uFEFF"+strings.ReplaceAll(file, "\n", "\r\n"))
	scan().exits(0)

	write(t, "all/dev.json", withLostNames("dev", "a"))
	same(t, "the same fault in another stack",
		decode[scanReport](scan("--format", "json").exits(1)).Summary["errors"], 1)
	write(t, "all/dev.json", withLostNames("dev"))
	write(t, "all/prod.json", withLostNames("prod", "a", "c"))
	scan().exits(1).says("Gone since the baseline was written", "Role::b")

	run(t, "fix", "all/prod.json", "--write").exits(0).says("2 fixes")
	run(t, "scan", "all/dev.json", "--write-baseline", "known.json").says("were not scanned: shop/prod")
}

func TestWhatIsNoBaseline(t *testing.T) {
	t.Chdir(t.TempDir())
	export := withLostNames("dev", "a")
	write(t, "state.json", export)
	run(t, "scan", "state.json", "--write-baseline", "state.json").refuses("not overwritten")
	same(t, "the state", string(read(t, "state.json")), string(export))
	for text, refusal := range map[string]string{
		string(export):                   "not a baseline",
		`{"version":2,"findings":[]}`:    "newer stack-doctor",
		`{"version":1,"findings":[{}]}`:  "entry 1 lacks",
		`{"version":1,"findings":[<<<<<`: "not a baseline",
	} {
		write(t, "known.json", text)
		run(t, "scan", "state.json", "--baseline", "known.json").refuses(refusal)
	}
	run(t, "scan", "state.json", "--baseline", "absent.json").refuses("--write-baseline")
	write(t, "broken.json", "{")
	run(t, "scan", "state.json", "broken.json", "--write-baseline", "new.json").refuses("was not written")
}

func TestAnIgnoreWithAStackAndAnExpiry(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "prod.json", withLostNames("prod", "a"))
	ignore := func(more string) {
		write(t, ".stack-doctor.yaml", "version: 1\nignore: [{check: autoname-missing, reason: later, "+more+"}]")
	}
	for more, code := range map[string]int{
		"stack: prod": 0, "stack: shop/prod": 0, "stack: organization/shop/prod": 0, "stack: 'sh*/p*'": 0,
		"stack: dev": 1, "stack: other/prod": 1, "expires: 2999-01-01": 0, "expires: 2020-01-01": 1,
	} {
		ignore(more)
		same(t, more, run(t, "scan", "prod.json").code, code)
	}
	ignore("stack: prod")
	run(t, "scan", "prod.json", "--verbose").says("Ignored:", "later")
	if scanned := run(t, "scan", "prod.json"); strings.Contains(scanned.stdout, "healthy") {
		t.Errorf("an ignored error is called healthy: %s", scanned)
	}
	run(t, "scan", "prod.json", "--format", "json").says(`"reason":"later"`)
	run(t, "fix", "prod.json").says("An ignore leaves 1 error", "--no-ignores")
	run(t, "scan", "prod.json", "--no-ignores").exits(1).says("fix --write --no-ignores prod.json")
	run(t, "fix", "prod.json", "--no-ignores", "--write").exits(0).says("1 fix")
}

func TestSARIFKeepsItsMostSevereResultsWithinTheLimit(t *testing.T) {
	s := statetest.New("dev")
	for i := range 5001 {
		s.Provider("aws", fmt.Sprint("unused", i), nil)
	}
	s.Role(s.Root(), "last").Parent += "-lost"
	sarif := pipe(t, s.Export(), "scan", "--format", "sarif").says("Left out, as the least severe", `::last: `).stdout
	same(t, "the results", strings.Count(sarif, `"ruleId"`), 5000)
}
