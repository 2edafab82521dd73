package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/explain/diagnose"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type errorReport struct {
	Form, Outcome string
	Errors, Notes []string
	Causes        []struct {
		Kind, URN, Verdict, Severity, Message, Advice string
		Commands                                      []string
		Options                                       []struct{ Purpose, Command string }
	}
}

func explainedErrors(r result) errorReport {
	r.t.Helper()
	if r.stdout == "" {
		return errorReport{}
	}
	return decode[errorReport](r)
}

// outline returns "EXIT: kind name; ..." for the causes of messages.
func outline(r result) string {
	r.t.Helper()
	var texts []string
	for _, cause := range explainedErrors(r).Causes {
		if cause.Severity != "" {
			texts = append(texts, strings.TrimSpace(cause.Kind+" "+cause.URN[strings.LastIndex(cause.URN, ":")+1:]))
		}
	}
	return strings.TrimSpace(fmt.Sprintf("%d: %s", r.code, strings.Join(texts, "; ")))
}

func diagnosed(t *testing.T, log string, flags ...string) result {
	t.Helper()
	return pipe(t, []byte(log), append([]string{"explain", "-", "--format", "json"}, flags...)...)
}

// diagnosedWith gives explain a state, as ./state.json.
func diagnosedWith(t *testing.T, s *statetest.State, log string) result {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, "state.json", s.Export())
	return diagnosed(t, log, "--state", "state.json")
}

func titled(title, message string) string {
	return "  " + title + ":\n    error: " + strings.ReplaceAll(message, "\n", "\n    ") + "\n\n"
}

// failedRun returns the progress lines of a run that fails. The root's closing error comes first, as it may.
func failedRun(heading, rows string, diagnostics ...string) string {
	return heading + " (dev):\n    pulumi:pulumi:Stack shop-dev running\n" + rows + "\nDiagnostics:\n" +
		titled("pulumi:pulumi:Stack (shop-dev)", "update failed") + strings.Join(diagnostics, "") +
		"Resources:\n    2 unchanged\n"
}

const (
	healthyRun = "Previewing update (dev):\n    pulumi:pulumi:Stack shop-dev running\nResources:\n    2 unchanged\n"
	locked     = "error: the stack is currently locked by 1 lock(s). Either wait for the other process(es) to end\n"
	notEmpty   = "deleting S3 Bucket (logs-1): api error BucketNotEmpty: The bucket you tried to delete is not empty"
	bucketURN  = "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::logs"
)

func TestEachSampleIsKnownHoweverItArrives(t *testing.T) {
	stamped := func(log string) string {
		return "2026-01-02T03:04:05.1234567Z " + strings.ReplaceAll(log, "\n", "\r\n2026-01-02T03:04:05.1234567Z ")
	}
	for _, e := range diagnose.Errors() {
		for _, sample := range e.Samples {
			message := "error: " + sample
			asJSON := statetest.Encode(object{"diagnostics": []object{{"severity": "error", "message": message}}})
			for form, c := range map[string]struct {
				text string
				code int
			}{
				"bare":         {sample, 1},
				"with a start": {"error: " + sample + "\n", 1},
				"wrapped":      {"error: " + strings.Join(report.Wrap("", sample, 40), "\n"), 1},
				"in a chat":    {"any idea?\n```\n\x1b[31merror: \x1b[0m" + sample + "\n```\nthanks", 1},
				"in a CI log":  {stamped("5 packages\n##[group]Run pulumi up\n" + message + "\n##[error]Exit 255"), 2},
				"in a diff":    {"+ a:b:C: (create)\nerror: " + sample + "\nerror: update failed\n", 2},
				"in JSON":      {string(asJSON), 2},
			} {
				got := diagnosed(t, c.text)
				if e.Kind == "protected" && explainedErrors(got).Form != "message" { // a run has it as a step
					got.exits(1).says("Keep the protection")
					continue
				}
				causes := explainedErrors(got).Causes
				if got.code != c.code || len(causes) != 1 || causes[0].Kind != e.Kind {
					t.Errorf("%s, %s: want %s and exit %d from %s", sample, form, e.Kind, c.code, got)
				}
			}
		}
	}
}

func TestAnErrorThatIsNotAboutTheStateIsSaidToBe(t *testing.T) {
	for _, e := range diagnose.Elsewheres() {
		for _, sample := range e.Samples {
			for _, log := range []string{"error: " + sample, failedRun("Updating", "", titled("a:b:C (c)", sample))} {
				same(t, sample, outline(diagnosed(t, log).says("That is not about the state", e.Note[:20])), "2:")
			}
		}
	}
	unknown := failedRun("Updating", "", titled("a:b:C (c)", "the moon is full"))
	same(t, "an unknown error", outline(diagnosed(t, unknown).says("does not know the error of c", "the moon")), "2:")
	pipe(t, []byte("error: the moon is full"), "explain").refuses("does not know this error")
	pipe(t, []byte("$ pulumi up\nerror: the moon is full"), "explain").refuses("Pulumi failed", "the moon is full")
}

func TestOnlyPulumisDiagnosticsCount(t *testing.T) {
	const (
		creating = " +  aws:s3:Bucket logs **creating failed** 1 error"
		exists   = "creating S3 Bucket (logs-1): BucketAlreadyOwnedByYou"
		root     = "pulumi:pulumi:Stack (shop-dev)"
		bucket   = "aws:s3:Bucket (logs)"
		noise    = "one\ntwo\nthree\nfour\nfive\n"
	)
	failing := func(rows, title, message string) string { return failedRun("Updating", rows, titled(title, message)) }
	for name, c := range map[string][2]string{
		"git after a run":        {healthyRun + "error: remote origin already exists.\n", "0:"},
		"a cloud's words after":  {healthyRun + "$ deploy\nerror: " + exists + "\n", "0:"},
		"a cloud's words before": {"error: " + notEmpty + "\n\n" + healthyRun, "0:"},
		"the program's output": {strings.Replace(healthyRun, "Resources:",
			"Diagnostics:\n  pulumi:pulumi:Stack (shop-dev):\n    "+locked+"\nResources:", 1), "0:"},
		"a script that looks for it": {"+ grep 'stack is currently locked' up.log\n" + healthyRun, "0:"},
		"Terraform":                  {"$ terraform apply\n│ Error: " + exists + "\n", "2:"},
		"Helm":                       {"Error: INSTALLATION FAILED: cannot re-use a name that is still in use", "2:"},
		"the AWS CLI":                {"An error occurred (BucketNotEmpty) when calling DeleteBucket", "2:"},
		"a log of no run":            {noise + "error: " + exists + "\n\n" + noise, "2:"},
		"after another command":      {"$ pulumi up\n$ deploy\nerror: " + exists + "\n", "2:"},
		"everyday words alone":       {"error: remote origin already exists.", "2:"},
		"a missing file":             {"error: config.yaml could not be found", "2:"},
		"a command's own error":      {failing("", "command:local:Command (empty)", notEmpty), "2:"},
		"a command that runs Pulumi": {failing("", "command:local:Command (up)", `exit status 1: running "up": `+
			locked[len("error: "):]), "2:"},
		"the program's exception": {failing("", root, "the key already exists"), "2:"},
		"the program's module":    {failing("", root, "Cannot find module 'left'"), "2:"},
		"a create that misses":    {failing(creating, bucket, "NoSuchKey: key could not be found"), "2:"},
		"a denied checkpoint":     {"error: failed to load checkpoint: blob (code=Unknown): AccessDenied", "2:"},
		"a denied refresh":        {"error: refreshing " + bucketURN + ": AccessDenied or NotFound", "2:"},
		"a target":                {"error: Target '" + bucketURN + "' could not be found in the stack", "2:"},
		"a snapshot that exists":  {"error: deleting " + bucketURN + ": DBSnapshotAlreadyExists", "2:"},
		"a model's checkpoint":    {"$ train\nerror: failed to load checkpoint: EOF\n" + healthyRun, "0:"},
		"an older Terraform":      {"* aws_s3_bucket.logs: Error deleting S3 Bucket: BucketNotEmpty", "2:"},
		"CloudFormation":          {"DELETE_FAILED | AWS::S3::Bucket | logs\nError Code: BucketNotEmpty", "2:"},
		"the backend's token":     {failing("", bucket, "failed to save snapshot: ExpiredToken"), "2:"},
		"an SDK's secret":         {"error: program failed: malformed RPC secret: missing value", "2:"},
		"a missing key":           {"error: deleting " + bucketURN + ": KeyFault: it could not be found", "2:"},
		"a language's plugin":     {"error: no language plugin 'pulumi-language-go' found in the workspace", "2:"},

		"Pulumi's words after a run":   {healthyRun + locked, "2: stack-locked"},
		"after JSON without steps":     {`{"duration": 5}` + "\n" + locked, "2: stack-locked"},
		"Pulumi's words in a long log": {noise + locked + "\n" + noise, "1: stack-locked"},
		"through the Automation API":   {"CommandError: code: -2\n stdout: \n stderr: " + locked, "1: stack-locked"},
		"below a title":                {noise + titled(bucket, "it already exists"), "1: object-exists logs"},
		"in a box":                     {"│ " + strings.TrimSpace(locked) + "   │\n│ more   │\n", "1: stack-locked"},
		"a refusal without its steps": {titled(bucket, "refusing to delete protected resource '"+bucketURN+"'") +
			titled(root, "preview failed"), "1: protected logs"},
		"beside its title": {"aws:s3:Bucket (logs):  error: " + notEmpty, "1: delete-refused logs"},
		"in a row alone": {"Updating (dev):\n -  aws:s3:Bucket logs deleting (1s) error: " + notEmpty + "\n",
			"2: delete-refused logs"},
	} {
		same(t, name, outline(diagnosed(t, c[0])), c[1])
	}
}

func TestSeveralErrorsGiveSeveralCauses(t *testing.T) {
	preview := strings.Replace(healthyRun, "Resources:",
		" -  aws:s3:Bucket logs delete\nResources:\n    - 1 to delete", 1)
	log := preview + failedRun("Updating", " -  aws:s3:Bucket logs **deleting failed** 2 errors",
		titled("aws:s3:Bucket (logs)", "  sdk-v2/provider2.go:5: sdk.helper_schema: "+notEmpty+": provider=aws@6.0.0\n"+
			"error: deleting "+bucketURN+": 1 error occurred:\n\t* "+notEmpty),
		titled("aws:s3:Bucket (files)", notEmpty), titled("aws:iam:Role (worker)", "EntityAlreadyExists"),
		titled("aws:iam:Role (other)", "AccessDenied"))
	same(t, "the causes", outline(diagnosed(t, log).says("The error of other: A permission was denied")),
		"2: delete-refused logs; delete-refused files; object-exists worker")
	text := pipe(t, []byte(log), "explain").exits(2).says("the update failed, with 0 to replace and 1 to delete")
	if strings.Contains(text.stderr, "BucketNotEmpty") || !strings.Contains(text.stderr, "AccessDenied") {
		t.Errorf("want only the error without a cause repeated: %s", text)
	}
	for _, format := range []string{"markdown", "migration"} {
		pipe(t, []byte(log), "explain", "--format", format).exits(2).says("delete-refused", "object-exists")
	}
}

func TestAWarningChangesNoExitCode(t *testing.T) {
	const warning = "warning: Attempting to deploy or update resources with 1 pending operations from previous " +
		"deployment.\n  * " + bucketURN + ", interrupted while creating\nThese resources are in an unknown state\n"
	within := func(run string) string { return strings.Replace(run, "Resources:", warning+"Resources:", 1) }
	same(t, "a harmless run", outline(diagnosed(t, within(healthyRun))), "0: pending-operation logs")
	deleting := strings.Replace(healthyRun, "2 unchanged", "- 1 to delete", 1)
	same(t, "one that deletes", outline(diagnosed(t, within(deleting))), "1: pending-operation logs")
	same(t, "the warning alone", outline(diagnosed(t, warning)), "1: pending-operation logs")
	pipe(t, []byte(within(healthyRun)), "explain").exits(0).says("nothing is replaced or deleted; 1 warning")
}

func wantCommands(t *testing.T, r result, want ...string) {
	t.Helper()
	var got []string
	for _, cause := range explainedErrors(r).Causes {
		if cause.Severity != "" {
			got = append(got, cause.Commands...)
		}
	}
	short := strings.NewReplacer("urn:pulumi:dev::shop::", "", "stack-doctor ", "", " state.json", "")
	same(t, "the commands", short.Replace(strings.Join(got, "\n")), strings.Join(want, "\n"))
}

func TestAStuckDeleteNeverSelectsTheObjectInUse(t *testing.T) {
	s := statetest.New("dev")
	live := s.Custom(statetest.Bucket, "logs", "logs-2", object{}, object{})
	old := s.Custom(statetest.Bucket, "logs", "logs-1", object{}, object{})
	old.Delete, live.Protect = true, true
	const selection = "--urn aws:s3/bucket:Bucket::logs --pending-delete --id logs-1"
	const setting = " --path inputs.forceDestroy --path outputs.forceDestroy --json true"
	for _, log := range []string{"error: " + notEmpty, titled("aws:s3:Bucket (logs)", notEmpty)} {
		wantCommands(t, diagnosedWith(t, s, log),
			"edit set "+selection+setting, "edit retain "+selection, "edit forget "+selection)
	}
	const open = "--urn aws:s3/bucket:Bucket::logs --id ITS-ID"
	wantCommands(t, diagnosedWith(t, s, titled("aws:s3:Bucket (logs)", "BucketNotEmpty")).says("fill in ITS-ID"),
		"edit set "+open+setting, "edit retain "+open, "edit forget "+open+" --keep-dependents")
}

func TestAStuckDeleteThatIsSettledGetsNoEditOfItsSuccessor(t *testing.T) {
	s := statetest.New("dev")
	s.Custom(statetest.Bucket, "logs", "logs-2", object{}, object{})
	wantCommands(t, diagnosedWith(t, s, titled("aws:s3:Bucket (logs)", notEmpty)).says("no longer has that object"))
	const rows = " ++ aws:s3:Bucket logs created replacement\n +- aws:s3:Bucket logs replaced\n" +
		" -- aws:s3:Bucket logs **deleting failed** 1 error"
	unnamed := diagnosedWith(t, s, failedRun("Updating", rows, titled("aws:s3:Bucket (logs)", "BucketNotEmpty")))
	same(t, "the commands that ask for the ID", strings.Count(unnamed.stdout, "--id ITS-ID"), 2*3)
}

func TestManyResourcesWithOneErrorAreOneCause(t *testing.T) {
	s := statetest.New("dev")
	var errors []string
	for i := range 3 {
		r := s.Role(s.Root(), fmt.Sprint("r", i))
		errors = append(errors, titled("aws:iam:Role ("+r.URN.Name()+")", "NoSuchEntity"))
	}
	t.Chdir(t.TempDir())
	write(t, "state.json", s.Export())
	text := pipe(t, []byte(failedRun("Refreshing", "", errors...)), "explain", "-", "--state", "state.json").
		exits(2).says("the refresh failed", "object-not-found: error, in 3 resources", "First confirm the account")
	same(t, "the commands", strings.Count(text.stdout, "edit forget"), 1)
	same(t, "their resources", strings.Count(text.stdout, "--urn"), 3)
}

func TestTheUndecodablePropertyIsFoundInTheState(t *testing.T) {
	s := statetest.New("dev")
	rules := []object{{"actionParameters": object{"headers": []string{}}}}
	s.Custom("cloudflare:index/ruleset:Ruleset", "waf", "1", object{"rules": rules},
		object{"rules": rules, "policies": []string{"a"}, "assets": object{"config": object{"runFirst": []int{}}}})
	for message, paths := range map[string]string{
		`objectEncoder failed on property "rule": encList failed while encoding element 0 ({map[a:{hush-hush}]}): ` +
			`objectEncoder failed on property "action_parameters": objectEncoder failed on property "headers": ` +
			`Expected an Object PropertyValue, found [] ("{[hush-hush]}")`: "" +
			"'outputs.rules[0].actionParameters.headers' --path 'inputs.rules[0].actionParameters.headers'",
		`objectEncoder failed on property "policy": encList failed while encoding element 0 ({a}): ` +
			`Expected a Number, got resource.PropertyValue{V:"hush-hush"} true`: "outputs.policies",
		"Unable to Read Previously Saved State for UpgradeResourceState: an error\n\nPlease report this:\n\n" +
			`AttributeName("assets").ElementKeyInt(0).AttributeName("config").AttributeName("run_first"): bad`: "" +
			"outputs.assets.config.runFirst",
		`objectEncoder failed on property "only_in_the_program"`: "",
	} {
		log := failedRun("Previewing update", "", titled("cloudflare:index:Ruleset (waf)", message))
		got, selection := diagnosedWith(t, s, log), "--urn cloudflare:index/ruleset:Ruleset::waf --path "+paths
		if paths == "" {
			wantCommands(t, got.says("look at the program's value"))
		} else {
			wantCommands(t, got, "edit set "+selection+" --json JSON-VALUE", "edit unset "+selection)
		}
		if text := pipe(t, []byte(message), "explain"); strings.Contains(got.output()+text.output(), "hush-hush") {
			t.Errorf("a value is printed: %s\n%s", got, text)
		}
	}
}

func TestTheStateCanShowThatTheProgramIsAtFault(t *testing.T) {
	s := statetest.New("dev")
	s.Role(s.Root(), "worker")
	wantCommands(t, diagnosedWith(t, s, "error: no resource plugin 'pulumi-resource-gcp' found in the workspace").
		exits(1).says("it is the program that asks for it"))
	for _, message := range []string{"unrecognized resource type (Check): aws:s3/bukket:Bukket", "ExpiredToken"} {
		same(t, message, outline(diagnosedWith(t, s, "error: "+message).says("not about the state")), "2:")
	}
	wantCommands(t, diagnosedWith(t, s, "error: duplicate resource "+bucketURN+" (not marked for deletion)").
		says("does not have that fault"))
}

func TestAMessageOfAnotherStackGetsNoCommandsForThisOne(t *testing.T) {
	s := statetest.New("prod")
	const lock = "  file:///backend/.pulumi/locks/organization/shop/dev/0a-1b.json: created by ci@runner (pid 7) " +
		"at 2026-01-02T03:04:05Z\n"
	for _, log := range []string{locked + lock, "error: deleting " + bucketURN + ": " + notEmpty} {
		diagnosedWith(t, s, log).refuses("different stacks")
		diagnosed(t, log).exits(1).says("--stack dev")
	}
}

func TestALockIsOnlyCancelledIfItsProcessIsKnownToHaveEnded(t *testing.T) {
	here, err := os.Hostname()
	if err != nil {
		t.Fatal(err)
	}
	const noProcess = 999_999_999
	held := func(host string, pid int) result {
		const lock = "  lock.json: created by ci@%s (pid %d) at 2026-01-02T03:04:05Z"
		return diagnosed(t, locked+fmt.Sprintf(lock, host, pid))
	}
	wantCommands(t, held(here, os.Getpid()))
	wantCommands(t, held("not-"+here, noProcess))
	wantCommands(t, held(here, noProcess), "pulumi cancel --stack STACK", "recover --stack STACK")
}

func TestADynamicProviderIsFoundByTheModuleThatItLoads(t *testing.T) {
	s := statetest.New("dev")
	for name, code := range map[string]string{"phone": `require("/build/client.js")`, "other": `require("fs")`} {
		s.Custom("pulumi-nodejs:dynamic:Resource", name, name, object{}, object{"__provider": code})
	}
	log := "Destroying (dev):\nDiagnostics:\n  pulumi:pulumi:Stack (shop-dev):\n" +
		"    Error: Cannot find module '/build/client.js'\n    Require stack:\n" +
		"    - /src/node_modules/@pulumi/pulumi/cmd/dynamic-provider/index.js\n\n    error: update failed\n"
	same(t, "the causes", outline(diagnosedWith(t, s, log)), "2: dynamic-module-missing phone")
}

func TestAFailedPreviewHasItsCause(t *testing.T) {
	for name, want := range map[string]string{
		"downgrade": "2: provider-downgraded suffix", "ignore-changes": "2: ignore-path-missing shopfront",
	} {
		path := filepath.Join(repository, "fixtures", "errors", name+".preview.json")
		same(t, name, outline(run(t, "explain", path, "--format", "json")), want)
	}
}

func TestEachKindIsInTheTableOnce(t *testing.T) {
	var kinds []string
	for _, e := range diagnose.Errors() {
		kinds = append(kinds, e.Kind)
	}
	same(t, "the kinds", len(slices.Compact(slices.Sorted(slices.Values(kinds)))), len(kinds))
}
