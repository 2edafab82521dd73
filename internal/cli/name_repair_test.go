package cli

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// planReplacement writes a state with one resource, and a preview that replaces it for the given reasons.
func planReplacement(t *testing.T, typ string, inputs, outputs, planned object, reasons ...string) {
	t.Helper()
	s := statetest.New("dev")
	old := s.Custom(typ, "jobs", "1", inputs, outputs)
	next := *old
	next.Inputs, next.Outputs = planned, nil
	write(t, "state.json", s.Export())
	write(t, "preview.json", statetest.Encode(object{"changeSummary": object{"replace": 1}, "steps": []object{
		{"op": "replace", "urn": old.URN, "oldState": old, "newState": next, "replaceReasons": reasons},
	}}))
}

// printedFixes returns the arguments of each fix that explain prints, turned from the live stack to state.json.
func printedFixes(t *testing.T, args ...string) (fixes [][]string) {
	t.Helper()
	onFile := strings.NewReplacer("--stack dev", "state.json", "--verify", "")
	for line := range strings.Lines(run(t, append([]string{"explain", "preview.json"}, args...)...).exits(1).stdout) {
		if command, found := strings.CutPrefix(strings.TrimSpace(line), "stack-doctor fix "); found {
			fixes = append(fixes, strings.Fields("fix "+onFile.Replace(command)))
		}
	}
	return fixes
}

func TestTheFixThatExplainPrintsMendsTheName(t *testing.T) {
	const (
		queue, configMap = "acme:index:Queue", "kubernetes:core/v1:ConfigMap"
		actual, other    = "jobs-1a2b3c4", "jobs-0a0a0a0"
	)
	listed := func(name string) object { return object{"__defaults": []string{"slug"}, "slug": name} }
	unlisted := func(name string) object { return object{"__defaults": []string{}, "slug": name} }
	letters := func(name string) object { return object{"__defaults": []string{"queueName"}, "queueName": name} }
	slug := func(name string) object { return object{"slug": name} }
	plain := func(name string) object { return object{"metadata": object{"name": name}} }
	marked := func(name string) object {
		return object{"metadata": object{"name": name, "annotations": object{"pulumi.com/autonamed": "true"}}}
	}
	both := func(name, slug string) object {
		return object{"__defaults": []string{"name", "slug"}, "name": name, "slug": slug}
	}
	for name, c := range map[string]struct {
		typ                            string
		inputs, outputs, planned, want object
		reasons                        string
	}{
		"stale":               {queue, listed(other), slug(actual), listed(other), listed(actual), "slug"},
		"stale, with no list": {queue, slug(other), slug(actual), slug(other), slug(actual), "slug"},
		"stale and unlisted":  {queue, unlisted(other), slug(actual), listed("jobs-fffffff"), listed(actual), "slug"},
		"stale, of letters": {queue, letters("jobs_qwertyui"), object{"queueName": "jobs_asdfghjk"},
			letters("jobs_qwertyui"), letters("jobs_asdfghjk"), "queueName"},
		"unlisted":              {queue, unlisted(actual), slug(actual), listed(other), listed(actual), "slug"},
		"lost":                  {queue, nil, slug(actual), listed(other), slug(actual), "slug"},
		"lost, and in __inputs": {queue, nil, object{"__inputs": slug(actual)}, listed(other), slug(actual), "slug"},
		"two lost": {queue, object{"__defaults": []string{}}, object{"name": actual, "slug": actual},
			both(other, other), both(actual, actual), "name slug"},
		"one lost and one stale": {queue, listed(other), object{"name": actual, "slug": actual},
			both(other, other), both(actual, actual), "name slug"},
		"a stale object": {configMap, marked(other + "0"), marked(actual + "d"),
			marked(other + "0"), marked(actual + "d"), "metadata.name"},
		"a stale object with no annotation": {configMap, plain(other + "0"), marked(actual + "d"),
			marked("jobs-ffffffff"), marked(actual + "d"), "metadata.name"},
		"no annotation anywhere": {configMap, plain(actual + "d"), plain(actual + "d"),
			marked(other + "0"), marked(actual + "d"), "metadata.name"},
	} {
		for _, withState := range [][]string{nil, {"--state", "state.json"}} {
			t.Chdir(t.TempDir())
			planReplacement(t, c.typ, c.inputs, c.outputs, c.planned, strings.Fields(c.reasons)...)
			for _, fix := range printedFixes(t, withState...) {
				run(t, fix...).exits(0)
			}
			got := resources(t, read(t, "state.json"))[2].Inputs
			same(t, name, string(statetest.Encode(got)), string(statetest.Encode(c.want)))
		}
	}
}

func TestExplainPrintsNoFixForANameThatTheStateDoesNotHold(t *testing.T) {
	t.Chdir(t.TempDir())
	planned := object{"__defaults": []string{"name"}, "name": "jobs-0a0a0a0"}
	planReplacement(t, "acme:index:Queue", nil, object{"size": 1}, planned, "name")
	same(t, "fixes", len(printedFixes(t, "--state", "state.json")), 0)
	run(t, "explain", "preview.json").says("set that name in the program")
}

func TestScanFindsAStaleNameByItsOwnDefaults(t *testing.T) {
	s := statetest.New("dev")
	inputs := object{"__defaults": []string{"slug"}, "slug": "jobs-0a0a0a0"}
	s.Custom("acme:index:Queue", "jobs", "1", inputs, object{"slug": "jobs-1a2b3c4"})
	pipe(t, s.Export(), "scan").says("autoname-stale", "state (__defaults)")
}
