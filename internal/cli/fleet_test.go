package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestABackendIsScannedByItsCurrentStates(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := shop()
	for _, old := range []string{
		"stacks/shop/a.json",
		"stacks/shop/a.json.bak",
		"stacks/shop/a.json.17",
		"history/shop/a/a-1.checkpoint.json",
		"backups/shop/a/a.1.json",
	} {
		write(t, "bucket/"+old, statetest.Checkpoint("dev", damaged))
	}
	if err := os.Chtimes("bucket/stacks/shop/a.json", time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	write(t, "bucket/stacks/shop/a.json.gz", gzipped(t, statetest.Checkpoint("dev", healthy)))
	write(t, "bucket/stacks/shop/a.json.attrs", "{}")
	write(t, "bucket/stacks/legacy.json", `{"version":3,"checkpoint":{"stack":"legacy"}}`)
	write(t, "bucket/locks/legacy/1.json", statetest.Encode(object{"timestamp": time.Now()}))
	run(t, "scan", "bucket").exits(0).
		says("2 states, 4 resources: 0 errors, 0 warnings", "legacy 0 0 0 1 locked", "a.json.gz")

	write(t, "bucket/stacks/shop/b.json", "{")
	write(t, "bucket/stacks/shop/c.json", statetest.Checkpoint("dev", damaged))
	report := decode[scanReport](run(t, "scan", "bucket", "--format", "json", "--fail-on", "never").exits(2))
	var got []string
	for _, state := range report.States {
		got = append(got, fmt.Sprint(filepath.Base(state.Source), " ", len(state.Findings), " ", state.Error != ""))
	}
	same(t, "the states", strings.Join(got, ", "),
		"legacy.json 1 false, a.json.gz 0 false, b.json 0 true, c.json 1 false")
	same(t, "unreadable", report.Summary["unreadable"], 1)
}

func TestAFolderOfExports(t *testing.T) {
	t.Chdir(t.TempDir())
	run(t, "scan", ".").refuses("holds no states")
	write(t, "package.json", `{"name":"app"}`)
	run(t, "scan", ".").refuses("none of the JSON files")
	_, damaged := shop()
	for i := range 1000 {
		write(t, fmt.Sprintf("team/%d.json", i), damaged)
	}
	write(t, "node_modules/x.json", "{")
	first := run(t, "scan", ".").exits(1).says("1000 states", "985 damaged, 1 skipped: not a state")
	same(t, "a second report", run(t, "scan", ".").stdout, first.stdout)
	if size := len(run(t, "scan", ".", "--format", "markdown").says("left out for size").stdout); size > 65536 {
		t.Errorf("the Markdown has %d bytes", size)
	}
}

func TestTwoStacksThatOwnOneObject(t *testing.T) {
	t.Chdir(t.TempDir())
	arn := func(text string) object { return object{"arn": text} }
	uid := func(text string) object { return object{"metadata": object{"uid": text}} }
	for name, c := range map[string]struct {
		typ         string
		first, then object
		warnings    int
	}{
		"one queue": {
			"aws:sqs/queue:Queue",
			arn("arn:aws:sqs:eu-west-1:111111111111:q"), arn("arn:aws:sqs:eu-west-1:111111111111:q"), 2,
		},
		"two regions": {
			"aws:sqs/queue:Queue",
			arn("arn:aws:sqs:eu-west-1:111111111111:q"), arn("arn:aws:sqs:us-east-1:111111111111:q"), 0,
		},
		"two accounts": {
			statetest.Role,
			arn("arn:aws:iam::111111111111:role/q"), arn("arn:aws:iam::222222222222:role/q"), 0,
		},
		"no known place":  {"aws:iam/rolePolicy:RolePolicy", nil, nil, 0},
		"one cluster":     {"kubernetes:core/v1:Namespace", uid("1"), uid("1"), 2},
		"two clusters":    {"kubernetes:core/v1:Namespace", uid("1"), uid("2"), 0},
		"patches of one":  {"kubernetes:core/v1:NamespacePatch", uid("1"), uid("1"), 0},
		"nothing outside": {"random:index/randomId:RandomId", nil, nil, 0},
	} {
		for stack, outputs := range map[string]object{"a": c.first, "b": c.then} {
			s := statetest.New(stack)
			s.Custom(c.typ, "q", "q", object{"metadata": object{"name": "q"}}, outputs)
			write(t, stack+".json", s.Export())
		}
		both := decode[scanReport](run(t, "scan", "a.json", "b.json", "--format", "json"))
		same(t, name, both.Summary["warnings"], c.warnings)
		twice := decode[scanReport](run(t, "scan", "a.json", "a.json", "--format", "json"))
		same(t, name+", one stack twice", twice.Summary["warnings"], 0)
	}
}

func TestConfiguration(t *testing.T) {
	top := t.TempDir()
	s := statetest.New("dev")
	statetest.LoseName(s.Role(s.Root(), "legacy"))
	s.Custom("acme:index:Queue", "jobs", "1", nil, object{"handle": "jobs-1a2b3c4"})
	s.Role(s.Root(), "slow").InitErrors = []string{"x"}
	write(t, filepath.Join(top, "below", "state.json"), s.Export())
	t.Chdir(filepath.Join(top, "below"))
	write(t, "../.stack-doctor.yaml", `
version: 1
severity: {init-errors: note}
autonamed: {"acme:index:Queue": handle}
ignore:
  - {check: autoname-missing, urn: "*::leg*", reason: to be replaced}
  - {check: secret-null, reason: never}`)
	run(t, "scan", "--verbose").exits(1).
		says("1 error, 0 warnings, 2 notes, 1 ignored", "inputs.handle", "line 7: the ignore of secret-null")
	fixed := resources(t, []byte(run(t, "fix", "-o", "-").exits(0).says("1 fix ", "1 ignored").stdout))
	same(t, "the ignored name", fixed[2].Inputs["name"], nil)
	run(t, "fix", filepath.Join(repository, "fixtures", "secret-null", "state.json"), "-o", "-").refuses("secret-null")

	for text, cause := range map[string]string{
		"severity: {}":                                "`version: 1` is missing",
		"version: 1\nignores: []":                     `line 2: unknown key "ignores"`,
		"version: 1\nseverity:\n  nope: note":         `line 3: unknown check "nope"`,
		"version: 1\nseverity: {init-errors: off}":    "error, warning or note",
		"version: 1\nignore:\n  - check: init-errors": "line 3: an ignore needs a check and a reason",
		"version: [": "invalid YAML",
	} {
		write(t, "other.yaml", text)
		run(t, "scan", "--config", "other.yaml").refuses("other.yaml: ", cause)
	}
}

func TestFingerprintsOutliveAChangeOfLayout(t *testing.T) {
	type sarif struct {
		Runs []struct {
			Results []struct{ PartialFingerprints map[string]string }
		}
	}
	export := read(t, repository, "fixtures", "dependency-missing", "state.json")
	results := decode[sarif](pipe(t, export, "scan", "--format", "sarif")).Runs[0].Results
	minified := decode[sarif](pipe(t, statetest.Layouts(export)["minified"], "scan", "--format", "sarif"))
	same(t, "minified", fmt.Sprint(minified.Runs[0].Results), fmt.Sprint(results))
	distinct := map[string]bool{}
	for _, result := range results {
		distinct[result.PartialFingerprints["stackDoctor/v1"]] = true
	}
	same(t, "distinct fingerprints", len(distinct), 3)
}

func TestListAnswersForAFleet(t *testing.T) {
	t.Chdir(t.TempDir())
	for stack, version := range map[string]string{"old": "5.42.0", "new": "6.5.0", "newest": "50.1.0"} {
		s := statetest.New(stack)
		s.Provider("aws", "main", object{"version": version})
		s.Custom("aws:ec2/vpc:Vpc", "net", "vpc-"+stack, nil, nil)
		write(t, "all/"+stack+".json", s.Export())
	}
	write(t, "all/package.json", "{}")
	write(t, "all/stacks/node_modules/x/broken.json", "{")
	run(t, "list", "all", "--type", "pulumi:providers:aws", "--provider-version", "5", "--name", "main").exits(0).
		says("1 resource in 1 of 3 states", "shop/old pulumi:providers:aws main 5.42.0")
	run(t, "list", "all", "--id", "vpc-new", "--project", "shop").exits(0).says("shop/new aws:ec2/vpc:Vpc net vpc-new")
	run(t, "list", "all", "--id", "vpc-none").refuses("in 3 states")
	run(t, "list", "all", "--project", "shpo").refuses(`of the project "shpo"`)
	run(t, "scan", "all").exits(0).says("3 states")
	write(t, "all/broken.json", "{")
	run(t, "list", "all", "--id", "vpc-new").exits(2).says("broken.json", "shop/new")
}

func TestOneErrorLeadsTheReportOfAFleet(t *testing.T) {
	t.Chdir(t.TempDir())
	for i := range 200 {
		s := statetest.New(fmt.Sprint("s", i))
		interrupted := s.Role(s.Root(), "a")
		s.Copy(interrupted).Delete = true
		s.Provider("aws", "spare", nil)
		if interrupted.PendingReplacement = true; i == 150 {
			s.Role(s.Root(), "b").Parent += "-lost"
		}
		write(t, fmt.Sprint(i, ".json"), s.Export())
	}
	report := run(t, "scan", ".").exits(1).stdout
	if !strings.HasPrefix(report, "error ") || !strings.Contains(report[:300], "150.json") ||
		strings.Count(report, "\n") > 100 {
		t.Errorf("the error is not first, or the report is long:\n%s", report)
	}
}

func TestAMigrationStepThatMatchesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, _ := shop()
	write(t, "state.json", healthy)
	write(t, "m.yaml", "version: 1\nsteps:\n- protect: {name: user}\n- retain: {name: wroker}\n")
	run(t, "migrate", "m.yaml", "state.json", "--strict", "--write").refuses("step 2", "::worker", "--strict")
	same(t, "the state", string(read(t, "state.json")), string(healthy))
	run(t, "migrate", "m.yaml", "state.json", "--write").exits(0).says("warning: m.yaml: step 2", "::worker")
}
